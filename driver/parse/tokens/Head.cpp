#include "driver/parse/tokens/Head.h"

namespace widthlint {
namespace {

using Index = Outline::Index;
using Declaration = Outline::Declaration;
using enum Head::Kind;

Index findColon(const Outline& code, Index at, Index end) {
  while (at < end && !code.is(at, tok::colon)) at = code.after(at);
  return at < end ? at : 0;
}

/// Whether further declarators follow.
bool listsMore(const Outline& code, Index at, Index end) {
  while (at < end && !code.is(at, tok::comma)) at = code.after(at);
  return at < end;
}

Head functionHead(const Outline& code, const Declaration& declaration, Head::Kind kind, Index name,
                  Index parameters) {
  return {kind, name, parameters, findColon(code, parameters, declaration.body),
          code.is(code.is(name - 1, tok::tilde) ? name - 2 : name - 1, tok::coloncolon)};
}

/// Whether `NAME(...)` is a macro in front of the real declaration.
bool decorates(const Outline& code, Index name, Index parameters) {
  const Index next = code.after(parameters);
  return looksLikeMacro(code.name(name)) &&
         (code.is(next, tok::identifier, tok::kw_template, tok::kw_struct, tok::kw_class,
                  tok::kw_using, tok::kw_namespace, tok::kw_enum) ||
          code.isTypeKeyword(next) || code.isSpecifier(next) || code.startsAttribute(next));
}

Head readHead(const Outline& code, const Declaration& declaration) {
  // Whatever stands before an opening namespace, it must stay.
  if (declaration.body == declaration.last) return {};
  Index name = 0;
  bool afterClassKey = false;
  Index previousName = 0;
  for (Index at = code.afterAttributes(declaration.first); at <= declaration.last;
       at = code.afterAttributes(code.after(at))) {
    switch (code[at].getKind()) {
      case tok::kw_static_assert: return {Assertion};
      case tok::kw_namespace:
      case tok::kw_enum: return {};
      case tok::kw_using:
        if (code.is(code.afterAttributes(at + 2), tok::equal)) return {Alias, at + 1};
        if (code.is(at + 1, tok::kw_namespace) || !code.is(declaration.last - 1, tok::identifier))
          return {};
        return {Alias, declaration.last - 1};
      case tok::kw_class:
      case tok::kw_struct:
      case tok::kw_union: afterClassKey = true; break;
      case tok::kw_operator: {
        Index parameters = at + 2;
        while (parameters < declaration.last && !code.is(parameters, tok::l_paren)) ++parameters;
        return functionHead(code, declaration, Operator, at, parameters);
      }
      case tok::identifier:
        if (code.name(at) != "final") previousName = std::exchange(name, at);
        break;
      case tok::l_paren:
        if (code.is(at - 1, tok::kw_decltype, tok::kw_typeof, tok::kw_explicit)) break;
        if (!name || code.is(at + 1, tok::star, tok::amp) || code.after(name + 1) < at - 1 ||
            (at != name + 1 && !code.opensAngles(name + 1)))
          return {};
        if (decorates(code, name, at)) break;
        if (!declaration.body && listsMore(code, at, declaration.last)) return {};
        return functionHead(code, declaration, Function, name, at);
      case tok::kw_requires:
        // A constraint holds names and parentheses of its own.
        while (code.is(at, tok::kw_requires, tok::ampamp, tok::pipepipe, tok::coloncolon)) {
          if (code.is(at + 1, tok::kw_requires)) return {};
          at = code.after(at + 1);
          if (code.opensAngles(at)) at = code.after(at);
        }
        at = code.before(at - 1) + 1;
        break;
      case tok::colon:
      case tok::l_brace:
        if (!afterClassKey) return {name ? Variable : Other, name};
        // A declarator may follow the class.
        for (Index rest = at; rest < declaration.body; rest = code.after(rest))
          if (code.is(rest, tok::l_brace)) return {};
        if (!name || code.after(declaration.body) != declaration.last) return {};
        return {Class, name, 0, code.is(at, tok::colon) ? at : 0,
                code.is(name - 1, tok::coloncolon)};
      case tok::comma: return {};
      case tok::equal:
      case tok::semi:
        if (!name || listsMore(code, at, declaration.last)) return {};
        return {afterClassKey && !previousName ? Class : Variable, name};
      default: break;
    }
  }
  return {};
}

}  // namespace

std::vector<Head> readHeads(const Outline& code) {
  std::vector<Head> heads;
  heads.reserve(code.declarations().size());
  for (const Declaration& declaration : code.declarations())
    heads.push_back(readHead(code, declaration));
  return heads;
}

bool overrides(const Outline& code, const Declaration& function) {
  for (Index at = function.first; at <= function.last; at = code.after(at))
    if (code.name(at) == "override" || code.name(at) == "final") return true;
  return false;
}

bool hasAttribute(const Outline& code, Index first, Index end, llvm::StringRef name) {
  for (Index at = first; at < end; ++at)
    if (code.is(at, tok::kw___attribute) && code.name(at + 3) == name) return true;
  return false;
}

}  // namespace widthlint
