#include "driver/probe/generated/Runner.h"

#include <algorithm>

namespace widthlint::probing {
namespace {

constexpr size_t kMostPerBatch = 64;
constexpr uint64_t kOutcomeBytes = kMostPerBatch * sizeof(Outcome);
constexpr size_t kHeaderWords = sizeof(Trial) / sizeof(i64);
constexpr uint8_t kPoison = 0xa5;
/// A valid grid that is larger is not tried, since even empty blocks take time.
constexpr Int kLargestQuickGrid = powerOfTwo(22);

}  // namespace

std::vector<Outcome> CpuRunner::run(std::span<const Request> requests) {
  const Sink& sink = replay_.sink();
  std::vector<Outcome> outcomes;
  for (const auto& [trial, inputs] : requests) {
    const std::vector<Int> values =
        replay_.run(trial.variant == Variant::Wide ? Width::Wide : Width::Narrow, inputs);
    Int element = 0;
    if (sink.kind == SinkKind::Access) element = replay_.offset(values);
    if (sink.kind == SinkKind::Allocation) element = values[sink.value] - 1;
    const u64 address = trial.base + static_cast<u64>(element) * replay_.elementSize();
    outcomes.push_back(
        {.value = static_cast<i64>(values[sink.value]),
         .context = sink.context == kNoValue ? 0 : static_cast<i64>(values[sink.context]),
         .address = address,
         .loaded = trial.armed ? loadAndFlip(address) : 0,
         .guardsHold = replay_.guardsHold(values)});
  }
  return outcomes;
}

uint64_t CpuRunner::loadAndFlip(uint64_t address) {
  const size_t size = std::min<size_t>(replay_.elementSize(), sizeof(uint64_t));
  uint64_t loaded = 0;
  memory_.read(address, std::as_writable_bytes(std::span(&loaded, 1)).first(size));
  const uint64_t flipped = ~loaded;
  memory_.write(address, std::as_bytes(std::span(&flipped, 1)).first(size));
  return loaded;
}

std::vector<Outcome> GpuRunner::run(std::span<const Request> requests) {
  std::vector<Outcome> outcomes(requests.size());
  const size_t rowBytes = (kHeaderWords + replay_.inputCount()) * sizeof(i64);
  const size_t batch = std::min(kMostPerBatch, (kScratchBytes - kOutcomeBytes) / rowBytes);
  if (batch == 0) gpu_.fail("the chain has too many inputs");
  for (size_t first = 0; first < requests.size() && !gpu_.failure(); first += batch) {
    const size_t count = std::min(batch, requests.size() - first);
    runBatch(requests.subspan(first, count), std::span(outcomes).subspan(first, count));
  }
  return outcomes;
}

void GpuRunner::runBatch(std::span<const Request> requests, std::span<Outcome> outcomes) {
  std::vector<u64> rows;
  for (const auto& [trial, inputs] : requests) {
    rows.insert(rows.end(), {static_cast<u64>(trial.variant), trial.base, trial.armed});
    for (const Int input : inputs) rows.push_back(static_cast<u64>(input));
  }
  uint64_t trials = scratch_ + kOutcomeBytes;
  gpu_.fill(scratch_, kPoison, kOutcomeBytes);
  gpu_.write(trials, std::as_bytes(std::span(rows)));
  gpu_.run({.function = gpu_.function(module_, "probe"),
            .block = {static_cast<unsigned>(requests.size()), 1, 1},
            .arguments = {&trials, &scratch_}});
  gpu_.read(scratch_, std::as_writable_bytes(outcomes));
  if (std::ranges::any_of(outcomes, [](const Outcome& outcome) { return outcome.guardsHold > 1; }))
    gpu_.fail("the probe left its output unwritten");
}

std::optional<LaunchOutcome> GpuRunner::tryLaunch(Int size) {
  const Sink& sink = replay_.sink();
  const llvm::StringRef target = sink.target;
  const auto taken = static_cast<unsigned>(size);
  if (taken > kLargestQuickGrid && taken <= sink.limit) return std::nullopt;
  GpuLaunch launch{.function = gpu_.function(module_, "nothing")};
  const size_t axis = target.ends_with(".z") ? 2 : target.ends_with(".y");
  if (target.starts_with("grid")) {
    launch.grid[axis] = taken;
  } else if (target.starts_with("block")) {
    launch.block[axis] = taken;
  } else {
    gpu_.allowSharedBytes(launch.function, kMebibyte);
    launch.sharedBytes = taken;
  }
  return LaunchOutcome{gpu_.refusalOf(launch)};
}

}  // namespace widthlint::probing
