#pragma once

// Hashes and random numbers wrap on purpose. They are known by what happens to the value: its bits
// are mixed, and it is then reduced to a range before it addresses anything. A name or an odd
// constant alone says nothing, since 3 * 299 * 299 is the size of an image.

#include <span>

#include "checks/model/Program.h"

namespace widthlint {

/// Sets `Value::mixing`. Bits are mixed by an exclusive or of products or shifts, by an unsigned
/// product with a large odd constant, and by a loop that keeps multiplying an unsigned variable.
void markHashes(Program& program);

/// Whether `id` reduces operand `index` to a range or to a truth value, and that operand mixes
/// bits. One that is equal for all threads and only compared is a bound.
bool reducesHash(const Program& program, ValueId id, unsigned index);

/// As in `seed * 0x9E3779B97F4A7C15`: the one 64-bit operation that is not assumed to fit.
bool isWideHashProduct(std::span<const Value> values, const Value& value);

}  // namespace widthlint
