#include "checks/frontend/clang/ProjectNames.h"

namespace widthlint {

using namespace clang;

void forEachDeclaration(const DeclContext* scope, llvm::function_ref<bool(const Decl*)> isWanted,
                        llvm::function_ref<void(const Decl*)> visit) {
  // Loading a precompiled header's top level would cost more than the whole analysis.
  for (const Decl* declaration :
       scope->isTranslationUnit() ? scope->noload_decls() : scope->decls()) {
    if (declaration->isImplicit() || !isWanted(declaration)) continue;
    if (const auto* befriended = dyn_cast<FriendDecl>(declaration)) {
      if (isa_and_nonnull<FunctionDecl, FunctionTemplateDecl>(befriended->getFriendDecl()))
        visit(befriended->getFriendDecl());
      continue;
    }
    visit(declaration);
    if (const auto* generic = dyn_cast<ClassTemplateDecl>(declaration))
      declaration = generic->getTemplatedDecl();
    const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(declaration);
    if (instance && !instance->isExplicitSpecialization()) continue;
    if (isa<NamespaceDecl, LinkageSpecDecl, RecordDecl>(declaration))
      forEachDeclaration(cast<DeclContext>(declaration), isWanted, visit);
  }
}

llvm::ArrayRef<const NamedDecl*> ProjectNames::operator[](llvm::StringRef name) {
  if (!byName_) {
    byName_.emplace();
    forEachDeclaration(
        context_.getTranslationUnitDecl(),
        [&](const Decl* declaration) { return !origins_.isThirdParty(declaration->getLocation()); },
        [&](const Decl* declaration) {
          const auto* named = dyn_cast<NamedDecl>(declaration);
          if (named && named->getIdentifier()) (*byName_)[named->getName()].push_back(named);
        });
  }
  const auto found = byName_->find(name);
  if (found == byName_->end()) return {};
  return found->second;
}

}  // namespace widthlint
