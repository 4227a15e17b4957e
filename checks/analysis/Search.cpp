#include "checks/analysis/Search.h"

#include <random>
#include <ranges>
#include <unordered_map>

namespace widthlint {
namespace {

/// Each restart takes another strategy. After the last, no witness is found.
constexpr unsigned kMostAttempts = 14;
/// Tried first, so that a witness looks like a real launch.
constexpr Int kUsualBlockSize = 256;

/// Ranges overestimate what small sizes can reach, so later attempts leave more room.
struct Strategy {
  unsigned room;         ///< Doublings added to each size that must be large.
  bool lastCoordinates;  ///< Take the last thread and iteration rather than the first that fails.
  bool shuffled;
};

Strategy strategyFor(unsigned attempt) {
  constexpr std::array<Strategy, 6> kPlanned{{{0, false, false},
                                              {1, false, false},
                                              {0, true, false},
                                              {1, true, false},
                                              {3, true, false},
                                              {8, true, false}}};
  if (attempt < kPlanned.size()) return kPlanned[attempt];
  return {attempt % 5, attempt % 3 != 0, true};
}

/// The order in which inputs are fixed: what is best kept small, then sizes, then coordinates.
int rankOf(InputKind kind) {
  switch (kind) {
    case InputKind::BlockSize: return 0;
    case InputKind::Tunable:
    case InputKind::Resource:
    case InputKind::Occupancy:
    case InputKind::Unknown: return 1;
    case InputKind::Table: return 3;
    case InputKind::GridSize: return 4;
    case InputKind::Iteration: return 5;
    case InputKind::BlockIndex: return 6;
    case InputKind::ThreadIndex: return 7;
    default: return 2;
  }
}

class Search {
 public:
  Search(const Problem& problem, Ranges& ranges)
      : problem_(problem), ranges_(ranges), cone_(problem.coneOf(problem.subject())) {
    for (TermId id = 0; id < problem.terms().size(); ++id)
      if (problem[id].op == Op::Input) inputs_.push_back(id);
    for (TermId id = 0; id < ranges.size(); ++id) {
      const Term& term = problem[id];
      if (term.op != Op::And || term.type.isBool() || ranges[id].low <= 0) continue;
      for (unsigned side = 0; side < 2; ++side)
        if (const Term& mask = problem[term.operands[side]]; mask.op == Op::Constant)
          requiredFlags_[term.operands[1 - side]] |= mask.range.low;
    }
  }

  bool attempt(Strategy strategy, bool picksSides) {
    strategy_ = strategy;
    if (picksSides) pickSides();
    llvm::SmallVector<std::tuple<int, unsigned, TermId>, 64> order;
    for (const TermId id : inputs_)
      order.emplace_back(rankOf(kindOf(id)), strategy.shuffled ? random_() : 0, id);
    std::ranges::sort(order);
    std::ranges::copy(std::views::elements<2>(order), inputs_.begin());
    if (!strategy.shuffled || random_() % 2 == 0) capSizes();
    return std::ranges::all_of(inputs_, [&](TermId id) { return fix(id); });
  }

 private:
  /// Ranges learn nothing from `a || b` until one side is picked, and inputs rarely meet `x == 320`
  /// by chance.
  void pickSides() {
    for (auto id = static_cast<TermId>(ranges_.size()); id-- > 0;) {
      const Term& term = problem_[id];
      const bool holds = term.op == Op::Or;
      if (!term.type.isBool() || (!holds && term.op != Op::And) ||
          ranges_[id] != Interval::point(holds))
        continue;
      const TermId a = term.operands[0];
      const TermId b = term.operands[1];
      if (ranges_[a].isPoint() || ranges_[b].isPoint()) continue;
      const bool isFirst = random_() % 2 == 0;
      if (!take(isFirst ? a : b, holds)) take(isFirst ? b : a, holds);
    }
  }

  InputKind kindOf(TermId id) const { return problem_.program()[problem_[id].input].kind; }

  bool isWidthOfBlock(ValueId input) const {
    return std::ranges::any_of(problem_.program().launches,
                               [&](const Launch& launch) { return launch.block[0] == input; });
  }

  /// The least exponent in [0, 64] that passes a monotonic test.
  template <typename Test>
  static unsigned leastExponent(Test test) {
    if (test(0)) return 0;
    unsigned low = 1;
    unsigned high = 64;
    while (low < high) {
      const unsigned middle = (low + high) / 2;
      if (test(middle))
        high = middle;
      else
        low = middle + 1;
    }
    return low;
  }

