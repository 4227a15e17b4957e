#pragma once

#include <set>

#include "driver/probe/prepare/Code.h"
#include "llvm/ADT/StringSet.h"

namespace widthlint::probing {

/// A declaration of the project that device code can use.
struct Piece {
  Span span;
  const clang::Decl* declaration = nullptr;
  /// The names that call for it. An operator and a using-directive have none.
  std::vector<std::string> names;
  std::vector<Piece> members;
  bool isHostOnly = false;  ///< Only a member may be; it is then left out of its class.
};

/// Selects by name, not by what the AST refers to. Templates and code with errors refer to little,
/// and what is taken in vain does no harm: if it does not compile, it is pruned.
class Pieces {
 public:
  explicit Pieces(const Code& code);

  /// The piece at namespace scope that holds the token, if one does.
  const Piece* around(int at) const;

  /// `roots`, and all that they and `text` may need, in the order of the source.
  std::vector<const Piece*> closure(std::vector<const Piece*> roots, llvm::StringRef text) const;

 private:
  void collect(const clang::DeclContext* scope, bool inClass, std::vector<Piece>& pieces) const;
  Span spanOf(const clang::Decl* declaration) const;
  bool runsOnDevice(const Piece& piece, bool inClass) const;
  std::set<llvm::StringRef> namesUsedBy(const Piece& piece) const;
  bool appliesTo(const Piece& unnamed, const llvm::StringSet<>& wanted) const;

  const Code& code_;
  std::vector<Piece> pieces_;
  llvm::StringMap<std::vector<const Piece*>> byName_;
};

/// "device" if the token starts `__attribute__((device))`, and likewise for CUDA's other
/// qualifiers; else nothing.
std::optional<llvm::StringRef> cudaQualifierAt(const Code& code, int at);
constexpr int kQualifierTokens = 6;

}  // namespace widthlint::probing
