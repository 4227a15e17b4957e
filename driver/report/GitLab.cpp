#include "driver/report/GitLab.h"

#include "driver/report/Describe.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/xxhash.h"

namespace widthlint {
namespace {

llvm::StringRef severityOf(Level level) {
  if (level == Level::High) return "critical";
  return level == Level::Medium ? "major" : "minor";
}

}  // namespace

void writeGitLab(const Report& report, llvm::raw_ostream& out) {
  using llvm::json::Object;
  const std::string root = hostRoot(report);
  llvm::json::Array issues;
  std::map<std::string, unsigned> copies;
  // GitLab keeps one issue for each fingerprint, so copies of a bug are numbered.
  const auto add = [&](const std::string& check, llvm::StringRef severity, const Site& site,
                       std::string_view description, const std::string& identity) {
    const std::string key = check + "\n" + identity;
    const uint64_t hash = llvm::xxh3_64bits(key + "\n" + std::to_string(++copies[key]));
    issues.push_back(
        Object{{"check_name", validUtf8(check)},
               {"description", validUtf8(description)},
               {"severity", severity},
               {"fingerprint", llvm::utohexstr(hash, /*LowerCase=*/true, /*Width=*/16)},
               {"location", Object{{"path", validUtf8(pathFrom(root, report, site.file))},
                                   {"lines", Object{{"begin", std::max(site.line, 1U)}}}}}});
  };
  for (const ReportedFinding& finding : report.findings) {
    std::string description = firstSentenceOf(finding);
    for (const std::string& detail : detailsOf(finding)) description += "; " + detail;
    add(finding.check, severityOf(annotatedSeverity(finding)), annotatedSite(finding), description,
        finding.fingerprint);
  }
  for (const Notice& unused : report.unusedSuppressions)
    add("widthlint-unused-nolint", "info", unused.site, describeUnused(unused), unused.site.file);
  for (const FileStatus& file : report.files)
    if (file.status() != Coverage::Complete)
      add("widthlint-coverage", file.status() == Coverage::Failed ? "major" : "info", {file.path},
          describeGap(file), file.path);
  llvm::json::OStream(out, 2).value(std::move(issues));
  out << '\n';
}

}  // namespace widthlint
