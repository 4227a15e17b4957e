#include "driver/report/Sources.h"

#include "checks/config/UnsavedFiles.h"
#include "driver/report/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SHA256.h"

namespace widthlint {
namespace {

void addFiles(const std::vector<ReportedFinding>& findings, std::set<std::string>& files) {
  for (const ReportedFinding& finding : findings) {
    files.insert({finding.site.file, finding.unit});
    for (const TraceStep& step : finding.trace) files.insert(step.site.file);
    addFiles(finding.duplicates, files);
  }
}

}  // namespace

std::string sha256Of(std::string_view bytes) {
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(bytes)), /*LowerCase=*/true);
}

std::set<std::string> filesNamedByFindings(const Report& report) {
  std::set<std::string> files;
  addFiles(report.findings, files);
  addFiles(report.setAside, files);
  files.erase("");
  return files;
}

void recordSources(Report& report) {
  for (const std::string& path : filesNamedByFindings(report)) {
    if (report.sources.contains(path)) continue;
    const auto buffer = sourceFileSystem()->getBufferForFile(absolutePath(path, report.root));
    if (!buffer) continue;
    report.sources[path] = sha256Of((*buffer)->getBuffer());
  }
}

}  // namespace widthlint
