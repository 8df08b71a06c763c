name: git ctx check
description: Annotates a pull request with the claims and pages that it makes doubtful, and fails if there are any.

inputs:
  base:
    description: The branch that the change started from. If it is empty, as outside a pull request, everything is checked.
    default: ${{ github.base_ref }}
  fail-on:
    description: Which findings fail the step. One of any, recheck, tier4 and none.
    default: recheck
  package:
    description: >-
      What pipx installs if git-ctx is not on PATH, such as the path or URL of a wheel. If it is empty, the program is
      built from this action's source, and cached.
    default: ""

runs:
  using: composite
  steps:
    - id: find
      shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
      run: '"$GITHUB_ACTION_PATH/packaging/action/find.sh"'
    - id: cache
      if: steps.find.outputs.source-hash
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/git-ctx
        key: git-ctx-${{ runner.os }}-${{ runner.arch }}-${{ steps.find.outputs.source-hash }}
    - if: steps.find.outputs.source-hash && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        rustup toolchain install 1.95 --profile minimal
        cargo +1.95 install --locked --no-default-features --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/git-ctx"
    # Saved now, since a cache that is saved at the end of the job is lost whenever the check fails.
    - if: steps.find.outputs.source-hash && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/git-ctx
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      env:
        BASE: ${{ inputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: '"$GITHUB_ACTION_PATH/packaging/action/check.sh"'
