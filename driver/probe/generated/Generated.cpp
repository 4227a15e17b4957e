#include "driver/probe/generated/Generated.h"

#include <algorithm>

#include "checks/model/Traversal.h"
#include "driver/probe/chain/Evidence.h"
#include "driver/probe/device/Isolation.h"
#include "driver/probe/generated/Accesses.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace widthlint::probing {
namespace {

namespace json = llvm::json;
using llvm::formatv;

/// Each step costs a trial. A loop that makes this many more is reported as still running.
constexpr size_t kMostLoopSteps = 256;

/// One input, run narrow and wide.
struct Observation {
  bool guardsHold = false;
  bool wideGuardsHold = false;
  Int narrow = 0;
  Int wide = 0;
  bool narrowInBounds = false;
  bool wideInBounds = false;
  std::optional<Accesses> accesses;
  std::optional<LaunchOutcome> launch;

  bool ranLaunch() const { return launch && !launch->refusal; }

  friend bool operator==(const Observation&, const Observation&) = default;
};

/// The trap is the evidence, so a sanitizer must not come before it.
__attribute__((no_sanitize("integer-divide-by-zero"))) int64_t divideOnProcessor(int64_t dividend,
                                                                                 int64_t divisor) {
  const volatile int64_t operands[] = {dividend, divisor};
  return operands[0] / operands[1];
}

/// Divides in a process of its own, and says how that went.
std::string divideBy(Int divisor) {
  const std::vector<TaskResult> results = runIsolated(1, [&](size_t, Watchdog&) {
    return json::Object{{"quotient", divideOnProcessor(1, static_cast<int64_t>(divisor))}};
  });
  return results.front().failure.value_or("it gave no signal");
}

class ChainProbe {
 public:
  ChainProbe(const Replay& replay, const Inputs& witness, Runner& runner, SparseBuffer& buffer,
             uint64_t seed)
      : replay_(replay),
        sink_(replay.sink()),
        witness_(witness),
        runner_(runner),
        buffer_(buffer),
        seed_(seed) {}

  json::Object run() {
    const Observation written = observe(witness_);
    variant_ = Variant::Wrapping;
    const Observation wrapping = observe(witness_);
    if (showsFault(written) || !showsFault(wrapping)) variant_ = Variant::Written;

    Observation seen;
    if (llvm::Error flaw = observeRepeatedly(witness_).moveInto(seen))
      return skippedFor(llvm::toString(std::move(flaw)));
    if (!seen.guardsHold && seen.wideGuardsHold && replay_.losesWork(witness_))
      return confirmedBy("the original types never reach the offset " + toString(seen.wide) +
                         ", which 64 bits do");
    if (!seen.guardsHold) return refutedBy("the witness does not pass the guards before the sink");
    json::Object evidence = showsFault(seen) ? confirm(seen) : refute(seen);
    addObservation(evidence, seen);
    if (showsFault(seen) && written != wrapping) addUndefinedOutcome(evidence, written, wrapping);
    runControls().addTo(evidence);
    return evidence;
  }

 private:
  Observation observe(const Inputs& inputs) {
    const Request requests[] = {{{variant_, buffer_.base(), false}, inputs},
                                {{Variant::Wide, buffer_.base(), false}, inputs}};
    const std::vector<Outcome> outcomes = runner_.run(requests);
    const bool isUnsigned = replay_.node(sink_.value).type == kUInt64;
    Observation seen{.guardsHold = outcomes[0].guardsHold != 0,
                     .wideGuardsHold = outcomes[1].guardsHold != 0,
                     .narrow = isUnsigned ? kUInt64.wrap(outcomes[0].value) : outcomes[0].value,
                     .wide = outcomes[1].value,
                     .narrowInBounds = outcomes[0].context != 0,
                     .wideInBounds = outcomes[1].context != 0};
    if (!seen.guardsHold) return seen;
    if (sink_.kind == SinkKind::Access || sink_.kind == SinkKind::Allocation)
      seen.accesses =
          performAccesses(runner_, buffer_, variant_, inputs, replay_.elementSize(), seed_);
    if (sink_.kind == SinkKind::Launch) seen.launch = runner_.tryLaunch(seen.narrow);
    return seen;
  }

  llvm::Expected<Observation> observeRepeatedly(const Inputs& inputs) {
    Observation first = observe(inputs);
    for (int repeat = 1; repeat < kRepeats; ++repeat)
      if (observe(inputs) != first)
        return llvm::createStringError("repeated runs gave different results");
    if (first.accesses && first.accesses->flaw)
      return llvm::createStringError(*first.accesses->flaw);
    return first;
  }

