#include "checks/engine/AnalyzeAst.h"

#include "checks/engine/Findings.h"
#include "checks/frontend/abi/AbiFacts.h"
#include "checks/frontend/clang/Entries.h"
#include "checks/frontend/clang/Exports.h"
#include "checks/frontend/clang/Lowering.h"
#include "checks/frontend/clang/Marks.h"
#include "checks/frontend/clang/WorkItems.h"
#include "checks/repair/Guards.h"
#include "checks/repair/Repair.h"
#include "checks/repair/Visibility.h"
#include "checks/rules/AbiMismatch.h"

namespace widthlint {
namespace {

using clang::FunctionDecl;

bool isExplicitInstance(const FunctionDecl* function) {
  return function->getTemplateSpecializationKind() == clang::TSK_ExplicitInstantiationDefinition;
}

bool isAmong(const FunctionDecl* function, llvm::ArrayRef<const FunctionDecl*> functions) {
  return llvm::any_of(
      functions, [&](const FunctionDecl* each) { return patternOf(each) == patternOf(function); });
}

/// Chooses the functions of one file that are lowered with free inputs.
class AstAnalysis {
 public:
  AstAnalysis(const clang::ASTContext& context, const Settings& settings, Effort& effort)
      : unit_(context, settings),
        exports_(findExports(unit_)),
        builder_(settings, unit_.origins, effort,
                 {repair::checkpointsIn(source_),
                  [this](const Program& program, std::span<Candidate> /*faults*/) {
                    source_.observe(program);
                  },
                  [this](OriginId origin) { return unit_.cutOffCalls.contains(origin); }}),
        effort_(effort) {}

  UnitAnalysis run(const Focus& focus) && {
    const bool isOfPart = effort_.isOfPart;
    unit_.budget.valuesInFile = effort_.valuesInVariants.value_or(0);
    for (const FunctionDecl* instance : explicitInstantiations(unit_)) add(instance);
    std::vector<const FunctionDecl*> functions = functionsOfMainFile(unit_.context);
    const std::vector<const FunctionDecl*> all = functions;
    if (!focus.empty()) keepFunctionsReaching(focus, functions);
    for (const FunctionDecl* function : functions)
      if (!followed_.contains(patternOf(function)) || isWantedByItself(function))
        addForms(function);
    for (const FunctionDecl* function : exports_.stored)
      if (focus.empty() || (isOfPart && (!isInMainFile(function) || isAmong(function, functions))))
        unit_.escaped.insert(function);
    addUnfollowed();
    if (!unit_.budget.keepsEntriesWhole) addAsNarrow();
    if (isOfPart)
      for (const FunctionDecl* function : all)
        if (!llvm::is_contained(functions, function) && isWantedByItself(function))
          builder_.fragment().functions.push_back(describe(function));
    count(functions);
    describeUses();
    effort_.valuesInVariants = effort_.valuesInVariants ? unit_.budget.valuesInFile : 0;
    if (std::exchange(effort_.describesCalls, false))
      builder_.fragment().indifferentCalls = repair::indifferentCallsOf(source_);
    return std::move(builder_).finish(
        [&](std::span<const NarrowChain> chains) { return repair::widenChains(source_, chains); });
  }

 private:
  Site siteOf(const FunctionDecl* function) {
    function = patternOf(function);
    function->hasBody(function);
    return unit_.origins.describe(unit_.origins.of(function)).site;
  }

  std::vector<std::string> boundNamesOf(const FunctionDecl* function) const {
    std::vector<std::string> names;
    for (const auto& [bound, name] : exports_.bound)
      if (patternOf(bound) == patternOf(function)) names.push_back(name);
    return names;
  }

  /// Whether another file, or Python, may call it without expanding it.
  bool isWantedByItself(const FunctionDecl* function) {
    return exposureOf(function, unit_) == Exposure::Public || isLinkedByName(function) ||
           !boundNamesOf(function).empty();
  }

