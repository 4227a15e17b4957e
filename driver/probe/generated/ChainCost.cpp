#include "driver/probe/generated/ChainCost.h"

#include <bit>
#include <numeric>

#include "driver/probe/chain/Evidence.h"
#include "driver/probe/device/Timing.h"

namespace widthlint::probing {
namespace {

constexpr uint64_t kElements = uint64_t{1} << 22;
constexpr uint64_t kBytes = kElements * sizeof(uint32_t);
constexpr unsigned kThreads = 256;

}  // namespace

ChainCost::ChainCost(Gpu& gpu)
    : gpu_(gpu), input_(gpu.allocate(kBytes)), output_(gpu.allocate(kBytes)) {
  std::vector<uint32_t> values(kElements);
  std::iota(values.begin(), values.end(), 1);
  gpu.write(input_, std::as_bytes(std::span(values)));
}

llvm::json::Object ChainCost::measure(const Replay& replay, const Inputs& witness, void* module) {
  const std::optional<Inputs> inputs = scaledDown(replay, witness, kElements - 1);
  if (!inputs) return skippedFor("no size was found at which both widths are right");
  // A coordinate is passed as a mask for the thread's number, which keeps it within its range.
  std::vector<uint64_t> values(inputs->size() + 1);
  for (size_t i = 0; i < inputs->size(); ++i) {
    const auto value = static_cast<uint64_t>((*inputs)[i]);
    values[i] = isCoordinate(replay.input(i).kind) ? std::bit_floor(value + 1) - 1 : value;
  }
  uint64_t count = kElements;
  const auto launchOf = [&](const char* kernel) {
    return GpuLaunch{.function = gpu_.function(module, kernel),
                     .grid = {kElements / kThreads, 1, 1},
                     .block = {kThreads, 1, 1},
                     .arguments = {values.data(), &input_, &count, &output_}};
  };
  const auto outputOf = [&](const GpuLaunch& launch) {
    std::vector<std::byte> bytes(kBytes);
    gpu_.fill(output_, UINT8_MAX, kBytes);
    gpu_.run(launch);
    gpu_.read(output_, bytes);
    return bytes;
  };
  const GpuLaunch narrow = launchOf("narrow");
  const GpuLaunch wide = launchOf("wide");
  if (outputOf(narrow) != outputOf(wide))
    return skippedFor("the two widths disagree at the size that was chosen");
  llvm::json::Object cost = compareCost(gpu_, narrow, wide);
  cost["inputs"] = namedInputs(replay, *inputs);
  return cost;
}

}  // namespace widthlint::probing
