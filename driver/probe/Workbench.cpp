#include "driver/probe/Workbench.h"

#include "driver/probe/generated/Runner.h"
#include "driver/probe/kernel/Pruning.h"

namespace widthlint::probing {

Workbench::Workbench(DeviceChoice choice) {
  if (choice == DeviceChoice::Cpu)
    noGpuBecause_ = "--device is cpu";
  else if (llvm::Error error = openGpu())
    noGpuBecause_ = llvm::toString(std::move(error));
  if (!gpu_)
    facts_ =
        llvm::json::Object{{"device_name", "cpu"}, {"compiler", "none: the chain is interpreted"}};
}

llvm::Error Workbench::openGpu() {
  std::unique_ptr<Gpu> gpu;
  if (auto error = Gpu::open().moveInto(gpu)) return error;
  if (auto error = Nvrtc::load({gpu->architecture(), gpu->cudaMajor()}).moveInto(nvrtc_))
    return error;
  gpu_ = std::move(gpu);
  facts_ = llvm::json::Object{{"device_name", gpu_->name()},
                              {"architecture", "sm_" + std::to_string(gpu_->architecture())},
                              {"driver", gpu_->driverVersion()},
                              {"compiler", nvrtc_->version()}};
  return llvm::Error::success();
}

llvm::json::Object Workbench::provenance() {
  llvm::json::Object facts = facts_;
  facts["bytes_mapped"] = memory().bytesCreated();
  return facts;
}

SparseBuffer& Workbench::sparseBuffer() {
  return sparseBuffer_ ? *sparseBuffer_ : sparseBuffer_.emplace(memory());
}

uint64_t Workbench::scratch() {
  return scratch_ ? *scratch_ : scratch_.emplace(gpu_->allocate(GpuRunner::kScratchBytes));
}

ChainCost& Workbench::chainCost() { return chainCost_ ? *chainCost_ : chainCost_.emplace(*gpu_); }

KernelMemory& Workbench::kernelMemory() {
  return kernelMemory_ ? *kernelMemory_ : kernelMemory_.emplace(*gpu_);
}

void Workbench::compileSoon(const CudaSource& source) {
  if (compiled_.contains(source)) return;
  compiled_[source] = compilers_.async([this, source] {
    CudaSource pruned = source;
    return compileWithPruning(*nvrtc_, pruned);
  });
}

}  // namespace widthlint::probing
