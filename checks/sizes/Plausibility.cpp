#include "checks/sizes/Plausibility.h"

#include "checks/model/Traversal.h"
#include "llvm/ADT/StringRef.h"

namespace widthlint {
namespace {

constexpr Int kTypicalDimension = powerOfTwo(28);
constexpr Int kTypicalUnknown = powerOfTwo(14);
/// By how many there are in one value: tile sizes are each large only while the others are small,
/// and so are the entries of tables.
using ByCount = std::array<Int, 3>;
constexpr ByCount kTypicalTunable{256, 128, 32};
constexpr ByCount kTypicalTableEntry{powerOfTwo(24), powerOfTwo(14), powerOfTwo(9)};
/// An offset within one thread block's tile is safe up to rows of this length.
constexpr Int kTypicalRowOfTile = powerOfTwo(20);
constexpr Int kMostIterationsOfTile = 1024;
constexpr Int kTypicalResource = powerOfTwo(18);
constexpr Int kTypicalShift = 16;
/// Of a loop that no size bounds, such as a search that ends by `break`.
constexpr Int kTypicalIterations = 1024;
constexpr Int kTypicalFreeGrid = powerOfTwo(26);
/// Below this, a guard states a supported size and not the limit of a type.
constexpr Int kLeastTypeLimit = powerOfTwo(15) - 1;

Int lessOnePercent(Int limit) { return limit - limit / 100; }

/// What the subject is computed from.
struct Makeup {
  size_t tunables = 0;
  size_t tableEntries = 0;
};

Makeup makeupOf(const Problem& problem) {
  Makeup makeup;
  for (TermId id = 0; id <= problem.subject(); ++id) {
    if (problem[id].op != Op::Input || problem[id].type.isBool()) continue;
    const InputKind kind = problem.program()[problem[id].input].kind;
    makeup.tunables += kind == InputKind::Tunable;
    makeup.tableEntries += kind == InputKind::Table;
  }
  return makeup;
}

/// How far a term moves with the coordinates. A sum goes as far as the farther of its terms.
enum class Reach { Fixed, ShortLoop, Tile, Beyond };

Reach reachOf(const Problem& problem, const Ranges& ranges) {
  std::vector<Reach> reach;
  for (TermId id = 0; id <= problem.subject(); ++id) {
    const Term& term = problem[id];
    Reach& own = reach.emplace_back(Reach::Fixed);
    if (term.type.isBool()) continue;
    if (term.op == Op::Input) {
      const InputKind kind = problem.program()[term.input].kind;
      if (kind == InputKind::ThreadIndex) own = Reach::Tile;
      if (kind == InputKind::BlockIndex || kind == InputKind::Table) own = Reach::Beyond;
      if (kind == InputKind::Iteration)
        own = ranges[id].high > kMostIterationsOfTile ? Reach::Beyond : Reach::ShortLoop;
    }
    bool isClamped = false;
    for (unsigned index = 0; index < term.arity(); ++index) {
      own = std::max(own, reach[term.operands[index]]);
      isClamped |= term.op == Op::Min && reach[term.operands[index]] == Reach::Tile;
    }
    if (isClamped) own = Reach::Tile;
  }
  return reach.back();
}

/// An element of a list such as `t.shape` is one dimension, whatever variable it is put in.
bool isListedDimension(const Value& input) {
  const llvm::StringRef name = input.name;
  return (input.kind == InputKind::Parameter || input.kind == InputKind::Table) &&
         name.ends_with("]") && name.contains_insensitive("shape");
}

Limit limitOfKind(const Value& input, bool mayBeLarge, Makeup makeup, Int largestBuffer) {
  const auto byCount = [](const ByCount& limits, size_t count) {
    return Limit{.most = limits[std::clamp<size_t>(count, 1, limits.size()) - 1]};
  };
  if (isListedDimension(input)) return {.most = kTypicalDimension};
  if (input.kind == InputKind::Table && !mayBeLarge && !input.type.isWide())
    return byCount(kTypicalTableEntry, makeup.tableEntries);
  switch (input.kind) {
    case InputKind::Tunable: return byCount(kTypicalTunable, makeup.tunables);
    case InputKind::GridSize:
      if (!mayBeLarge) return {.most = kTypicalFreeGrid};
      return {.most = largestBuffer, .cause = ByMemory};
    case InputKind::Resource: return {.most = mayBeLarge ? largestBuffer : kTypicalResource};
    case InputKind::Unknown:
      if (!mayBeLarge) return {.most = kTypicalUnknown, .cause = ByGuess};
      [[fallthrough]];
    case InputKind::Dimension: return {.most = kTypicalDimension};
    case InputKind::Parameter:
    case InputKind::Table:
      if (!mayBeLarge) return {.most = kTypicalDimension};
      [[fallthrough]];
    default: return {.most = largestBuffer, .cause = ByMemory};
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

/// `numel / cols` counts rows, and `numel / chunk_size` counts chunks.
bool countsPieces(const Problem& problem, TermId id) {
  if (problem[id].op != Op::Div || problem[problem[id].operands[1]].op != Op::Input) return false;
  const InputKind kind = problem.program()[problem[problem[id].operands[1]].input].kind;
  return kind == InputKind::Dimension || (kind == InputKind::Parameter && id <= problem.subject());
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

/// Whether the loop's test compares a counter, and not only what is loaded at one.
bool endsByCount(const Program& program, const CountedLoop& loop) {
  const auto isCounter = [&](ValueId id) {
    return program[program.sourceOf(id)].op == Op::Counter;
  };
  const auto usesCounter = [&](ValueId side) {
    return std::ranges::any_of(arithmeticOf(program, program.sourceOf(side)), isCounter);
  };
  return dependsOn(program.values, loop.test, [&](ValueId id) {
    const Value& test = program[id];
    return isComparison(test.op) &&
           (test.isBoundsTest || std::ranges::any_of(operandsOf(test), usesCounter));
  });
}

}  // namespace

Int typicalBoundOf(const Value& input, NameTable& names) {
  const NameFacts& facts = names[input.name];
  const Int ofKind = limitOfKind(input, facts.mayBeLarge, {}, Settings().largestBuffer).most;
  return std::min(input.high, facts.typical.value_or(ofKind));
}

std::vector<TermId> addElementCounts(Problem& problem, NameTable& names) {
  std::map<std::string_view, std::vector<TermId>> dimensions;
  for (TermId id = 0; id < problem.terms().size(); ++id) {
    if (problem[id].op != Op::Input || !problem[id].type.isWide()) continue;
    const Value& input = problem.program()[problem[id].input];
    const std::string_view name = input.name;
    const bool isAxis = input.kind == InputKind::Dimension ||
                        (input.kind == InputKind::Parameter && name.ends_with(']') &&
                         !names[input.name].mayBeLarge);
    if (isAxis) dimensions[name.substr(0, name.find_last_of("[("))].push_back(id);
  }
  std::vector<TermId> counts;
  for (const auto& [tensor, axes] : dimensions) {
    if (axes.size() < 2) continue;
    counts.push_back(axes[0]);
    for (const TermId axis : std::span(axes).subspan(1))
      counts.back() = problem.product(counts.back(), axis);
  }
  return counts;
}

std::vector<Limit> typicalLimits(const Problem& problem, const Ranges& ranges, NameTable& names,
                                 Int largestBuffer) {
  const Program& program = problem.program();
  const std::vector<bool> varies = coordinateDependence(problem);
  std::vector<Limit> limits;
  std::vector<bool> mayBeLarge(varies.size());
  std::vector<bool> hasBound(varies.size());
  for (const auto& [value, term] : problem.named()) {
    const NameFacts& facts = names[program[value].name];
    mayBeLarge[term] = mayBeLarge[term] || facts.mayBeLarge;
    if (facts.typical && !facts.mayBeLarge && !varies[term]) {
      limits.push_back({term, *facts.typical, ByName, value});
      hasBound[term] = true;
    }
    const IntType type = program[value].type;
    const bool fitsItsType = ranges[term].high <= type.max() && term != problem.subject();
    if (!varies[term] && type.isNarrow() && type.max() >= kLeastTypeLimit && fitsItsType)
      limits.push_back({term, lessOnePercent(type.max()), ByType, value});
  }
  const Makeup makeup = makeupOf(problem);
  for (TermId id = 0; id < varies.size(); ++id) {
    const Term& term = problem[id];
    if (term.op == Op::Input && !varies[id]) {
      const Value& input = program[term.input];
      if (input.kind == InputKind::Release) continue;
      if (hasBound[id] && input.kind != InputKind::Tunable) continue;
      limits.push_back(limitOfKind(input, mayBeLarge[id], makeup, largestBuffer));
      limits.back().term = id;
      limits.back().value = term.input;
    } else if (term.op == Op::Shl && !varies[term.operands[1]]) {
      limits.push_back({term.operands[1], kTypicalShift});
    } else if (!varies[id] && countsPieces(problem, id)) {
      limits.push_back({id, kTypicalDimension});
    } else if (const auto limit = limitOfGuard(problem, ranges, id); limit && !varies[id]) {
      limits.push_back(*limit);
    }
  }
  return limits;
}

std::vector<Limit> limitsOfTile(const Problem& problem, const Ranges& ranges) {
  std::vector<Limit> limits;
  const Program& program = problem.program();
  if (program.isCut(problem.subjectValue()) || reachOf(problem, ranges) != Reach::Tile)
    return limits;
  for (TermId id = 0; id <= problem.subject(); ++id)
    if (problem[id].op == Op::Input && !isCoordinate(program[problem[id].input].kind))
      limits.push_back({id, kTypicalRowOfTile, ByName, problem[id].input});
  return limits;
}

std::vector<Limit> limitsOfOpenLoops(const Problem& problem) {
  std::vector<Limit> limits;
  const Program& program = problem.program();
  for (TermId id = 0; id < problem.terms().size(); ++id) {
    const ValueId input = problem[id].input;
    if (problem[id].op != Op::Input || program[input].kind != InputKind::Iteration) continue;
    const auto loop = std::ranges::find(program.loops, input, &CountedLoop::iteration);
    if (loop == program.loops.end() || !endsByCount(program, *loop))
      limits.push_back({id, kTypicalIterations, ByName, input});
  }
  return limits;
}

Reason explain(const Limit& limit, const Program& program) {
  const std::string subject =
      limit.value == kNoValue ? "a size" : "'" + program[limit.value].name + "'";
  switch (limit.cause) {
    case ByType: return because(Why::NearLimit, "it needs " + subject + " within 1% of its limit");
    case ByMemory: return because(Why::Memory);
    case BySharedMemory: return because(Why::SharedMemory);
    case ByBlocks:
      return because(Why::BlockCount, "it needs more than " + toString(limit.most) + " blocks");
    case ByGuess:
      return because(Why::UnfollowedValue,
                     "it needs a large " + subject + ", whose value was not followed");
    default:
      return because(Why::TypicalBound,
                     "it needs " + subject + " above its typical bound of " + toString(limit.most));
  }
}

}  // namespace widthlint
