// RUN: expect-findings %s
__kernel void product(__global float* x, int rows, int cols) {
  for (int row = get_local_id(0); row < rows; ++row) x[row * cols] = 0;  // finds: narrow-offset high
}

__kernel void id_is_cut(__global float* x, ulong n) {
  const int i = get_global_id(0);  // finds: truncated-size high
  if (i < n) x[i] = 0;
}

__kernel void wide(__global float* x, int cols) { x[get_global_id(1) * cols + get_global_id(0)] = 0; }

__kernel void local_tile(__global float* x) {
  __local float tile[256];
  const int lane = get_local_id(0);
  x[lane] = tile[lane * 16];
}
