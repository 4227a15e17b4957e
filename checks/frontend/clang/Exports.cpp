#include "checks/frontend/clang/Exports.h"

#include "checks/config/FileKinds.h"
#include "checks/config/Words.h"
#include "checks/frontend/clang/Marks.h"
#include "checks/frontend/clang/PythonBindings.h"
#include "checks/frontend/clang/WorkItems.h"
#include "llvm/Support/Path.h"

namespace widthlint {

using namespace clang;

namespace {

using Visit = llvm::function_ref<void(const FunctionDecl*)>;

llvm::StringRef fileOf(const Decl* declaration) {
  const SourceManager& sources = declaration->getASTContext().getSourceManager();
  return sources.getFilename(sources.getExpansionLoc(declaration->getLocation()));
}

bool isInternal(llvm::StringRef word) {
  return llvm::is_contained({"detail", "details", "internal", "impl", "private"}, word.trim('_'));
}

/// What is under `include` is offered to other projects.
bool isInPublicHeader(const FunctionDecl* declaration) {
  const llvm::StringRef path = fileOf(declaration);
  const size_t top = path.rfind("/include/");
  if (top == llvm::StringRef::npos || isUnitFile(path) ||
      llvm::any_of(llvm::split(path.substr(top), '/'), isInternal))
    return false;
  const AccessSpecifier access = declaration->getAccess();
  return access != AS_private &&
         llvm::none_of(llvm::split(qualifiedNameOf(declaration), "::"), isInternal);
}

/// The functions that an expression names without calling them.
void forEachAddress(const Stmt* statement, Visit visit) {
  if (!statement || isa<LambdaExpr>(statement)) return;
  if (const auto* reference = dyn_cast<DeclRefExpr>(statement))
    if (const auto* function = dyn_cast<FunctionDecl>(reference->getDecl())) visit(function);
  if (const auto* overloads = dyn_cast<OverloadExpr>(statement))
    for (const NamedDecl* candidate : overloads->decls())
      if (const FunctionDecl* function = candidate->getUnderlyingDecl()->getAsFunction())
        visit(function);
  const auto* call = dyn_cast<CallExpr>(statement);
  for (const Stmt* child : statement->children())
    if (!call || child != call->getCallee()) forEachAddress(child, visit);
}

std::optional<std::string> methodNamedBy(const Expr* callee) {
  callee = callee->IgnoreParenImpCasts();
  if (const auto* access = dyn_cast<MemberExpr>(callee))
    return access->getMemberDecl()->getNameAsString();
  if (const auto* access = dyn_cast<CXXDependentScopeMemberExpr>(callee))
    return access->getMember().getAsString();
  if (const auto* access = dyn_cast<UnresolvedMemberExpr>(callee))
    return access->getMemberName().getAsString();
  return std::nullopt;
}

class ExportFinder {
 public:
  explicit ExportFinder(Unit& unit) : unit_(unit) {}

  Exports run() && {
    const SourceManager& sources = unit_.context.getSourceManager();
    forEachDeclaration(
        unit_.context.getTranslationUnitDecl(),
        [&](const Decl* declaration) {
          return declaration->getLocation().isValid() &&
                 sources.isWrittenInMainFile(sources.getExpansionLoc(declaration->getLocation()));
        },
        [&](const Decl* declaration) {
          if (const auto* variable = dyn_cast<VarDecl>(declaration)) store(variable);
          if (const FunctionDecl* function = declaration->getAsFunction();
              function && function->doesThisDeclarationHaveABody())
            scan(function->getBody());
        });
    return std::move(exports_);
  }

 private:
  void store(const VarDecl* variable) {
    // A constant only gives the function another name.
    if (variable->isConstexpr() && !variable->getType()->isArrayType()) return;
    forEachAddress(variable->getInit(),
                   [&](const FunctionDecl* function) { exports_.stored.insert(function); });
  }

  void bind(const CallExpr* call) {
    const std::optional<std::string> method = methodNamedBy(call->getCallee());
    if (method != "def" && method != "impl") return;
    const std::optional<PythonSignature> signature = pythonSignatureIn(*call, unit_.context);
    if (!signature) return;
    if (!signature->parameters.empty()) exports_.pythonSignatures.insert(*signature);
    for (const Expr* argument : llvm::drop_begin(call->arguments()))
      forEachAddress(argument, [&](const FunctionDecl* function) {
        if (!unit_.origins.isThirdParty(function->getLocation()))
          exports_.bound.emplace_back(function, signature->name);
      });
  }