  bool showsFault(const Observation& seen) const {
    if (!seen.guardsHold) return false;
    if (seen.accesses) return seen.accesses->narrow.loaded != seen.accesses->wide.loaded;
    if (seen.ranLaunch() && seen.narrow == seen.wide) return false;
    return replay_.isFault(seen.narrow, seen.wide);
  }

  ControlLog runControls() {
    ControlLog log;
    for (const Control& control : controlsFor(replay_, witness_)) {
      if (!control.inputs) {
        log.notRun(control, control.absentBecause);
        continue;
      }
      Observation seen;
      if (llvm::Error flaw = observeRepeatedly(*control.inputs).moveInto(seen))
        log.disagreed(control, llvm::toString(std::move(flaw)));
      else if (!seen.guardsHold)
        log.notRun(control, "the guards do not allow it");
      else if (showsFault(seen))
        log.disagreed(control, toString(seen.narrow) + " against " + toString(seen.wide));
      else
        log.agreed(control, seen.wide);
    }
    return log;
  }

  std::string elementOf(const Touch& touch) const {
    return toString(touch.byteOffset / Int{replay_.elementSize()});
  }

  json::Object refute(const Observation& seen) const {
    if (sink_.kind == SinkKind::Access)
      return refutedBy("both widths touched element " + elementOf(seen.accesses->wide));
    if (sink_.kind == SinkKind::Divisor)
      return refutedBy("the divisor is " + toString(seen.narrow));
    return refutedBy("both widths gave " + toString(seen.wide) +
                     (seen.ranLaunch() ? ", and the device ran the launch" : ""));
  }

  json::Object confirm(const Observation& seen) {
    const std::string contrast =
        toString(seen.narrow) + " where 64 bits give " + toString(seen.wide);
    switch (sink_.kind) {
      case SinkKind::Access: return confirmAccess(*seen.accesses);
      case SinkKind::BoundsTest:
        return confirmedBy("the bounds test saw " + contrast +
                           (seen.narrowInBounds == seen.wideInBounds ? ""
                            : seen.narrowInBounds ? ", and let through what is out of bounds"
                                                  : ", and turned away what is in bounds"));
      case SinkKind::LoopStep: return confirmLoop("after its step the counter is " + contrast);
      case SinkKind::Launch: return confirmLaunch(seen, contrast);
      case SinkKind::Allocation: return confirmAllocation(seen);
      case SinkKind::Size:
        if (seen.narrow == seen.wide)
          return confirmedBy(
              formatv("the value is {0}, past the {1} that the contract '{2}' allows",
                      toString(seen.narrow), toString(sink_.limit), sink_.target));
        return confirmedBy("the size arrives as " + contrast);
      case SinkKind::Divisor:
        return confirmedBy("the divisor is 0; when the host divided by it, " +
                           divideBy(seen.narrow));
    }
    return {};
  }

  json::Object confirmAccess(const Accesses& accesses) {
    json::Object evidence =
        confirmedBy(formatv("the original types touched element {0} where 64 bits touched {1}",
                            elementOf(accesses.narrow), elementOf(accesses.wide)));
    const std::optional<Inputs> other = findCollision(replay_, witness_);
    if (!other) return evidence;
    const Observation seen = observe(*other);
    if (!seen.accesses || seen.accesses->narrow.byteOffset != accesses.narrow.byteOffset)
      return evidence;
    std::vector<std::string> changes;
    for (size_t i = 0; i < other->size(); ++i)
      if ((*other)[i] != witness_[i])
        changes.push_back(formatv("{0} = {1} (not {2})", replay_.input(i).name,
                                  toString((*other)[i]), toString(witness_[i])));
    evidence["collision"] = namedInputs(replay_, *other);
    addNote(evidence, formatv("element {0} is also reached, rightly, with {1}",
                              elementOf(accesses.narrow), llvm::join(changes, ", ")));
    return evidence;
  }

  json::Object confirmAllocation(const Observation& seen) const {
    const Int asked = seen.narrow * replay_.elementSize();
    const Int needed = seen.wide * replay_.elementSize();
    std::string summary =
        formatv("the size is {0} bytes where {1} are needed", toString(asked), toString(needed));
    if (asked >= 0 && asked < needed)
      summary += formatv(": the last element was touched {0} bytes past the last one it covers",
                         seen.accesses->wide.byteOffset - seen.accesses->narrow.byteOffset);
    return confirmedBy(summary);
  }

