# Runs tfvcr from this repository's source. See docs/pull-requests.md.
name: tfvcr
description: Replay Terraform acceptance tests on a pull request, and keep one comment with the report
branding:
  icon: rewind
  color: purple

inputs:
  command:
    description: presubmit, comment, or any other tfvcr command
    default: presubmit
  args:
    description: Further arguments. Quotes group words; nothing is expanded
    default: ""
  working-directory:
    description: The project's folder
    default: .
  artifact:
    description: The artifact that presubmit uploads its report and results to, and that comment downloads
    default: tfvcr-report
  token:
    description: The token that posts the comment. Without one, presubmit posts nothing
    default: ""

outputs:
  report:
    description: The path of presubmit's Markdown report
    value: ${{ steps.run.outputs.report }}

runs:
  using: composite
  steps:
    - name: Look for Node
      id: found
      shell: bash
      run: |
        node=$(command -v node || true)
        echo "node=$node" >> "$GITHUB_OUTPUT"
        if [ -n "$node" ] && node -e 'process.exit(parseInt(process.versions.node) >= 20 ? 0 : 1)'; then
          echo "fits=true" >> "$GITHUB_OUTPUT"
        fi

    - if: steps.found.outputs.fits != 'true'
      uses: actions/setup-node@v7
      with:
        node-version: 24
        package-manager-cache: false

    - name: Build tfvcr
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --ignore-scripts --include=dev && npm run build

    - name: Run tfvcr
      id: run
      if: inputs.command != 'comment'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        COMMAND: ${{ inputs.command }}
        ARGS: ${{ inputs.args }}
      run: |
        words=("$COMMAND")
        if [ "$COMMAND" = presubmit ]; then
          words+=(--output "$RUNNER_TEMP/tfvcr/report.md" --json "$RUNNER_TEMP/tfvcr/results.json")
          echo "report=$RUNNER_TEMP/tfvcr/report.md" >> "$GITHUB_OUTPUT"
        fi
        given=$(xargs printf '%s\n' <<< "$ARGS")
        while IFS= read -r word; do [ -z "$word" ] || words+=("$word"); done <<< "$given"
        node "$GITHUB_ACTION_PATH/dist/cli/main.js" "${words[@]}"

    - if: ${{ !cancelled() && inputs.command == 'presubmit' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        path: ${{ runner.temp }}/tfvcr
        overwrite: true

    - if: inputs.command == 'comment'
      uses: actions/download-artifact@v8
      with:
        name: ${{ inputs.artifact }}
        path: ${{ runner.temp }}/tfvcr
        run-id: ${{ github.event.workflow_run.id || github.run_id }}
        github-token: ${{ inputs.token }}

    # Outside both the checkout and the artifact, so that no .env of the pull request's is read beside the token.
    - name: Post the report
      id: post
      if: ${{ !cancelled() && (inputs.command == 'comment' || (inputs.command == 'presubmit' && inputs.token != '')) }}
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        COMMAND: ${{ inputs.command }}
        ARGS: ${{ inputs.command == 'comment' && inputs.args || '' }}
      run: |
        # After presubmit the job's summary has the report already.
        [ "$COMMAND" = comment ] || unset GITHUB_STEP_SUMMARY
        # macOS's xargs runs nothing for empty input, so the report's path is a part of that input.
        xargs node "$GITHUB_ACTION_PATH/dist/cli/main.js" comment <<< "tfvcr/report.md $ARGS"

    # Links, since the folder of the job's Node may hold other programs, which must not move up on PATH.
    - name: Give the job its own Node again
      id: restore
      if: ${{ always() && steps.found.outputs.fits != 'true' && steps.found.outputs.node != '' }}
      shell: bash
      env:
        NODE: ${{ steps.found.outputs.node }}
      run: |
        links=$(mktemp -d "$RUNNER_TEMP/node.XXXXXX")
        for name in node npm npx corepack; do
          [ ! -e "$(dirname "$NODE")/$name" ] || ln -s "$(dirname "$NODE")/$name" "$links/$name"
        done
        echo "$links" >> "$GITHUB_PATH"
