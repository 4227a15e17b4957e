#pragma once

#include <map>

#include "checks/config/Formula.h"
#include "checks/frontend/clang/ClangAst.h"
#include "checks/model/Coverage.h"

namespace widthlint {

/// A comment such as `// widthlint: assume rows * cols <= INT_MAX`.
struct Contract {
  clang::SourceLocation location;
  std::string text;
  Formula condition;
};

/// Visits every name that a contract in `source` may use.
void forEachWordOfContracts(llvm::StringRef source,
                            llvm::function_ref<void(llvm::StringRef)> visit);

class Contracts {
 public:
  explicit Contracts(const clang::ASTContext& context) : sources_(context.getSourceManager()) {}

  /// Those in the function and in the comment lines just above it, in source order.
  llvm::ArrayRef<Contract> of(const clang::FunctionDecl* function);

  void reject(clang::SourceLocation location, const std::string& why);
  /// The contracts that could not be used.
  const std::vector<Gap>& gaps() const { return gaps_; }

 private:
  const std::vector<Contract>& inFile(clang::FileID file);

  const clang::SourceManager& sources_;
  std::map<clang::FileID, std::vector<Contract>> byFile_;
  std::vector<Gap> gaps_;
};

}  // namespace widthlint
