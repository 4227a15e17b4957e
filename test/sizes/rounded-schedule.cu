// The launch is chosen by a size that shifts round up to a power of two, and `groups` counts blocks
// of rows. Modelled on DeepSpeed's layer norm.
// RUN: expect-findings %s --level=medium
inline int next_pow2(const int val) {
  int r = val - 1;
  r |= r >> 1; r |= r >> 2; r |= r >> 4; r |= r >> 8;
  return r + 1;
}
template <int threadsPerGroup>
__global__ void ln(float* out, int elems_per_row) {
  const int block_offset = (blockIdx.x * (256 / threadsPerGroup) * elems_per_row) + (threadIdx.y * elems_per_row);  // finds: narrow-offset medium
  if (threadIdx.x * 4 < elems_per_row) out[block_offset + int(threadIdx.x) * 4] = 0;
}
void launch(float* out, int rows, int elems_per_row) {
  const bool sub = elems_per_row <= 128;
  const int h = sub ? 4 : 16;
  const int one = next_pow2((elems_per_row + h - 1) / h);
  const int tpg = one < 256 ? one : 256;
  const int most = sub ? (256 + tpg - 1) / tpg : 1;
  const int gpb = rows < most ? rows : most;
  const int groups = (gpb + rows - 1) / gpb;
  dim3 block(tpg, gpb);
  if (sub && tpg == 16) ln<16><<<groups, block>>>(out, elems_per_row);
}
