#include "driver/project/Suppressor.h"

#include "driver/project/Discovery.h"
#include "driver/report/Paths.h"

namespace widthlint {
namespace {

Site siteOf(const Suppression& comment, const std::string& file) {
  return {file, comment.line, comment.column, comment.line,
          comment.column + static_cast<unsigned>(comment.spelling.size())};
}

}  // namespace

const std::vector<Suppression>& Suppressor::commentsIn(const std::string& path, Report& unit) {
  const auto [entry, isNew] = comments_.try_emplace(path);
  if (!isNew) return entry->second;
  if (const auto text = llvm::expectedToOptional(readSource(absolutePath(path, root_))))
    entry->second = findSuppressions(*text);
  for (const Suppression& comment : entry->second)
    if (comment.isUnmatched && comment.namesWidthlint)
      unit.remarks.push_back(path + ":" + std::to_string(comment.line) + ": " + comment.spelling +
                             " is ignored: the block's other end must name the same checks");
  return entry->second;
}

void Suppressor::apply(Report& unit) {
  std::erase_if(unit.findings, [&](const Finding& finding) {
    bool isSuppressed = false;
    for (const Site& place : suppressibleSites(finding))
      for (const Suppression& comment : commentsIn(place.file, unit)) {
        if (!comment.covers(finding.check, place.line)) continue;
        isSuppressed = true;
        if (listsUnused_) unit.usedSuppressions.push_back(siteOf(comment, place.file));
      }
    return isSuppressed;
  });

  // A comment in code that was not analyzed may well be needed.
  if (!listsUnused_ || unit.files.empty()) return;
  const FileStatus& file = unit.files.front();
  if (file.status() != Coverage::Complete) return;
  for (const Suppression& comment : commentsIn(file.path, unit))
    if (comment.namesWidthlint)
      unit.unusedSuppressions.push_back({siteOf(comment, file.path), comment.spelling});
}

}  // namespace widthlint
