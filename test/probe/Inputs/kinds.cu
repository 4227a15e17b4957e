// One bug for each kind of sink.
#include <cstdint>

__global__ void access(float* data, unsigned pitch) { data[blockIdx.x * pitch] = 0; }
void run_access(float* data, int rows, unsigned pitch) { access<<<rows, 1>>>(data, pitch); }

__global__ void cut(float* data, int count) {
  const int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) data[i] = 0;
}
void run_cut(float* data, size_t count) { cut<<<1024, 256>>>(data, static_cast<int>(count)); }

__global__ void endless(unsigned long long* total, uint64_t count) {
  const uint64_t step = gridDim.x * blockDim.x;
  for (uint64_t i = uint64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += step)
    total[i] = 0;
}
void run_endless(unsigned long long* total, uint64_t count) {
  if (count > 0 && count < uint64_t{1} << 37) endless<<<(count + 127) / 128, 128>>>(total, count);
}

void allocate(char** scratch, uint32_t blocks) {
  const uint64_t bytes = blocks * 196608u;
  cudaMalloc(scratch, bytes);
}

__global__ void batched(float* data) { data[blockIdx.z] = 0; }
void run_batched(float* data, int batch) {
  if (batch > 0) batched<<<dim3(1, 1, batch), 1>>>(data);
}

__global__ void resident(float* data) { data[blockIdx.x] = 0; }
void run_resident(float* data, int work) {
  int blocks = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, resident, 1024, 100000);
  resident<<<work / blocks, 1024>>>(data);
}

// widthlint: assume count <= 65536
void small(float* data, int count) { resident<<<count, 1>>>(data); }
void run_small(float* data, int count) { small(data, count); }
