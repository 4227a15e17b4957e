// RMM's buffers, as far as they take sizes and give pointers.
#pragma once
#include "thrust.h"

namespace rmm {

struct cuda_stream_view {
  cuda_stream_view(cudaStream_t stream = nullptr);
  operator cudaStream_t() const;
  cudaStream_t value() const;
  void synchronize() const;
};
extern const cuda_stream_view cuda_stream_default;

struct device_buffer {
  device_buffer();
  template <class... Rest>
  device_buffer(size_t size, const Rest&...) { cudaMalloc(this, size); }
  template <class... Rest>
  device_buffer(const void* source, size_t size, const Rest&...) { cudaMalloc(this, size); }
  template <class... Rest>
  void resize(size_t size, const Rest&...) { cudaMalloc(this, size); }
  void* data() const;
  size_t size() const;
  bool is_empty() const;
};

template <class T>
struct device_uvector {
  using value_type = T;
  template <class... Rest>
  device_uvector(size_t size, const Rest&...) { cudaMalloc(this, size * sizeof(T)); }
  template <class... Rest>
  void resize(size_t size, const Rest&...) { cudaMalloc(this, size * sizeof(T)); }
  T *data() const, *begin() const, *end() const;
  size_t size() const;
  bool is_empty() const;
  device_buffer release();
  T element(size_t index, cuda_stream_view) const, back_element(cuda_stream_view) const;
  void set_element_async(size_t index, const T&, cuda_stream_view),
      set_element(size_t index, const T&, cuda_stream_view),
      set_element_to_zero_async(size_t index, cuda_stream_view);
};

template <class T>
using device_vector = thrust::device_vector<T>;

}  // namespace rmm
