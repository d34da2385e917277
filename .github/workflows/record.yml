# Records cassettes in a real project, with no stored key. It costs money, so a maintainer starts it.
name: Record

on:
  workflow_dispatch:
    inputs:
      grep:
        description: A regular expression for the names of the tests
        required: true
      allow:
        description: What manual-only tests may use, such as gpu,allowlist

permissions:
  contents: read
  id-token: write

# Never cancelled by a later run: a cancelled recording can leave a cluster behind.
concurrency:
  group: record

jobs:
  record:
    runs-on: ubuntu-latest
    environment: recording
    env:
      # tfvcr refuses a project that is not in allowedProjects.
      GOOGLE_PROJECT: ${{ vars.GOOGLE_PROJECT }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - run: npm ci
      - id: auth
        uses: google-github-actions/auth@v3
        with:
          project_id: ${{ vars.GOOGLE_PROJECT }}
          workload_identity_provider: ${{ vars.WORKLOAD_IDENTITY_PROVIDER }}
          service_account: ${{ vars.SERVICE_ACCOUNT }}
      - name: Record
        id: record
        env:
          GREP: ${{ inputs.grep }}
          ALLOW: ${{ inputs.allow }}
        run: >-
          exec node dist/cli/main.js run --mode record --upstream cloud --markdown "$GITHUB_STEP_SUMMARY"
          --grep "$GREP" ${ALLOW:+--allow "$ALLOW"}
      - if: always() && steps.auth.outcome == 'success'
        uses: actions/upload-artifact@v7
        with:
          name: cassettes
          include-hidden-files: true
          path: |
            cassettes
            .tfvcr/unverified
      # A cancelled step is killed within 10 s, long before a destroy could end.
      - name: Delete what was left running
        if: always() && steps.auth.outcome == 'success' && steps.record.outcome != 'success'
        run: node dist/cli/main.js sweep --delete --older-than 0

  # The job above is ended five minutes after it is cancelled, and its machine can be lost.
  sweep:
    needs: record
    if: always() && needs.record.result != 'success'
    runs-on: ubuntu-latest
    environment: recording
    env:
      GOOGLE_PROJECT: ${{ vars.GOOGLE_PROJECT }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - run: npm ci
      - uses: google-github-actions/auth@v3
        with:
          project_id: ${{ vars.GOOGLE_PROJECT }}
          workload_identity_provider: ${{ vars.WORKLOAD_IDENTITY_PROVIDER }}
          service_account: ${{ vars.SERVICE_ACCOUNT }}
      - run: node dist/cli/main.js sweep --delete --older-than 0
