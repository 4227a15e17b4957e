#include "driver/parse/tokens/UnknownMacros.h"

#include "driver/parse/tokens/Syntax.h"

namespace widthlint {
namespace {

using llvm::StringRef;
using Index = Outline::Index;
using Region = Outline::Region;

class MacroUse {
 public:
  MacroUse(const Outline& code, const std::vector<Head>& heads, Index at, Edits& edits)
      : code_(code),
        heads_(heads),
        edits_(edits),
        name_(code.name(at)),
        first_(at),
        hasArguments_(code.is(at + 1, tok::l_paren)),
        next_(hasArguments_ ? code.after(at + 1) : at + 1) {}

  bool repair() {
    if (code_.is(first_ + 1, tok::coloncolon) || code_.opensAngles(first_ + 1)) return false;
    if (hasArguments_ && startsStatement() && code_.region(first_) == Region::Block)
      return repairStatement();
    if (!looksLikeMacro(name_) && !name_.starts_with("__") && !(hasArguments_ && startsStatement()))
      return false;
    if (hasArguments_ && startsStatement() && code_.is(next_, tok::l_brace))
      return replace("void __widthlint_body_" + std::to_string(first_) + " ( )");
    if (hasArguments_ && startsStatement()) return replace(attributes());
    if (hasArguments_ && code_.inAngles(first_) && code_.inHead(first_) &&
        code_.closesAngles(next_) && code_.is(code_.before(next_), tok::kw_template) &&
        code_.is(first_ - 1, tok::comma, tok::less))
      return replace("class = void");
    const Index declarator = code_.afterAttributes(next_);
    if (namesKernel() && code_.inHead(first_) && code_.is(declarator, tok::identifier) &&
        code_.is(declarator + 1, tok::l_paren) && !followsType())
      return replace(attributes() + " void");
    return isSpecifier() && replace(attributes());
  }

 private:
  bool replace(const std::string& words) {
    edits_.replace(first_, next_ - 1, words);
    return true;
  }

  /// The token before, without attributes and other macros that were dropped.
  Index previous() const {
    Index at = code_.beforeAttributes(first_);
    while (at >= 0 && edits_.isDropped(at)) at = code_.beforeAttributes(at);
    return at;
  }

  bool startsStatement() const {
    return code_.startsStatement(previous() + 1) ||
           (code_.region(first_) == Region::Block &&
            (code_.is(previous(), tok::kw_else) ||
             (code_.is(previous(), tok::r_paren) &&
              code_.is(code_.before(previous()), tok::kw_if, tok::kw_for, tok::kw_constexpr,
                       tok::identifier))));
  }

  bool namesKernel() const { return name_.ends_with("KERNEL") || name_.contains("GLOBAL"); }

  /// What a macro of this name is likely to say about where a function runs.
  std::string attributes() const {
    const int id = code_.declarationAt(first_);
    if (hasArguments_ || !code_.inHead(first_) || id < 0 || !heads_[id].isFunction() ||
        first_ > heads_[id].name)
      return "";
    if (namesKernel()) return "__attribute__ ( ( global ) )";
    if (name_.contains("HOST_DEVICE")) return "__attribute__ ( ( host , device ) )";
    return name_.contains("DEVICE") ? "__attribute__ ( ( device ) )" : "";
  }

  bool followsType() const {
    Index at = previous();
    while (code_.isQualifier(at) || code_.isSpecifier(at) || code_.is(at, tok::star, tok::amp))
      at = code_.beforeAttributes(at);
    return code_.isTypeKeyword(at) || (code_.is(at, tok::identifier) && !edits_.isDropped(at)) ||
           (code_.closesAngles(at) && !code_.is(code_.before(at), tok::kw_template));
  }

