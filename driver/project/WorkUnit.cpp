#include "driver/project/WorkUnit.h"

#include "driver/parse/KernelStrings.h"
#include "driver/parse/Language.h"
#include "driver/project/Discovery.h"
#include "driver/project/KernelMacros.h"
#include "driver/project/Skim.h"
#include "driver/report/Paths.h"

namespace widthlint {
namespace {

/// Files know each other's functions by their sites, so those must have one spelling.
void resolveSites(Fragment& fragment, RealPaths& paths) {
  for (Function& function : fragment.functions) paths.resolve(function.site.file);
  for (std::set<Site>* sites : {&fragment.followed, &fragment.escaped})
    for (Site site : std::exchange(*sites, {})) {
      paths.resolve(site.file);
      sites->insert(std::move(site));
    }
}

FileResult toResult(UnitAnalysis analysis, const std::string& path) {
  RealPaths paths;
  const auto resolve = [&](std::string& file) { paths.resolve(file); };
  resolveSites(analysis.fragment, paths);
  UnitReport& unit = analysis.report;
  Report report{.files = {std::move(unit.file)}};
  FileStatus& file = report.files.front();
  file.path = path;
  for (Gap gap : std::exchange(file.gaps, {})) {
    resolve(gap.file);
    file.addGap(std::move(gap));
  }
  for (Finding& finding : unit.findings) report.findings.push_back({std::move(finding), path});
  unit.boundaries.packedCalls.clear();
  forEachSite(unit.boundaries, [&](Site& site) { resolve(site.file); });
  if (!unit.boundaries.linked.empty()) report.boundaries[path] = std::move(unit.boundaries);
  return {std::move(report), std::move(analysis.fragment)};
}

}  // namespace

FileResult WorkUnit::analyze(Dependencies& dependencies) const {
  auto source = readSource(path);
  if (!source) return failedResult(path, llvm::toString(source.takeError()));
  AnalyzedFile result{.dependencies = {.read = {path}}};
  if (!isHeaderFile(path) || !definesNoFunction(*source))
    result = analyzer ? analyzer->analyze(path, settings, std::nullopt, {}, part)
                      : analyzePython(path, settings);
  if (isCFamilyFile(path))
    result.unit.fragment.kernelMacros = findKernelMacros(path, *source, part);
  dependencies = std::move(result.dependencies);
  return toResult(std::move(result.unit), path);
}

std::string WorkUnit::fingerprint(const std::vector<std::string>& searched) const {
  return analyzer ? analyzer->fingerprint(path, searched) : "";
}

}  // namespace widthlint
