#include "checks/engine/AnalyzeAst.h"

#include "checks/frontend/abi/AbiFacts.h"
#include "checks/frontend/clang/Entries.h"
#include "checks/frontend/clang/Lowering.h"
#include "checks/model/Traversal.h"
#include "checks/repair/Repair.h"
#include "checks/rules/AbiMismatch.h"
#include "checks/rules/Checker.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/thread.h"

namespace widthlint {
namespace {

/// Lowering and reasoning recurse along expressions and chains. Only the pages used are committed.
constexpr unsigned kStackBytes = 512 << 20;

void checkEntry(const clang::FunctionDecl* entry, Unit& unit, Checker& checker, FileStatus& file) {
  const Program program = Lowering(unit, entry).run();
  const auto addGap = [&](GapKind kind, OriginId origin, std::string reason) {
    const Site site = unit.origins.describe(origin == kNoOrigin ? program.entry : origin).site;
    file.addGap({kind, site.file, site.line, std::move(reason)});
  };
  for (const ProgramGap& gap : program.gaps) addGap(gap.kind, gap.origin, gap.reason);
  Traversal traversal(program.values);
  for (const Sink& sink : program.sinks)
    if (sink.kind != SinkKind::Size && sink.kind != SinkKind::Divisor)
      traversal.visit(sink.value, [&](ValueId id) {
        if (program[id].isUnread)
          addGap(GapKind::Unresolved, program[id].origin, "'" + program[id].name + "' is unread");
      });
  checker.check(program);
}

void checkAsNarrow(std::span<const clang::FunctionDecl* const> entries, Unit& unit,
                   Checker& checker) {
  // This is no context by which other files' functions could be judged.
  const llvm::SaveAndRestore lowered(unit.lowered);
  unit.freeIndexTypes.areNarrow = true;
  unit.budget = {};
  for (const clang::FunctionDecl* entry : entries)
    checker.check(Lowering(unit, formsOf(entry).front()).run(),
                  "it needs an index type that the code leaves open to have 32 bits");
}

void checkIndices(const clang::ASTContext& context, const Settings& settings, const Focus& focus,
                  Linkage* linkage, UnitReport& report) {
  Unit unit(context, settings);
  std::ignore = linkage;
  Checker checker(settings, unit.origins);
  std::vector<Site> instantiated;
  for (const clang::FunctionDecl* instance : explicitInstantiations(unit)) {
    checker.check(Lowering(unit, instance).run());
    instantiated.push_back(unit.origins.describe(unit.origins.of(instance)).site);
  }

  FileStatus& file = report.file;
  std::vector<const clang::FunctionDecl*> functions = functionsOfMainFile(context);
  if (!focus.empty()) keepFunctionsReaching(focus, functions);
  std::vector<const clang::FunctionDecl*> withFreeIndexTypes;
  for (const clang::FunctionDecl* function : functions) {
    unit.freeIndexTypes.wereMet = false;
    if (!unit.lowered.contains(patternOf(function)))
      for (const clang::FunctionDecl* form : formsOf(function))
        checkEntry(form, unit, checker, file);
    if (unit.freeIndexTypes.wereMet) withFreeIndexTypes.push_back(function);
    const bool isAnalyzed = unit.lowered.contains(patternOf(function)) && function->getBody();
    ++file.functionsSeen;
    file.functionsAnalyzed += isAnalyzed;
    file.kernelsSeen += isKernel(function);
    file.kernelsAnalyzed += isKernel(function) && isAnalyzed;
  }
  if (settings.level == Level::Low) checkAsNarrow(withFreeIndexTypes, unit, checker);
  for (const Gap& gap : unit.contracts.gaps()) file.addGap(gap);

  Includes includes;
  report.findings = checker.finish([&](std::span<const NarrowChain> chains) {
    return widenChains(context, unit.origins, chains, includes);
  });
  const clang::SourceManager& sources = context.getSourceManager();
  // An explicit instantiation is this file's context for a header's function, and must not give
  // way.
  for (Finding& finding : report.findings)
    if (llvm::is_contained(instantiated, finding.entry))
      finding.entry = {
          sources.getFilename(sources.getLocForStartOfFile(sources.getMainFileID())).str(), 1, 1, 1,
          1};
  for (const clang::FunctionDecl* function : unit.lowered)
    if (function->hasBody(function) && !function->getParentFunctionOrMethod() &&
        !sources.isWrittenInMainFile(sources.getExpansionLoc(function->getLocation())))
      report.judgedInContext.push_back(unit.origins.describe(unit.origins.of(function)).site);
}

void checkBoundaries(clang::ASTContext& context, const Settings& settings, UnitReport& report) {
  if (settings.disabledChecks.contains(std::string(kAbiMismatch))) return;
  AbiFacts facts = findAbiFacts(context);
  for (const PackedLaunch& launch : facts.launches)
    llvm::append_range(report.findings,
                       compareCall(launch.call, launch.kernel, Crossing::Launch).findings);
  report.boundaries = std::move(facts.boundaries);
}

}  // namespace

UnitReport analyzeAst(clang::ASTContext& context, const Settings& settings, const Focus& focus,
                      Linkage* linkage) {
  UnitReport report;
  llvm::thread(std::optional(kStackBytes), [&] {
    checkIndices(context, withBuiltInBounds(settings), focus, linkage, report);
    checkBoundaries(context, settings, report);
  }).join();
  return report;
}

}  // namespace widthlint