  /// Whether the code around is whole without the macro.
  bool isSpecifier() const {
    Index at = code_.afterAttributes(next_);
    if (code_.is(previous(), tok::kw_class, tok::kw_struct, tok::kw_namespace, tok::kw_enum))
      return code_.is(at, tok::identifier);
    if (followsParameters() || endsParameter(code_, first_)) return true;
    if (followsType())
      return code_.is(at, tok::identifier, tok::kw_operator, tok::amp) || code_.isQualifier(at) ||
             code_.isSpecifier(at) || code_.startsAttribute(next_) ||
             (code_.is(previous(), tok::identifier) && code_.is(at, tok::semi, tok::equal));
    if (startsStatement() && code_.inDeclarations(first_) &&
        code_.is(at, tok::r_brace, tok::eof, tok::semi))
      return true;
    while (code_.isQualifier(at) || code_.isSpecifier(at)) at = code_.afterAttributes(at + 1);
    if (code_.isTypeKeyword(at) ||
        code_.is(at, tok::kw_for, tok::kw_while, tok::kw_do, tok::kw_if, tok::kw_switch,
                 tok::kw_return, tok::kw_template, tok::kw_typename, tok::kw_struct, tok::kw_class,
                 tok::kw_enum, tok::kw_using, tok::kw_namespace, tok::kw_decltype, tok::tilde,
                 tok::kw_public, tok::kw_private, tok::kw_protected, tok::kw_static_assert,
                 tok::kw_case, tok::coloncolon))
      return true;
    if (code_.is(at, tok::kw_operator))
      return code_.isTypeKeyword(at + 1) || code_.is(at + 1, tok::identifier, tok::kw_const);
    return code_.is(at, tok::identifier) && startsWholeDeclaration(readName(code_, at));
  }

  bool followsParameters() const {
    Index at = previous();
    if (code_.is(at, tok::r_square)) return code_.is(next_, tok::l_brace) || hasArguments_;
    while (code_.is(at, tok::kw_const, tok::kw_noexcept) || code_.name(at) == "override") --at;
    return code_.is(at, tok::r_paren) && code_.inDeclarations(at) &&
           code_.regionInside(code_.partner(at)) == Region::Parameters;
  }

  /// Whether `name` is a type before a declarator, or a constructor.
  bool startsWholeDeclaration(const NameSpan& name) const {
    const Index next = code_.afterAttributes(name.next);
    if (code_.is(next, tok::identifier, tok::star, tok::amp, tok::ampamp, tok::kw_operator) ||
        code_.isQualifier(next) || code_.isSpecifier(next) || code_.isTypeKeyword(next))
      return true;
    if (!code_.is(next, tok::l_paren)) return false;
    const int id = code_.declarationAt(first_);
    const int parent = id < 0 ? -1 : code_.declarations()[id].parent;
    if (looksLikeMacro(code_.name(name.last)) && !code_.is(code_.after(next), tok::l_brace))
      return true;
    return code_.name(name.last) ==
           code_.name(name.last > name.first || parent < 0 ? name.last - 2 : heads_[parent].name);
  }

  /// `MACRO(...)` where a statement begins.
  bool repairStatement() {
    if (keepStatementArguments()) return true;
    if (code_.is(next_, tok::l_brace)) {
      edits_.insert(first_, "if (");
      edits_.insert(next_, ")");
    } else if (code_.is(next_, tok::r_brace) || code_[next_].getIdentifierInfo()) {
      edits_.insert(next_, ";");
    }
    return false;
  }

  /// Of `SWITCH(type, T, launch<T>(); ...)`, keeps the statements as a block.
  bool keepStatementArguments() {
    const Index close = next_ - 1;
    Index start = first_ + 2;
    for (Index at = start; at < close; at = code_.after(at)) {
      const bool isBlock =
          at == start && code_.is(at, tok::l_brace) && code_.regionInside(at) == Region::Block;
      if (isBlock || code_.is(at, tok::semi, tok::kw_if, tok::kw_for)) {
        edits_.replace(first_, start - 1, "{");
        edits_.replace(close, code_.is(next_, tok::semi) ? next_ : close, "; }");
        return true;
      }
      if (code_.is(at, tok::comma)) start = at + 1;
    }
    return false;
  }

  const Outline& code_;
  const std::vector<Head>& heads_;
  Edits& edits_;
  StringRef name_;
  Index first_;
  bool hasArguments_;
  Index next_;
};

}  // namespace

bool repairMacro(const Outline& code, const std::vector<Head>& heads, Index at, Edits& edits) {
  return MacroUse(code, heads, at, edits).repair();
}

}  // namespace widthlint
