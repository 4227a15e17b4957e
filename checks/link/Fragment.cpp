#include "checks/link/Fragment.h"

namespace widthlint {

void addVariant(Fragment& fragment, Fragment variant) {
  std::set<std::tuple<Site, std::optional<std::string>, std::string>> known;
  const auto identityOf = [](const Candidate& fault) {
    return std::tuple(fault.finding.entry, fault.subjectSite, keyOf(fault.finding.site));
  };
  for (const Function& function : fragment.functions)
    if (function.outcome && !function.isInOtherBranch)
      for (const Candidate& fault : function.outcome->faults)
        if (fault.finding.reasons.front().is(ReasonKind::OrdinarySizes))
          known.insert(identityOf(fault));
  std::set<Site> escaping;
  for (const Function& function : variant.functions)
    if (function.escapes && function.outcome) escaping.insert(function.site);
  for (Function& function : fragment.functions) {
    function.isFollowedHere |= variant.followed.contains(startOf(function.site));
    // It also answers for what the variant repeats.
    function.escapes |= escaping.contains(function.site);
  }
  for (Function& function : variant.functions) {
    function.isFollowedHere |= fragment.followed.contains(startOf(function.site));
    function.isInOtherBranch = true;
    // Most of a function reads the same in both, and those faults need not be kept twice.
    if (function.outcome && function.isInline)
      std::erase_if(function.outcome->faults,
                    [&](const Candidate& fault) { return known.contains(identityOf(fault)); });
    fragment.functions.push_back(std::move(function));
  }
  fragment.followed.merge(variant.followed);
  fragment.escaped.merge(variant.escaped);
  fragment.escapedSymbols.merge(variant.escapedSymbols);
  fragment.undeclaredNames.merge(variant.undeclaredNames);
  fragment.bindings.merge(variant.bindings);
  fragment.pythonSignatures.merge(variant.pythonSignatures);
}

}  // namespace widthlint