  json::Object confirmLaunch(const Observation& seen, const std::string& contrast) const {
    std::string summary = sink_.target + " is ";
    summary += seen.narrow != seen.wide
                   ? contrast
                   : toString(seen.narrow) + ", past the limit of " + toString(sink_.limit);
    if (!seen.launch) return confirmedBy(summary + "; no launch was tried");
    const std::optional<std::string>& refusal = seen.launch->refusal;
    json::Object evidence =
        confirmedBy(summary + (refusal ? "; the device refused it with " + *refusal
                                       : "; the device ran that launch"));
    evidence["launch"] = refusal.value_or("ran");
    return evidence;
  }

  /// The input that counts the innermost loop around the sink.
  std::optional<size_t> iterationInput() const {
    std::optional<size_t> position;
    dependsOn(replay_.chain().nodes, sink_.value, [&](ValueId id) {
      if (replay_.node(id).op != Op::Counter) return false;
      position = replay_.iterationOf(id);
      return true;
    });
    return position;
  }

  /// How many more iterations the loop makes after the witness's, if it ends soon.
  std::optional<size_t> stepsLeft(Variant variant, size_t iteration) {
    std::vector<Request> requests(kMostLoopSteps, {{variant, buffer_.base(), false}, witness_});
    for (size_t step = 0; step < requests.size(); ++step) requests[step].inputs[iteration] += step;
    const std::vector<Outcome> outcomes = runner_.run(requests);
    const auto last = std::ranges::find(outcomes, 0, &Outcome::context);
    return last == outcomes.end() ? std::nullopt : std::optional<size_t>(last - outcomes.begin());
  }

  json::Object confirmLoop(const std::string& summary) {
    json::Object evidence = confirmedBy(summary);
    const std::optional<size_t> iteration = iterationInput();
    if (!iteration || sink_.context == kNoValue) return evidence;
    const std::optional<size_t> narrow = stepsLeft(variant_, *iteration);
    const std::optional<size_t> wide = stepsLeft(Variant::Wide, *iteration);
    const auto describe = [](std::optional<size_t> steps) -> std::string {
      if (!steps) return formatv("was still running {0} steps later", kMostLoopSteps);
      return *steps == 0 ? "ended there" : formatv("ended after {0} more", *steps).str();
    };
    addNote(evidence, "the loop " + describe(narrow) + "; in 64 bits it " + describe(wide));
    evidence["steps_left"] =
        json::Object{{"narrow", narrow}, {"wide", wide}, {"tried", kMostLoopSteps}};
    return evidence;
  }

  void addObservation(json::Object& evidence, const Observation& seen) const {
    evidence["actual"] = toString(seen.narrow);
    evidence["intended"] = toString(seen.wide);
    if (!seen.accesses) return;
    const auto describe = [&](const Touch& touch) {
      return json::Object{{"element", elementOf(touch)},
                          {"loaded", "0x" + llvm::utohexstr(touch.loaded, /*LowerCase=*/true)},
                          {"rebased", touch.rebased}};
    };
    evidence["accesses"] = json::Object{{"narrow", describe(seen.accesses->narrow)},
                                        {"wide", describe(seen.accesses->wide)}};
  }

  void addUndefinedOutcome(json::Object& evidence, const Observation& written,
                           const Observation& wrapping) const {
    const auto describe = [&](const Observation& seen) -> std::string {
      if (!seen.guardsHold) return "failed a guard";
      if (sink_.kind == SinkKind::Access) return "touched " + elementOf(seen.accesses->narrow);
      return "gave " + toString(seen.narrow);
    };
    if (describe(written) == describe(wrapping)) return;
    if (!showsFault(written)) {
      evidence["summary"] = "compiled as written, the chain " + describe(written);
      markLatent(evidence);
    }
    evidence["undefined_behavior"] = json::Object{{"optimized", describe(written)},
                                                  {"wrapping", describe(wrapping)},
                                                  {"hidden", !showsFault(written)}};
    addNote(evidence, "signed overflow is undefined: compiled as written, the chain " +
                          describe(written) + "; with each step wrapping, it " +
                          describe(wrapping));
  }

  const Replay& replay_;
  const Sink& sink_;
  const Inputs& witness_;
  Runner& runner_;
  SparseBuffer& buffer_;
  uint64_t seed_;
  Variant variant_ = Variant::Written;
};

}  // namespace

json::Object probeChain(const Replay& replay, const Inputs& witness, Runner& runner,
                        SparseBuffer& buffer, uint64_t seed) {
  if (const std::optional<std::string> reason = describeOutOfRange(replay, witness))
    return refutedBy(*reason);
  return ChainProbe(replay, witness, runner, buffer, seed).run();
}

}  // namespace widthlint::probing
