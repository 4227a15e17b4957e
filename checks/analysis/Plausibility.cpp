#include "checks/analysis/Plausibility.h"

namespace widthlint {
namespace {

constexpr Int kTypicalDimension = powerOfTwo(28);
constexpr Int kTypicalUnknown = powerOfTwo(14);
/// By how many there are in one value: tile sizes are each large only while the others are small.
constexpr std::array<Int, 4> kTypicalTunable{256, 256, 128, 32};
constexpr Int kTypicalResource = powerOfTwo(18);
/// Below this, a guard states a supported size and not the limit of a type.
constexpr Int kLeastTypeLimit = powerOfTwo(15) - 1;

using Cause = TypicalLimit::Cause;

Int lessOnePercent(Int limit) { return limit - limit / 100; }

TypicalLimit limitOfKind(const Value& input, bool mayBeLarge, size_t tunables, Int largestBuffer) {
  switch (input.kind) {
    case InputKind::Tunable:
      return {.most = kTypicalTunable[std::min(tunables, kTypicalTunable.size() - 1)]};
    case InputKind::Resource: return {.most = mayBeLarge ? largestBuffer : kTypicalResource};
    case InputKind::Unknown:
      if (!mayBeLarge) return {.most = kTypicalUnknown, .cause = Cause::Unfollowed};
      [[fallthrough]];
    case InputKind::Dimension: return {.most = kTypicalDimension};
    case InputKind::Parameter:
    case InputKind::Table:
      if (!mayBeLarge) return {.most = kTypicalDimension};
      [[fallthrough]];
    default: return {.most = largestBuffer, .cause = Cause::Memory};
  }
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

/// Keeps a size one percent away from a large constant that a guard compares it with.
std::optional<TypicalLimit> limitOfGuard(const Problem& problem, const Ranges& ranges, TermId id) {
  const Term& test = problem[id];
  if (!isOrdering(test.op) || !ranges[id].isPoint()) return std::nullopt;
  const unsigned lesser = ranges[id].low != 0 ? 0 : 1;
  const Term& bound = problem[test.operands[1 - lesser]];
  if (bound.op != Op::Constant || bound.range.low < powerOfTwo(30) - 1) return std::nullopt;
  return TypicalLimit{test.operands[lesser], lessOnePercent(bound.range.low), Cause::NearLimit};
}

}  // namespace

std::vector<TypicalLimit> typicalLimits(const Problem& problem, const Ranges& ranges,
                                        NameTable& names, Int largestBuffer) {
  const Program& program = problem.program();
  const std::vector<bool> varies = coordinateDependence(problem);
  std::vector<TypicalLimit> limits;
  std::vector<bool> mayBeLarge(varies.size());
  std::vector<bool> hasBound(varies.size());
  for (const auto& [value, term] : problem.named()) {
    const NameFacts& facts = names[program[value].name];
    mayBeLarge[term] = mayBeLarge[term] || facts.mayBeLarge;
    if (facts.typical && !facts.mayBeLarge) {
      limits.push_back({term, *facts.typical, Cause::Name, value});
      hasBound[term] = true;
    }
    const IntType type = program[value].type;
    const bool fitsItsType = ranges[term].high <= type.max() && term != problem.subject();
    if (!varies[term] && type.isNarrow() && type.max() >= kLeastTypeLimit && fitsItsType)
      limits.push_back({term, lessOnePercent(type.max()), Cause::NearLimit, value});
  }
  const auto isTunable = [&](const Term& term) {
    return term.op == Op::Input && program[term.input].kind == InputKind::Tunable &&
           !term.type.isBool();
  };
  const auto tunables = static_cast<size_t>(
      std::ranges::count_if(std::span(problem.terms()).first(problem.subject() + 1), isTunable));
  for (TermId id = 0; id < varies.size(); ++id) {
    const Term& term = problem[id];
    if (term.op == Op::Input && !varies[id] && (!hasBound[id] || isTunable(term))) {
      limits.push_back(limitOfKind(program[term.input], mayBeLarge[id], tunables, largestBuffer));
      limits.back().term = id;
      limits.back().value = term.input;
    } else if (const auto limit = limitOfGuard(problem, ranges, id); limit && !varies[id]) {
      limits.push_back(*limit);
    }
  }
  return limits;
}

std::string explain(const TypicalLimit& limit, const Program& program) {
  const std::string subject =
      limit.value == kNoValue ? "a size" : "'" + program[limit.value].name + "'";
  switch (limit.cause) {
    case Cause::Name:
      return "it needs " + subject + " above its typical bound of " + toString(limit.most);
    case Cause::NearLimit: return "it needs " + subject + " within 1% of its limit";
    case Cause::Memory: return "it needs a buffer larger than the configured memory size";
    case Cause::Unfollowed: return "it needs a large " + subject + ", whose value was not followed";
  }
  return {};
}

}  // namespace widthlint
