#include "checks/limits/CallFamily.h"

#include "llvm/ADT/STLExtras.h"

namespace widthlint::limits {

CallFamily::CallFamily(const Shape& shape, std::vector<const Shape::Group*> grown)
    : shape_(shape), entry_(shape.layout().entry()), grown_(std::move(grown)) {
  if (grown_.empty()) return;
  const Value& first = entry_.program()[grown_.front()->sizes.front()];
  domain_ = Interval{1, kOnlyMemory}.meet({first.low, first.high});
}

bool CallFamily::isGrown(ValueId input) const {
  return llvm::is_contained(grown_, shape_.groupOf(input));
}

Call& CallFamily::callAt(Int n, LaunchId launch) {
  const std::pair key(n, launch);
  if (const auto known = calls_.find(key); known != calls_.end()) return known->second;
  return calls_
      .try_emplace(key, shape_.layout().rolesIn(launch), Profile(), llvm::ArrayRef<ValueId>(),
                   [this, n, launch](ValueId input) { return given(input, n, launch); })
      .first->second;
}

std::optional<Int> CallFamily::given(ValueId input, Int n, LaunchId launch) {
  if (isCoordinate(entry_.program()[input].kind)) return std::nullopt;
  const Shape::Group* group = shape_.groupOf(input);
  const std::optional<Int> own = isGrown(input) ? n : shape_.givenValueOf(input);
  // A user gives a whole stride, and the model has only its excess over a contiguous one.
  if (const ValueId dense = entry_.structure().denseStrideOf(input); own && dense != kNoValue)
    return std::max<Int>(*own - callAt(n, launch)[dense], 0);
  if (own) return own;
  if (group && group->follows)
    return callAt(n, launch)[group->follows->value] + group->follows->offset;
  if (group) return group->value;
  if (entry_.isSwitch(input) || !entry_.isRelevant(input) || entry_.homeOf(input) == launch)
    return std::nullopt;
  return valueOf(input, n);
}

std::optional<Interval> CallFamily::rangeOf(ValueId input, Interval sizes) {
  const Value& value = entry_.program()[input];
  const Shape::Group* group = shape_.groupOf(input);
  const bool isFixed =
      group ? group->isRelevant || isGrown(input)
            : shape_.givenValueOf(input) || (entry_.isRelevant(input) && !entry_.isSwitch(input));
  // A mode or an enumeration is small, whatever its type.
  if (!isFixed && entry_.isRelevant(input) && entry_.isSwitch(input))
    return Interval{value.low, std::clamp<Int>(INT16_MAX, value.low, value.high)};
  if (!isFixed) return std::nullopt;
  const Interval range =
      Interval::point(valueOf(input, sizes.low)).hull(Interval::point(valueOf(input, sizes.high)));
  if (value.kind == InputKind::Table) return Interval{value.low, std::min(range.high, value.high)};
  return range;
}

}  // namespace widthlint::limits
