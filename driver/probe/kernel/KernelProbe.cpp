#include "driver/probe/kernel/KernelProbe.h"

#include "driver/probe/chain/Evidence.h"
#include "driver/probe/device/Timing.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace widthlint::probing {
namespace {

namespace json = llvm::json;
using llvm::formatv;

/// A control only backs the verdict up, so a slow one is dropped early.
constexpr double kControlSeconds = 0.5;
/// For starting billions of blocks, and for mapping, neither of which the kernel's clock sees.
constexpr double kSlackSeconds = 15;

enum class Saw { Nothing, TimedOut, Other, Wrapped, Intended, Both };

struct Sight {
  Saw saw = Saw::Nothing;
  Int value = 0;
  std::optional<Int> byteOffset;

  friend bool operator==(const Sight&, const Sight&) = default;
};

class KernelProbe {
 public:
  KernelProbe(const KernelRun& run, const KernelSource& source, LoadedKernel& kernel,
              Width hostWidth)
      : run_(run), source_(source), kernel_(kernel), hostWidth_(hostWidth) {}

  json::Object run() {
    llvm::Expected<Staging> staging = stageKernel(run_.replay, run_.witness, source_, hostWidth_);
    if (!staging) return skippedFor(llvm::toString(staging.takeError()));
    // A fault ends all launches, so the witness comes before its controls.
    int repeats = 0;
    const std::optional<Sight> sight = watchRepeatedly(*staging, run_.seconds, repeats);
    if (!sight) return inconclusiveFor("repeated launches used different offsets");
    json::Object evidence = conclude(*sight, *staging);
    if (sight->saw != Saw::Wrapped && sight->saw != Saw::Intended) return evidence;
    evidence["grid"] = json::Array(llvm::ArrayRef(staging->setup.grid));
    evidence["blocks_launched"] = staging->setup.isAlone ? "one" : "all";
    if (staging->setup.isAlone)
      addNote(evidence, "the grid is too large to start, so one block ran in the witness's place");
    evidence["block"] = json::Array(staging->block);
    runControls().addTo(evidence);
    if (faulted()) addNote(evidence, "no more launches were made once " + *kernel_.gpu().failure());
    evidence["repeats"] = repeats;
    return evidence;
  }

 private:
  bool faulted() const { return kernel_.gpu().failure().has_value(); }

  Sight watch(const Staging& staging, double seconds) {
    run_.watchdog.allow(seconds + kSlackSeconds);
    kernel_.gpu().run(kernel_.arm(staging, seconds));
    const KernelRecord& record = kernel_.memory().record();
    const auto sight = [&](Saw saw, const Sighting& sighting) {
      Sight result{saw, sighting.value};
      const Int offset = kInt64.wrap(Int{sighting.address} - kernel_.memory().data());
      for (const Expectation& expected : {staging.setup.intended, staging.setup.wrapped})
        if (sighting.address != 0 && offset == kInt64.wrap(expected.address))
          result.byteOffset = offset;
      return result;
    };
    if (record.intended.seen)
      return sight(record.wrapped.seen ? Saw::Both : Saw::Intended, record.intended);
    if (record.wrapped.seen) return sight(Saw::Wrapped, record.wrapped);
    if (record.timedOut) return {Saw::TimedOut};
    return record.other.seen ? sight(Saw::Other, record.other) : Sight{};
  }

  /// Nothing, if the launches differ. One that shows nothing, or that faults, is not repeated.
  std::optional<Sight> watchRepeatedly(const Staging& staging, double seconds, int& repeats) {
    const Sight first = watch(staging, seconds);
    const bool isTelling = llvm::is_contained({Saw::Wrapped, Saw::Intended, Saw::Both}, first.saw);
    for (repeats = 1; repeats < kRepeats && isTelling && !faulted(); ++repeats)
      if (watch(staging, seconds) != first && !faulted()) return std::nullopt;
    return first;
  }

  ControlLog runControls() {
    ControlLog log;
    for (const Control& control : controlsFor(run_.replay, run_.witness)) {
      if (faulted())
        log.notRun(control, *kernel_.gpu().failure());
      else if (control.inputs)
        runControl(control, log);
      else
        log.notRun(control, control.absentBecause);
    }
    return log;
  }

  void runControl(const Control& control, ControlLog& log) {
    llvm::Expected<Staging> staging =
        stageKernel(run_.replay, *control.inputs, source_, hostWidth_);
    if (!staging) return log.notRun(control, llvm::toString(staging.takeError()));
    if (!staging->unplaced.empty()) return log.notRun(control, describeUnplaced(*staging));
    int repeats = 0;
    const std::optional<Sight> sight = watchRepeatedly(*staging, kControlSeconds, repeats);
    if (!sight)
      log.disagreed(control, "repeated launches used different offsets");
    else if (sight->saw == Saw::Intended)
      log.agreed(control, staging->setup.intended.value);
    else if (sight->saw == Saw::Other)
      log.disagreed(control, describeMiss(*sight, *staging));
    else
      log.notRun(control, describeMiss(*sight, *staging));
  }

