#include "checks/explain/GuardHints.h"

#include <set>

namespace widthlint {
namespace {

/// Each use costs a proof.
constexpr size_t kMostUses = 24;
/// A Triton kernel's chains mostly become one finding, and more than these need too long a guard.
constexpr ptrdiff_t kMostMergedChains = 6;

bool isInPython(const Candidate& candidate) { return candidate.finding.site.file.ends_with(".py"); }

std::vector<Use> distinct(std::vector<Use> uses) {
  std::set<std::pair<ValueId, GuardId>> seen;
  std::erase_if(uses, [&](const Use& use) {
    return use.subject.conditions.empty() &&
           !seen.emplace(use.subject.value, use.sink->guard).second;
  });
  return uses;
}

}  // namespace

void GuardHints::finish(const Program& program, std::span<Candidate> candidates) {
  std::optional<SizeGuards> guards;
  std::map<std::string, std::vector<std::string>> bySite;
  for (Candidate& candidate : candidates) {
    if (candidate.subjectSite.empty() || !candidate.finding.witness) continue;
    if (program.hasInferredWidths &&
        std::ranges::count(candidates, candidate.kernel, &Candidate::kernel) > kMostMergedChains)
      continue;
    const auto [entry, isNew] = bySite.try_emplace(candidate.subjectSite);
    if (isNew) {
      const std::vector<Use> uses = distinct(uses_[candidate.subjectSite]);
      if (!guards) guards.emplace(program, isInPython(candidate));
      if (uses.size() <= kMostUses) entry->second = guards->covering(uses);
    }
    candidate.conditions = entry->second;
  }
  uses_.clear();
}

}  // namespace widthlint
