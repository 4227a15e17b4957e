#include "checks/engine/AnalyzeAst.h"

#include "checks/frontend/abi/AbiFacts.h"
#include "checks/frontend/clang/Entries.h"
#include "checks/frontend/clang/Lowering.h"
#include "checks/repair/Repair.h"
#include "checks/rules/AbiMismatch.h"
#include "checks/rules/Checker.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/thread.h"

namespace widthlint {
namespace {

/// Lowering and reasoning recurse along expressions and chains. Only the pages used are committed.
constexpr unsigned kStackBytes = 512 << 20;

/// Once for each of its callers in other files, if they are given.
void checkEntry(const clang::FunctionDecl* entry, Unit& unit, Checker& checker) {
  const auto site = [&] { return unit.origins.describe(unit.origins.of(entry)).site; };
  if (unit.linkage && entry->getIdentifier() && !llvm::isa<clang::CXXMethodDecl>(entry))
    unit.linkage->namedEntries.push_back({entry->getNameAsString(), site(), isPrivate(entry)});
  if (const std::string name = unit.linkage ? linkNameOf(entry) : ""; !name.empty()) {
    unit.linkage->callees.push_back({name, site()});
    if (const auto callers = unit.linkage->callers.find(name);
        callers != unit.linkage->callers.end()) {
      for (const std::string& encoded : callers->second) {
        const Summary caller = decodeSummary(encoded);
        checker.check(Lowering(unit, entry, &caller).run());
      }
      return;
    }
  }
  checker.check(Lowering(unit, entry).run());
}

void checkAsNarrow(std::span<const clang::FunctionDecl* const> entries, Unit& unit,
                   Checker& checker) {
  // This is no context by which other files' functions could be judged.
  const llvm::SaveAndRestore lowered(unit.lowered);
  const llvm::SaveAndRestore<Linkage*> alone(unit.linkage, nullptr);
  unit.freeIndexTypes.areNarrow = true;
  unit.efforts.clear();
  for (const clang::FunctionDecl* entry : entries)
    checker.check(Lowering(unit, formsOf(entry).front()).run(),
                  "it needs an index type that the code leaves open to have 32 bits");
}

void checkIndices(const clang::ASTContext& context, const Settings& settings,
                  std::optional<Focus> focus, Linkage* linkage, UnitReport& report) {
  Unit unit(context, settings);
  unit.linkage = linkage;
  Checker checker(settings, unit.origins);
  std::vector<Site> instantiated;
  for (const clang::FunctionDecl* instance : explicitInstantiations(unit)) {
    checker.check(Lowering(unit, instance).run());
    instantiated.push_back(unit.origins.describe(unit.origins.of(instance)).site);
  }

  FileStatus& file = report.file;
  std::vector<const clang::FunctionDecl*> functions = functionsOfMainFile(context);
  if (focus) keepFunctionsReaching(focus->firstLine, focus->lastLine, functions);
  std::vector<const clang::FunctionDecl*> withFreeIndexTypes;
  for (const clang::FunctionDecl* function : functions) {
    unit.freeIndexTypes.wereMet = false;
    if (!unit.lowered.contains(patternOf(function)))
      for (const clang::FunctionDecl* form : formsOf(function)) checkEntry(form, unit, checker);
    if (unit.freeIndexTypes.wereMet) withFreeIndexTypes.push_back(function);
    const bool isAnalyzed = unit.lowered.contains(patternOf(function)) && function->getBody();
    ++file.functionsSeen;
    file.functionsAnalyzed += isAnalyzed;
    file.kernelsSeen += isKernel(function);
    file.kernelsAnalyzed += isKernel(function) && isAnalyzed;
  }
  if (settings.level == Level::Low) checkAsNarrow(withFreeIndexTypes, unit, checker);
  file.reason = unit.contracts.firstError();
  if (file.reason.empty() && file.functionsAnalyzed < file.functionsSeen)
    file.reason = "the bodies of some functions could not be read";
  if (!file.reason.empty()) file.status = Coverage::Partial;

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

UnitReport analyzeAst(clang::ASTContext& context, const Settings& settings,
                      std::optional<Focus> focus, Linkage* linkage) {
  UnitReport report;
  llvm::thread(std::optional(kStackBytes), [&] {
    checkIndices(context, withBuiltInBounds(settings), focus, linkage, report);
    checkBoundaries(context, settings, report);
  }).join();
  return report;
}

}  // namespace widthlint
