#pragma once

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"

namespace widthlint {

/// Visits the project's declarations, and neither enters a library's nor loads a preamble's.
class ProjectVisitor : public clang::DynamicRecursiveASTVisitor {
 public:
  explicit ProjectVisitor(clang::ASTContext& context) : context_(context) {}

  /// False if a visit stopped it.
  bool traverseProject() {
    return llvm::all_of(context_.getTranslationUnitDecl()->noload_decls(),
                        [&](clang::Decl* declaration) { return TraverseDecl(declaration); });
  }

  bool TraverseDecl(clang::Decl* declaration) override {
    const clang::SourceManager& sources = context_.getSourceManager();
    const bool isOfLibrary =
        declaration && !llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration) &&
        sources.isInSystemHeader(sources.getExpansionLoc(declaration->getLocation()));
    return isOfLibrary || clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

 private:
  clang::ASTContext& context_;
};

}  // namespace widthlint
