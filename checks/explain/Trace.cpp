#include "checks/explain/Trace.h"

#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

/// Beside the steps that must change. More would bury those.
constexpr size_t kMostContextSteps = 7;
constexpr size_t kMostGuardSteps = 4;

struct Traits {
  bool varies = false;
  bool isScaled = false;
};

class TraceWriter {
 public:
  TraceWriter(const Fault& fault, const Diagnosis& diagnosis)
      : fault_(fault),
        program_(fault.program),
        diagnosis_(diagnosis),
        narrow_(fault.answer.narrow.begin(), fault.answer.narrow.end()) {}

  std::vector<TraceStep> write() && {
    std::vector<ValueId> order;
    Traversal traversal(program_.values);
    traversal.visit(fault_.subject, [&](ValueId id) {
      describe(id);
      order.push_back(id);
    });
    traversal.visit(fault_.sink.value, [&](ValueId id) {
      describe(id);
      if (narrow_.contains(id)) order.push_back(id);
    });
    const std::unordered_set<ValueId> context = nearestNamedValues();
    const auto addSteps = [&](bool varying) {
      for (const ValueId id : order)
        if (traits_[id].varies == varying && (narrow_.contains(id) || context.contains(id)))
          addValue(id);
    };
    addSteps(false);
    addGuards();
    addLaunch();
    addSteps(true);
    addPositions();
    addSink();
    return std::move(steps_);
  }

 private:
  void describe(ValueId id) {
    const Value& value = program_[id];
    const bool isInput = value.op == Op::Input;
    Traits traits{isInput && isPosition(value.kind),
                  value.op == Op::Mul || (isInput && value.kind == InputKind::Stride)};
    for (const ValueId operand : operandsOf(value)) {
      traits.varies |= traits_[operand].varies;
      traits.isScaled |= traits_[operand].isScaled;
    }
    traits_[id] = traits;
  }

  std::unordered_set<ValueId> nearestNamedValues() const {
    std::unordered_set<ValueId> chosen;
    std::unordered_set<ValueId> seen{fault_.subject};
    std::vector<ValueId> queue{fault_.subject};
    for (size_t head = 0; head < queue.size() && chosen.size() < kMostContextSteps; ++head) {
      const ValueId id = queue[head];
      const Value& value = program_[id];
      const bool isIteration = value.op == Op::Input && value.kind == InputKind::Iteration;
      if (!value.name.empty() && !narrow_.contains(id) && !program_.constantOf(id) && !isIteration)
        chosen.insert(id);
      for (const ValueId operand : operandsOf(value))
        if (!program_[operand].type.isBool() && seen.insert(operand).second)
          queue.push_back(operand);
    }
    return chosen;
  }

  Stage stageOf(ValueId id) {
    const Traits traits = traits_[id];
    if (!traits.varies) return traits.isScaled ? Stage::Stride : Stage::Shape;
    return program_[id].op == Op::Counter || !traits.isScaled ? Stage::Counter : Stage::Offset;
  }

  void addValue(ValueId id) {
    const Value& value = program_[id];
    if (value.origin == kNoOrigin) return;
    const Origin origin = fault_.origins.describe(value.origin);
    const bool isNarrow = narrow_.contains(id);
    // A sum around a product that wraps adds nothing. Fingerprints come from the steps, so line
    // breaks must not decide this.
    if (value.name.empty() && !steps_.empty() && steps_.back().narrow &&
        encloses(origin.site, steps_.back().site))
      return;
    if (isNarrow && origin.definition.line != 0)
      add({stageOf(id), origin.definition, value.type.bits, true, origin.definitionText});
    add({stageOf(id), origin.site, value.type.bits, isNarrow, origin.text});
  }

  /// The host conditions that reach this very kernel.
  void addGuards() {
    std::vector<GuardId> shown;
    for (GuardId id = fault_.sink.guard; id != kAlways; id = program_.guards[id].parent) {
      const Guard& guard = program_.guards[id];
      const bool testsSizes =
          guard.origin != kNoOrigin && fault_.answer.excerpt.nodeOf.contains(guard.condition) &&
          !dependsOn(program_.values, guard.condition, [&](ValueId used) {
            const Value& value = program_[used];
            return value.op == Op::Input &&
                   (value.kind == InputKind::Unknown || value.kind == InputKind::GridSize ||
                    value.kind == InputKind::BlockSize || isCoordinate(value.kind));
          });
      if (id == diagnosis_.weakGuard || (testsSizes && shown.size() < kMostGuardSteps))
        shown.insert(shown.begin(), id);
    }
    for (const GuardId id : shown) {
      const Guard& guard = program_.guards[id];
      const Origin origin = fault_.origins.describe(guard.origin);
      add({Stage::Guard, origin.site, 0, id == diagnosis_.weakGuard,
           guard.negated ? "not (" + origin.text + ")" : origin.text});
    }
  }

  void addLaunch() {
    if (fault_.sink.launch == kOnHost) return;
    const Launch& launch = program_.launches[fault_.sink.launch];
    if (!launch.visible) return;
    const Origin origin = fault_.origins.describe(launch.origin);
    add({Stage::Launch, origin.site, 0, false, origin.text});
  }

  void addPositions() {
    if (narrow_.empty()) return;
    for (const ValueId id : fault_.positions) {
      const Origin origin = fault_.origins.describe(program_[id].origin);
      add({Stage::Counter, origin.site, program_[id].type.bits, true, origin.text});
    }
  }

  void addSink() {
    const Sink& sink = fault_.sink;
    const Origin origin = fault_.origins.describe(sink.origin);
    const bool isLaunch = sink.kind == SinkKind::Launch || sink.kind == SinkKind::Divisor;
    steps_.push_back({isLaunch ? Stage::Launch : Stage::Access, origin.site,
                      program_[sink.value].type.bits, narrow_.empty(), origin.text});
  }

  void add(TraceStep step) {
    const auto same = std::ranges::find(steps_, step.site, &TraceStep::site);
    if (same == steps_.end())
      steps_.push_back(std::move(step));
    else if (step.narrow && !same->narrow)
      *same = std::move(step);
  }

  const Fault& fault_;
  const Program& program_;
  const Diagnosis& diagnosis_;
  std::unordered_set<ValueId> narrow_;
  std::unordered_map<ValueId, Traits> traits_;
  std::vector<TraceStep> steps_;
};

}  // namespace

std::vector<TraceStep> traceOf(const Fault& fault, const Diagnosis& diagnosis) {
  return TraceWriter(fault, diagnosis).write();
}

}  // namespace widthlint
