name: widthlint
description: Fail a change that introduces index arithmetic that wraps in GPU kernel code.
branding:
  icon: cpu
  color: red

inputs:
  paths:
    description: Files and folders to check, one on each line.
    default: .
  base:
    description: >-
      The revision to compare with. `auto` is a pull request's base or the commit before a push;
      `none` reports every finding. The action fetches the history that it needs.
    default: auto
  level:
    description: The lowest level to report (high, medium or low), in place of the configuration's.
    default: ""
  fail-level:
    description: The lowest level that fails the job. Findings below it are only shown.
    default: ""
  baseline:
    description: A baseline file, whose findings are not reported. The default is .widthlint-baseline.json.
    default: ""
  strict:
    description: Fail if the change adds code that cannot be analyzed. Set `false` to allow that.
    default: "true"
  args:
    description: More arguments for `widthlint check`, separated by white space.
    default: ""
  sarif:
    description: Also write all findings, old and new, to this SARIF file for code scanning.
    default: ""
  wheel:
    description: >-
      The path or URL of a widthlint wheel to install. Without it the action uses a widthlint on
      PATH, or else builds one, which takes minutes.
    default: ""

runs:
  using: composite
  steps:
    - name: Restore widthlint's cache
      id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/widthlint-cache
        key: widthlint-${{ runner.os }}-${{ github.job }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: widthlint-${{ runner.os }}-${{ github.job }}-
    - name: Run widthlint
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_LEVEL: ${{ inputs.level }}
        INPUT_FAIL_LEVEL: ${{ inputs.fail-level }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_WHEEL: ${{ inputs.wheel }}
        EVENT_BASE: ${{ github.event.merge_group.base_sha || github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        WIDTHLINT_CACHE_DIR: ${{ runner.temp }}/widthlint-cache
    # actions/cache by itself saves nothing after a failure, when the next run is surest to come.
    - name: Save widthlint's cache
      if: always()
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/widthlint-cache
        key: ${{ steps.cache.outputs.cache-primary-key }}
