#include "driver/report/Lintrunner.h"

#include "driver/report/Describe.h"
#include "driver/report/Paths.h"
#include "llvm/Support/JSON.h"

namespace widthlint {
namespace {

llvm::StringRef severityOf(Level level) {
  return level == Level::High ? "error" : level == Level::Medium ? "warning" : "advice";
}

}  // namespace

void writeLintrunner(const Report& report, llvm::raw_ostream& out) {
  namespace json = llvm::json;
  const auto number = [](unsigned value) { return value ? json::Value(value) : nullptr; };
  const auto say = [&](const Site& site, llvm::StringRef severity, std::string_view name,
                       std::string_view description) {
    out << json::Value(json::Object{{"path", validUtf8(absolutePath(site.file, report.root))},
                                    {"line", number(site.line)},
                                    {"char", number(site.column)},
                                    {"code", "WIDTHLINT"},
                                    {"severity", severity},
                                    {"name", validUtf8(name)},
                                    {"original", nullptr},
                                    {"replacement", nullptr},
                                    {"description", validUtf8(description)}})
        << '\n';
  };
  for (const ReportedFinding& finding : report.findings) {
    std::string text = describeHeadline(finding);
    for (const std::string& detail : detailsOf(finding)) text += "\n" + detail;
    for (const TraceStep& step : finding.trace)
      if (step.narrow) text += "\n" + placeOf(step.site) + ": " + describeStep(step);

    say(annotatedSite(finding), severityOf(annotatedSeverity(finding)), finding.check, text);
  }
  for (const Notice& unused : report.unusedSuppressions)
    say(unused.site, "advice", "unused-nolint", describeUnused(unused));
  for (const FileStatus& file : report.files)
    if (file.status() != Coverage::Complete)
      say({file.path}, file.status() == Coverage::Failed ? "error" : "advice", kNotAnalyzed,
          describeGap(file));
}

}  // namespace widthlint
