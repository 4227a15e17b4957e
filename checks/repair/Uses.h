#pragma once

// The guarantee of a repair: wherever the old code gave the intended address, every use of a
// widened value gets the value, the sign and the overload that it had.
//
// A widened value equals the old one modulo 2^32, so a cast to the old type is always right. That
// is the default. A use stays wide only if it is listed here as one that cannot tell the
// difference, or if it is index arithmetic. A use that needs the object itself, such as its
// address, is refused.

#include "checks/repair/Plan.h"

namespace widthlint::repair {

/// Where an expression's result goes.
struct Purpose {
  bool isAddress = false;    ///< By sums and products into a subscript, or a widened declaration.
  bool isIndex = false;      ///< The expression that takes it is index arithmetic.
  bool isCompared = false;   ///< By sums and products into an ordering.
  bool isTruncated = false;  ///< By sums and products into a narrow variable.
  bool endsSigned = false;   ///< By sums and products into what was an `int`.
  bool passesUnsigned = false;  ///< By sums and products into or through what was `unsigned`.
};

/// Adapts the uses in all of the plan's roots, and in those that this touches in turn.
void adaptUses(Plan& plan);

/// A grown value that is converted to `type`, which stays.
void adaptConversion(const clang::Expr* value, clang::QualType type, Purpose purpose, Plan& plan);

/// The same in braces, where the compiler rejects a conversion that may lose something.
void adaptListItem(const clang::Expr* value, clang::QualType type, Purpose purpose, Plan& plan);

}  // namespace widthlint::repair
