#pragma once

#include "checks/frontend/clang/ClangAst.h"
#include "checks/model/Origin.h"

namespace widthlint {

/// Origins that are nodes of one AST.
class AstOrigins : public OriginTable {
 public:
  /// Either `statement` or `declaration` is set. A function stands for its result.
  struct Node {
    const clang::Stmt* statement = nullptr;
    const clang::Decl* declaration = nullptr;
    const clang::FunctionDecl* function = nullptr;
  };

  explicit AstOrigins(const clang::ASTContext& context)
      : context_(context), sources_(context.getSourceManager()) {}

  OriginId of(const clang::Stmt* statement, const clang::FunctionDecl* function);
  OriginId of(const clang::Decl* declaration);
  const Node& node(OriginId origin) const { return nodes_[origin]; }
  Origin describe(OriginId origin) const override;

  bool isThirdParty(clang::SourceLocation location) const;
  /// The source as written, on one line. For part of a macro's body, that part.
  std::string textOf(clang::SourceRange range) const;
  /// The same, but one that is pieced together from a macro's body and arguments is written out.
  std::string spell(const clang::Expr* expression) const;

 private:
  OriginId intern(const void* key, Node node);
  clang::CharSourceRange inFile(clang::SourceRange range) const;
  clang::CharSourceRange inMacroBody(clang::SourceRange range) const;
  std::string textOf(clang::CharSourceRange range) const;
  Site siteOf(clang::CharSourceRange range) const;

  const clang::ASTContext& context_;
  const clang::SourceManager& sources_;
  std::vector<Node> nodes_{Node{}};
  llvm::DenseMap<const void*, OriginId> ids_;
  mutable llvm::DenseMap<OriginId, Origin> described_;
};

/// "at::native::softmax", without template arguments and without inline or unnamed namespaces.
std::string qualifiedNameOf(const clang::NamedDecl* declaration);

}  // namespace widthlint
