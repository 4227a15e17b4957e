#include "driver/project/WorkUnit.h"

#include "checks/engine/AnalyzeTriton.h"
#include "driver/parse/Language.h"
#include "driver/project/Discovery.h"
#include "driver/project/Skim.h"
#include "driver/report/Paths.h"

namespace widthlint {
namespace {

Report toReport(UnitReport unit, const std::string& path) {
  std::map<std::string, std::string> realPaths;
  const auto resolve = [&](std::string& file) {
    const auto [entry, isNew] = realPaths.try_emplace(file);
    if (isNew) entry->second = withRealFolder(file);
    file = entry->second;
  };
  Report report;
  report.files.push_back(std::move(unit.file));
  report.files.front().path = path;
  for (Finding& finding : unit.findings) {
    forEachPath(finding, resolve);
    report.findings.push_back({std::move(finding), path});
  }
  report.judgedInContext = std::move(unit.judgedInContext);
  for (Site& site : report.judgedInContext) resolve(site.file);
  unit.boundaries.packedCalls.clear();
  // In C, the parser takes a type that nothing declares for `long`, which proves no mismatch.
  if (path.ends_with(".c") && report.files.front().status() != Coverage::Complete)
    unit.boundaries = {};
  forEachPath(unit.boundaries, resolve);
  if (!unit.boundaries.linked.empty()) report.boundaries[path] = std::move(unit.boundaries);
  return report;
}

}  // namespace

Report WorkUnit::analyze(Dependencies& dependencies, Linkage* linkage) const {
  auto source = readSource(path);
  if (!source) return failedReport(path, llvm::toString(source.takeError()));
  if (isHeaderFile(path) && definesNoFunction(*source)) {
    dependencies.read = {path};
    return {.files = {{path}}};
  }
  if (analyzer) {
    AnalyzedFile result = analyzer->analyze(path, settings, std::nullopt, {}, linkage);
    dependencies = std::move(result.dependencies);
    return toReport(std::move(result.report), path);
  }
  TritonReport result = analyzeTriton(path, settings);
  dependencies.read = std::move(result.dependencies);
  dependencies.read.push_back(path);
  if (linkage) linkage->namedEntries = std::move(result.namedEntries);
  return toReport(std::move(result.unit), path);
}

std::string WorkUnit::fingerprint(const std::vector<std::string>& searched) const {
  return analyzer ? analyzer->fingerprint(path, searched) : "";
}

Report failedReport(const std::string& path, const std::string& reason) {
  Report report;
  report.files.push_back(failedFile(path, reason));
  return report;
}

}  // namespace widthlint
