#pragma once

// One value, such as `row * cols`, often serves a hundred sinks, each under its own guards. A proof
// holds on every path that meets its guards, and the fewer it has, the more sinks it serves.

#include "checks/analysis/Demand.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace widthlint {

class ProvedPaths {
 public:
  /// That the subject fits its type wherever `guard` and its own conditions hold.
  struct Claim {
    Obligation subject;
    GuardId guard = kAlways;
    bool hasLowerEnd = false;  ///< Nor is it too small. Most sinks only ask if it is too large.
  };

  explicit ProvedPaths(const Program& program) : program_(program) {}

  void add(Claim claim) { values_[claim.subject.value].proved.push_back(std::move(claim)); }
  bool implies(const Claim& claim) const;
  /// Tries to prove a claim that implies both this one and the last that was added for its value.
  bool generalize(const Claim& claim, llvm::function_ref<bool(const Claim&)> prove);

 private:
  struct Claims {
    std::vector<Claim> proved;
    std::vector<Claim> unproved;
  };

  bool implies(const Claim& general, const Claim& special) const;
  Claim covering(const Claim& a, const Claim& b) const;

  const Program& program_;
  llvm::DenseMap<ValueId, Claims> values_;
};

}  // namespace widthlint
