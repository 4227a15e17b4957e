// A sum or a scan adds in the type of its accumulator, whatever its items and its output hold.
// RUN: expect-findings %s
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <torch/extension.h>

#include <cub/cub.cuh>
#include <numeric>
#include <vector>

float* int_seed(const int64_t* sizes, int n) {
  const int64_t total = thrust::reduce(thrust::device, sizes, sizes + n, 0);  // finds: alloc-size high "the total that starts at '0'"
  return new float[total];
}
float* wide_seed(const int64_t* sizes, int n) {
  return new float[thrust::reduce(thrust::device, sizes, sizes + n, int64_t{0})];
}
float* standard_int_seed(const std::vector<int64_t>& shape) {
  return new float[std::accumulate(shape.begin(), shape.end(), 1, std::multiplies<>())];  // finds: alloc-size high
}

void scan_in_the_input_type(const int* sizes, int n, int64_t* offsets) {
  thrust::inclusive_scan(thrust::device, sizes, sizes + n, offsets);  // finds: truncated-size high "the total of"
}
void scan_with_a_wide_seed(const int* sizes, int n, int64_t* offsets) {
  thrust::exclusive_scan(thrust::device, sizes, sizes + n, offsets, int64_t{0});
}
void scan_that_stays_narrow(const int* sizes, int n, int* offsets) {
  thrust::inclusive_scan(thrust::device, sizes, sizes + n, offsets);
}
void cub_scan(void* storage, size_t bytes, const int* sizes, int64_t* offsets, int n) {
  cub::DeviceScan::ExclusiveSum(storage, bytes, sizes, offsets, n);  // finds: truncated-size high "the total of"
}

at::Tensor cumsum_in_int32(at::Tensor counts) {
  const at::Tensor ends = at::cumsum(counts, 0, at::kInt);  // finds: truncated-size high "the total of"
  return at::empty({ends[-1].item<int64_t>()});
}
at::Tensor cumsum_in_the_default_type(at::Tensor counts) {
  const at::Tensor ends = at::cumsum(counts, 0);
  return at::empty({ends[-1].item<int64_t>()});
}

void running_total(const std::vector<int>& sizes, std::vector<int>& starts) {
  for (size_t i = 1; i < sizes.size(); ++i) starts[i] = starts[i - 1] + sizes[i - 1];  // finds: loop-counter medium "starts[]"
}
void wide_running_total(const std::vector<int>& sizes, std::vector<int64_t>& starts) {
  for (size_t i = 1; i < sizes.size(); ++i) starts[i] = starts[i - 1] + sizes[i - 1];
}
void each_item_grows_once(const std::vector<int>& sizes, std::vector<int>& starts) {
  for (size_t i = 0; i < sizes.size(); ++i) starts[i] = starts[i] + sizes[i];
}
