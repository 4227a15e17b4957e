#pragma once

// Hashes and random numbers wrap on purpose. They are known by what happens to the value: its bits
// are mixed, and it is then reduced to a range before it addresses anything. A name or an odd
// constant alone says nothing, since 3 * 299 * 299 is the size of an image.

#include "checks/model/Program.h"

namespace widthlint {

/// Whether the value is an exclusive or of products or shifts, an unsigned product with a large odd
/// constant, or an unsigned variable that a loop keeps multiplying; or is computed from one.
bool mixesBits(const Program& program, ValueId id);

/// The same for one side of a comparison. One that is equal for all threads is a bound.
bool isComparedHash(const Program& program, ValueId id);

/// Whether `id` reduces operand `index` to a range or to a truth value, and that operand mixes
/// bits.
bool reducesHash(const Program& program, ValueId id, unsigned index);

}  // namespace widthlint
