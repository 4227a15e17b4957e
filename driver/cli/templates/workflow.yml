name: widthlint

on: [pull_request, merge_group]

permissions:
  contents: read

jobs:
  widthlint:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: ~/.cache/widthlint
          key: widthlint-${{ github.sha }}
          restore-keys: widthlint-
      - name: Install widthlint
        env:
          WHEEL: ${{ vars.WIDTHLINT_WHEEL || '@WHEEL@' }}
        run: |
          python3 -m venv "$RUNNER_TEMP/widthlint"
          "$RUNNER_TEMP/widthlint/bin/pip" install -q "${WHEEL:?set the variable WIDTHLINT_WHEEL}"
      - name: Check the change
        env:
          BASE: ${{ github.event.merge_group.base_sha || format('origin/{0}', github.base_ref) }}
        run: >-
          "$RUNNER_TEMP/widthlint/bin/widthlint" check --diff "$BASE" --format github
          --baseline .widthlint-baseline.json --fail-level high
