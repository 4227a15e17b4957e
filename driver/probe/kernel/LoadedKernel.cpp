#include "driver/probe/kernel/LoadedKernel.h"

#include "driver/probe/Marks.h"
namespace widthlint::probing {
namespace {

constexpr unsigned kPackThreads = 512;
/// The chain does not say how much dynamic shared memory the launch asks for.
constexpr unsigned kSharedBytes = 48 << 10;

}  // namespace

LoadedKernel::LoadedKernel(Gpu& gpu, KernelMemory& memory, const Compiled& compiled, uint64_t seed)
    : gpu_(gpu),
      memory_(memory),
      seed_(seed),
      module_(gpu.loadModule(*compiled.binary)),
      kernel_(gpu.function(module_, compiled.symbol)) {}

GpuLaunch LoadedKernel::arm(const Staging& staging, double seconds) {
  KernelSetup setup = memory_.bind(staging);
  setup.cycles = static_cast<long long>(seconds * static_cast<double>(gpu_.cyclesPerSecond()));
  gpu_.write(gpu_.variable(module_, "widthlint_setup"), std::as_bytes(std::span(&setup, 1)));
  memory_.initialize(gpu_.function(module_, "widthlint_seed"), seed_);

  uint64_t packed = memory_.packedArguments();
  gpu_.run({.function = gpu_.function(module_, kPackKernel.str()),
            .block = {kPackThreads, 1, 1},
            .arguments = {&packed}});
  gpu_.read(packed, std::as_writable_bytes(std::span(arguments_.get(), 1)));
  GpuLaunch launch{kernel_, staging.grid, staging.block,
                   gpu_.allowSharedBytes(kernel_, kSharedBytes)};
  for (unsigned i = 0; i < arguments_->count && i < kMostParameters; ++i)
    launch.arguments.push_back(arguments_->bytes + arguments_->offsets[i]);
  return launch;
}

}  // namespace widthlint::probing