  Function describe(const FunctionDecl* form, const std::optional<Reason>& doubt = {}) {
    // Any host may load an OpenCL kernel by its name, and the project's own launches come first.
    const bool isLoadedByName = form->hasAttr<clang::DeviceKernelAttr>();
    return {.name = usualNameOf(form),
            .site = siteOf(form),
            .symbol = isLinkedByName(form) && !doubt ? symbolOf(form) : std::nullopt,
            .exposure = isLoadedByName ? Exposure::Linked : exposureOf(form, unit_),
            .isKernel = isKernel(form),
            .isDeviceHelper = !isKernel(form) && runsOnDevice(form) && form->getIdentifier(),
            .isInline = isInOwnHeader(form),
            .isSample = picksSamples(form),
            .isCalledByName = isCalledByName(form),
            .isDeclaredInHeader = isLoadedByName || isDeclaredInOtherFile(form),
            .isFollowedHere = followed_.contains(patternOf(form)) && !isExplicitInstance(form),
            .escapes = escaped_.contains(patternOf(form)),
            .boundAs = boundNamesOf(form)};
  }

  void add(const FunctionDecl* form, const std::optional<Reason>& doubt = {}) {
    Function function = describe(form, doubt);
    // The callers that were followed say nothing of a call that was not.
    if (doubt && doubt->is(ReasonKind::CutOff)) function.escapes = true;
    unit_.lowered.clear();
    unit_.freeIndexTypes.wereMet = false;
    Program program = Lowering(unit_, form).run();
    noteSource(unit_.context, program);
    unit_.budget.valuesInFile += program.values.size();
    if (unit_.budget.keepsEntriesWhole) admitWhatWasLeftOut(program);
    if (unit_.freeIndexTypes.wereMet && !doubt) withFreeIndexTypes_.insert(form);
    for (const FunctionDecl* callee : unit_.lowered) {
      analyzed_.insert(callee);
      const bool isOwn = isInMainFile(callee);
      if (unit_.freeIndexTypes.areNarrow || (isOwn && callee == patternOf(form))) continue;
      if (callee != patternOf(form)) followed_.insert(callee);
      if ((isOwn || !function.isSample) && !callee->getParentFunctionOrMethod())
        builder_.fragment().followed.insert(startOf(siteOf(callee)));
    }
    if (!doubt) started_.emplace(patternOf(form), builder_.fragment().functions.size());
    // Nothing is linked with such source, so only its own kernels could call a helper.
    const bool isStray = isDeviceSource(unit_.context) && program.launches.empty() &&
                         !isKernel(form) && runsOnDevice(form);
    Function& added = builder_.add(std::move(function), std::move(program), doubt);
    if (!added.outcome || added.outcome->faults.empty()) return;
    const bool isNarrowVariant = isDeviceSource(unit_.context) && hasWideVariant(form);
    for (Candidate& fault : added.outcome->faults) {
      std::vector<Reason>& reasons = fault.finding.reasons;
      if (isStray)
        reasons.push_back(because(ReasonKind::UncalledHelper, "no kernel was seen to call it"));
      if (isNarrowVariant) reasons.push_back(because(ReasonKind::WideVariant));
    }
  }

  /// A check makes up for these with other analyses. The limits of one entry point cannot.
  void admitWhatWasLeftOut(Program& program) {
    for (const FunctionDecl* callee : unit_.cutOff.takeVector())
      program.gaps.push_back({GapKind::Budget, program.entry,
                              "a call of '" + callee->getNameAsString() + "' was not followed"});
    if (unit_.freeIndexTypes.wereMet)
      program.gaps.push_back({GapKind::Unresolved, program.entry,
                              "an index type is left to its users, and is taken to have 64 bits"});
    unit_.budget.reopenAccounts();
  }

  void addForms(const FunctionDecl* function) {
    for (const FunctionDecl* form : instantiationsToAnalyze(function, unit_))
      if (!isExplicitInstance(form)) add(form);
  }

  /// Functions with a use that was not followed. Lowering them may find more.
  void addUnfollowed() {
    llvm::DenseSet<const FunctionDecl*> cutOff;
    for (size_t escape = 0, cut = 0; escape < unit_.escaped.size() || cut < unit_.cutOff.size();) {
      const bool isEscape = escape < unit_.escaped.size();
      const FunctionDecl* function = isEscape ? unit_.escaped[escape++] : unit_.cutOff[cut++];
      const FunctionDecl* pattern = patternOf(function);
      if (unit_.origins.isThirdParty(function->getLocation())) continue;
      if (isEscape && !boundNamesOf(function).empty() && !exports_.stored.contains(function))
        continue;
      if (!pattern->hasBody()) {
        if (const auto symbol = symbolOf(function))
          builder_.fragment().escapedSymbols.insert(symbol->name);
      } else if (isEscape && escaped_.insert(pattern).second) {
        const auto [first, last] = started_.equal_range(pattern);
        for (const auto& [key, index] : llvm::make_range(first, last))
          builder_.fragment().functions[index].escapes = true;
        if (first == last) addForms(pattern->getDefinition());
      } else if (!isEscape && !escaped_.contains(pattern) && cutOff.insert(pattern).second) {
        addCutOff(pattern->getDefinition());
      }
    }
  }