  bool capAll(unsigned exponent) {
    return std::ranges::all_of(inputs_, [&](TermId id) {
      if (kindOf(id) == InputKind::BlockSize || isCoordinate(kindOf(id))) return true;
      return ranges_.tryNarrow(
          id, Interval::atMost(std::max(powerOfTwo(exponent), 2 * leastBeforeCap_[id])));
    });
  }

  /// One cap for all sizes gives a balanced shape: 65536 x 65536 rather than 2 x 2^31.
  void capSizes() {
    leastBeforeCap_.resize(problem_.terms().size());
    for (const TermId id : inputs_) leastBeforeCap_[id] = ranges_[id].low;
    const Ranges::Mark before = ranges_.mark();
    const unsigned least = leastExponent([&](unsigned exponent) {
      const bool fits = capAll(exponent);
      ranges_.undo(before);
      return fits;
    });
    if (!capAll(least + strategy_.room)) ranges_.undo(before);
  }

  bool take(TermId id, Int value) { return ranges_.tryNarrow(id, Interval::point(value)); }

  bool fix(TermId id) {
    const Interval range = ranges_[id];
    if (range.isPoint()) return true;
    // Ranges cannot say that a bit is set.
    if (const auto flags = requiredFlags_.find(id);
        flags != requiredFlags_.end() && take(id, flags->second))
      return true;
    const InputKind kind = kindOf(id);
    if (isPosition(kind)) {
      const bool fromTop = strategy_.lastCoordinates && cone_[id] && range.high < kInt64.max();
      return take(id, fromTop ? range.high : std::max<Int>(range.low, 0)) || fixAtEnd(id, fromTop);
    }
    if (range.high <= 1 && strategy_.shuffled && take(id, random_() % 2)) return true;
    if (kind == InputKind::BlockSize && isWidthOfBlock(problem_[id].input) &&
        take(id, kUsualBlockSize))
      return true;
    return fixSize(id) || fixAtEnd(id, false) || fixAtEnd(id, true);
  }

  /// Powers of two are easy to picture, and meet most divisibility guards.
  bool fixSize(TermId id) {
    unsigned exponent = leastExponent([&](unsigned candidate) {
      return powerOfTwo(candidate) >= ranges_[id].high ||
             ranges_.allows(id, Interval::atMost(powerOfTwo(candidate)));
    });
    if (exponent > 0 || (cone_[id] && strategy_.room > 1)) exponent += strategy_.room;
    if (strategy_.shuffled && random_() % 3 == 0) exponent += random_() % 12;
    while (exponent > 0 && powerOfTwo(exponent) > ranges_[id].high) --exponent;
    return take(id, powerOfTwo(exponent)) || take(id, powerOfTwo(exponent + 1));
  }

  /// Bisects for the least or greatest value that the ranges allow.
  bool fixAtEnd(TermId id, bool fromTop) {
    const Ranges::Mark before = ranges_.mark();
    while (!ranges_[id].isPoint()) {
      const Interval range = ranges_[id];
      if (take(id, fromTop ? range.high : range.low)) return true;
      const Int middle = range.low + (range.high - range.low) / 2;
      const Interval lower{range.low, middle};
      const Interval upper{middle + 1, range.high};
      if (!ranges_.tryNarrow(id, fromTop ? upper : lower) &&
          !ranges_.tryNarrow(id, fromTop ? lower : upper)) {
        ranges_.undo(before);
        return false;
      }
    }
    return true;
  }

  const Problem& problem_;
  Ranges& ranges_;
  std::vector<bool> cone_;
  std::vector<TermId> inputs_;
  std::vector<Int> leastBeforeCap_;
  std::unordered_map<TermId, Int> requiredFlags_;
  Strategy strategy_{};
  std::minstd_rand random_{1};  // NOLINT(bugprone-random-generator-seed): results must repeat.
};

}  // namespace

bool searchInputs(const Problem& problem, Ranges& ranges, const std::function<bool()>& accept,
                  size_t mostWork) {
  Search search(problem, ranges);
  const Ranges::Mark before = ranges.mark();
  const size_t lastStep = ranges.work() + mostWork;
  for (unsigned attempt = 0; attempt < kMostAttempts && ranges.work() < lastStep; ++attempt) {
    const bool found = search.attempt(strategyFor(attempt), attempt % 2 != 0) && accept();
    ranges.undo(before);
    if (found) return true;
  }
  return false;
}

}  // namespace widthlint
