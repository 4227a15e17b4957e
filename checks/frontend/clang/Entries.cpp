#include "checks/frontend/clang/Entries.h"

#include <set>

namespace widthlint {

using namespace clang;

namespace {

using Functions = std::vector<const FunctionDecl*>;

/// The names that a body mentions. Names serve where a template as written has no declarations.
void collectNames(const Stmt* statement, llvm::DenseSet<DeclarationName>& names) {
  if (!statement) return;
  if (const auto* reference = dyn_cast<DeclRefExpr>(statement))
    names.insert(reference->getDecl()->getDeclName());
  if (const auto* access = dyn_cast<MemberExpr>(statement))
    names.insert(access->getMemberDecl()->getDeclName());
  if (const auto* overloads = dyn_cast<OverloadExpr>(statement)) names.insert(overloads->getName());
  if (const auto* access = dyn_cast<CXXDependentScopeMemberExpr>(statement))
    names.insert(access->getMember());
  if (const auto* nested = dyn_cast<DependentScopeDeclRefExpr>(statement))
    names.insert(nested->getDeclName());
  for (const Stmt* child : statement->children()) collectNames(child, names);
}

Functions callersFirst(const Functions& functions) {
  llvm::DenseMap<DeclarationName, std::vector<size_t>> callers;
  for (const auto [index, function] : llvm::enumerate(functions)) {
    llvm::DenseSet<DeclarationName> names;
    collectNames(function->getBody(), names);
    for (const DeclarationName name : names) callers[name].push_back(index);
  }
  Functions ordered;
  std::vector<bool> isPlaced(functions.size());
  const std::function<void(size_t)> place = [&](size_t index) {
    if (isPlaced[index]) return;
    isPlaced[index] = true;
    if (const auto found = callers.find(functions[index]->getDeclName()); found != callers.end())
      for (const size_t caller : llvm::reverse(found->second)) place(caller);
    ordered.push_back(functions[index]);
  };
  // Constructors and operators are called without their names, and are defined before their users.
  for (const bool named : {true, false})
    for (size_t index = functions.size(); index-- > 0;)
      if (named == (functions[index]->getIdentifier() && !isa<CXXMethodDecl>(functions[index])))
        place(index);
  return ordered;
}

/// Each instantiation may then launch another kernel.
bool launchesOverloads(const Stmt* statement) {
  if (!statement) return false;
  if (const auto* launch = dyn_cast<CUDAKernelCallExpr>(statement))
    if (const auto* overloads = dyn_cast<OverloadExpr>(launch->getCallee()->IgnoreParenImpCasts()))
      return overloads->getNumDecls() > 1;
  return llvm::any_of(statement->children(), launchesOverloads);
}

void addConstants(llvm::ArrayRef<TemplateArgument> arguments, const ASTContext& context,
                  std::vector<int64_t>& constants) {
  for (const TemplateArgument& argument : arguments) {
    if (argument.getKind() == TemplateArgument::Integral)
      constants.push_back(argument.getAsIntegral().extOrTrunc(64).getExtValue());
    if (argument.getKind() != TemplateArgument::Type) continue;
    const QualType type = argument.getAsType();
    const CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (const auto* nested = dyn_cast_or_null<ClassTemplateSpecializationDecl>(record))
      addConstants(nested->getTemplateArgs().asArray(), context, constants);
    else if (type->isArithmeticType() && !type->isDependentType() && !type->isIncompleteType())
      constants.push_back(static_cast<int64_t>(context.getTypeSize(type)));
  }
}

/// Chooses the instantiations whose index arithmetic may differ.
class Instances {
 public:
  explicit Instances(Unit& unit) : unit_(unit) {}

  void add(const FunctionDecl* instance) {
    // Each instantiation costs an analysis. The function as written stands for the rest.
    constexpr size_t kMostInstantiations = 16;
    if (!instance->hasBody(instance) || instance->isInvalidDecl()) return;
    std::vector<int64_t> constants;
    if (const TemplateArgumentList* arguments = instance->getTemplateSpecializationArgs())
      addConstants(arguments->asArray(), unit_.context, constants);
    if (const auto* owner = dyn_cast<ClassTemplateSpecializationDecl>(instance->getDeclContext()))
      addConstants(owner->getTemplateArgs().asArray(), unit_.context, constants);
    const FunctionDecl* pattern = patternOf(instance);
    std::set<std::vector<int64_t>>& seen = seen_[{pattern, widthSignature(instance)}];
    if (!seen.insert(constants).second && !launchesOverloads(pattern->getBody())) return;
    if (seen.size() <= kMostInstantiations)
      chosen.push_back(instance);
    else
      unit_.cutOff.insert(instance);
  }

