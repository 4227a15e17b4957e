#include "checks/analysis/NarrowSteps.h"

#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

/// Past this many, a step whose range allows an overflow is taken to have one.
constexpr int kMostProofsPerTrace = 12;

}  // namespace

std::vector<ValueId> NarrowSteps::find(Problem& problem, Ranges& ranges, const Sink& sink,
                                       AtWitness atWitness, Attempt attempt) {
  const Program& program = problem.program();
  const ValueId subject = problem.subjectValue();
  std::vector<ValueId> steps = arithmeticOf(program, subject);
  llvm::DenseSet<ValueId> carriers{subject};
  Traversal(program.values).visit(sink.value, [&](ValueId id) {
    const auto carries = [&](ValueId operand) { return carriers.contains(operand); };
    if (program[id].type.isBool() || !std::ranges::any_of(operandsOf(program[id]), carries)) return;
    carriers.insert(id);
    steps.push_back(id);
  });
  int proofsLeft = problem.isHuge() ? 0 : kMostProofsPerTrace;
  std::map<std::pair<TermId, Int>, bool> overflows;
  std::erase_if(steps, [&](ValueId id) {
    const Value& value = program[id];
    if (program.skipCopies(id) == subject) return false;
    if (!value.type.isNarrow() || isLeaf(value.op)) return true;
    // Truncations under the subject are taken to be right here, and examined by themselves.
    if (program.isTruncation(program.skipCopies(id)) && !carriers.contains(id)) return true;
    const TermId term = problem.ideal(id);
    if (term >= ranges.size()) return true;
    // No proof can succeed for a value that the witness overflows, and failing ones cost most.
    if (atWitness(id) > value.type.max()) return false;
    const auto [entry, isNew] = overflows.try_emplace({term, value.type.max()});
    if (!isNew) return !entry->second;
    const Interval beyond = Interval::atLeast(value.type.max() + 1);
    if (!ranges.allows(term, beyond)) return true;
    const std::tuple step{value.origin, value.op, unsigned{value.type.bits}};
    entry->second = unproved_.contains(step) || proofsLeft-- <= 0;
    if (!entry->second && !provesOutside(problem, ranges, term, beyond, attempt)) {
      entry->second = true;
      if (value.origin != kNoOrigin && attempt == Attempt::Thorough) unproved_.insert(step);
    }
    return !entry->second;
  });
  return steps;
}

}  // namespace widthlint
