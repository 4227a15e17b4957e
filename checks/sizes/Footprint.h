#pragma once

// The memory that a failing call needs at least. Levels and the order of a report rest on it.

#include "checks/sizes/Call.h"

namespace widthlint {

/// What one unit of the outer axes, or the task of one block, weighs at least: 32 halves.
constexpr Int kLeastRowBytes = 64;

/// Where a call fails.
struct FailingStep {
  const Sink& sink;
  ValueId wrapped = kNoValue;  ///< None for a limit that is passed.
  Int intended = 0;            ///< The sink's value.
};

/// In bytes, and no less than `least`.
Int footprintOf(Call& call, const FailingStep& step, llvm::ArrayRef<ValueId> grown, Int least = 0);

/// Whether the launch that `sink` runs in is rejected first, since with this value of `size` it
/// asks for more shared memory than any device has.
bool overfillsSharedMemory(const Roles& roles, const Sink& sink, ValueId size, Int value);

}  // namespace widthlint
