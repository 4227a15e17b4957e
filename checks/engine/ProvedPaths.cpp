#include "checks/engine/ProvedPaths.h"

#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

/// A value that fails this often needs the guards of each of its sinks, and a failure costs most.
constexpr size_t kMostFailures = 2;

}  // namespace

bool ProvedPaths::implies(const Claim& general, const Claim& special) const {
  return (general.hasLowerEnd || !special.hasLowerEnd) &&
         program_.isUnder(special.guard, general.guard) &&
         llvm::all_of(general.subject.conditions, [&](Condition condition) {
           return llvm::is_contained(special.subject.conditions, condition);
         });
}

bool ProvedPaths::implies(const Claim& claim) const {
  const auto known = values_.find(claim.subject.value);
  return known != values_.end() &&
         llvm::any_of(llvm::reverse(known->second.proved),
                      [&](const Claim& proved) { return implies(proved, claim); });
}

ProvedPaths::Claim ProvedPaths::covering(const Claim& a, const Claim& b) const {
  Claim both{a.subject, program_.commonAncestor(a.guard, b.guard), a.hasLowerEnd || b.hasLowerEnd};
  std::erase_if(both.subject.conditions, [&](Condition condition) {
    return !llvm::is_contained(b.subject.conditions, condition);
  });
  return both;
}

bool ProvedPaths::generalize(const Claim& claim, llvm::function_ref<bool(const Claim&)> prove) {
  const auto known = values_.find(claim.subject.value);
  if (known == values_.end()) return false;
  auto& [proved, unproved] = known->second;
  if (unproved.size() >= kMostFailures) return false;
  Claim both = covering(claim, proved.back());
  if (llvm::any_of(unproved, [&](const Claim& failed) { return implies(both, failed); }))
    return false;
  const bool holds = prove(both);
  (holds ? proved : unproved).push_back(std::move(both));
  return holds;
}

}  // namespace widthlint
