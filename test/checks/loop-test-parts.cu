// A later part of a loop's test is only read when the earlier parts hold.
// RUN: expect-findings %s

unsigned ceil_log2(unsigned d) {
  unsigned bits = 0;
  while (bits < 32 && (1u << bits) < d) ++bits;
  return bits;
}

__global__ void few_rows(float* x, long size) {
  for (int row = 0; row < 1024 && row * 4096 < size; ++row) x[row] = 0;
}

__global__ void many_rows(float* x, int rows, int cols, long size) {
  for (int row = 0; row < rows && row * cols < size; ++row) x[row] = 0;  // finds: loop-counter medium
}
