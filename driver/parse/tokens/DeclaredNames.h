#pragma once

#include <map>
#include <set>

#include "driver/parse/tokens/Head.h"
#include "llvm/ADT/DenseSet.h"

namespace widthlint {

/// Which names a token stream declares, and roughly where. It errs on the side of "declared":
/// namespaces go by their last name alone, a local is visible all over its function, and a class
/// with bases sees the members of every class.
class DeclaredNames {
 public:
  enum class Kind : uint8_t { Anything, Type, Template };
  using Index = Outline::Index;

  /// What earlier headers declared, as `summary()` gave it, may be passed as `earlier`.
  DeclaredNames(const Outline& code, const std::vector<Head>& heads, llvm::StringRef earlier = "");

  /// The names of namespaces and their members.
  std::string summary() const;

  /// Whether the identifier at `at` is being declared there.
  bool isDeclaredAt(Index at) const { return declarators_.contains(at); }

  /// Whether a function or class around the identifier declares it.
  bool isLocal(Kind kind, Index at) const;

  /// Whether the identifier, unqualified, might be found from where it stands.
  bool isVisible(Kind kind, Index at) const;

  bool isMember(Kind kind, llvm::StringRef name, llvm::StringRef space) const;

  /// Whether `name` is a namespace, and nowhere a type.
  bool isNamespace(llvm::StringRef name) const;

  /// Whether argument-dependent lookup might find a function of the project by this name.
  bool isOwnFunction(llvm::StringRef name) const;

  /// In the qualified name that starts at `first`, the first part that nothing declares, or 0.
  /// What follows a class is not judged.
  Index firstUnknownPart(Index first) const;

 private:
  class Collector;

  bool has(Kind kind, llvm::StringRef name, llvm::StringRef scope) const;

  void readSummary(llvm::StringRef bytes);

  const Outline& code_;
  const std::vector<Head>& heads_;
  llvm::DenseSet<uint64_t> facts_;
  llvm::DenseSet<std::tuple<const clang::IdentifierInfo*, int, uint8_t>> locals_;
  llvm::DenseSet<Index> declarators_;
  /// The namespaces whose members each namespace shows as its own.
  std::map<std::string, std::set<std::string>, std::less<>> imports_;
};

}  // namespace widthlint