  static std::string describeUnplaced(const Staging& staging) {
    return "no argument was found to hold " + llvm::join(staging.unplaced, ", ");
  }

  std::string describeMiss(const Sight& sight, const Staging& staging) const {
    if (sight.saw == Saw::Other)
      return formatv("the kernel used {0} where the chain has {1}", toString(sight.value),
                     staging.setup.wrapped.value);
    if (sight.saw == Saw::Both)
      return "the expression gave both the wrapped and the intended value";
    if (faulted()) return *kernel_.gpu().failure();
    if (sight.saw == Saw::TimedOut) return "the time limit passed before the witness's iteration";
    return "the witness's thread did not reach the expression";
  }

  /// "touched element 5" where the address was the expected one; else only the value is known.
  std::string describeUse(const Sight& sight) const {
    if (run_.replay.sink().kind != SinkKind::Access) return "compared " + toString(sight.value);
    if (!sight.byteOffset) return "used the index " + toString(sight.value);
    return "touched element " + toString(*sight.byteOffset / run_.replay.elementSize());
  }

  json::Object conclude(const Sight& sight, const Staging& staging) const {
    if (sight.saw != Saw::Wrapped && sight.saw != Saw::Intended) {
      const std::string miss = describeMiss(sight, staging) +
                               (staging.unplaced.empty() ? "" : "; " + describeUnplaced(staging));
      // A launch that ran to its end, and did not do what the chain says, contradicts the chain.
      const bool wasCutShort =
          sight.saw == Saw::TimedOut || (sight.saw == Saw::Nothing && faulted());
      return wasCutShort ? skippedFor(miss) : inconclusiveFor(miss);
    }
    const Expectation& intended = staging.setup.intended;
    const Int meant = sight.byteOffset ? kInt64.wrap(intended.address) / run_.replay.elementSize()
                                       : intended.value;
    const std::string use = source_.name + " " + describeUse(sight);
    json::Object evidence = sight.saw == Saw::Wrapped
                                ? confirmedBy(use + " in place of " + toString(meant))
                                : refutedBy(use + ", as intended");
    evidence["kernel"] = source_.name;
    evidence["actual"] = toString(sight.value);
    evidence["intended"] = toString(Int{intended.value});
    if (sight.byteOffset)
      evidence["element"] = toString(*sight.byteOffset / run_.replay.elementSize());
    if (wrapsOnHost(run_.replay, run_.witness)) {
      evidence["wraps_on_host"] = true;
      addNote(evidence,
              "the value is lost in host code, which was not run: the arguments are the chain's");
    }
    return evidence;
  }

  const KernelRun& run_;
  const KernelSource& source_;
  LoadedKernel& kernel_;
  Width hostWidth_;
};

}  // namespace

json::Object probeKernel(const KernelRun& run, const KernelSource& source, LoadedKernel& kernel,
                         Width hostWidth) {
  if (run.replay.judge(run.witness) != Standing::Faulty)
    return skippedFor("the chain predicts no wrapped offset to look for");
  return KernelProbe(run, source, kernel, hostWidth).run();
}

CudaSource unwatched(const KernelSource& source) {
  return {"#define WIDTHLINT_UNWATCHED\n" + source.code.text, source.code.kernel};
}

json::Object measureKernelCost(const KernelRun& run, const KernelPlan& plan, LoadedKernel& original,
                               LoadedKernel& repaired) {
  const Int mostElements = kDataBlockBytes / run.replay.elementSize() - 1;
  const std::optional<Inputs> inputs = scaledDown(run.replay, run.witness, mostElements);
  if (!inputs) return skippedFor("no size was found at which both kernels are right");
  llvm::Expected<Staging> narrow = stageKernel(run.replay, *inputs, plan.original, Width::Narrow);
  if (!narrow) return skippedFor(llvm::toString(narrow.takeError()));
  llvm::Expected<Staging> wide = stageKernel(run.replay, *inputs, plan.repaired, Width::Wide);
  if (!wide) return skippedFor(llvm::toString(wide.takeError()));

  run.watchdog.allow(run.seconds + kSlackSeconds);
  const GpuLaunch before = original.arm(*narrow, run.seconds);
  const GpuLaunch after = repaired.arm(*wide, run.seconds);
  json::Object cost = compareCost(original.gpu(), before, after);
  cost["inputs"] = namedInputs(run.replay, *inputs);
  return cost;
}

}  // namespace widthlint::probing
