#pragma once

// Intervals for a whole entry point, from its inputs forwards. They tell cheaply which of its
// thousands of questions cannot fail in a range of calls, and which launches a call cannot reach.

#include "checks/limits/Entry.h"

namespace widthlint::limits {

class Estimates {
 public:
  /// Nothing for an input that may have any value.
  using OfInput = std::function<std::optional<Interval>(ValueId)>;

  Estimates(const Entry& entry, OfInput ofInput) : entry_(entry), ofInput_(std::move(ofInput)) {}

  /// In ideal arithmetic.
  Interval operator[](ValueId id);
  bool isZero(ValueId id) { return (*this)[id] == Interval::point(0); }
  bool mayReach(GuardId guard);
  /// False if `part` is only multiplied by 0, or lies in arms that are not taken.
  bool mayChange(ValueId whole, ValueId part);
  /// The launches that it may reach and a device may accept, and the sinks on the host.
  std::set<OriginId> reachedPlaces();

 private:
  Interval compute(ValueId id);
  llvm::BitVector partsOf(ValueId whole);

  const Entry& entry_;
  OfInput ofInput_;
  llvm::DenseMap<ValueId, Interval> known_;
  llvm::DenseMap<GuardId, bool> reached_;
  /// A sink's questions come one after another, and a large one has thousands.
  ValueId lastWhole_ = kNoValue;
  llvm::BitVector lastParts_;
};

/// Gives the inputs in `values` their value, and leaves the others free.
Estimates::OfInput pointsOf(const std::map<ValueId, Int>& values);

}  // namespace widthlint::limits
