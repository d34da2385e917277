# Posts the report that Presubmit uploaded. It may write, so it runs the default branch's code and none of the pull request's.
name: Presubmit comment

on:
  workflow_run:
    workflows: [Presubmit]
    types: [completed]

permissions:
  actions: read
  contents: read
  pull-requests: write
  statuses: write

jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request' && contains(fromJSON('["success", "failure"]'), github.event.workflow_run.conclusion)
    runs-on: ubuntu-latest
    # One writer at a time for a pull request.
    concurrency:
      group: comment-${{ github.event.workflow_run.head_repository.full_name }}-${{ github.event.workflow_run.head_branch }}
    # Long enough to wait out the hourly rate limit.
    timeout-minutes: 70
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./
        with:
          command: comment
          token: ${{ github.token }}
