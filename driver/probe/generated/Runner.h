#pragma once

#include "driver/probe/chain/Replay.h"
#include "driver/probe/device/Gpu.h"
#include "driver/probe/runtime/Trial.h"

namespace widthlint::probing {

struct Request {
  Trial trial;
  Inputs inputs;
};

struct LaunchOutcome {
  std::optional<std::string> refusal;  ///< The device's name for it. None if the launch ran.

  friend bool operator==(const LaunchOutcome&, const LaunchOutcome&) = default;
};

/// Runs trials of one chain on one device. A failure is kept by that device's `Memory`.
class Runner {
 public:
  virtual ~Runner() = default;

  /// Gives one outcome for each request, even after a failure.
  virtual std::vector<Outcome> run(std::span<const Request> requests) = 0;
  /// Launches an empty kernel with `size` as the sink's launch dimension. Returns nothing if no
  /// launch was tried.
  virtual std::optional<LaunchOutcome> tryLaunch(Int size) = 0;

  Outcome runOne(Trial trial, const Inputs& inputs) {
    const Request request{trial, inputs};
    return run({&request, 1}).front();
  }
};

/// Interprets the chain. It has no optimizer, so both narrow variants wrap.
class CpuRunner : public Runner {
 public:
  CpuRunner(const Replay& replay, Memory& memory) : replay_(replay), memory_(memory) {}

  std::vector<Outcome> run(std::span<const Request> requests) override;
  std::optional<LaunchOutcome> tryLaunch(Int) override { return std::nullopt; }

 private:
  uint64_t loadAndFlip(uint64_t address);

  const Replay& replay_;
  Memory& memory_;
};

/// Launches the module that was compiled from `probeSource`.
class GpuRunner : public Runner {
 public:
  static constexpr uint64_t kScratchBytes = kMebibyte;

  /// `scratch` is device memory of `kScratchBytes`.
  GpuRunner(const Replay& replay, Gpu& gpu, void* module, uint64_t scratch)
      : replay_(replay), gpu_(gpu), module_(module), scratch_(scratch) {}

  std::vector<Outcome> run(std::span<const Request> requests) override;
  std::optional<LaunchOutcome> tryLaunch(Int size) override;

 private:
  void runBatch(std::span<const Request> requests, std::span<Outcome> outcomes);

  const Replay& replay_;
  Gpu& gpu_;
  void* module_;
  uint64_t scratch_;
};

}  // namespace widthlint::probing
