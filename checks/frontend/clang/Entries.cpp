#include "checks/frontend/clang/Entries.h"

#include <set>

#include "llvm/ADT/StringSet.h"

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

Functions formsOf(const FunctionDecl* function) {
  Functions forms;
  llvm::StringSet<> widths;
  const bool needsEach = function->isTemplated() && launchesOverloads(function->getBody());
  const auto add = [&](const FunctionDecl* instance) {
    if (instance->hasBody(instance) && !instance->isInvalidDecl() &&
        patternOf(instance) == patternOf(function) &&
        (widths.insert(widthSignature(instance)).second || needsEach))
      forms.push_back(instance);
  };
  if (const FunctionTemplateDecl* generic = function->getDescribedFunctionTemplate())
    llvm::for_each(generic->specializations(), add);
  if (const auto* owner = dyn_cast<CXXRecordDecl>(function->getDeclContext());
      owner && owner->getDescribedClassTemplate())
    addMembers(owner->getDescribedClassTemplate(), add);
  if (forms.empty()) forms.push_back(function);
  return forms;
}

bool isPrivate(const FunctionDecl* function) {
  // Kernels of OpenCL and functions of C linkage are loaded by a name that may be put together.
  if (function->isExternC() || function->hasAttr<DeviceKernelAttr>() ||
      function->getLocation().isMacroID())
    return false;
  // The parser makes every function callable on both sides, so only what is written tells.
  const auto isWritten = [](const Attr* side) { return side && !side->isImplicit(); };
  return isKernel(function) || !function->isExternallyVisible() ||
         (isWritten(function->getAttr<CUDADeviceAttr>()) &&
          !isWritten(function->getAttr<CUDAHostAttr>()));
}

Functions explicitInstantiations(Unit& unit) {
  const SourceManager& sources = unit.context.getSourceManager();
  Functions found;
  std::set<std::pair<const FunctionDecl*, std::string>> seen;
  const auto add = [&](const FunctionDecl* instance) {
    if (instance->getTemplateSpecializationKind() == TSK_ExplicitInstantiationDefinition &&
        instance->hasBody(instance) &&
        !sources.isWrittenInMainFile(sources.getExpansionLoc(instance->getBody()->getBeginLoc())) &&
        seen.emplace(patternOf(instance), widthSignature(instance)).second)
      found.push_back(instance);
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
  return found;
}

}  // namespace widthlint
