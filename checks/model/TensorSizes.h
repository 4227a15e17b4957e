#pragma once

// The sizes of a library's tensor are parts of its Snapshot, so that a caller and a callee in
// different files that ask for the same size get the same value.

#include "checks/model/Builder.h"

namespace widthlint {

inline constexpr const char* kCountPart = "count()";
inline constexpr const char* kLastOffsetPart = "last_offset()";

/// "size(1)" or "stride(1)"; `kind` is Dimension or Stride.
std::string axisPart(InputKind kind, Int axis);
/// The same for an axis that the value `axis` picks at run time.
std::string variableAxisPart(InputKind kind, ValueId axis);

/// Whether the keys from `variableAxisPart` still name values: a program that is sliced renumbers
/// them.
enum class AxisKeys { AreValues, AreOpaque };

/// Makes the element count the product of the dimensions that were asked for and of one more input
/// for the rest, so that a guard on the count bounds them, and likewise for the last offset. Call
/// it again when the tensor gains an axis.
void relateSizes(Builder& builder, SnapshotId tensor, AxisKeys keys);

}  // namespace widthlint
