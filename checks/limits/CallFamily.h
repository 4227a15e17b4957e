#pragma once

// The calls of an entry point that differ only in one size, `n`, and in what follows from it.

#include "checks/limits/Shape.h"
#include "checks/sizes/Call.h"

namespace widthlint::limits {

class CallFamily {
 public:
  /// With no `grown` groups, the family has one call.
  CallFamily(const Shape& shape, std::vector<const Shape::Group*> grown);
  CallFamily(const CallFamily&) = delete;

  const Shape& shape() const { return shape_; }
  const std::vector<const Shape::Group*>& grown() const { return grown_; }
  bool isGrown(ValueId input) const;
  /// The values of `n` that the types allow and that a buffer could have.
  Interval domain() const { return domain_; }

  /// For a table, the most of its entries.
  Int valueOf(ValueId input, Int n) { return callAt(n, entry_.homeOf(input))[input]; }
  /// Over the calls with `n` in `sizes`. Nothing for an input that stays free. Whatever follows
  /// from `n` is taken to move one way.
  std::optional<Interval> rangeOf(ValueId input, Interval sizes);

  /// With the buffers of that launch.
  Call& callAt(Int n, LaunchId launch);

 private:
  std::optional<Int> given(ValueId input, Int n, LaunchId launch);

  const Shape& shape_;
  const Entry& entry_;
  std::vector<const Shape::Group*> grown_;
  Interval domain_ = Interval::point(1);
  std::map<std::pair<Int, LaunchId>, Call> calls_;
};

}  // namespace widthlint::limits
