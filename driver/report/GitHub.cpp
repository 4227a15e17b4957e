#include "driver/report/GitHub.h"

#include "driver/report/Describe.h"
#include "driver/report/Markdown.h"
#include "driver/report/TextSummary.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"

namespace widthlint {
namespace {

// The runner decodes exactly these, so escaping more would show as noise.
constexpr llvm::StringLiteral kSpecialInMessage = "%\r\n";
constexpr llvm::StringLiteral kSpecialInProperty = "%\r\n:,";

std::string escaped(std::string_view text, llvm::StringRef special) {
  std::string result;
  for (const char c : validUtf8(text)) {
    if (special.contains(c))
      result += "%" + llvm::toHex(llvm::StringRef(&c, 1));
    else
      result += c;
  }
  return result;
}

llvm::StringRef commandFor(Level level) {
  if (level == Level::High) return "error";
  return level == Level::Medium ? "warning" : "notice";
}

std::string annotationText(const ReportedFinding& finding) {
  std::string text = firstSentenceOf(finding);
  for (const std::string& detail : detailsOf(finding)) text += "\n" + detail;
  for (const TraceStep& step : finding.trace)
    text += "\n  " + placeOf(step.site) + ": " + describeStep(step);
  return text;
}

void appendJobSummary(const Report& report) {
  const char* path = std::getenv("GITHUB_STEP_SUMMARY");
  if (!path || !*path) return;
  std::error_code error;
  llvm::raw_fd_ostream out(path, error, llvm::sys::fs::OF_Append);
  if (!error) {
    writeMarkdown(report, out);
    out.close();
    error = out.error();
    out.clear_error();
  }
  if (error)
    llvm::WithColor::warning(llvm::errs(), "widthlint")
        << "cannot write the job summary " << path << ": " << error.message() << '\n';
}

}  // namespace

void writeGitHub(const Report& report, llvm::raw_ostream& out) {
  const std::string root = hostRoot(report);
  const auto annotate = [&](llvm::StringRef command, const Site& site, std::string_view title,
                            std::string_view text) {
    out << "::" << command << ' ';
    if (!site.file.empty())
      out << "file=" << escaped(pathFrom(root, report, site.file), kSpecialInProperty) << ',';
    if (site.line > 0) out << "line=" << site.line << ',';
    // GitHub takes columns only for an annotation on one line, and includes the last.
    if (site.endLine > site.line)
      out << "endLine=" << site.endLine << ',';
    else if (site.column > 0)
      out << "col=" << site.column << ",endColumn=" << std::max(site.column + 1, site.endColumn) - 1
          << ',';
    out << "title=" << escaped(title, kSpecialInProperty)
        << "::" << escaped(text, kSpecialInMessage) << '\n';
  };
  for (const ReportedFinding& finding : report.findings)
    annotate(commandFor(annotatedSeverity(finding)), annotatedSite(finding),
             finding.check + " (" + std::string(toString(finding.level)) + ")",
             annotationText(finding));
  for (const Notice& unused : report.unusedSuppressions)
    annotate("warning", unused.site, "widthlint", describeUnused(unused));
  for (const FileStatus& file : report.files)
    if (file.status() != Coverage::Complete)
      annotate(file.status() == Coverage::Failed ? "error" : "warning", {file.path}, "widthlint",
               describeGap(file));
  if (!report.remarks.empty())
    annotate("notice", {}, "widthlint", llvm::join(report.remarks, "\n"));
  out << "widthlint: " << describeFindings(report) << "; " << describeCoverage(report) << '\n';
  appendJobSummary(report);
}

}  // namespace widthlint
