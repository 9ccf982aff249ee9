name: heatscope
description: Check Heat and CloudFormation templates, and tell what a pull request would replace or delete.

inputs:
  check:
    description: Arguments for `heatscope check`, separated by spaces. Empty to skip the check.
    default: .
  diff:
    description: The revisions for `heatscope diff --git`. Empty to skip the comparison.
    default: ${{ github.base_ref && format('origin/{0}...HEAD', github.base_ref) || '' }}
  fail-on:
    description: Fail if an update would do one of these, such as `replace,delete`.
    default: ''
  comment:
    description: Keep the comparison in a comment on the pull request. Needs the permission to write to pull requests.
    default: 'false'
  token:
    description: For the download and the comment.
    default: ${{ github.token }}

outputs:
  report:
    description: The path of the comparison's Markdown, if there is one.
    value: ${{ steps.diff.outputs.report }}

runs:
  using: composite
  steps:
    - name: Install heatscope
      id: install
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        SOURCE: ${{ github.action_repository }}
        TAG: ${{ github.action_ref }}
      run: |
        folder="$RUNNER_TEMP/heatscope"
        mkdir -p "$folder/bin"
        cd "$folder"
        archive="heatscope-$(echo "$RUNNER_OS-$RUNNER_ARCH" | tr '[:upper:]' '[:lower:]').tar.gz"
        if [[ -n $SOURCE && -n $TAG ]] && gh release download "$TAG" --repo "$SOURCE" --pattern "$archive" --clobber; then
          tar -xzf "$archive" -C bin
        else
          echo "There is no binary for this version, so it is built from its source."
          rustup toolchain install stable --profile minimal --no-self-update
          cargo +stable install --locked --path "$GITHUB_ACTION_PATH" --root "$folder"
        fi
        echo "$folder/bin" >> "$GITHUB_PATH"

    - name: Check
      if: inputs.check != ''
      shell: bash
      env:
        ARGUMENTS: ${{ inputs.check }}
      run: |
        read -ra arguments <<< "${ARGUMENTS//$'\n'/ }"
        heatscope check --format github "${arguments[@]}"

    - name: Compare
      id: diff
      if: ${{ !cancelled() && steps.install.outcome == 'success' && inputs.diff != '' }}
      shell: bash
      env:
        RANGE: ${{ inputs.diff }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        report="$RUNNER_TEMP/heatscope.md"
        rm -f "$report"
        status=0
        heatscope diff --git="$RANGE" ${FAIL_ON:+"--fail-on=${FAIL_ON// /}"} --output "$report" || status=$?
        # An earlier comment must not stand for a change that could not be compared.
        [[ -f $report ]] || echo "heatscope could not compare this change. The job's log says why." > "$report"
        cat "$report" >> "$GITHUB_STEP_SUMMARY"
        echo "report=$report" >> "$GITHUB_OUTPUT"
        exit "$status"

    - name: Comment
      if: ${{ !cancelled() && inputs.comment == 'true' && steps.diff.outputs.report != '' && github.event.pull_request.number }}
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        NUMBER: ${{ github.event.pull_request.number }}
        REPORT: ${{ steps.diff.outputs.report }}
      run: |
        marker='<!-- heatscope -->'
        body="$RUNNER_TEMP/heatscope-comment.md"
        { echo "$marker"; cat "$REPORT"; } > "$body"
        issues="repos/$GITHUB_REPOSITORY/issues"
        ours=".[] | select(.user.type == \"Bot\" and (.body | startswith(\"$marker\"))) | .id"
        earlier=$(gh api --paginate "$issues/$NUMBER/comments" --jq "$ours" | tail -n 1) || earlier=
        if [[ -n $earlier ]]; then
          request=(--method PATCH "$issues/comments/$earlier")
        else
          request=(--method POST "$issues/$NUMBER/comments")
        fi
        gh api --silent "${request[@]}" --field "body=@$body" ||
          echo "::warning::The comment could not be written, as happens for a fork. The job's summary has it."
