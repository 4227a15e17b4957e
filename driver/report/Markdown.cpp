#include "driver/report/Markdown.h"

#include <algorithm>

#include "driver/report/Describe.h"
#include "driver/report/TextSummary.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace widthlint {
namespace {

/// GitHub drops a job summary of more than 1 MiB; each of the three lists gets a part of that.
constexpr uint64_t kBytesPerList = uint64_t{256} << 10;

template <typename Items, typename Write>
void writeList(const Items& items, llvm::raw_ostream& out, Write write) {
  const uint64_t limit = out.tell() + kBytesPerList;
  size_t written = 0;
  for (; written < items.size() && out.tell() < limit; ++written) write(items[written]);
  if (written < items.size()) out << "\nAnd " << items.size() - written << " more.\n";
  out << '\n';
}

void writeRow(const ReportedFinding& finding, llvm::raw_ostream& out) {
  out << "| " << toString(finding.level) << " | " << markdownText(placeOf(finding.site)) << "<br>"
      << markdownText(finding.function) << " | " << markdownText(finding.check) << " | "
      << markdownText(firstSentenceOf(finding));
  for (const std::string& detail : detailsOf(finding)) out << "<br>" << markdownText(detail);
  if (!finding.trace.empty()) {
    out << "<details><summary>chain</summary>";
    for (const TraceStep& step : finding.trace)
      out << markdownText(placeOf(step.site) + ": " + describeStep(step)) << "<br>";
    out << "</details>";
  }
  out << " |\n";
}

}  // namespace

std::string markdownText(std::string_view text) {
  std::string result;
  for (const char c : validUtf8(text)) {
    if (llvm::StringRef("\\`*_[]<>|&~#!$@:.+-()").contains(c)) result += '\\';
    result += llvm::isASCII(c) && !llvm::isPrint(c) ? ' ' : c;
  }
  return result;
}

void writeMarkdown(const Report& report, llvm::raw_ostream& out) {
  out << "## widthlint: " << describeFindings(report) << "\n\n- " << describeCoverage(report)
      << '\n';
  for (const std::string& remark : report.remarks) out << "- " << markdownText(remark) << '\n';
  out << '\n';

  if (!report.findings.empty()) {
    out << "| level | place | check | finding |\n| --- | --- | --- | --- |\n";
    writeList(report.findings, out, [&](const ReportedFinding& row) { writeRow(row, out); });
  }
  std::vector<FileStatus> gaps = report.files;
  std::erase_if(gaps, [](const FileStatus& file) { return file.status() == Coverage::Complete; });
  if (!gaps.empty()) {
    out << "### Not fully analyzed\n\n";
    writeList(gaps, out, [&](const FileStatus& file) {
      out << "- " << markdownText(file.path + ": " + describeGap(file)) << '\n';
    });
  }
  if (!report.unusedSuppressions.empty()) {
    out << "### Unused suppressions\n\n";
    writeList(report.unusedSuppressions, out, [&](const Notice& unused) {
      out << "- " << markdownText(placeOf(unused.site) + ": " + describeUnused(unused)) << '\n';
    });
  }
}

}  // namespace widthlint
