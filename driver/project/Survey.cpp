#include "driver/project/Survey.h"

#include "checks/config/FileKinds.h"
#include "checks/grade/Levels.h"
#include "driver/parse/ProjectIndex.h"
#include "driver/project/Discovery.h"
#include "driver/report/Paths.h"

namespace widthlint {
namespace {

bool readsPosition(const Chain& chain) {
  return std::ranges::any_of(chain.nodes, [](const Value& node) {
    return node.op == Op::Input && isGridIndex(node.kind);
  });
}

}  // namespace

void setAside(ReportedFinding& finding, Reason reason) {
  if (finding.level == Level::Low) return;
  regrade(finding, std::move(reason));
  finding.isSetAside = true;
}

bool isOfferedToOthers(const Report& part, const std::string& projectTop) {
  const std::string path = relativePath(part.files.front().path, projectTop);
  return llvm::is_contained(llvm::split(path, '/'), "include");
}

Site startIn(const Report& part, const Function& function) {
  Site site = startOf(function.site);
  site.file = part.files.front().path;
  return site;
}

void recordSetAside(Report& report, Level least) {
  for (const ReportedFinding& finding : report.findings) {
    if (!finding.isSetAside) continue;
    ReportedFinding original = finding;
    original.reasons.pop_back();
    grade(original);
    if (original.level >= least) report.setAside.push_back(std::move(original));
  }
}

void setHostCodeAside(Report& part, const std::string& projectTop) {
  const auto isOnHost = [](const Chain& chain) {
    return !chain.launch && chain.sink.kind != SinkKind::Launch && !readsPosition(chain);
  };
  const FileStatus& file = part.files.front();
  const bool isForDevice = isCudaFile(file.path);
  const bool isCopiedLibrary =
      !isForDevice && file.kernelsSeen == 0 && isVendored(file.path, projectTop, projectTop);
  for (ReportedFinding& finding : part.findings) {
    if (isCopiedLibrary && finding.chain && isOnHost(*finding.chain))
      setAside(finding, because(ReasonKind::ThirdPartyCode));
    const std::string path = relativePath(finding.site.file, projectTop);
    if (finding.chain && isOnHost(*finding.chain) && isInside(finding.site.file, projectTop) &&
        isInTestOrExampleFolder(path))
      setAside(finding, because(ReasonKind::ExampleCode));
    // A library may run the kernels, on a buffer or for a count that is shown to grow.
    const bool mayFeedLibrary =
        isForDevice && (finding.level == Level::High || finding.sizesBuffer);
    if (!finding.isNearCompute && file.kernelsSeen == 0 && !mayFeedLibrary)
      setAside(finding, because(ReasonKind::NoCompute));
  }
}

void setUncalledHelpersAside(Report& part, const Fragment& fragment) {
  std::set<Site> helpers;
  for (const Function& function : fragment.functions)
    if (function.isDeviceHelper && function.isInline && !function.escapes)
      helpers.insert(startIn(part, function));
  for (ReportedFinding& finding : part.findings)
    if (helpers.contains(startOf(finding.entry)) && finding.chain && !readsPosition(*finding.chain))
      setAside(finding, because(ReasonKind::NoKernel));
}

void setSafeProgramAside(Report& part, const Fragment& fragment) {
  if (fragment.isTest) return;
  bool hasMain = false;
  std::set<Site> inner;
  for (const Function& function : fragment.functions) {
    const bool isOffered = function.escapes || function.isDeclaredInHeader ||
                           function.exposure == Exposure::Public || !function.boundAs.empty();
    if (function.name != "main") {
      if (!isOffered && function.isFollowedHere) inner.insert(startOf(function.site));
      continue;
    }
    if (!function.isSafe) return;
    hasMain |= !function.isInOtherBranch;
  }
  if (!hasMain) return;
  for (ReportedFinding& finding : part.findings)
    if (inner.contains(startOf(finding.entry)))
      setAside(finding, because(ReasonKind::ExampleCode, "its program's 'main' has safe sizes"));
}

}  // namespace widthlint
