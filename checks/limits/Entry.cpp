#include "checks/limits/Entry.h"

#include "checks/analysis/Hashes.h"
#include "checks/sizes/Doubts.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint::limits {
namespace {

/// A limit is that of a release build. And an argument that does not fit 32 bits stops no Triton
/// launch: it only widens the steps that use it, whose questions then take it to fit.
Program asDeployed(Program program) {
  for (Value& value : program.values) {
    if (value.op == Op::Input && value.kind == InputKind::Release) value.low = 1;
    if (value.op == Op::Input && isException(value.kind)) value = {.type = kBool};
    if (value.isFit && value.type.isBool()) value = {.type = kBool, .low = 1, .high = 1};
    // A stride that is truncated to `int` and then read as unsigned is right up to 2^32.
    if (value.op == Op::Convert && value.type == kUInt32)
      if (const ValueId truncation = program.skipCopies(value.operands[0]);
          program.isTruncation(truncation) && program[truncation].type == kInt32) {
        value.operands[0] = program[truncation].operands[0];
        value.origin = program[truncation].origin;
      }
  }
  return program;
}

Settings withoutShapes(Settings settings) {
  settings.shapes.clear();
  return settings;
}

bool hasArgumentThatFits(const Program& program, ValueId root) {
  return llvm::any_of(arithmeticOf(program, root), [&](ValueId id) { return program[id].isFit; });
}

ValueId unknownIn(const Program& program, ValueId root) {
  ValueId unknown = kNoValue;
  Traversal(program.values)
      .visit(
          root, [&](ValueId id) { return !program[id].type.isBool(); },
          [&](ValueId id) {
            if (program[id].op == Op::Input && program[id].kind == InputKind::Unknown) unknown = id;
          });
  return unknown;
}

}  // namespace

Entry::Entry(Program program, const OriginTable& origins, const Settings& settings)
    : program_(asDeployed(std::move(program))),
      origins_(origins),
      function_(origins.describe(program_.entry).function),
      names_(withoutShapes(settings)) {
  for (ValueId id = 0; id < program_.values.size(); ++id)
    if (const Value& value = program_[id];
        value.op == Op::Input && !isCoordinate(value.kind) && value.kind != InputKind::Release)
      inputs_.push_back(id);
  for (const Guard& guard : llvm::drop_begin(program_.guards)) {
    const Value& test = program_[guard.condition];
    if (guard.origin != kNoOrigin || test.origin != kNoOrigin || test.op != Op::Less) continue;
    if (const ValueId index = program_.skipConversions(test.operands[0]);
        program_[index].op == Op::Input && isGridIndex(program_[index].kind))
      extents_.try_emplace(index, test.operands[1]);
  }
}

void Entry::findQuestions() {
  markHashes(program_);
  examiner_.emplace(program_);
  updates_ = unsolvedUpdates(program_);
  for (const Sink& sink : program_.sinks)
    if (sink.isOpen && sink.kind != SinkKind::Divisor) addQuestions(sink);
  for (const Sink& update : updates_)
    for (const Obligation& subject : obligationsOf(program_, update.value))
      if (examiner_->isOpen(Question::Wraps, update, subject.value))
        questions_.push_back({Question::Wraps, &update, subject, kNoValue, true});
  findHomes();
}

void Entry::addQuestions(const Sink& sink) {
  const auto add = [&](Question question, const Obligation& subject) {
    if (!subject.conditions.empty() ||
        asked_.emplace(subject.value, sink.guard, sink.kind, question).second)
      questions_.push_back({question, &sink, subject, unknownIn(program_, subject.value)});
  };
  size_t work = 0;
  forEachQuestion(
      program_, *examiner_, sink, work, [&](Question question, const Obligation& subject) {
        if (question != Question::Wraps) return add(question, subject);
        if (program_[subject.value].isFit || (sink.kind == SinkKind::Size && sink.limit == 0 &&
                                              !leavesAsSize(program_, sink, subject.value, names_)))
          return;
        add(question, subject);
        // Once one argument of a sum has 64 bits, the other terms are widened after they are
        // computed.
        if (hasArgumentThatFits(program_, subject.value))
          for (const ValueId id : arithmeticOf(program_, subject.value))
            if (id != subject.value && !program_[id].isFit && canWrap(program_, id) &&
                examiner_->isOpen(question, sink, id))
              add(question, {id, subject.conditions});
      });
}

