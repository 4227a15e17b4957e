#include "checks/config/Hiding.h"

#include "checks/config/Suppressions.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {

void dropHiddenFindings(std::vector<Finding>& findings, const Configuration& configuration,
                        llvm::function_ref<std::string_view(const std::string&)> sourceOf) {
  std::map<std::string, std::vector<Suppression>> byFile;
  ConfigurationFinder homes;
  std::erase_if(findings, [&](const Finding& finding) {
    const Site& site = finding.site;
    llvm::Expected<const Configuration&> home = homes.forFile(site.file);
    const bool isExcludedAtHome = home && home->isExcluded(site.file);
    llvm::consumeError(home.takeError());
    if (isExcludedAtHome || configuration.isExcluded(site.file)) return true;
    return llvm::any_of(suppressibleSites(finding), [&](const Site& place) {
      const auto [comments, isNew] = byFile.try_emplace(place.file);
      if (isNew) comments->second = findSuppressions(sourceOf(place.file));
      return llvm::any_of(comments->second, [&](const Suppression& comment) {
        return comment.covers(finding.check, place.line);
      });
    });
  });
}

}  // namespace widthlint
