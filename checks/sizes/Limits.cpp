#include "checks/sizes/Limits.h"

#include "checks/model/Traversal.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

/// Why real inputs keep a limit, although nothing in the code enforces it: a `Limit::cause`.
enum LimitCause : unsigned { ByRole, ByType, ByMemory, BySharedMemory, ByBlocks, ByGuess };

/// Both arms of a selection are followed, so each level doubles the cost.
constexpr int kMostNestedSelections = 8;
/// An amount that is the same for all threads is usually the logarithm of a tile or a page.
constexpr Int kTypicalShift = 16;
/// Of a loop that no size bounds, such as a search that ends by `break`.
constexpr Int kTypicalIterations = 1024;
/// Each block works on many elements, so more of them than this would not fit in memory.
constexpr Int kTypicalBlocks = powerOfTwo(28);
/// Below this, a guard states a supported size and not the limit of a type.
constexpr Int kLeastTypeLimit = powerOfTwo(15) - 1;

Int lessOnePercent(Int limit) { return limit - limit / 100; }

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

using BoundOfName = llvm::function_ref<std::optional<Int>(const Value&)>;

/// A bound on `heads` says nothing of `x.size(0)` unless the branch that sets one to the other is
/// taken, so it passes to the selection between the branches.
std::optional<Int> boundOfArms(const Program& program, ValueId id, BoundOfName boundOf,
                               int depth = kMostNestedSelections) {
  for (;; id = program[id].operands[0]) {
    const Value& value = program[id];
    if (value.op == Op::Constant) return value.low;
    if (const std::optional<Int> most = value.name.empty() ? std::nullopt : boundOf(value))
      return most;
    if (value.op != Op::Copy && value.op != Op::Convert) break;
  }
  if (program[id].op != Op::Select || depth == 0) return std::nullopt;
  const std::optional<Int> a = boundOfArms(program, program[id].operands[1], boundOf, depth - 1);
  const std::optional<Int> b = boundOfArms(program, program[id].operands[2], boundOf, depth - 1);
  return a && b ? std::max(a, b) : std::nullopt;
}

/// Keeps a size one percent away from a large constant that a guard compares it with.
std::optional<Limit> limitOfGuard(const Problem& problem, const Ranges& ranges, TermId id) {
  const Term& test = problem[id];
  if (!isOrdering(test.op) || !ranges[id].isPoint()) return std::nullopt;
  const unsigned lesser = ranges[id].low != 0 ? 0 : 1;
  const Term& bound = problem[test.operands[1 - lesser]];
  if (bound.op != Op::Constant || bound.range.low < powerOfTwo(30) - 1) return std::nullopt;
  return Limit{test.operands[lesser], lessOnePercent(bound.range.low), ByType};
}

std::vector<bool> coordinateDependence(const Problem& problem) {
  std::vector<bool> varies;
  for (const Term& term : problem.terms()) {
    bool result = term.op == Op::Input && isCoordinate(problem.program()[term.input].kind);
    for (unsigned index = 0; index < term.arity(); ++index)
      result = result || varies[term.operands[index]];
    varies.push_back(result);
  }
  return varies;
}

/// Whether the loop's test compares a counter, and not only what is loaded at one.
bool endsByCount(const Program& program, ValueId iteration) {
  const auto isCounter = [&](ValueId id) {
    return program[program.sourceOf(id)].op == Op::Counter;
  };
  const auto usesCounter = [&](ValueId side) {
    return std::ranges::any_of(arithmeticOf(program, program.sourceOf(side)), isCounter);
  };
  const auto loop = std::ranges::find(program.loops, iteration, &CountedLoop::iteration);
  return loop != program.loops.end() && dependsOn(program.values, loop->test, [&](ValueId id) {
           const Value& test = program[id];
           return isComparison(test.op) &&
                  (test.isBoundsTest || std::ranges::any_of(operandsOf(test), usesCounter));
         });
}

/// Whether it divides a size that grows into small parts. Their number then grows too, even under a
/// name such as `groups`.
bool countsTiles(const Problem& problem, const Ranges& ranges, const Roles& roles, TermId id) {
  const Term& quotient = problem[id];
  if (quotient.op != Op::Div || ranges[quotient.operands[1]].high > kMostThreadsPerBlock)
    return false;
  const std::vector<bool> cone = problem.coneOf(quotient.operands[0]);
  return llvm::any_of(llvm::zip(problem.terms(), cone), [&](const auto& each) {
    const auto& [term, isUsed] = each;
    return isUsed && term.op == Op::Input && roles[term.input].is(Role::Kind::Grows) &&
           roles[term.input].hasEvidence;
  });
}

