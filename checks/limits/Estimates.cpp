#include "checks/limits/Estimates.h"

#include "checks/analysis/FaultyValues.h"

namespace widthlint::limits {

Interval Estimates::operator[](ValueId id) {
  if (const auto known = known_.find(id); known != known_.end()) return known->second;
  const Interval range = compute(id);
  return known_[id] = range;
}

Interval Estimates::compute(ValueId id) {
  const Program& program = entry_.program();
  const Value& value = program[id];
  if (value.op == Op::Constant) return Interval::point(value.low);
  if (value.op == Op::Input) {
    const Interval own{value.low, value.high};
    if (const ValueId extent = entry_.extentOf(id); extent != kNoValue) {
      const Interval size = (*this)[extent];
      return size.low < 0 ? own : own.meet({0, std::max<Int>(size.high - 1, 0)});
    }
    return isCoordinate(value.kind) ? own : ofInput_(id).value_or(own);
  }
  if (value.op == Op::Select)
    if (const Interval test = (*this)[value.operands[0]]; test.isPoint()) {
      const Interval arm = (*this)[value.operands[test.low != 0 ? 1 : 2]];
      return arm.within(Interval::of(value.type)) ? arm : Interval::of(value.type);
    }
  return rangeFromOperands(program, id, [&](ValueId operand) { return (*this)[operand]; });
}

bool Estimates::mayReach(GuardId guard) {
  if (guard == kAlways || guard == kUnreachable) return guard == kAlways;
  if (const auto known = reached_.find(guard); known != reached_.end()) return known->second;
  const Guard& last = entry_.program().guards[guard];
  const bool isReached = mayReach(last.parent) && (*this)[last.condition].high != 0;
  return reached_[guard] = isReached;
}

bool Estimates::mayChange(ValueId whole, ValueId part) {
  if (std::exchange(lastWhole_, whole) != whole) lastParts_ = partsOf(whole);
  return lastParts_[part];
}

llvm::BitVector Estimates::partsOf(ValueId whole) {
  llvm::BitVector parts(entry_.program().values.size());
  for (llvm::SmallVector<ValueId> open{whole}; !open.empty();) {
    const ValueId id = open.pop_back_val();
    if (parts[id]) continue;
    parts.set(id);
    const Value& value = entry_.program()[id];
    const auto [a, b, c] = value.operands;
    if (value.op == Op::Mul && (isZero(a) || isZero(b)))
      open.push_back(isZero(a) ? a : b);
    else if (value.op == Op::Select && (*this)[a].isPoint())
      llvm::append_values(open, a, isZero(a) ? c : b);
    else
      llvm::append_range(open, operandsOf(value));
  }
  return parts;
}

std::set<OriginId> Estimates::reachedPlaces() {
  std::set<OriginId> places;
  std::set<OriginId> rejected;
  for (const Sink& sink : entry_.program().sinks) {
    const bool hasLimit = sink.kind == SinkKind::Launch && sink.limit != 0;
    const OriginId place =
        sink.launch == kOnHost ? sink.origin : entry_.program().launches[sink.launch].origin;
    if ((!hasLimit && places.contains(place)) || !mayReach(sink.guard)) continue;
    (hasLimit && (*this)[sink.value].low > sink.limit ? rejected : places).insert(place);
  }
  for (const OriginId launch : rejected) places.erase(launch);
  return places;
}

Estimates::OfInput pointsOf(const std::map<ValueId, Int>& values) {
  return [&values](ValueId input) -> std::optional<Interval> {
    const auto found = values.find(input);
    return found == values.end() ? std::nullopt : std::optional(Interval::point(found->second));
  };
}

}  // namespace widthlint::limits
