#include "driver/report/Describe.h"

#include "driver/report/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace widthlint {

std::string placeOf(const Site& site) {
  // A CI runner takes a line that starts with `::` for a command.
  const bool needsFolder = llvm::StringRef(site.file).ltrim().starts_with(":");
  return (needsFolder ? "./" : "") + site.file + ":" + std::to_string(site.line);
}

std::vector<std::string> detailsOf(const ReportedFinding& finding) {
  std::vector<std::string> details = describeDetails(finding);
  if (finding.probe)
    details.push_back("probe: " + finding.probe->verdict + ": " + finding.probe->summary);
  return details;
}

std::string describeUnused(const Notice& suppression) {
  return suppression.text + " suppresses nothing";
}

std::string hostRoot(const Report& report) {
  if (!std::getenv("GITHUB_WORKSPACE") && !std::getenv("CI_PROJECT_DIR")) return report.root;
  for (llvm::StringRef folder = report.root; !folder.empty();
       folder = llvm::sys::path::parent_path(folder))
    if (llvm::sys::fs::exists(folder + "/.git")) return folder.str();
  return report.root;
}

std::string pathFrom(const std::string& folder, const Report& report, const std::string& path) {
  return relativePath(absolutePath(path, report.root), folder);
}

}  // namespace widthlint