void addLimitsOfNames(const Bounds::Query& query, const Problem& problem, const Ranges& ranges,
                      const Roles& roles, const std::vector<bool>& varies, NameTable& names,
                      std::vector<Limit>& limits) {
  const Program& program = problem.program();
  const llvm::DenseSet<ValueId> certain = unconditionalValues(program, query.roots);
  for (const auto& [id, term] : problem.named()) {
    if (varies[term]) continue;
    const Value& value = program[id];
    const NameFacts& facts = names[value.name];
    // A product may be named after one of its factors, as `channels_col` is.
    const bool isOneSize = problem[term].op == Op::Select || problem[term].op == Op::Div;
    if (facts.typical && (value.op == Op::Input || certain.contains(id)))
      limits.push_back({term, *facts.typical, ByRole, id});
    else if (!facts.typical && facts.words && !facts.words->grows() && isOneSize &&
             certain.contains(id) && !countsTiles(problem, ranges, roles, term))
      limits.push_back({term, facts.words->magnitudes.most, ByRole, id});
    if (value.type.isNarrow() && value.type.max() >= kLeastTypeLimit &&
        ranges[term].high <= value.type.max() && term != problem.subject())
      limits.push_back({term, lessOnePercent(value.type.max()), ByType, id});
  }
}

}  // namespace

std::vector<Limit> assumedLimits(const Bounds::Query& query, Problem& problem, NameTable& names) {
  const Program& program = problem.program();
  const auto boundOf = [&](const Value& value) { return names[value.name].assumed; };
  std::vector<std::pair<ValueId, TermId>> assumed;
  llvm::copy_if(problem.named(), std::back_inserter(assumed),
                [&](const auto& named) { return boundOf(program[named.first]).has_value(); });
  std::vector<Limit> limits;
  if (assumed.empty()) return limits;
  const llvm::DenseSet<ValueId> certain = unconditionalValues(program, query.roots);
  for (const auto& [value, term] : assumed)
    if (program[value].op == Op::Input || certain.contains(value))
      limits.push_back({term, boundOf(program[value]).value_or(kInfinity)});
  std::vector<ValueId> selections;
  std::ranges::copy_if(certain, std::back_inserter(selections), [&](ValueId id) {
    return program[id].op == Op::Select && !program[id].type.isBool();
  });
  std::ranges::sort(selections);
  for (const ValueId id : selections)
    if (const std::optional<Int> most = boundOfArms(program, id, boundOf))
      limits.push_back({problem.ideal(id), *most});
  return limits;
}

std::vector<Limit> ordinaryLimits(const Bounds::Query& query, const Problem& problem,
                                  const Ranges& ranges, const Roles& roles, NameTable& names,
                                  Int largestBuffer) {
  const Program& program = problem.program();
  const std::vector<bool> varies = coordinateDependence(problem);
  std::vector<Limit> limits;
  addLimitsOfNames(query, problem, ranges, roles, varies, names, limits);
  for (TermId id = 0; id < varies.size(); ++id) {
    const Term& term = problem[id];
    if (term.op == Op::Input && program[term.input].kind == InputKind::Iteration) {
      if (!endsByCount(program, term.input))
        limits.push_back({id, kTypicalIterations, ByRole, term.input});
    } else if (term.op == Op::Input) {
      const Role& role = roles[term.input];
      const bool isGuess = program[term.input].kind == InputKind::Unknown;
      if ((role.isLimit || role.is(Role::Kind::Free)) && role.magnitudes.most < term.range.high)
        limits.push_back({id, role.magnitudes.most, isGuess ? ByGuess : ByRole, term.input});
    } else if (term.op == Op::Shl && !varies[term.operands[1]]) {
      limits.push_back({term.operands[1], kTypicalShift});
    } else if (const auto limit = limitOfGuard(problem, ranges, id); limit && !varies[id]) {
      limits.push_back(*limit);
    }
  }
  if (query.question != Question::Wraps) return limits;
  limits.push_back({problem.subject(), std::max(largestBuffer, powerOfTwo(40)), ByMemory});
  if (query.sink.kind == SinkKind::Launch)
    limits.push_back(query.sink.limit != 0
                         ? Limit{query.sinkTerm, kTypicalBlocks, ByBlocks}
                         : Limit{query.sinkTerm, kMostSharedBytes, BySharedMemory});
  return limits;
}

Reason explain(const Limit& limit, const Program& program) {
  const std::string subject =
      limit.value == kNoValue ? "a size" : "'" + program[limit.value].name + "'";
  switch (limit.cause) {
    case ByType:
      return because(ReasonKind::NearLimit, "it needs " + subject + " within 1% of its limit");
    case ByMemory: return because(ReasonKind::Memory);
    case BySharedMemory: return because(ReasonKind::SharedMemory);
    case ByBlocks:
      return because(ReasonKind::BlockCount,
                     "it needs more than " + toString(limit.most) + " blocks");
    case ByGuess:
      return because(ReasonKind::UnfollowedValue,
                     "it needs a large " + subject + ", whose value was not followed");
    default:
      return because(ReasonKind::TypicalBound,
                     "it needs " + subject + " above its typical bound of " + toString(limit.most));
  }
}

}  // namespace widthlint
