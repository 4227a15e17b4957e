#include "checks/analysis/Ranges.h"

#include <utility>

namespace widthlint {
namespace {

constexpr Interval kOne = Interval::point(1);
/// A cycle such as `a < b`, `b < a` narrows by one in each round, and would take billions.
constexpr unsigned kMostSmallChanges = 3;

Int roundUpQuotient(Int a, Int b) { return quotient(a + b - 1, b); }

}  // namespace

Ranges::Ranges(const Problem& problem) : problem_(problem), states_(problem.terms().size()) {
  ranges_.reserve(states_.size());
  for (TermId id = 0; id < states_.size(); ++id) {
    const Term& term = problem[id];
    Interval range = term.range;
    if (term.arity() > 0) {
      const auto [a, b, c] = term.operands;
      range = range.meet(resultRange(term.op, term.type, ranges_[a], ranges_[b], ranges_[c]));
    }
    ranges_.push_back(range);
    if (range.empty()) {
      feasible_ = false;
      ranges_.resize(states_.size());
      return;
    }
    states_[id].isQueued = term.arity() == 0;
  }
  listUsers();
  queue_.resize(mostSteps() + states_.size() + 1);
  for (auto id = static_cast<TermId>(states_.size()); id-- > 0;) enqueue(id);
  propagate();
}

void Ranges::listUsers() {
  const auto forEachUse = [&](auto visit) {
    for (TermId id = 0; id < states_.size(); ++id)
      for (const TermId operand : std::span(problem_[id].operands).first(problem_[id].arity()))
        visit(id, states_[operand]);
  };
  forEachUse([](TermId, State& operand) { ++operand.endOfUsers; });
  unsigned count = 0;
  for (State& state : states_) {
    state.firstUser = count;
    count += std::exchange(state.endOfUsers, count);
  }
  users_.resize(count);
  forEachUse([&](TermId user, State& operand) { users_[operand.endOfUsers++] = user; });
}

bool Ranges::tryNarrow(TermId id, Interval range) {
  if (!feasible_) return false;
  const Mark before = mark();
  narrow(id, range);
  if (propagate()) return true;
  undo(before);
  feasible_ = true;
  return false;
}

bool Ranges::allows(TermId id, Interval range) {
  const Mark before = mark();
  const bool allowed = tryNarrow(id, range);
  undo(before);
  return allowed;
}

void Ranges::undo(Mark mark) {
  for (; trail_.size() > mark; trail_.pop_back())
    ranges_[trail_.back().first] = trail_.back().second;
}

void Ranges::change(TermId id, const Interval& range) {
  const Interval narrowed = ranges_[id].meet(range);
  if (narrowed.empty()) {
    feasible_ = false;
    return;
  }
  const Interval before = std::exchange(ranges_[id], narrowed);
  trail_.emplace_back(id, before);
  // Cyclic constraints can shave one unit per round for ever.
  State& state = states_[id];
  if (std::exchange(state.round, round_) != round_) state.changes = 0;
  const Int width = before.high - before.low;
  if (++state.changes > kMostSmallChanges && narrowed.high - narrowed.low > width - width / 8)
    return;
  enqueue(id);
  for (unsigned use = state.firstUser; use < state.endOfUsers; ++use) enqueue(users_[use]);
}

bool Ranges::propagate() {
  const size_t most = mostSteps();
  size_t head = 0;
  for (; head < queued_ && head < most && feasible_; ++head) {
    const TermId id = queue_[head];
    const Term& term = problem_[id];
    const auto [a, b, c] = term.operands;
    const Interval forward = resultRange(term.op, term.type, ranges_[a], ranges_[b], ranges_[c]);
    narrow(id, forward);
    states_[id].isQueued = false;
    if (feasible_ && !forward.within(ranges_[id])) narrowOperands(term, ranges_[id]);
  }
  work_ += head + 1;
  ++round_;
  for (; head < queued_; ++head) states_[queue_[head]].isQueued = false;
  queued_ = 0;
  return feasible_;
}

void Ranges::narrowOperands(const Term& term, Interval result) {
  const auto [a, b, c] = term.operands;
  const Interval x = ranges_[a];
  const Interval y = ranges_[b];
  switch (term.op) {
    case Op::Negate: return narrow(a, -result);
    case Op::Not: return narrow(a, kOne - result);
    case Op::Convert:
      if (x.low > -kInfinity) {
        // Move the low end up to the first value that wraps into the result.
        const Int wrapped = term.type.wrap(x.low);
        const Int period = wrapped > result.high ? powerOfTwo(term.type.bits) : 0;
        if (!result.contains(wrapped))
          narrow(a, Interval::atLeast(x.low + result.low - wrapped + period));
      }
      if (x.high < kInfinity) {
        const Int wrapped = term.type.wrap(x.high);
        const Int period = wrapped < result.low ? powerOfTwo(term.type.bits) : 0;
        if (!result.contains(wrapped))
          narrow(a, Interval::atMost(x.high + result.high - wrapped - period));
      }
      return;
    case Op::Add: narrow(a, result - y); return narrow(b, result - x);
    case Op::Sub: narrow(a, result + y); return narrow(b, x - result);
    case Op::Mul: narrowFactor(a, y, result); return narrowFactor(b, ranges_[a], result);
    case Op::Div: return narrowDivision(a, b, y, result);
    case Op::Shr:
      return narrowDivision(a, std::nullopt, resultRange(Op::Shl, term.type, kOne, y, {}), result);
    case Op::Rem: return narrowRemainder(a, b, result);
    case Op::Shl: {  // Always of the constant 1.
      Int least = 0;
      while (least < 63 && powerOfTwo(least) < result.low) ++least;
      Int most = 63;
      while (most > 0 && powerOfTwo(most) > result.high) --most;
      return narrow(b, {least > 0 ? least : -kInfinity, most < 63 ? most : kInfinity});
    }
    case Op::And:
    case Op::Or: {
      if (!term.type.isBool()) {
        if (term.op == Op::And && x.low >= 0) narrow(a, Interval::atLeast(result.low));
        if (term.op == Op::Or && result.low >= 0) narrowUnionOfBits(a, b, result);
        return;
      }
      const bool decidesBoth = (result.low == 1) == (term.op == Op::And);
      if (decidesBoth || y == kOne - result) narrow(a, result);
      if (decidesBoth || x == kOne - result) narrow(b, result);
      return;
    }
    case Op::Min:
      narrow(a, {result.low, y.low > result.high ? result.high : kInfinity});
      return narrow(b, {result.low, x.low > result.high ? result.high : kInfinity});
    case Op::Max:
      narrow(a, {y.high < result.low ? result.low : -kInfinity, result.high});
      return narrow(b, {x.high < result.low ? result.low : -kInfinity, result.high});
    case Op::Select:
      if (y.meet(result).empty()) narrow(a, Interval::point(0));
      if (ranges_[c].meet(result).empty()) narrow(a, kOne);
      if (ranges_[a].isPoint()) narrow(ranges_[a].low != 0 ? b : c, result);
      return;
    default:
      if (isComparison(term.op)) narrowComparison(term.op, a, b, result.low != 0);
  }
}

void Ranges::narrowFactor(TermId factor, Interval other, Interval product) {
  if (other.high <= 0) {
    other = -other;
    product = -product;
  }
  if (other.low < 0 || other.high == 0) return;
  const auto highest = [&](Interval result) {
    if (result.high < 0) return -roundUpQuotient(-result.high, other.high);
    return other.low == 0 || result.high == kInfinity ? kInfinity
                                                      : quotient(result.high, other.low);
  };
  narrow(factor, {-highest(-product), highest(product)});
}

void Ranges::narrowDivision(TermId dividend, std::optional<TermId> divisor, Interval by,
                            Interval result) {
  if (by.low < 0) return;
  by = {std::max<Int>(by.low, 1), std::max<Int>(by.high, 1)};
  if (result.low > 0) narrow(dividend, Interval::atLeast(saturatingProduct(result.low, by.low)));
  if (result.high >= 0) narrow(dividend, Interval::atMost(((result + kOne) * by - kOne).high));
  const Interval known = ranges_[dividend];
  if (!divisor || known.low < 0) return;
  if (result.low > 0 && known.high < kInfinity)
    narrow(*divisor, Interval::atMost(quotient(known.high, result.low)));
  if (result.high >= 0 && known.low > result.high)
    narrow(*divisor, Interval::atLeast(quotient(known.low, result.high + 1) + 1));
}

void Ranges::narrowRemainder(TermId dividend, TermId divisor, Interval result) {
  const Interval x = ranges_[dividend];
  const Interval by = ranges_[divisor];
  if (x.low < 0 || by.low < 1) return;
  narrow(dividend, Interval::atLeast(result.low));
  narrow(divisor, Interval::atLeast(result.low + 1));
  if (!by.isPoint() || x.high == kInfinity) return;
  const Int first = x.low % by.low;
  const Int last = x.high % by.low;
  narrow(dividend,
         {result.contains(first) ? x.low : x.low + (result.low - first + by.low) % by.low,
          result.contains(last) ? x.high : x.high - (last - result.high + by.low) % by.low});
}

void Ranges::narrowUnionOfBits(TermId a, TermId b, Interval result) {
  for (const TermId side : {a, b}) narrow(side, {0, result.high});
  narrow(a, Interval::atLeast((result - ranges_[b]).low));
  narrow(b, Interval::atLeast((result - ranges_[a]).low));
}

void Ranges::narrowComparison(Op op, TermId a, TermId b, bool holds) {
  if (isOrdering(op)) {
    if (!holds) std::swap(a, b);
    const Interval gap = Interval::atLeast((op == Op::Less) == holds ? 1 : 0);
    narrow(a, ranges_[b] - gap);
    return narrow(b, ranges_[a] + gap);
  }
  for (const auto& [side, other] : {std::pair(a, ranges_[b]), std::pair(b, ranges_[a])}) {
    if ((op == Op::Equal) == holds)
      narrow(side, other);
    else if (other.isPoint() && ranges_[side].low == other.low)
      narrow(side, Interval::atLeast(other.low + 1));
    else if (other.isPoint() && ranges_[side].high == other.low)
      narrow(side, Interval::atMost(other.low - 1));
  }
}

}  // namespace widthlint
