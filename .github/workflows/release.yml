# Builds the wheel and the archive. For a version tag, attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git bzip2 python3
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: scripts/package wheel archive
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist/

  draft:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
      - name: Check that the tag names this version
        run: ls "widthlint-${GITHUB_REF_NAME#v}-"*.whl
      - name: Attach the files to a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum widthlint-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag widthlint-* SHA256SUMS
