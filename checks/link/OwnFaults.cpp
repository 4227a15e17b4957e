#include "checks/link/OwnFaults.h"

#include "llvm/ADT/STLExtras.h"

namespace widthlint {

OwnFaults::OwnFaults(const Fragment& home) {
  for (const Function& function : home.functions) {
    if (!function.outcome) continue;
    for (const Candidate& own : function.outcome->faults) {
      bySubject_.emplace(own.subjectSite, &own);
      byKernel_[own.kernel] = &own;
      for (const TraceStep& step : own.finding.trace)
        if (step.narrow && own.finding.fix) repaired_.insert(step.site);
    }
  }
}

void OwnFaults::complete(Candidate& linked) const {
  Finding& finding = linked.finding;
  if (const auto own = byKernel_.find(linked.kernel); own != byKernel_.end())
    linked.sibling = own->second->sibling;
  const auto rankOf = [&](const Candidate& each) {
    return std::pair(each.finding.fix.has_value(), each.finding.entry == finding.entry);
  };
  const Candidate* same = nullptr;
  for (const auto& [subject, own] : llvm::make_range(bySubject_.equal_range(linked.subjectSite))) {
    if (own->finding.site == finding.site && own->kernel == linked.kernel &&
        !own->finding.guard.empty()) {
      for (const Edit& edit : own->finding.guard)
        if (!llvm::is_contained(finding.guard, edit)) finding.guard.push_back(edit);
      linked.conditions = own->conditions;
    }
    if (!same || rankOf(*own) > rankOf(*same)) same = own;
  }
  const bool isRepaired = llvm::all_of(finding.trace, [&](const TraceStep& step) {
    return !step.narrow || step.stage == Stage::Guard || repaired_.contains(step.site);
  });
  if (same && isRepaired) finding.fix = same->finding.fix;
  if (!finding.fix && linked.subjectSite)
    finding.noFixBecause = same && same->finding.noFixBecause
                               ? same->finding.noFixBecause
                               : "its chain crosses into another file";
  // A guard in C++ cannot name a Python caller's sizes.
  if (finding.guard.empty() &&
      finding.entry.file.ends_with(".py") != finding.site.file.ends_with(".py"))
    linked.conditions.clear();
}

}  // namespace widthlint
