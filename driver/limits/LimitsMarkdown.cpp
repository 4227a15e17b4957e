#include "driver/limits/LimitsReport.h"
#include "driver/report/Describe.h"
#include "driver/report/Markdown.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {

void writeLimitsMarkdown(const LimitsReport& report, llvm::raw_ostream& out) {
  const auto cell = [&](const std::string& text) { out << ' ' << markdownText(text) << " |"; };
  out << "## Size limits\n\n" << describeTotals(report) << ".\n\n";
  for (const std::string& remark : report.remarks) out << "- " << markdownText(remark) << '\n';
  for (const FileStatus& file : report.failedFiles)
    out << "- " << markdownText(file.path + ": " + describeGap(file)) << '\n';
  if (!report.remarks.empty() || !report.failedFiles.empty()) out << '\n';
  if (report.rows.empty()) return;
  out << "| Entry point | Size | First failing | Call | Memory | Effect | Cause |\n"
         "| --- | --- | ---: | --- | ---: | --- | --- |\n";
  for (const EntryLimit& row : report.rows) {
    const std::optional<EntryLimit::Failure>& failure = row.failure;
    std::vector<std::string> causes;
    if (failure) causes.push_back(describeCause(failure->cause));
    if (!row.gaps.empty()) causes.push_back("gap: " + describeGaps(row));
    out << '|';
    cell(row.entry + " (" + row.site.file + ")");
    cell(describeGrowth(row));
    if (failure)
      cell(toString(failure->size) + (row.gaps.empty() ? "" : " or less"));
    else
      cell(describeLackOfFailure(row));
    cell(failure ? failure->call : describeSizes(row));
    cell(failure ? roughBytes(failure->bytes) : "");
    cell(failure ? describeEffect(failure->effect) : "");
    cell(llvm::join(causes, "; "));
    out << '\n';
  }
}

}  // namespace widthlint
