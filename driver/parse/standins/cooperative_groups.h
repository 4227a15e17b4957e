// The sizes and ranks of thread groups. Collectives are left unknown.
#pragma once
#include "cuda_runtime.h"

namespace cooperative_groups {

struct thread_group {
  void sync() const;
  unsigned long long size() const;
  unsigned long long num_threads() const;
  unsigned long long thread_rank() const;
};

#if defined(__CUDA__) || defined(__HIP__)
inline namespace __wl_model {
struct thread_block : thread_group {
  static dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  static dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  static dim3 group_dim() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
  static dim3 dim_threads() { return group_dim(); }
  static unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  static unsigned num_threads() { return size(); }
  static unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
};

struct grid_group : thread_group {
  static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  static unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static unsigned long long size() { return num_blocks() * thread_block::size(); }
  static unsigned long long num_threads() { return size(); }
  static unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
};
}  // namespace __wl_model

template <unsigned Size, class Parent = void>
struct thread_block_tile : thread_group {
  thread_block_tile() = default;
  template <class Other>
  thread_block_tile(const thread_block_tile<Size, Other>&);
  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }
  static unsigned thread_rank() { return thread_block::thread_rank() % Size; }
  static unsigned meta_group_rank() { return thread_block::thread_rank() / Size; }
  static unsigned meta_group_size() { return (thread_block::size() + Size - 1) / Size; }
  template <class T> T shfl(T value, unsigned lane) const;
  template <class T> T shfl_up(T value, unsigned lanes) const;
  template <class T> T shfl_down(T value, unsigned lanes) const;
  template <class T> T shfl_xor(T value, unsigned mask) const;
  int any(int) const, all(int) const;
  unsigned ballot(int) const;
};

thread_block this_thread_block();
grid_group this_grid();
template <unsigned Size, class Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent&);

template <class T> struct plus {};
template <class T> struct less {};
template <class T> struct greater {};
template <class Group, class T, class Operation> T reduce(const Group&, T value, Operation);
#endif

}  // namespace cooperative_groups
