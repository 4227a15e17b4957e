#pragma once

// Clang drops code that uses an undeclared name, and spends most of its time on headers that a
// kernel never needs. So the preprocessed tokens are edited before it parses them: Prune.h removes
// what the main file cannot reach, and Repair.h makes code with unknown names parse. Both work on
// this outline of the token stream's brackets and declarations.

#include <vector>

#include "clang/Basic/IdentifierTable.h"
#include "clang/Lex/Token.h"

namespace widthlint {

namespace tok = clang::tok;

/// Whose file a token was expanded in.
enum class Owner : uint8_t { MainFile, Project, StandIn, ThirdParty };

/// A preprocessed translation unit.
struct Tokens {
  std::vector<clang::Token> all;  ///< The last one is the end of the file.
  std::vector<Owner> owners;

  void add(const clang::Token& token, Owner owner) {
    all.push_back(token);
    owners.push_back(owner);
  }
  void dropBack(size_t count) {
    all.resize(all.size() - count);
    owners.resize(all.size());
  }
};

/// The nesting of a token stream, as far as it shows without knowing what any name means.
class Outline {
 public:
  /// Indices may run off either end, where every token reads as the end of the file.
  using Index = int;

  /// The innermost bracket around a token.
  enum class Region : uint8_t {
    Namespace,
    Class,
    Enum,
    Block,       ///< Braces around statements.
    Parameters,  ///< Parentheses in a declaration of a namespace or class, or of a lambda.
    Brackets,
  };

  static bool holdsDeclarations(Region region) {
    return region == Region::Namespace || region == Region::Class;
  }
  static bool isBody(Region region) { return holdsDeclarations(region) || region == Region::Enum; }
  static bool isScope(Region region) { return isBody(region) || region == Region::Block; }

  struct Namespace {
    llvm::StringRef name;  ///< Empty for the global one, which is its own parent.
    unsigned parent = 0;
    bool isInline = false;
  };

  /// A member of a namespace, or of a class outside any function.
  struct Declaration {
    Index first = 0;
    Index last = 0;
    int parent = -1;  ///< The class around it.
    Index body = 0;   ///< Its last opening brace, if it has one.
  };

  explicit Outline(const Tokens& tokens);

  const std::vector<clang::Token>& tokens() const { return tokens_.all; }
  Index size() const { return static_cast<Index>(tokens_.all.size()); }
  const clang::Token& operator[](Index at) const { return tokens_.all[clamp(at)]; }
  Owner owner(Index at) const { return tokens_.owners[clamp(at)]; }
  bool isProjectCode(Index at) const {
    return owner(at) == Owner::MainFile || owner(at) == Owner::Project;
  }
  Region region(Index at) const { return places_[clamp(at)].region; }
  Region regionInside(Index opener) const { return places_[clamp(opener)].inside; }
  bool inDeclarations(Index at) const { return holdsDeclarations(region(at)); }
  unsigned namespaceAt(Index at) const { return places_[clamp(at)].space; }
  const std::vector<Namespace>& namespaces() const { return namespaces_; }
  unsigned deepestNesting() const { return deepestNesting_; }

  /// In order of their first tokens.
  const std::vector<Declaration>& declarations() const { return declarations_; }

  /// The innermost of `declarations()` around a token, or -1.
  int declarationAt(Index at) const { return places_[clamp(at)].declaration; }

  /// Whether the token lies in such a declaration itself, outside all of its brackets.
  bool inHead(Index at) const { return places_[clamp(at)].inHead; }

  /// The bracket that pairs with this one; any other token pairs with itself.
  Index partner(Index at) const { return isAngle(at) ? at : at + places_[clamp(at)].toPartner; }

  /// The same for the angle brackets of templates. A `>>` pairs with the outer of its two.
  Index anglePartner(Index at) const {
    return isAngle(at) ? at + places_[clamp(at)].toPartner : at;
  }
  bool opensAngles(Index at) const { return anglePartner(at) > at; }
  bool closesAngles(Index at) const { return anglePartner(at) < at; }

  /// Whether the innermost bracket around the token is an angle bracket.
  bool inAngles(Index at) const { return places_[clamp(at)].inAngles; }

  /// The token after this one, or after the brackets of any kind that it opens.
  Index after(Index at) const { return at + std::max(places_[clamp(at)].toPartner, 0) + 1; }

  /// The token before this one, or before the brackets of any kind that it closes.
  Index before(Index at) const { return at + std::min(places_[clamp(at)].toPartner, 0) - 1; }

  template <typename... Kinds>
  bool is(Index at, Kinds... kinds) const {
    const tok::TokenKind kind = (*this)[at].getKind();
    return ((kind == kinds) || ...);
  }

  /// Empty unless the token is an identifier.
  llvm::StringRef name(Index at) const;

  /// `int`, `unsigned`, `auto` and the like.
  bool isTypeKeyword(Index at) const;

  /// `const`, `volatile`, `restrict` or an address space.
  bool isQualifier(Index at) const;

  /// `static`, `inline`, `typedef` and the like.
  bool isSpecifier(Index at) const;

  /// Whether the token begins `__attribute__((...))`, `alignas(...)` or `[[...]]`.
  bool startsAttribute(Index at) const;
  Index afterAttributes(Index at) const;

  /// The nearest token before `at` that is no part of an attribute.
  Index beforeAttributes(Index at) const;

  bool startsStatement(Index at) const;

  /// The next semicolon outside brackets, or the bracket that closes the region.
  Index endOfStatement(Index at) const;

 private:
  struct Place {
    Index toPartner = 0;
    int declaration = -1;
    uint32_t space : 22 = 0;
    Region region : 4 = Region::Namespace;
    Region inside : 4 = Region::Brackets;
    bool inAngles : 1 = false;
    bool inHead : 1 = false;
  };
  struct Frame;

  size_t clamp(Index at) const { return at < 0 || at >= size() ? size() - 1 : at; }
  bool isAngle(Index at) const {
    return is(at, tok::less, tok::greater, tok::greatergreater, tok::greatergreatergreater);
  }

  void pairBrackets();
  void pairAngles(Index less, bool inHead);
  void noteHead(Frame& frame, Index at) const;
  void noteDeclaration(Frame& frame, Index at);
  Frame open(const Frame& outer, Index at);
  Region regionOfBrace(const Frame& outer, Index at) const;
  unsigned openNamespace(unsigned space, Index keyword, Index brace);

  const Tokens& tokens_;
  std::vector<Place> places_;
  std::vector<Namespace> namespaces_;
  std::vector<Declaration> declarations_;
  unsigned deepestNesting_ = 0;
};

/// Written as macros are: `CHECK_CUDA`, or `__forceinline__`.
bool looksLikeMacro(llvm::StringRef name);

}  // namespace widthlint
