#pragma once

// Some offsets wrap in a way that is usually meant, or usually no matter of width: a product under
// `& 0x7fffffff` or in a hash, or an unsigned `i - pad` that drops below zero. The form of the code
// proves neither, so each gets a second sink, which counts only under an exception.

#include "checks/model/Builder.h"

namespace widthlint {

/// The exception under which a mask is a truncation, which no wider type repairs.
inline constexpr const char* kMaskIsNotMeant = "the mask is not meant to drop bits";

/// Call it once all other sinks are there.
void addSinksForSuspectOffsets(Builder& builder);

/// Whether `sink` is meant to get a negative number from the unsigned `subject`: the code tests the
/// sign after a widening, or has moved the pointer ahead by what `subject` takes off.
bool expectsNegative(const Program& program, const Sink& sink, ValueId subject);

}  // namespace widthlint
