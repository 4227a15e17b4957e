#pragma once

#include "checks/frontend/clang/Origins.h"
#include "llvm/ADT/StringMap.h"

namespace widthlint {

/// Calls `visit` for each declaration in `scope`, and in the namespaces and classes within it, for
/// which `isWanted` holds. Class templates are entered as written, not as instantiated.
void forEachDeclaration(const clang::DeclContext* scope,
                        llvm::function_ref<bool(const clang::Decl*)> isWanted,
                        llvm::function_ref<void(const clang::Decl*)> visit);

/// What the project declares, by bare name. In a template that nothing instantiates, `T::index_t`
/// or `params.rows` has no declaration; the project's only one of that name is the best guess.
class ProjectNames {
 public:
  ProjectNames(const clang::ASTContext& context, const AstOrigins& origins)
      : context_(context), origins_(origins) {}

  llvm::ArrayRef<const clang::NamedDecl*> operator[](llvm::StringRef name);

 private:
  const clang::ASTContext& context_;
  const AstOrigins& origins_;
  std::optional<llvm::StringMap<std::vector<const clang::NamedDecl*>>> byName_;
};

}  // namespace widthlint