  /// As written, so that its constants are as free as its arguments. With no expansion before, it
  /// is like any function that nothing visible calls.
  void addCutOff(const FunctionDecl* pattern) {
    if (pattern->getParentFunctionOrMethod()) return;
    if (!analyzed_.contains(patternOf(pattern))) return addForms(pattern);
    add(pattern, because(ReasonKind::CutOff));
  }

  void addAsNarrow() {
    unit_.freeIndexTypes.areNarrow = true;
    unit_.budget.reopenAccounts();
    for (const FunctionDecl* form : withFreeIndexTypes_)
      add(form, because(ReasonKind::OpenIndexType));
  }

  void count(const std::vector<const FunctionDecl*>& functions) {
    FileStatus& file = builder_.file();
    for (const FunctionDecl* function : functions) {
      const bool isAnalyzed = analyzed_.contains(patternOf(function)) && function->getBody();
      ++file.functionsSeen;
      file.functionsAnalyzed += isAnalyzed;
      std::vector<const FunctionDecl*> parts = lambdasIn(function);
      parts.push_back(function);
      for (const FunctionDecl* part : parts) {
        if (!isKernel(part) && !unit_.launched.contains(patternOf(part))) continue;
        ++file.kernelsSeen;
        file.kernelsAnalyzed += isAnalyzed && analyzed_.contains(patternOf(part));
      }
      if (isAnalyzed) continue;
      const Site site = siteOf(function);
      file.addGap({GapKind::Syntax, site.file, site.line,
                   "the body of '" + function->getNameAsString() + "' could not be read"});
    }
    for (const Gap& gap : unit_.contracts.gaps()) file.addGap(gap);
  }

  void describeUses() {
    Fragment& fragment = builder_.fragment();
    fragment.pythonSignatures = std::move(exports_.pythonSignatures);
    fragment.undeclaredNames = std::move(exports_.undeclaredNames);
    for (const auto& [name, isLaunched] : unit_.kernelNames)
      if (!isLaunched || unit_.launchesUnknownKernel) fragment.undeclaredNames.insert(name);
    for (const auto& [function, name] : exports_.bound)
      if (!function->hasBody() || !function->getASTContext().getSourceManager().isInMainFile(
                                      function->getBody()->getBeginLoc()))
        if (const auto symbol = symbolOf(function)) fragment.bindings.insert({symbol->name, name});
  }

  Unit unit_;
  repair::Source source_{unit_};
  Exports exports_;
  FragmentBuilder builder_;
  Effort& effort_;
  // These hold functions as written.
  llvm::DenseSet<const FunctionDecl*> analyzed_;
  llvm::DenseSet<const FunctionDecl*> followed_;
  llvm::DenseSet<const FunctionDecl*> escaped_;
  std::multimap<const FunctionDecl*, size_t> started_;  ///< With their places in the fragment.
  llvm::SetVector<const FunctionDecl*> withFreeIndexTypes_;
};

void checkBoundaries(clang::ASTContext& context, const Settings& settings, UnitReport& report) {
  if (settings.disabledChecks.contains(std::string(kAbiMismatch))) return;
  AbiFacts facts = findAbiFacts(context);
  for (const PackedLaunch& launch : facts.launches)
    for (Finding& finding : compareCall(launch.call, launch.kernel, Crossing::Launch).findings) {
      if (!launch.isCertain)
        finding.reasons.push_back(
            because(ReasonKind::UnusualUse,
                    "it fails if the branch that picks this argument leads to this launch"));
      addMismatch(std::move(finding), report.findings);
    }
  for (Gap& gap : facts.gaps) report.file.addGap(std::move(gap));
  report.boundaries = std::move(facts.boundaries);
}

}  // namespace

UnitAnalysis analyzeAst(clang::ASTContext& context, const Settings& settings, Effort& effort,
                        const Focus& focus) {
  UnitAnalysis unit;
  onDeepStack([&] {
    const Settings bounds = withBuiltInBounds(settings);
    unit = AstAnalysis(context, bounds, effort).run(focus);
    checkBoundaries(context, settings, unit.report);
  });
  return unit;
}

}  // namespace widthlint
