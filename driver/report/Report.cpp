#include "driver/report/Report.h"

#include <algorithm>
#include <tuple>

namespace widthlint {

std::string_view toString(Level level) {
  constexpr std::string_view kNames[] = {"low", "medium", "high"};
  return kNames[static_cast<size_t>(level)];
}

std::string_view toString(Stage stage) {
  constexpr std::string_view kNames[] = {"shape", "stride", "counter", "offset",
                                         "guard", "launch", "access"};
  return kNames[static_cast<size_t>(stage)];
}

std::string_view toString(Coverage coverage) {
  constexpr std::string_view kNames[] = {"complete", "partial", "failed"};
  return kNames[static_cast<size_t>(coverage)];
}

Totals totalsOf(const Report& report) {
  Totals totals;
  for (const FileStatus& file : report.files) {
    totals.partialFiles += file.status == Coverage::Partial;
    totals.failedFiles += file.status == Coverage::Failed;
    totals.kernelsSeen += file.kernelsSeen;
    totals.kernelsAnalyzed += file.kernelsAnalyzed;
  }
  return totals;
}

std::string counted(size_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

std::string describeCoverage(const Report& report) {
  const Totals totals = totalsOf(report);
  std::string text = "analyzed " + std::to_string(totals.kernelsAnalyzed) + " of " +
                     counted(totals.kernelsSeen, "kernel") + " in " +
                     counted(report.files.size(), "file");
  if (totals.kernelsSeen > totals.kernelsAnalyzed)
    text += "; " + counted(totals.kernelsSeen - totals.kernelsAnalyzed, "kernel") + " not analyzed";
  if (totals.partialFiles) text += "; " + counted(totals.partialFiles, "file") + " partial";
  if (totals.failedFiles) text += "; " + counted(totals.failedFiles, "file") + " failed";
  return text;
}

void sortReport(Report& report) {
  std::ranges::stable_sort(report.files, {}, &FileStatus::path);
  std::ranges::stable_sort(report.findings, [](const Finding& a, const Finding& b) {
    return std::tie(b.level, a.site, a.check, a.message) <
           std::tie(a.level, b.site, b.check, b.message);
  });
  std::ranges::sort(report.unusedSuppressions);
}

}  // namespace widthlint
