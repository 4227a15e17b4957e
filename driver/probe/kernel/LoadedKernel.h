#pragma once

#include "driver/probe/device/Nvrtc.h"
#include "driver/probe/kernel/KernelMemory.h"

namespace widthlint::probing {

/// A compiled `KernelSource` on the device.
class LoadedKernel {
 public:
  LoadedKernel(Gpu& gpu, KernelMemory& memory, const Compiled& compiled, uint64_t seed);
  LoadedKernel(const LoadedKernel&) = delete;
  ~LoadedKernel() { gpu_.unloadModule(module_); }

  /// Initializes the buffers and builds the arguments. The launch is good until the next call.
  GpuLaunch arm(const Staging& staging, double seconds);

  Gpu& gpu() const { return gpu_; }
  const KernelMemory& memory() const { return memory_; }

 private:
  Gpu& gpu_;
  KernelMemory& memory_;
  uint64_t seed_;
  void* module_;
  void* kernel_;
  std::unique_ptr<PackedArguments> arguments_ = std::make_unique<PackedArguments>();
};

}  // namespace widthlint::probing
