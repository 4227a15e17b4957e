#include "checks/analysis/Guards.h"

#include <algorithm>

#include "checks/analysis/Loops.h"
#include "llvm/ADT/Hashing.h"

namespace widthlint {
namespace {

/// A larger condition would swell every question under it. Leaving it out makes no wrong proof.
constexpr uint16_t kMostTestsInAJoin = 24;
constexpr size_t kMostValuesInAGuard = 1000;

}  // namespace

const GuardPicker::Summary& GuardPicker::summaryOf(ValueId root) {
  traversal_.visit(root, [&](ValueId id) {
    const Value& value = program_[id];
    Summary& summary = summaries_[id];
    if (value.op == Op::Input) {
      summary.inputs.set(inputCount_++ % summary.inputs.size());
      summary.usesUnknown = value.kind == InputKind::Unknown;
      summary.usesCoordinate = isCoordinate(value.kind);
      summary.shape = llvm::hash_combine(value.name, value.kind);
    }
    summary.shape =
        llvm::hash_combine(summary.shape, value.op, value.type.bits, value.type.isSigned,
                           static_cast<uint64_t>(value.low), static_cast<uint64_t>(value.high));
    unsigned tests = 0;
    for (const ValueId operand : operandsOf(value)) {
      summary.inputs |= summaries_[operand].inputs;
      summary.usesUnknown |= summaries_[operand].usesUnknown;
      summary.usesCoordinate |= summaries_[operand].usesCoordinate;
      tests += summaries_[operand].tests;
      summary.shape = llvm::hash_combine(summary.shape, summaries_[operand].shape);
    }
    if (value.type.isBool())
      summary.tests = isComparison(value.op) ? 1 : std::clamp<unsigned>(tests, 1, UINT16_MAX);
  });
  return summaries_[root];
}

const GuardPicker::Cone& GuardPicker::coneOf(ValueId root) {
  const auto [entry, isNew] = cones_.try_emplace(root);
  Cone& cone = entry->second;
  if (isNew)
    Traversal(program_.values)
        .visit(
            root, [&](ValueId) { return ++cone.size <= kMostValuesInAGuard; },
            [&](ValueId id) {
              if (program_[id].op == Op::Input && !isOrdinarilyFalse(program_[id].kind))
                cone.inputs.push_back(id);
            });
  return cone;
}

std::vector<ValueId> GuardPicker::relatedTo(ValueId root, std::vector<ValueId> guards) {
  if (coneOf(root).size > kMostValuesInAGuard) return guards;
  llvm::DenseSet<ValueId> related;
  related.insert_range(coneOf(root).inputs);
  llvm::DenseSet<ValueId> kept;
  for (size_t before = SIZE_MAX; std::exchange(before, related.size()) != related.size();)
    for (const ValueId guard : llvm::reverse(guards))
      if (!kept.contains(guard) &&
          llvm::any_of(coneOf(guard).inputs, [&](ValueId id) { return related.contains(id); })) {
        kept.insert(guard);
        related.insert_range(coneOf(guard).inputs);
      }
  std::erase_if(guards, [&](ValueId guard) { return !kept.contains(guard); });
  return guards;
}

std::vector<ValueId> GuardPicker::hugeBoundsOf(const Sink& sink) {
  std::vector<ValueId> bounds;
  for (GuardId id = sink.guard; id != kAlways; id = program_.guards[id].parent)
    if (const ValueId test = program_.guards[id].condition;
        summaryOf(test).usesCoordinate && coneOf(test).size > kMostValuesInAGuard)
      bounds.push_back(test);
  return bounds;
}

std::vector<ValueId> GuardPicker::guardsOf(ValueId root, GuardId last) {
  std::vector<ValueId> guards;
  for (GuardId id = last; id != kAlways; id = program_.guards[id].parent) {
    const Guard& guard = program_.guards[id];
    if ((summaryOf(guard.condition).tests <= kMostTestsInAJoin || guard.origin != kNoOrigin) &&
        coneOf(guard.condition).size <= kMostValuesInAGuard)
      guards.push_back(guard.condition);
  }
  Inputs related = summaryOf(root).inputs;
  for (Inputs before; before != related;) {
    before = related;
    for (const ValueId guard : guards)
      if ((summaries_[guard].inputs & related).any()) related |= summaries_[guard].inputs;
  }
  std::erase_if(guards, [&](ValueId guard) {
    return summaries_[guard].usesUnknown && !program_[guard].isBoundsTest &&
           (summaries_[guard].inputs & related).none();
  });
  std::ranges::reverse(guards);
  return guards;
}

std::vector<ValueId> GuardPicker::guardsOf(const Sink& sink) {
  std::vector<ValueId> guards = guardsOf(sink.value, sink.guard);
  std::ranges::copy(loopExitsFor(program_, sink, guards), std::back_inserter(guards));
  return guards;
}

}  // namespace widthlint