  void scan(const Stmt* statement) {
    if (!statement) return;
    if (const auto* call = dyn_cast<CallExpr>(statement)) bind(call);
    if (const auto* overloads = dyn_cast<UnresolvedLookupExpr>(statement);
        overloads && overloads->getNumDecls() == 0)
      exports_.undeclaredNames.insert(overloads->getName().getAsString());
    if (const auto* broken = dyn_cast<RecoveryExpr>(statement);
        broken && broken->subExpressions().empty())
      forEachWord(unit_.origins.textOf(broken->getSourceRange()),
                  [&](llvm::StringRef word) { exports_.undeclaredNames.insert(word.str()); });
    if (const auto* reference = dyn_cast<DeclRefExpr>(statement);
        reference && reference->getDecl()->hasAttr<AnnotateAttr>())
      exports_.undeclaredNames.insert(reference->getDecl()->getNameAsString());
    for (const Stmt* child : statement->children()) scan(child);
  }

  Unit& unit_;
  Exports exports_;
};

}  // namespace

bool runsOnDevice(const FunctionDecl* function) {
  const auto isWritten = [](const Attr* side) { return side && !side->isImplicit(); };
  return isKernel(function) || function->getLangOpts().OpenCL || workItemOf(function) ||
         (isDeviceSource(function->getASTContext()) && !function->getLangOpts().CUDA) ||
         (isWritten(function->getAttr<CUDADeviceAttr>()) &&
          !isWritten(function->getAttr<CUDAHostAttr>()));
}

Exports findExports(Unit& unit) { return ExportFinder(unit).run(); }

bool isInMainFile(const FunctionDecl* function) {
  function = patternOf(function);
  function->hasBody(function);
  const SourceManager& sources = function->getASTContext().getSourceManager();
  return sources.isWrittenInMainFile(sources.getExpansionLoc(function->getLocation()));
}

bool isInOwnHeader(const FunctionDecl* function) {
  const SourceManager& sources = function->getASTContext().getSourceManager();
  return isInMainFile(function) &&
         !isUnitFile(sources.getFilename(sources.getLocForStartOfFile(sources.getMainFileID())));
}

bool isDeclaredInOtherFile(const FunctionDecl* function) {
  function = patternOf(function);
  return llvm::any_of(function->redecls(),
                      [&](const FunctionDecl* other) { return fileOf(other) != fileOf(function); });
}

bool isLinkedByName(const FunctionDecl* function) {
  if (!symbolOf(function) || isInOwnHeader(function)) return false;
  const TemplateSpecializationKind kind = function->getTemplateSpecializationKind();
  if (kind == TSK_ExplicitInstantiationDefinition) return true;
  // The parser makes every function inline, so only what is written tells.
  const bool isInline = function->isInlineSpecified() || function->isConstexpr() ||
                        (isa<CXXMethodDecl>(function) && !function->isOutOfLine());
  return isInMainFile(function) && !isInline && !function->isTemplated() &&
         kind != TSK_ImplicitInstantiation;
}

Exposure exposureOf(const FunctionDecl* function, const Unit& unit) {
  const auto* visibility = function->getAttr<VisibilityAttr>();
  const auto* method = dyn_cast<CXXMethodDecl>(function);
  // Functions of C linkage and kernels of OpenCL are loaded by a name that may be put together.
  if (function->isMain() || (function->isExternC() && function->getLangOpts().CPlusPlus) ||
      function->hasAttr<DeviceKernelAttr>() || function->hasAttr<DLLExportAttr>() ||
      (visibility && visibility->getVisibility() == VisibilityAttr::Default) ||
      (method && method->isVirtual()))
    return Exposure::Public;
  const bool isOffered =
      llvm::any_of(patternOf(function)->redecls(), [&](const FunctionDecl* each) {
        return !unit.origins.isThirdParty(each->getLocation()) && isInPublicHeader(each);
      });
  if (isOffered && !runsOnDevice(function) && !function->isInAnonymousNamespace())
    return Exposure::Public;
  if (isInOwnHeader(function)) return Exposure::Project;
  if (!isLinkedByName(function)) return Exposure::File;
  return runsOnDevice(function) ? Exposure::Project : Exposure::Linked;
}

bool picksSamples(const FunctionDecl* function) {
  return function->isMain() || (function->param_empty() && !isa<CXXMethodDecl>(function)) ||
         (function->getIdentifier() && function->getName() == "TestBody");
}

bool isCalledByName(const FunctionDecl* function) {
  return function->getIdentifier() && !isa<CXXMethodDecl>(function) &&
         !function->getLocation().isMacroID();
}

std::string usualNameOf(const FunctionDecl* function) {
  const auto* method = dyn_cast<CXXMethodDecl>(function);
  return method && !method->getIdentifier() ? method->getParent()->getNameAsString()
                                            : function->getNameAsString();
}

}  // namespace widthlint
