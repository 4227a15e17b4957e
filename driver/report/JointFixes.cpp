#include "driver/report/JointFixes.h"

#include "llvm/ADT/STLExtras.h"

namespace widthlint {

void joinFixes(std::span<ReportedFinding> findings) {
  std::map<std::set<Edit>, std::vector<ReportedFinding*>> bySharedEdits;
  for (ReportedFinding& finding : findings) {
    if (!finding.fix || finding.fix->awaited.empty()) continue;
    std::set<Edit> shared;
    for (const Edit& edit : finding.fix->edits)
      if (edit.file != finding.unit) shared.insert(edit);
    if (!shared.empty()) bySharedEdits[std::move(shared)].push_back(&finding);
  }
  for (const std::vector<ReportedFinding*>& parts : llvm::make_second_range(bySharedEdits)) {
    std::set<std::string> missing;
    std::set<Edit> edits;
    for (const ReportedFinding* part : parts) {
      missing.insert(part->fix->awaited.begin(), part->fix->awaited.end());
      edits.insert(part->fix->edits.begin(), part->fix->edits.end());
    }
    for (const ReportedFinding* part : parts) missing.erase(part->unit);
    if (!missing.empty()) continue;
    for (ReportedFinding* part : parts) part->fix = Fix{{edits.begin(), edits.end()}};
  }
}

}  // namespace widthlint
