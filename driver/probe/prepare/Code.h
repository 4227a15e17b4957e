#pragma once

#include <map>

#include "checks/frontend/clang/Origins.h"

namespace widthlint::probing {

/// A run of tokens, both ends included.
struct Span {
  int first = -1;
  int last = -1;

  bool valid() const { return first >= 0 && last >= first; }
  bool contains(int at) const { return first <= at && at <= last; }
  bool contains(Span inner) const { return contains(inner.first) && contains(inner.last); }
};

/// A parsed file beside its project's tokens, in which all macros are expanded.
class Code {
 public:
  Code(const clang::ASTContext& context, llvm::ArrayRef<clang::Token> tokens);

  const clang::ASTContext& context() const { return context_; }
  /// Outside the tokens, it is empty.
  llvm::StringRef operator[](int at) const;
  int size() const { return static_cast<int>(words_.size()); }
  bool isName(int at) const { return tokens_[at].is(clang::tok::identifier); }
  bool isAnyOf(int at, std::initializer_list<llvm::StringRef> words) const {
    return llvm::is_contained(words, (*this)[at]);
  }
  /// The bracket that pairs with this one. Any other token pairs with itself.
  int partner(int at) const { return partners_[at]; }

  /// -1 for a place outside the project's code.
  int indexOf(clang::SourceLocation location) const;
  Span spanOf(clang::SourceRange range) const {
    return {indexOf(range.getBegin()), indexOf(range.getEnd())};
  }

  /// The white space that was, or has to be, before the token.
  std::string spaceBefore(int at) const;
  /// The `#pragma unroll` on the line above a loop's first token, or nothing.
  std::optional<llvm::StringRef> unrollingOf(int at) const;
  /// "softmax.cu:12".
  std::string placeOf(int at) const;

  /// As the analysis describes it, which is how a report names it.
  Origin describe(const clang::Stmt* statement, const clang::FunctionDecl* function) const {
    return origins_.describe(origins_.of(statement, function));
  }
  /// Every function with a body in the project, as it is written.
  const std::vector<const clang::FunctionDecl*>& functions() const { return functions_; }

 private:
  const clang::ASTContext& context_;
  llvm::ArrayRef<clang::Token> tokens_;
  std::vector<std::string> words_;
  std::vector<int> partners_;
  llvm::DenseMap<clang::SourceLocation, int> indices_;
  std::vector<const clang::FunctionDecl*> functions_;
  mutable AstOrigins origins_;
};

/// Text to put around tokens.
struct Insertions {
  std::map<int, std::string> before;
  std::map<int, std::string> after;

  /// Wrap the outer of two nested spans first.
  void wrap(Span span, const std::string& opening, const std::string& closing = ")") {
    before[span.first] += opening;
    after[span.last].insert(0, closing);
  }
};

/// Visits `root` and everything in it, outer statements first.
void forEachOutsideIn(const clang::Stmt* root, llvm::function_ref<void(const clang::Stmt*)> visit);

/// The identifiers in any text.
std::vector<llvm::StringRef> namesIn(llvm::StringRef text);

}  // namespace widthlint::probing
