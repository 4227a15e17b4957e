#include "driver/report/Report.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace widthlint {

Totals totalsOf(const Report& report) {
  Totals totals;
  for (const FileStatus& file : report.files) {
    totals.partialFiles += file.status() == Coverage::Partial;
    totals.failedFiles += file.status() == Coverage::Failed;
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

std::string describeAccesses(const Report& report) {
  const auto [safe, unsafe, unknown] = report.accesses.value_or(AccessTotals());
  if (safe + unsafe + unknown == 0) return "";
  return "accesses: " + std::to_string(safe) + " safe, " + std::to_string(unsafe) +
         " can wrap at some size, " + std::to_string(unknown) + " unknown";
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto* bytes = reinterpret_cast<const llvm::UTF8*>(text.data());
    const unsigned size = llvm::getUTF8SequenceSize(bytes, bytes + text.size());
    const bool isControl = (size == 1 && !llvm::isPrint(text.front())) ||
                           (size == 2 && bytes[0] == 0xC2 && bytes[1] < 0xA0);
    // GitHub's runner takes "##[" for a command, anywhere in a line.
    if (size == 0 || isControl || text.starts_with("##[")) {
      shown += "\\x" + llvm::toHex(text.substr(0, 1), /*LowerCase=*/true);
      text.remove_prefix(1);
    } else {
      shown += text.substr(0, size);
      text.remove_prefix(size);
    }
  }
  return shown;
}

std::vector<ReportedFinding> withDuplicates(std::vector<ReportedFinding> findings) {
  std::vector<ReportedFinding> all;
  for (ReportedFinding& finding : findings) {
    std::ranges::move(std::exchange(finding.duplicates, {}), std::back_inserter(all));
    all.push_back(std::move(finding));
  }
  return all;
}

bool comesBefore(const ReportedFinding& a, const ReportedFinding& b) {
  return std::tie(b.level, a.site, a.check, a.message, a.unit, a.entry, a.fingerprint) <
         std::tie(a.level, b.site, b.check, b.message, b.unit, b.entry, b.fingerprint);
}

Int footprintOf(const Finding& finding) {
  return finding.breaksAt ? finding.breaksAt->bytes : powerOfTwo(126);
}

void sortReport(Report& report) {
  std::ranges::sort(report.files, {}, &FileStatus::path);
  std::ranges::sort(report.findings, [](const ReportedFinding& a, const ReportedFinding& b) {
    if (a.level != b.level || footprintOf(a) == footprintOf(b)) return comesBefore(a, b);
    return footprintOf(a) < footprintOf(b);
  });
  std::ranges::sort(report.setAside, comesBefore);
  std::ranges::sort(report.unusedSuppressions);
}

}  // namespace widthlint
