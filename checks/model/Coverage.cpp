#include "checks/model/Coverage.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {

void FileStatus::addGap(Gap gap) {
  const auto place = std::ranges::lower_bound(gaps, gap);
  if (place == gaps.end() || *place != gap) gaps.insert(place, std::move(gap));
}

Coverage FileStatus::status() const {
  if (gaps.empty()) return Coverage::Complete;
  const bool hasFailed = std::ranges::find(gaps, GapKind::Failed, &Gap::kind) != gaps.end();
  return hasFailed ? Coverage::Failed : Coverage::Partial;
}

std::string FileStatus::reason() const {
  // The reason has to fit one line of a report.
  constexpr size_t kMostListed = 2;
  std::vector<llvm::StringRef> listed;
  size_t others = 0;
  for (const Gap& gap : gaps) {
    if (llvm::is_contained(listed, gap.reason)) continue;
    if (listed.size() < kMostListed)
      listed.emplace_back(gap.reason);
    else
      ++others;
  }
  return llvm::join(listed, "; ") + (others ? "; and " + std::to_string(others) + " more" : "");
}

FileStatus failedFile(const std::string& path, std::string reason) {
  return {path, {{GapKind::Failed, path, 1, std::move(reason)}}};
}

}  // namespace widthlint