Answer Entry::findCall(const OpenQuestion& open, Bounds& bounds,
                       llvm::function_ref<bool(ValueId)> isZero, bool describes) {
  // A question takes earlier steps to be right, since their own questions come first. But the
  // stride of a batch of one may be truncated with no harm, so such factors are left out meanwhile.
  std::vector<std::pair<ValueId, Value>> originals;
  Traversal(program_.values).visit(open.subject.value, [&](ValueId id) {
    const auto [a, b, unused] = program_[id].operands;
    if (program_[id].op != Op::Mul || isZero(a) == isZero(b)) return;
    const auto [zero, other] = isZero(a) ? std::pair(a, b) : std::pair(b, a);
    // A Triton argument is not truncated: if it does not fit, it widens the whole sum.
    if (!examiner_->mayGoWrong(other) || hasArgumentThatFits(program_, other)) return;
    originals.emplace_back(id, program_[id]);
    program_.values[id].operands[0] = program_.values[id].operands[1] = zero;
  });
  Answer answer = examiner_->findCall(open.question, *open.sink, open.subject, bounds, describes);
  for (auto& [id, value] : originals) program_.values[id] = std::move(value);
  return answer;
}

void Entry::findHomes() {
  Traversal seen(program_.values);
  // An access says most about a size.
  for (const bool takesAccesses : {true, false})
    for (const OpenQuestion& open : questions_) {
      if ((open.sink->kind == SinkKind::Access) != takesAccesses) continue;
      std::optional<LaunchId> launch;
      forEachInputBehind(*open.sink, seen, [&](ValueId input) {
        if (!launch) launch = structure_.launchOf(*open.sink);
        homes_.try_emplace(input, *launch);
      });
    }
}

void Entry::forEachInputBehind(const Sink& sink, Traversal& seen,
                               llvm::function_ref<void(ValueId)> visit) const {
  std::vector<ValueId> open{sink.value};
  if (sink.kind == SinkKind::BoundsTest || sink.kind == SinkKind::LoopStep)
    llvm::append_range(open, operandsOf(program_[program_.skipNots(sink.context)]));
  while (!open.empty()) {
    const ValueId next = open.back();
    open.pop_back();
    seen.visit(
        next, [&](ValueId id) { return !program_[id].type.isBool(); },
        [&](ValueId id) {
          for (const Bound& bound : structure_.boundsOf(id)) open.push_back(bound.size);
          for (const Bound& test : structure_.testsOfGrid(id)) open.push_back(test.size);
          const Value& value = program_[id];
          if (value.op != Op::Input || isCoordinate(value.kind)) return;
          visit(id);
          if (value.axis.measure == Measure::Stride || value.axis.measure == Measure::ByteStride)
            for (const ValueId axis : structure_.tensorOf(id))
              if (isExtent(program_[axis].axis.measure)) open.push_back(axis);
        });
  }
}

bool Entry::isSwitch(ValueId input) const {
  const Value& value = program_[input];
  return value.type.isBool() || (structure_.isSwitch(input) && value.axis.measure == Measure::None);
}

size_t Entry::parameterOf(ValueId input) const {
  const llvm::StringRef name = program_[input].name;
  // `layout == 'NHD'` and `k.size(0)` are the caller's, but the sizes of `k - m` and `k.t()` are
  // not.
  const llvm::StringRef path =
      program_[input].type.isBool() ? name.split(' ').first : llvm::StringRef(ownerOf(name));
  if (path.find_first_of(" (") != llvm::StringRef::npos) return program_.parameters.size();
  return llvm::find(program_.parameters, path.take_front(path.find_first_of(".[-"))) -
         program_.parameters.begin();
}

std::map<int, ValueId> Entry::axesOf(ValueId member) const {
  std::vector<ValueId> sizes;
  llvm::copy_if(structure_.tensorOf(member), std::back_inserter(sizes), [&](ValueId id) {
    const Axis axis = program_[id].axis;
    return isExtent(axis.measure) && axis.position != Axis::kAnywhere;
  });
  std::map<int, ValueId> axes;
  int absent = 0;
  for (const ValueId id : sizes) {
    const Axis axis = program_[id].axis;
    if (axis.measure == Measure::Sizes && axis.position > 1 && id != sizes.back())
      ++absent;
    else
      axes[axis.position - absent] = program_.skipCopies(id);
  }
  return axes;
}

}  // namespace widthlint::limits
