#include "checks/sizes/TypicalBounds.h"

#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

/// A grid that is not sized from the bound is taken to be this modest.
constexpr Int kTypicalUnrelatedSize = 4096;
/// Each block works on many elements, so more of them than this would not fit in memory.
constexpr Int kTypicalBlocks = powerOfTwo(28);
constexpr Int kTypicalSharedBytes = powerOfTwo(20);
constexpr int kMostNestedSelections = 8;

/// The values that are computed whichever way the selections go.
llvm::DenseSet<ValueId> unconditionalValues(const Program& program,
                                            std::span<const ValueId> roots) {
  llvm::DenseSet<ValueId> reached;
  for (std::vector<ValueId> open(roots.begin(), roots.end()); !open.empty();) {
    const ValueId id = open.back();
    open.pop_back();
    if (!reached.insert(id).second) continue;
    const std::span<const ValueId> operands = operandsOf(program[id]);
    llvm::append_range(open, program[id].op == Op::Select ? operands.first(1) : operands);
  }
  return reached;
}

}  // namespace

std::optional<Int> TypicalBounds::assumedBoundOf(const Program& program, ValueId id, int depth) {
  for (;; id = program[id].operands[0]) {
    const Value& value = program[id];
    if (value.op == Op::Constant) return value.low;
    if (!value.name.empty() && names_[value.name].assumed) return names_[value.name].assumed;
    if (value.op != Op::Copy && value.op != Op::Convert) break;
  }
  if (program[id].op != Op::Select || depth == 0) return std::nullopt;
  const std::optional<Int> a = assumedBoundOf(program, program[id].operands[1], depth - 1);
  const std::optional<Int> b = assumedBoundOf(program, program[id].operands[2], depth - 1);
  return a && b ? std::max(a, b) : std::nullopt;
}

/// A bound on `heads` says nothing of `x.size(0)` unless the branch that sets one to the other is
/// taken, so it passes to the selection between the branches.
std::vector<Limit> TypicalBounds::facts(const Query& query, Problem& problem) {
  elementCounts_ = addElementCounts(problem, names_);
  const Program& program = problem.program();
  auto assumed = problem.named();
  std::erase_if(assumed,
                [&](const auto& named) { return !names_[program[named.first].name].assumed; });
  std::vector<Limit> limits;
  if (assumed.empty()) return limits;
  const llvm::DenseSet<ValueId> certain = unconditionalValues(program, query.roots);
  for (const auto& [value, term] : assumed)
    if (program[value].op == Op::Input || certain.contains(value))
      limits.push_back({term, *names_[program[value].name].assumed});
  std::vector<ValueId> selections;
  std::ranges::copy_if(certain, std::back_inserter(selections), [&](ValueId id) {
    return program[id].op == Op::Select && !program[id].type.isBool();
  });
  std::ranges::sort(selections);
  for (const ValueId id : selections)
    if (const std::optional<Int> most = assumedBoundOf(program, id, kMostNestedSelections))
      limits.push_back({problem.ideal(id), *most});
  return limits;
}

void TypicalBounds::ordinary(const Query& query, const Problem& problem, const Ranges& ranges,
                             Impose impose) {
  const auto limit = [&](TermId term, Int most, LimitCause cause) {
    impose(std::array{Limit{term, most, cause}});
  };
  impose(typicalLimits(problem, ranges, names_, largestBuffer_));
  impose(limitsOfOpenLoops(problem));
  impose(limitsOfTile(problem, ranges));
  if (query.question == Question::Wraps) {
    const Sink& sink = query.sink;
    limit(problem.subject(), largestBuffer_, ByMemory);
    if (sink.kind == SinkKind::Launch && sink.limit != 0)
      limit(query.sinkTerm, kTypicalBlocks, ByBlocks);
    else if (sink.kind == SinkKind::Launch)
      limit(query.sinkTerm, kTypicalSharedBytes, BySharedMemory);
    else
      limit(query.sinkTerm, largestBuffer_ / std::max(sink.elementSize, 1U), ByMemory);
  }
  for (const TermId count : elementCounts_) limit(count, largestBuffer_, ByMemory);
}

Int TypicalBounds::unrelatedSize() const { return kTypicalUnrelatedSize; }

}  // namespace widthlint
