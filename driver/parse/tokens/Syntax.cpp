#include "driver/parse/tokens/Syntax.h"

namespace widthlint {
namespace {

using Index = Outline::Index;
using Region = Outline::Region;

bool isPointerMark(const Outline& code, Index at) {
  return code.is(at, tok::star, tok::amp, tok::ampamp);
}

bool isTrailingReturn(const Outline& code, Index arrow) {
  if (code.is(arrow - 1, tok::kw_mutable, tok::kw_noexcept, tok::kw_const, tok::kw_constexpr))
    return true;
  const Index previous = code.beforeAttributes(arrow);
  return code.is(previous, tok::r_paren) &&
         (code.regionInside(code.partner(previous)) == Region::Parameters ||
          code.is(code.before(previous), tok::kw_noexcept) ||
          code.is(code.before(previous), tok::r_square));
}

/// Whether a declaration, or one of a parameter, may begin at `at`.
bool mayStartDeclaration(const Outline& code, Index at) {
  const Index previous = code.beforeAttributes(at);
  if (code.startsStatement(previous + 1)) return code.region(at) != Region::Brackets;
  if (code.is(previous, tok::l_paren) && code.is(previous - 1, tok::kw_for)) return true;
  if (code.is(previous, tok::l_paren) && code.is(previous - 1, tok::kw_if, tok::kw_while)) {
    Index next = readName(code, at).next;
    while (isPointerMark(code, next)) ++next;
    return code.is(next + 1, tok::equal);
  }
  if (code.inAngles(at)) return false;
  if (code.region(at) == Region::Parameters) return code.is(previous, tok::l_paren, tok::comma);
  return code.inDeclarations(at) &&
         (code.closesAngles(previous) || looksLikeMacro(code.name(previous)) ||
          code.is(previous, tok::string_literal, tok::kw_template));
}

/// Whether the `*` or `&` at `mark` ends a type, and is no operator.
bool endsType(const Outline& code, Index mark) {
  Index at = mark;
  while (isPointerMark(code, at)) --at;
  if (code.isTypeKeyword(at) || code.isQualifier(at)) return true;
  if (code.is(at, tok::comma)) return !code.inAngles(mark) && Outline::isScope(code.region(mark));
  if (code.is(at, tok::r_paren))
    return code.is(code.before(at), tok::kw_decltype, tok::kw_typeof, tok::kw___attribute);
  for (;; at -= code.is(at - 1, tok::kw_template) ? 3 : 2) {
    if (code.closesAngles(at)) at = code.before(at);
    if (!code.is(at, tok::identifier)) return false;
    if (!code.is(code.is(at - 1, tok::kw_template) ? at - 2 : at - 1, tok::coloncolon)) break;
    if (!code.is(at - 2, tok::identifier, tok::coloncolon) && !code.closesAngles(at - 2)) {
      --at;
      break;
    }
  }
  return mayStartDeclaration(code, at) || code.isQualifier(at - 1) || code.isSpecifier(at - 1) ||
         code.is(at - 1, tok::kw_typename, tok::kw_struct, tok::kw_class, tok::kw_union,
                 tok::kw_enum, tok::identifier) ||
         (code.inAngles(at) && code.is(at - 2, tok::kw_template));
}

bool followsTypeMarker(const Outline& code, Index first) {
  const Index previous = code.beforeAttributes(first);
  if (code.is(previous, tok::less))
    return code.is(previous - 1, tok::kw_static_cast, tok::kw_reinterpret_cast, tok::kw_const_cast,
                   tok::kw_dynamic_cast);
  if (code.is(previous, tok::equal))
    return code.is(code.beforeAttributes(previous) - 1, tok::kw_using) ||
           code.is(previous - 1, tok::kw_typename, tok::kw_class) ||
           code.is(previous - 2, tok::kw_typename, tok::kw_class);
  return code.isQualifier(previous) || code.isSpecifier(previous) ||
         code.is(previous, tok::kw_typename, tok::kw_new, tok::kw_operator, tok::arrow);
}

bool isCast(const Outline& code, const NameSpan& name) {
  const Index operand = name.next + 1;
  return code.is(name.first - 1, tok::l_paren) && code.is(name.next, tok::r_paren) &&
         !code.is(name.first - 2, tok::identifier, tok::kw_if, tok::kw_while, tok::kw_switch,
                  tok::kw_constexpr, tok::r_square, tok::kw_decltype, tok::kw_sizeof,
                  tok::greatergreatergreater) &&
         !code.closesAngles(name.first - 2) &&
         !(code.is(operand, tok::l_paren) && code.is(operand + 1, tok::r_paren)) &&
         (code.is(operand, tok::identifier, tok::l_paren, tok::kw_sizeof, tok::kw_this, tok::tilde,
                  tok::l_brace) ||
          code[operand].isLiteral());
}

}  // namespace

NameSpan readName(const Outline& code, Index first) {
  NameSpan name{.first = first};
  Index at = code.is(first, tok::coloncolon) ? first + 1 : first;
  while (true) {
    name.last = at;
    name.next = at + 1;
    if (code.opensAngles(at + 1)) {
      const Index closer = code.anglePartner(at + 1);
      name.next = code.anglePartner(closer) == at + 1 ? closer + 1 : closer;
    }
    at = name.next + (code.is(name.next + 1, tok::kw_template) ? 2 : 1);
    if (!code.is(name.next, tok::coloncolon) || !code.is(at, tok::identifier)) return name;
  }
}

bool startsName(const Outline& code, Index at) {
  if (code.is(at, tok::coloncolon))
    return code.is(at + 1, tok::identifier) && !code.is(at - 1, tok::identifier) &&
           !code.closesAngles(at - 1) && !code.is(code.before(at - 1), tok::kw_decltype);
  if (!code.is(at, tok::identifier)) return false;
  const Index previous = code.is(at - 1, tok::kw_template, tok::tilde) ? at - 2 : at - 1;
  if (code.is(previous, tok::arrow)) return isTrailingReturn(code, previous);
  return !code.is(previous, tok::coloncolon, tok::period);
}

bool endsParameter(const Outline& code, Index at) {
  return code.region(at) == Region::Parameters && looksLikeMacro(code.name(at)) &&
         code.is(at + 1, tok::comma, tok::r_paren) && code.is(at - 1, tok::identifier) &&
         !looksLikeMacro(code.name(at - 1)) &&
         (code.is(at - 2, tok::star) || code.isTypeKeyword(at - 2));
}

bool isDeclarator(const Outline& code, Index at) {
  if (!code.is(at + 1, tok::equal, tok::semi, tok::comma, tok::l_paren, tok::r_paren, tok::l_square,
               tok::l_brace, tok::r_brace, tok::colon, tok::greater, tok::kw___attribute,
               tok::kw_asm, tok::kw_alignas) &&
      !(looksLikeMacro(code.name(at + 1)) &&
        (code.is(at + 2, tok::semi, tok::equal) || endsParameter(code, at + 1))))
    return false;
  const Index previous = code.beforeAttributes(at);
  if (endsParameter(code, at)) return false;
  if (code.region(at) == Region::Enum) return code.is(previous, tok::l_brace, tok::comma);
  if (code.isQualifier(previous) || code.isSpecifier(previous)) {
    const Index type = code.beforeAttributes(previous);
    return code.isTypeKeyword(type) || code.isQualifier(type) || isPointerMark(code, type) ||
           (code.is(type, tok::identifier) && !looksLikeMacro(code.name(type))) ||
           (code.isQualifier(previous) && code.is(type, tok::identifier, tok::r_paren)) ||
           (code.closesAngles(type) && !code.is(code.before(type), tok::kw_template));
  }
  if (code.closesAngles(previous)) return !code.is(code.before(previous), tok::kw_template);
  if (code.isTypeKeyword(previous) || code.is(previous, tok::identifier, tok::ellipsis))
    return true;
  if (isPointerMark(code, previous)) {
    // `(*callback)(int)`, `(&row)[4]`, and `[&alias = value]`
    if (code.is(previous - 1, tok::l_paren) && code.is(at + 1, tok::r_paren))
      return code.is(at + 2, tok::l_paren, tok::l_square) &&
             (code.isTypeKeyword(previous - 2) || code.isQualifier(previous - 2) ||
              code.is(previous - 2, tok::identifier) || code.closesAngles(previous - 2) ||
              (code.is(previous - 2, tok::star) && endsType(code, previous - 2)));
    if (code.is(previous - 1, tok::l_square, tok::comma) && code.is(at + 1, tok::equal))
      return true;
    return endsType(code, previous);
  }
  if (code.is(previous, tok::r_paren))
    return code.is(code.before(previous), tok::kw_decltype, tok::kw_typeof);
  if (code.is(previous, tok::comma, tok::l_square) && code.is(at + 1, tok::equal)) return true;
  if (code.is(previous, tok::r_brace))
    return Outline::isBody(code.regionInside(code.partner(previous))) &&
           code.regionInside(code.partner(previous)) != Region::Namespace;
  return code.is(previous, tok::comma) && !code.inAngles(at) && Outline::isScope(code.region(at)) &&
         !(code.inDeclarations(at) && code.is(at + 1, tok::l_paren, tok::l_brace) &&
           code.is(previous - 1, tok::r_paren, tok::r_brace) && code.isProjectCode(at));
}

bool opensBindings(const Outline& code, Index at) {
  do --at;
  while (isPointerMark(code, at) || code.isQualifier(at));
  return code.is(at, tok::kw_auto);
}

bool isUnderlyingType(const Outline& code, const NameSpan& name) {
  if (!code.is(name.first - 1, tok::colon)) return false;
  Index at = name.first - 2;
  while (code.is(at, tok::identifier, tok::coloncolon)) --at;
  at = code.beforeAttributes(at + 1);
  return code.is(code.is(at, tok::kw_class, tok::kw_struct) ? at - 1 : at, tok::kw_enum);
}

Role roleOf(const Outline& code, const NameSpan& name) {
  const Index next = code.afterAttributes(name.next);
  if (followsTypeMarker(code, name.first) || code.is(next, tok::identifier, tok::kw_operator) ||
      code.isQualifier(next) || code.isSpecifier(next) || isCast(code, name))
    return Role::Type;
  if (code.is(next, tok::l_brace) && !code.is(name.first - 1, tok::kw_requires)) return Role::Type;
  if (isPointerMark(code, next)) {
    Index end = next;
    while (isPointerMark(code, end)) ++end;
    if (code.isQualifier(end) || code.closesAngles(end) ||
        code.is(end, tok::r_paren, tok::comma, tok::kw_operator, tok::semi) ||
        (code.is(end, tok::ellipsis) &&
         (code.inAngles(end) || code.region(end) == Region::Parameters)))
      return Role::Type;
  }
  if (mayStartDeclaration(code, name.first) &&
      (code.region(name.first) != Region::Block && code.region(name.first) != Region::Brackets
           ? !code.is(next, tok::l_paren) || code.is(next + 1, tok::star, tok::amp)
           : isPointerMark(code, next)))
    return Role::Type;
  if (code.inAngles(name.first) && code.is(name.first - 1, tok::less, tok::comma) &&
      (code.is(next, tok::comma, tok::ellipsis) || code.closesAngles(next)))
    return Role::Either;
  return code.is(name.first - 2, tok::kw_sizeof, tok::kw_alignof, tok::kw_typeid) &&
                 code.is(next, tok::r_paren)
             ? Role::Either
             : Role::Value;
}

}  // namespace widthlint
