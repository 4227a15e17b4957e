#pragma once

// A product of sizes can do harm without addressing anything: `if (rows * cols != count) throw`
// rejects valid input, and `1.f / (rows * cols)` scales by the wrong number. Such uses are sinks,
// but only for a product that has no other, since an access says more about the same fault.

#include "checks/model/Builder.h"

namespace widthlint {

/// The targets of these sinks, which are of the kind `Size`.
inline constexpr const char* kComparison = "a comparison";
inline constexpr const char* kFloatConversion = "a conversion to floating point";

/// Adds a sink if `value` is made of a narrow product of sizes, or of a count that was truncated.
void addSinkForProduct(Builder& builder, ValueId value, const char* use, OriginId origin);

/// Call it once the program has all its sinks.
void dropSinksOfUsedProducts(Program& program);

}  // namespace widthlint
