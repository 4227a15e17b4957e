__global__ void clear_heads(float* out, int cols) { out[blockIdx.x * cols] = 0; }
