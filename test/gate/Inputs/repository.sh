#!/usr/bin/env bash
# Makes the repository that the gate's tests change, in the folder $1. Its one commit has an old bug
# in scale.cu, and two kernels that are right only because of code elsewhere.
set -euo pipefail
mkdir -p "$1/include/ops" "$1/src"
cp "$(dirname "$0")/scale.cu" "$1/src/"
cd "$1"

echo 'typedef long long index_t;' >include/ops/types.h
echo '#include "types.h"' >include/ops/common.h
cat >src/gather.cu <<'CUDA'
#include "ops/common.h"
__global__ void gather(float* out, const float* in, index_t stride) {
  index_t row = blockIdx.x;
  out[blockIdx.x] = in[row * stride];
}
CUDA
cat >src/fill.cu <<'CUDA'
__global__ void fill(float* x, int cols) {
  int row = blockIdx.x;
  x[row * cols] = 0.0f;
}
void launch_fill(float* x, int rows, int cols) {
  if (rows <= 0 || cols <= 0) return;
  if ((long long)rows * cols > 2147483647) return;
  fill<<<rows, 1>>>(x, cols);
}
CUDA
git init -q -b main
git add .
git commit -qm start