  Functions chosen;

 private:
  Unit& unit_;
  std::map<std::pair<const FunctionDecl*, std::string>, std::set<std::vector<int64_t>>> seen_;
};

void addMembers(const ClassTemplateDecl* owner, llvm::function_ref<void(const FunctionDecl*)> add) {
  for (const ClassTemplateSpecializationDecl* instance : owner->specializations()) {
    if (instance->isExplicitSpecialization()) continue;
    for (const Decl* member : instance->decls()) {
      if (const auto* method = dyn_cast<FunctionDecl>(member)) add(method);
      if (const auto* generic = dyn_cast<FunctionTemplateDecl>(member))
        llvm::for_each(generic->specializations(), add);
    }
  }
}

}  // namespace

Functions functionsOfMainFile(const ASTContext& context) {
  const SourceManager& sources = context.getSourceManager();
  Functions functions;
  forEachDeclaration(
      context.getTranslationUnitDecl(),
      [&](const Decl* declaration) {
        return declaration->getLocation().isValid() &&
               sources.isWrittenInMainFile(sources.getExpansionLoc(declaration->getLocation()));
      },
      [&](const Decl* declaration) {
        const FunctionDecl* function = declaration->getAsFunction();
        if (function && function->doesThisDeclarationHaveABody() && !function->isDefaulted() &&
            !isTemplateInstantiation(function->getTemplateSpecializationKind()))
          functions.push_back(function);
      });
  return callersFirst(functions);
}

void keepFunctionsReaching(const Focus& focus, Functions& callersFirst) {
  llvm::DenseSet<DeclarationName> kept;
  for (const FunctionDecl* function : llvm::reverse(callersFirst)) {
    const SourceManager& sources = function->getASTContext().getSourceManager();
    llvm::DenseSet<DeclarationName> names;
    collectNames(function->getBody(), names);
    const auto overlaps = [&](LineRange lines) {
      return sources.getExpansionLineNumber(function->getBeginLoc()) <= lines.last &&
             sources.getExpansionLineNumber(function->getEndLoc()) >= lines.first;
    };
    if (llvm::any_of(focus, overlaps) ||
        llvm::any_of(names, [&](DeclarationName name) { return kept.contains(name); }))
      kept.insert(function->getDeclName());
  }
  std::erase_if(callersFirst, [&](const FunctionDecl* function) {
    return !kept.contains(function->getDeclName());
  });
}

Functions instantiationsToAnalyze(const FunctionDecl* function, Unit& unit) {
  Instances forms(unit);
  const auto add = [&](const FunctionDecl* instance) {
    if (patternOf(instance) == patternOf(function)) forms.add(instance);
  };
  if (const FunctionTemplateDecl* generic = function->getDescribedFunctionTemplate())
    llvm::for_each(generic->specializations(), add);
  if (const auto* owner = dyn_cast<CXXRecordDecl>(function->getDeclContext());
      owner && owner->getDescribedClassTemplate())
    addMembers(owner->getDescribedClassTemplate(), add);
  return forms.chosen.empty() ? Functions{function} : forms.chosen;
}

Functions explicitInstantiations(Unit& unit) {
  Instances found(unit);
  const auto add = [&](const FunctionDecl* instance) {
    if (instance->getTemplateSpecializationKind() == TSK_ExplicitInstantiationDefinition)
      found.add(instance);
  };
  forEachDeclaration(
      unit.context.getTranslationUnitDecl(),
      [&](const Decl* declaration) {
        return !unit.origins.isThirdParty(declaration->getLocation());
      },
      [&](const Decl* declaration) {
        if (const auto* generic = dyn_cast<FunctionTemplateDecl>(declaration))
          llvm::for_each(generic->specializations(), add);
        if (const auto* generic = dyn_cast<ClassTemplateDecl>(declaration))
          addMembers(generic, add);
      });
  return found.chosen;
}

}  // namespace widthlint
