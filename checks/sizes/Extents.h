#pragma once

#include <map>

#include "checks/model/Program.h"
#include "checks/sizes/Names.h"

namespace widthlint {

/// A constant times powers of inputs, such as `rows * cols / 4`.
struct Extent {
  double factor = 1;
  std::map<ValueId, int> powers;  ///< None is 0.

  Extent operator*(const Extent& other) const;
  Extent operator/(const Extent& other) const;
  /// Whether no input divides it.
  bool isWhole() const;
};

/// Estimates how far values go, in terms of the problem's sizes: a position stands for its bound,
/// and a sum for the list of its terms. It serves to compare two offsets, and proves nothing.
class Extents {
 public:
  using Terms = std::vector<Extent>;

  Extents(const Program& program, NameTable& names);

  const Terms& of(ValueId id);
  /// The term that goes furthest with typical sizes. None if the value is 0.
  std::optional<Extent> leadingTerm(ValueId id);

 private:
  /// A position runs up to `bound`; an iteration, until its steps do.
  struct Run {
    ValueId bound = kNoValue;
    ValueId step = kNoValue;
  };

  Terms estimate(ValueId id);
  Terms estimateInput(ValueId id);
  Terms quotient(ValueId dividend, ValueId divisor);
  double typicalMost(const Extent& term);

  const Program& program_;
  NameTable& names_;
  std::map<ValueId, Run> runs_;
  std::map<ValueId, double> fixedBounds_;
  std::map<ValueId, Terms> known_;
};

}  // namespace widthlint
