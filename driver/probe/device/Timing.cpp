#include "driver/probe/device/Timing.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "llvm/Support/FormatVariadic.h"

namespace widthlint::probing {
namespace {

namespace json = llvm::json;

constexpr int kWarmUpRounds = 3;
constexpr int kRounds = 21;
constexpr double kMicrosecondsPerGraph = 1000;
constexpr double kMostLaunchesPerGraph = 32;

class Samples {
 public:
  void add(double value) { sorted_.insert(std::ranges::lower_bound(sorted_, value), value); }
  double quartile(size_t which) const { return sorted_[(sorted_.size() - 1) * which / 4]; }
  double median() const { return quartile(2); }

  json::Object describe() const {
    const auto rounded = [](double value) { return std::round(value * 100) / 100; };
    return json::Object{{"median", rounded(median())},
                        {"lower_quartile", rounded(quartile(1))},
                        {"upper_quartile", rounded(quartile(3))}};
  }

 private:
  std::vector<double> sorted_;
};

struct Side {
  const GpuLaunch& launch;
  int registers;
  void* graph;
  Samples device;
  Samples endToEnd;
};

double timeOnHost(Gpu& gpu, const GpuLaunch& launch) {
  const auto start = std::chrono::steady_clock::now();
  gpu.run(launch);
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

std::string contrast(const Samples& narrow, const Samples& wide) {
  const bool apart = narrow.quartile(3) < wide.quartile(1) || wide.quartile(3) < narrow.quartile(1);
  return llvm::formatv("{0:F1} -> {1:F1} us ({2}{3:P1}{4})", narrow.median(), wide.median(),
                       wide.median() < narrow.median() ? "" : "+",
                       wide.median() / narrow.median() - 1, apart ? "" : ", within the spread");
}

}  // namespace

json::Object compareCost(Gpu& gpu, const GpuLaunch& narrow, const GpuLaunch& wide) {
  gpu.run(narrow);
  const auto perGraph = static_cast<unsigned>(
      std::clamp(kMicrosecondsPerGraph / timeOnHost(gpu, narrow), 1.0, kMostLaunchesPerGraph));
  Side sides[] = {{narrow, gpu.registersOf(narrow.function), gpu.record(narrow, perGraph)},
                  {wide, gpu.registersOf(wide.function), gpu.record(wide, perGraph)}};
  for (int round = 0; round < kWarmUpRounds + kRounds; ++round) {
    for (const int turn : {0, 1}) {
      Side& side = sides[(round + turn) % 2];
      const double device = gpu.timeReplay(side.graph) / perGraph;
      const double endToEnd = timeOnHost(gpu, side.launch);
      if (round < kWarmUpRounds) continue;
      side.device.add(device);
      side.endToEnd.add(endToEnd);
    }
  }
  const auto describe = [](const Side& side) {
    return json::Object{{"registers", side.registers},
                        {"gpu_us", side.device.describe()},
                        {"end_to_end_us", side.endToEnd.describe()}};
  };
  const std::string summary = llvm::formatv(
      "{0} -> {1} registers; GPU time {2}; end to end {3}", sides[0].registers, sides[1].registers,
      contrast(sides[0].device, sides[1].device), contrast(sides[0].endToEnd, sides[1].endToEnd));
  return json::Object{{"narrow", describe(sides[0])},
                      {"wide", describe(sides[1])},
                      {"samples", kRounds},
                      {"summary", summary}};
}

}  // namespace widthlint::probing
