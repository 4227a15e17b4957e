# shellcheck shell=bash
# For the tests that make many small repositories under $TOP.
set -euo pipefail

BAD='__global__ void k(float* x, int cols) {
  int row = blockIdx.x;
  x[row * cols] = 0;
}'
# shellcheck disable=SC2034 # the tests use it
GOOD=${BAD/int row/long row}

scenario() {
  echo "scenario: $*" >&2
  cd "$(mktemp -d "$TOP/XXXXXX")"
  git init -q -b main repo
  cd repo
}

put() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' "${@:2}" >"$1"
}

commit() {
  git add -Af
  git commit -qm change
}

# gives STATUS ARGUMENT...; the report is left for `shows` and `lacks`.
gives() {
  local status=0
  widthlint check "${@:2}" >../output 2>&1 || status=$?
  [ "$status" = "$1" ] || { cat ../output && echo "expected status $1, not $status" && return 1; }
}
blocks() { gives 1 --diff HEAD "$@"; }
passes() { gives 0 --diff HEAD "$@"; }
shows() { grep -qE -- "$1" ../output || { cat ../output && echo "expected '$1'" && return 1; }; }
lacks() { ! grep -E -- "$1" ../output; }

mkdir -p "$TOP"
