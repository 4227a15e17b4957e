#include "driver/project/CrossFile.h"

#include "checks/grade/Levels.h"
#include "checks/rules/AbiMismatch.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {

void addCrossFileFindings(std::vector<Report>& parts, Suppressor& suppressor) {
  // By path, so that the result does not depend on which file was analyzed first.
  std::map<std::string, Boundaries> byUnit;
  for (Report& part : parts) byUnit.merge(part.boundaries);
  std::vector<const Boundaries*> files;
  for (const Boundaries& file : llvm::make_second_range(byUnit)) files.push_back(&file);

  Report found;
  for (Finding& finding : compareLinkedFiles(files)) {
    grade(finding);
    found.findings.push_back({finding, finding.site.file});
  }
  suppressor.apply(found);
  parts.push_back(std::move(found));
}

}  // namespace widthlint
