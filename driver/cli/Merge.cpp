#include "driver/report/Merge.h"

#include "checks/config/TextFile.h"
#include "driver/cli/Commands.h"
#include "driver/cli/ReportOptions.h"
#include "driver/project/CrossFile.h"
#include "driver/project/Trust.h"
#include "driver/report/Json.h"
#include "driver/report/SetAside.h"
#include "driver/report/Sources.h"
#include "llvm/Support/MemoryBuffer.h"

namespace widthlint {
namespace {

namespace cl = llvm::cl;

struct MergeOptions {
  cl::SubCommand command{"merge", "Combine JSON reports, or write one in another format."};
  cl::list<std::string> paths{cl::Positional, cl::sub(command), cl::desc("REPORT.json...")};
  ReportOptions report{command};
};

llvm::Expected<Report> readReport(const std::string& path) {
  const auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer) return llvm::errorCodeToError(buffer.getError());
  return readJson((*buffer)->getBuffer());
}

}  // namespace

int runMerge(Arguments arguments) {
  static MergeOptions options;
  if (!parseOptions(arguments)) return kExitTrouble;
  if (options.paths.empty()) return fail(llvm::createStringError("name the reports to merge"));
  confineTo({.root = workingDirectory()});
  std::vector<Report> parts;
  for (const std::string& path : options.paths)
    if (auto error = readReport(path).moveInto(parts.emplace_back()))
      return fail(inFile(path, std::move(error)));
  if (auto error = checkMergeable(parts)) return fail(std::move(error));
  if (options.report.usesBaseline()) std::ranges::for_each(parts, restoreSetAside);

  Suppressor suppressor(workingDirectory(), /*listsUnused=*/true);
  addCrossFileFindings(parts, suppressor);
  Report report = mergeReports(std::move(parts));
  report.root = workingDirectory();
  recordSources(report);
  return options.report.finish(report);
}

}  // namespace widthlint
