#pragma once

#include <map>

#include "checks/config/Formula.h"
#include "checks/frontend/clang/ClangAst.h"

namespace widthlint {

/// A comment such as `// widthlint: assume rows * cols <= INT_MAX`.
struct Contract {
  clang::SourceLocation location;
  std::string text;
  Formula condition;
};

class Contracts {
 public:
  explicit Contracts(const clang::ASTContext& context) : sources_(context.getSourceManager()) {}

  /// Those in the function and in the comment lines just above it, in source order.
  llvm::ArrayRef<Contract> of(const clang::FunctionDecl* function);

  void reject(clang::SourceLocation location, const std::string& why);
  /// Why a contract could not be used, or empty.
  const std::string& firstError() const { return firstError_; }

 private:
  const std::vector<Contract>& inFile(clang::FileID file);

  const clang::SourceManager& sources_;
  std::map<clang::FileID, std::vector<Contract>> byFile_;
  std::string firstError_;
};

}  // namespace widthlint
