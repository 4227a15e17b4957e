// Finds the code that the analysis cannot see, by comparing the tokens with the AST. The compiler's
// errors do not tell: most lose nothing, and one broken declaration can silently lose many
// statements. The comparison also holds for whatever the repairs dropped.

#include "driver/parse/LostCode.h"

#include "clang/AST/ExprCXX.h"
#include "driver/parse/ProjectVisitor.h"
#include "driver/parse/branches/Lexemes.h"
#include "driver/parse/tokens/Head.h"

namespace widthlint {
namespace {

using namespace clang;
using Index = Outline::Index;

/// Collects the places of the tokens that nodes begin with, end with or are named by.
class PlaceCollector : public ProjectVisitor {
 public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitDecl(Decl* declaration) override { return add({declaration->getLocation()}); }
  bool VisitTypeLoc(TypeLoc type) override { return add({type.getBeginLoc(), type.getEndLoc()}); }

  bool VisitExpr(Expr* expression) override {
    // The others take their places from their operands, at a cost that grows with the depth.
    if (isa<BinaryOperator, CallExpr, ImplicitCastExpr>(expression)) return true;
    return add({expression->getBeginLoc(), expression->getExprLoc(), expression->getEndLoc()});
  }

  bool VisitOffsetOfExpr(OffsetOfExpr* offset) override {
    for (unsigned index = 0; index < offset->getNumComponents(); ++index)
      add({offset->getComponent(index).getEndLoc()});
    return true;
  }

  llvm::DenseSet<SourceLocation> places;

 private:
  bool add(std::initializer_list<SourceLocation> more) {
    for (const SourceLocation place : more)
      if (place.isValid()) places.insert(place);
    return true;
  }
};

llvm::StringRef literalText(const Token& token) {
  return token.isLiteral() && token.getLiteralData()
             ? llvm::StringRef(token.getLiteralData(), token.getLength())
             : "";
}

Lexeme lexemeOf(const Token& token) {
  if (token.isAnnotation()) return {token.getKind()};
  if (const IdentifierInfo* name = token.getIdentifierInfo())
    return {tok::identifier, name->getName()};
  return {token.getKind(), literalText(token)};
}

class LossFinder {
 public:
  LossFinder(const Outline& code, ASTContext& context) : code_(code), collector_(context) {
    collector_.traverseProject();
  }

  std::vector<LostStatement> find() {
    for (const auto& [declaration, head] : llvm::zip(code_.declarations(), readHeads(code_))) {
      const Index body = declaration.body;
      if (!body || !code_.isProjectCode(body) || code_.regionInside(body) < Outline::Region::Block)
        continue;
      if (head.isFunction() && head.colon) readInitializers(head.colon, body);
      readBody(body);
    }
    return std::move(lost_);
  }

 private:
  void readInitializers(Index colon, Index body) {
    for (Index at = colon; at < body; at = code_.after(at))
      if (code_.partner(at) > at) readStatement(at, code_.partner(at), holdsArithmetic);
  }

  void readBody(Index open) {
    for (Index first = open + 1, at = first; at <= code_.partner(open); ++at) {
      const bool isBlock =
          code_.is(at, tok::l_brace, tok::r_brace) &&
          code_.regionInside(std::min(at, code_.partner(at))) != Outline::Region::Brackets;
      if (isBlock || code_.is(at, tok::semi) || at == code_.partner(open))
        readStatement(std::exchange(first, at + 1), at, mayBearOnIndices);
    }
  }

  void readStatement(Index first, Index last, bool (*matters)(Lexemes)) {
    if (code_.is(first, tok::kw_using, tok::kw_namespace, tok::kw_typedef)) return;
    const Index name = firstLostName(first, last);
    if (!name) return;
    llvm::SmallVector<Lexeme> statement;
    for (Index at = first; at <= last; ++at) statement.push_back(lexemeOf(code_[at]));
    if (matters(statement)) lost_.push_back({first, last, name});
  }

  /// Only the name of a value counts: other names have no node of their own, or none that matters.
  Index firstLostName(Index first, Index last) const {
    // Of `SWITCH(kind, T, statements)`, the repairs keep the statements.
    if (code_.is(first + 1, tok::l_paren) && looksLikeMacro(code_.name(first)) &&
        code_.partner(first + 1) > last)
      for (first += 2; code_.is(first + 1, tok::comma);) first += 2;
    for (Index at = code_.afterAttributes(first); at < last; at = code_.afterAttributes(at + 1)) {
      if (code_.opensAngles(at) || opensCaptures(at)) at = code_.after(at) - 1;
      if (code_.is(at, tok::identifier) && isValue(at) &&
          !collector_.places.contains(code_[at].getLocation()))
        return at;
    }
    return 0;
  }

  bool opensCaptures(Index at) const {
    return code_.is(at, tok::l_square) &&
           !code_.is(at - 1, tok::identifier, tok::r_paren, tok::r_square, tok::r_brace);
  }

  bool isValue(Index at) const {
    const Index next = at + 1;
    if (code_.is(at - 1, tok::period, tok::arrow, tok::coloncolon, tok::kw_goto, tok::kw_namespace,
                 tok::string_literal) ||
        code_.is(next, tok::coloncolon, tok::identifier, tok::string_literal) ||
        code_.opensAngles(next) || lexemeOf(code_[next]).is(tok::identifier))
      return false;
    if (code_.is(at - 2, tok::ellipsis) && code_.is(at - 3, tok::kw_sizeof)) return false;
    if (code_.is(next, tok::l_paren) &&
        (code_.is(code_.after(next), tok::identifier) || code_.isTypeKeyword(code_.after(next))))
      return false;
    // A label, or a macro that decorates a statement.
    return !(code_.startsStatement(at) && code_.is(next, tok::colon, tok::l_brace));
  }

  const Outline& code_;
  PlaceCollector collector_;
  std::vector<LostStatement> lost_;
};

}  // namespace

std::vector<LostStatement> findLostStatements(const Outline& code, ASTContext& context) {
  return LossFinder(code, context).find();
}

}  // namespace widthlint
