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
    description: The artifact that presubmit uploads its report and results to, and that comment downloads. The page is a second one, named page-ARTIFACT.html
    default: tfvcr-report
  token:
    description: The token that posts the comment. Without one, presubmit posts nothing
    default: ""

outputs:
  report:
    description: The path of presubmit's Markdown report
    value: ${{ steps.run.outputs.report }}
  page-url:
    description: The address of presubmit's uploaded HTML page
    value: ${{ steps.page.outputs.artifact-url }}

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
        # The name does not start with the artifact's, so a pattern that downloads the shards' results leaves it out.
        PAGE: page-${{ inputs.artifact }}.html
      run: |
        words=("$COMMAND")
        if [ "$COMMAND" = presubmit ]; then
          words+=(--output "$RUNNER_TEMP/tfvcr/report.md" --json "$RUNNER_TEMP/tfvcr/results.json")
          words+=(--html "$RUNNER_TEMP/tfvcr-page/$PAGE")
          # An earlier use of the action in this job may have left its page and that page's address.
          rm -f "$RUNNER_TEMP/tfvcr-page/$PAGE" "$RUNNER_TEMP/tfvcr/page-url.txt"
          echo "report=$RUNNER_TEMP/tfvcr/report.md" >> "$GITHUB_OUTPUT"
        fi
        given=$(xargs printf '%s\n' <<< "$ARGS")
        while IFS= read -r word; do [ -z "$word" ] || words+=("$word"); done <<< "$given"
        node "$GITHUB_ACTION_PATH/dist/cli/main.js" "${words[@]}"

    # Not zipped, so that a browser can open it. The report is still posted if this fails.
    - name: Upload the page
      id: page
      if: ${{ !cancelled() && inputs.command == 'presubmit' }}
      continue-on-error: true
      uses: actions/upload-artifact@v7
      with:
        # An unzipped artifact is named after its file, but overwrite looks for this name. So the two must be equal.
        name: page-${{ inputs.artifact }}.html
        path: ${{ runner.temp }}/tfvcr-page/page-${{ inputs.artifact }}.html
        archive: false
        overwrite: true
        if-no-files-found: ignore

    # The address travels with the report, which a second workflow may post.
    - name: Keep the page's address
      id: address
      if: ${{ !cancelled() && steps.page.outputs.artifact-url != '' }}
      shell: bash
      env:
        PAGE_URL: ${{ steps.page.outputs.artifact-url }}
      run: echo "$PAGE_URL" > "$RUNNER_TEMP/tfvcr/page-url.txt"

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
        words=(comment)
        # A fork writes this file, so only the address of one of this repository's artifacts is taken from it.
        url=$(cat tfvcr/page-url.txt 2>/dev/null || true)
        if [[ $url =~ ^"$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"/actions/runs/[0-9]+/artifacts/[0-9]+$ ]]; then
          words+=(--page-url "$url")
        fi
        # macOS's xargs runs nothing for empty input, so the report's path is a part of that input.
        xargs node "$GITHUB_ACTION_PATH/dist/cli/main.js" "${words[@]}" <<< "tfvcr/report.md $ARGS"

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
