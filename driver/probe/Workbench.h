#pragma once

#include <map>

#include "driver/probe/Options.h"
#include "driver/probe/device/HostMemory.h"
#include "driver/probe/device/SparseBuffer.h"
#include "driver/probe/generated/ChainCost.h"
#include "driver/probe/kernel/KernelMemory.h"
#include "llvm/Support/ThreadPool.h"

namespace widthlint::probing {

/// The device of one worker process, and what the probes on it share.
class Workbench {
 public:
  /// Uses the CPU if the GPU is not wanted, or cannot be used.
  explicit Workbench(DeviceChoice choice);

  Gpu* gpu() const { return gpu_.get(); }
  const std::optional<std::string>& noGpuBecause() const { return noGpuBecause_; }
  Memory& memory() { return gpu_ ? static_cast<Memory&>(*gpu_) : host_; }
  /// The device, its software, and the memory taken so far.
  llvm::json::Object provenance();

  SparseBuffer& sparseBuffer();
  // These need the GPU.
  uint64_t scratch();
  ChainCost& chainCost();
  KernelMemory& kernelMemory();

  /// Starts to compile in the background, while the device works on earlier probes.
  void compileSoon(const CudaSource& source);
  /// Waits for a source that `compileSoon` was given.
  const Compiled& compiled(const CudaSource& source) const { return compiled_.at(source).get(); }

 private:
  llvm::Error openGpu();

  HostMemory host_;
  std::unique_ptr<Gpu> gpu_;
  std::optional<Nvrtc> nvrtc_;
  std::optional<std::string> noGpuBecause_;
  llvm::json::Object facts_;
  std::map<CudaSource, std::shared_future<Compiled>> compiled_;
  llvm::DefaultThreadPool compilers_;
  std::optional<SparseBuffer> sparseBuffer_;
  std::optional<uint64_t> scratch_;
  std::optional<ChainCost> chainCost_;
  std::optional<KernelMemory> kernelMemory_;
};

}  // namespace widthlint::probing
