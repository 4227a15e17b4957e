#pragma once

// Pruning keeps every declaration that a name in kept code may mean. By spelling alone, a parameter
// called `index` would keep `at::index`, and with it most of PyTorch. This is as much of C++'s name
// lookup as tokens show. In doubt, a name may mean anything.

#include "driver/parse/tokens/Head.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

namespace widthlint {

/// A set of declarations in which names are looked up.
struct Scope {
  enum class Kind : uint8_t {
    Any,        ///< Searched for every name: friends, and definitions outside their class.
    Standard,   ///< The global namespace and those of the standard library.
    Libraries,  ///< All other namespaces.
    Classes,    ///< The members of all classes.
    OneClass,
  };

  Kind kind = Kind::Any;
  int ofClass = -1;  ///< Among the outline's declarations.
};

using Scopes = llvm::SmallVector<Scope, 4>;

class Lookup {
 public:
  Lookup(const Outline& code, llvm::ArrayRef<Head> heads);

  /// Those in which a declaration's name is found.
  Scopes scopesOf(int declaration) const;

  /// Those that are searched for the identifier `at`, which lies in `declaration`.
  Scopes searchedFor(Outline::Index at, int declaration);

  bool isClass(Outline::Index name) const { return classes_.contains(code_.name(name)); }
  bool isInStandardLibrary(Outline::Index at) const { return isStandard_[code_.namespaceAt(at)]; }

 private:
  Scopes searchedAfterQualifier(Outline::Index qualifier) const;
  Scopes searchedUnqualified(Outline::Index at, int declaration) const;
  bool isParameter(Outline::Index at, int declaration);
  bool isDeclared(tok::TokenKind specifier, int declaration) const;

  const Outline& code_;
  llvm::ArrayRef<Head> heads_;
  std::vector<bool> isStandard_;              ///< By the namespace.
  llvm::StringMap<bool> isLibraryNamespace_;  ///< By name: whether one is not a standard one.
  llvm::StringSet<> classes_;
  llvm::StringSet<> aliases_;
  llvm::DenseSet<std::pair<int, const clang::IdentifierInfo*>> members_;  ///< With their class.
  int current_ = -1;
  llvm::SmallVector<Outline::Index>
      parameters_;  ///< Of `current_`, and of the templates around it.
};

}  // namespace widthlint
