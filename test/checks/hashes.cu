// RUN: expect-findings %s
// A wrap is deliberate only if the mixed value is reduced to a range before it addresses anything.
#include <cstdint>

__global__ void odd_stride(float* x, int batch) {
  const int b = blockIdx.x;
  if (b < batch) x[b * (3 * 299 * 299) + threadIdx.x] = 0;  // finds: narrow-offset medium
}

__global__ void unsigned_odd_stride(float* logits) {
  logits[blockIdx.x * 151643u] = 0;  // finds: narrow-offset medium
}

__global__ void named_like_one(float* x, int cols) {
  const int offset_in_hash = blockIdx.x * cols;  // finds: narrow-offset medium
  x[offset_in_hash] = 0;
}

__global__ void partner(float* x, int cols, int bit) {
  x[(blockIdx.x * cols) ^ bit] = 0;  // finds: narrow-offset medium
}

__global__ void odd_bound(float* x, unsigned images) {
  for (size_t i = threadIdx.x; i < images * 268203u; i += 256) x[i] = 0;  // finds: late-widening medium
}

__global__ void multiplied(float* table, unsigned key, unsigned size) { table[key * 2654435761u % size] = 0; }
__global__ void shifted(float* table, unsigned key) { table[key * 2654435761u >> 20] = 0; }
__global__ void spatial(float* table, int a, int b, unsigned size) {
  table[unsigned(a * 73856093 ^ b * 19349663) % size] = 0;
}
__global__ void folded(float* table, const unsigned char* text, int length, unsigned size) {
  unsigned sum = 0;
  for (int i = 0; i < length; ++i) sum = sum * 31 + text[i];
  table[sum % size] = 0;
}
__global__ void dropout(float* x, unsigned seed, unsigned threshold) {
  if ((seed + threadIdx.x) * 747796405u < threshold) x[threadIdx.x] = 0;
}
uint64_t returned(unsigned key) { return key * 2654435761u; }
