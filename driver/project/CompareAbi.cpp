#include "driver/project/CompareAbi.h"

#include "checks/config/UnsavedFiles.h"
#include "checks/frontend/abi/ir/Consumer.h"
#include "checks/grade/Levels.h"
#include "checks/rules/AbiMismatch.h"
#include "driver/parse/FileAnalyzer.h"
#include "driver/project/Discovery.h"
#include "driver/project/Suppressor.h"
#include "driver/report/Paths.h"
#include "driver/report/Sources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

using Signatures = std::vector<Signature>;

llvm::Expected<Signatures> readConsumer(const std::string& path) {
  const llvm::StringRef extension = llvm::sys::path::extension(path);
  if (extension != ".mlir" && extension != ".ll" && extension != ".bc")
    return llvm::createStringError("the consumer must be a .mlir, .ll or .bc file");
  const auto buffer = sourceFileSystem()->getBufferForFile(path);
  if (!buffer) return llvm::errorCodeToError(buffer.getError());
  auto functions = extension == ".mlir" ? readMlirConsumer(**buffer) : readLlvmConsumer(**buffer);
  if (functions && functions->empty())
    return llvm::createStringError(
        "it has no _mlir_ciface_ function; give the module after its lowering to LLVM");
  return functions;
}

llvm::Expected<UnitReport> readHeader(const std::string& path, const Configuration& configuration,
                                      const AbiOptions& options) {
  if (auto source = readSource(path); !source) return source.takeError();
  ParseOptions parse{.root = llvm::sys::path::parent_path(path).str(),
                     .flags = configuration.compilerFlags()};
  llvm::append_range(parse.flags, options.compilerFlags);
  auto analyzer = FileAnalyzer::create(parse);
  if (!analyzer) return analyzer.takeError();
  UnitReport unit = (*analyzer)->analyze(path, Settings()).unit.report;
  if (unit.file.status() == Coverage::Failed) return llvm::createStringError(unit.file.reason());
  if (unit.boundaries.packedCalls.empty())
    return llvm::createStringError("no function in it calls a _mlir_ciface_ function" +
                                   (unit.file.reason().empty() ? "" : "; " + unit.file.reason()));
  return unit;
}

/// Adds the findings and the header's status.
void compareCalls(const UnitReport& header, const Signatures& functions, Report& report) {
  FileStatus status{.path = header.file.path};
  std::vector<std::string> gaps;
  for (const Signature& call : header.boundaries.packedCalls) {
    ++status.functionsSeen;
    const Signature* callee = findConsumer(functions, call.symbol);
    if (!callee) {
      gaps.push_back("'" + call.symbol + "' pairs with no function of the consumer, which has '" +
                     functions.front().name + (functions.size() > 1 ? "' and others" : "'"));
      continue;
    }
    if (call.slotsUnknown) {
      gaps.push_back("'" + call.name + "' does not pass a void *args[] that can be followed");
      continue;
    }
    AbiVerdict verdict = compareCall(call, *callee, Crossing::Descriptor);
    for (Finding& finding : verdict.findings) {
      grade(finding);
      report.findings.push_back({std::move(finding), status.path});
    }
    status.functionsAnalyzed += verdict.undecided.empty();
    llvm::append_range(gaps, verdict.undecided);
  }
  if (!header.file.reason().empty()) gaps.push_back(header.file.reason());
  if (!gaps.empty()) {
    const bool decidedNothing = status.functionsAnalyzed == 0 && report.findings.empty();
    for (std::string& gap : gaps)
      status.addGap({decidedNothing ? GapKind::Failed : GapKind::Unsupported, status.path, 1,
                     std::move(gap)});
  }
  // Each wrapper stands for one compiled kernel.
  status.kernelsSeen = status.functionsSeen;
  status.kernelsAnalyzed = status.functionsAnalyzed;
  report.files.push_back(std::move(status));
}

Report compareFiles(const std::string& header, const std::string& consumer,
                    const Configuration& configuration, const AbiOptions& options) {
  auto functions = readConsumer(consumer);
  if (!functions) return {.files = {failedFile(consumer, llvm::toString(functions.takeError()))}};
  auto unit = readHeader(header, configuration, options);
  if (!unit) return {.files = {failedFile(header, llvm::toString(unit.takeError()))}};
  unit->file.path = header;
  Report report;
  compareCalls(*unit, *functions, report);
  report.files.push_back({.path = consumer});
  return report;
}

}  // namespace

llvm::Expected<Report> compareAbi(const AbiOptions& options) {
  const std::string header = withRealFolder(absolutePath(options.header, options.root));
  const std::string consumer = withRealFolder(absolutePath(options.consumer, options.root));
  ConfigurationFinder finder;
  auto configuration = finder.forFile(header);
  if (!configuration) return configuration.takeError();

  Report report = compareFiles(header, consumer, *configuration, options);
  report.root = options.root;
  for (FileStatus& file : report.files) makeRelative(file, options.root);
  for (ReportedFinding& finding : report.findings) {
    makeRelative(finding, options.root);
    finding.unit = relativePath(finding.unit, options.root);
  }
  Suppressor(options.root, /*listsUnused=*/false).apply(report);
  sortReport(report);
  recordSources(report);
  return report;
}

}  // namespace widthlint
