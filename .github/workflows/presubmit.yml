# Replays the affected tests. The pull request's code runs here, so there is no secret and no token that can write.
name: Presubmit

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read

concurrency:
  group: presubmit-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  replay:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          # The checkout is a merge commit, whose first parent is the base.
          fetch-depth: 2
          persist-credentials: false
      - uses: ./
        with:
          args: --base HEAD^1
