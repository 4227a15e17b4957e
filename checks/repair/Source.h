#pragma once

// What all the repairs of one syntax tree share.

#include "checks/frontend/clang/Unit.h"
#include "checks/model/Finding.h"
#include "checks/repair/Occurrences.h"

namespace widthlint::repair {

/// The standard headers that edits may need.
enum class Header { Integers, Limits, Exceptions, Abort };

/// A macro with which a file checks its arguments.
struct Idiom {
  llvm::StringRef macro;
  bool takesMessage = false;
};

class Source {
 public:
  explicit Source(const Unit& unit)
      : unit(unit),
        context(unit.context),
        sources(context.getSourceManager()),
        origins(unit.origins),
        macros(context, origins) {}

  /// Notes what the program's addresses, bounds and allocations are computed from.
  void observe(const Program& program);
  /// Whether one of the programs computes an index there, or tests one before an access. Such
  /// arithmetic is meant to be exact.
  bool isIndex(const clang::Expr* expression) const;
  bool isIndex(const clang::ValueDecl* declaration) const;

  /// Costs a walk of the tree.
  const Occurrences& occurrences() const;
  /// The file as it is saved. The parser may have seen less of a header.
  llvm::ArrayRef<RawToken> tokensOf(clang::FileID file) const;
  /// The positions of a word among those tokens.
  llvm::ArrayRef<unsigned> find(llvm::StringRef word, clang::FileID file) const;
  std::string pathOf(clang::FileID file) const;
  clang::FileID fileOf(clang::SourceLocation location) const {
    return sources.getFileID(sources.getFileLoc(location));
  }
  bool isInHeader(clang::SourceLocation location) const {
    return isHeader(fileOf(location), sources);
  }

  std::optional<IntType> typeOf(const clang::Expr* expression) const {
    return integerType(expression->getType(), context);
  }

  const Unit& unit;
  const clang::ASTContext& context;
  const clang::SourceManager& sources;
  const AstOrigins& origins;
  const Macros macros;
  /// Each takes a search of a whole file, which its findings share.
  mutable std::map<clang::FileID, std::optional<Idiom>> idioms;
  mutable std::map<std::pair<clang::FileID, Header>, std::optional<Edit>> includes;

 private:
  struct Text {
    std::string bytes;
    std::vector<RawToken> tokens;
    llvm::StringMap<std::vector<unsigned>> words;
  };
  const Text& textOf(clang::FileID file) const;

  llvm::DenseSet<OriginId> indexOrigins_;
  llvm::DenseSet<Place> indexPlaces_;
  mutable std::optional<Occurrences> occurrences_;
  mutable std::map<clang::FileID, Text> texts_;
};

}  // namespace widthlint::repair
