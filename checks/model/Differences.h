#pragma once

// An unsigned difference that serves as a size or an index is assumed not to be negative. Code that
// only caps it or compares it with a constant, as in `min(a - b, 8u)`, also works when it is. There
// the assumption would rule out valid sizes, so a negative difference counts as a huge one.

#include "checks/model/Builder.h"

namespace widthlint {

/// Adds `value`. If it is such a use, the result also covers the negative case.
ValueId addWithNegativeCase(Builder& builder, Value value);

/// Whether `user` gives the right result from a 64-bit unsigned operand that is negative in ideal
/// integers, as the sum does in `a - b + c`.
inline bool takesNegative(const Value& user) {
  if (user.op == Op::Convert) return user.type.isSigned;
  return user.op == Op::Copy || user.op == Op::Add || user.op == Op::Sub;
}

/// Below this, a value is taken to have wrapped.
inline Int leastIdealOf(const Value& value) {
  return value.type == kUInt64 && takesNegative(value) ? kInt64.min() : value.type.min();
}

}  // namespace widthlint
