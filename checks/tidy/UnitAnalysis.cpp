#include "checks/tidy/UnitAnalysis.h"

#include "checks/config/Hiding.h"
#include "checks/engine/AnalyzeAst.h"
#include "checks/engine/Findings.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

clang::FileID fileNamed(const std::string& path, const clang::SourceManager& sources) {
  const clang::OptionalFileEntryRef file = sources.getFileManager().getOptionalFileRef(path);
  return file ? sources.translateFile(*file) : clang::FileID();
}

std::string mainFilePath(const clang::SourceManager& sources) {
  llvm::SmallString<256> path =
      sources.getBufferOrFake(sources.getMainFileID()).getBufferIdentifier();
  sources.getFileManager().makeAbsolutePath(path);
  llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return std::string(path);
}

/// clang-tidy drops a whole fix if one of its edits is also in another, as a new #include often is.
void dropRepeatedEdits(std::vector<Finding>& findings) {
  std::set<Edit> offered;
  for (const bool safe : {true, false}) {
    for (Finding& finding : findings) {
      if (finding.fix && finding.fix->unsafeBecause.has_value() != safe)
        std::erase_if(finding.fix->edits,
                      [&](const Edit& edit) { return !offered.insert(edit).second; });
    }
  }
}

}  // namespace

llvm::Expected<UnitReport> analyzeForTidy(clang::ASTContext& context, const TidyRequest& request) {
  const clang::SourceManager& sources = context.getSourceManager();
  const std::string path = mainFilePath(sources);
  ConfigurationFinder finder;
  auto configuration = finder.forFile(path);
  if (!configuration) return configuration.takeError();
  if (configuration->isExcluded(path)) return UnitReport{};

  Settings settings = configuration->settings;
  settings.disabledChecks.insert(request.disabledChecks.begin(), request.disabledChecks.end());
  settings.level = request.level.value_or(settings.level);
  Effort effort;
  UnitReport report = linkAlone(analyzeAst(context, settings, effort), settings);
  report.file.path = path;
  if (context.getDiagnostics().hasUncompilableErrorOccurred())
    report.file.addGap(
        {GapKind::Syntax, path, 1, "it has errors, and the parser may have dropped code"});

  dropHiddenFindings(report.findings, *configuration, [&](const std::string& file) {
    return sources.getBufferDataOrNone(fileNamed(file, sources)).value_or("");
  });
  dropRepeatedEdits(report.findings);
  return report;
}

clang::CharSourceRange rangeOf(const Site& site, const clang::SourceManager& sources) {
  const clang::FileID file = fileNamed(site.file, sources);
  if (file.isInvalid() || site.line == 0 || site.column == 0) return {};
  const clang::SourceLocation begin = sources.translateLineCol(file, site.line, site.column);
  if (site.endLine == 0 || site.endColumn == 0)
    return clang::CharSourceRange::getCharRange(begin, begin);
  return clang::CharSourceRange::getCharRange(
      begin, sources.translateLineCol(file, site.endLine, site.endColumn));
}

clang::CharSourceRange rangeOf(const Edit& edit, const clang::SourceManager& sources) {
  const clang::FileID file = fileNamed(edit.file, sources);
  if (file.isInvalid()) return {};
  return clang::CharSourceRange::getCharRange(
      sources.getComposedLoc(file, edit.offset),
      sources.getComposedLoc(file, edit.offset + edit.length));
}

}  // namespace widthlint
