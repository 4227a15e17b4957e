#include "driver/parse/tokens/Outline.h"

#include "llvm/ADT/StringExtras.h"

namespace widthlint {

struct Outline::Frame {
  Index closer = 0;
  Region region = Region::Namespace;
  unsigned space = 0;
  bool listsDeclarations = true;
  int around = -1;              ///< The declaration that holds the frame.
  int current = -1;             ///< The one of its own that is being read.
  Region next = Region::Block;  ///< What the next brace opens.
  Index keyword = 0;            ///< The `namespace` that said so.
  Index anglesEnd = 0;
  bool assigns = false;
};

Outline::Outline(const Tokens& tokens)
    : tokens_(tokens), places_(tokens.all.size()), namespaces_(1) {
  pairBrackets();
  std::vector<Frame> frames{{.closer = size()}};
  for (Index at = 0; at + 1 < size(); ++at) {
    if (at == frames.back().closer) frames.pop_back();
    Frame& frame = frames.back();
    Place& place = places_[at];
    place.region = frame.region;
    place.space = frame.space;
    place.inAngles = at < frame.anglesEnd;
    place.inHead = frame.listsDeclarations;
    if (is(at, tok::less)) {
      pairAngles(at, holdsDeclarations(frame.region) || frame.region == Region::Parameters);
      frame.anglesEnd = std::max(frame.anglesEnd, anglePartner(at));
    }
    const std::optional<Frame> inner =
        partner(at) > at ? std::optional(open(frame, at)) : std::nullopt;
    if (inner) place.inside = inner->region;
    place.declaration = frame.around;
    if (frame.listsDeclarations) noteDeclaration(frame, at);
    if (!place.inAngles) noteHead(frame, at);
    if (!inner) continue;
    frames.push_back(*inner);
    frames.back().around = place.declaration;
  }
}

void Outline::pairBrackets() {
  std::vector<Index> openers;
  for (Index at = 0; at < size(); ++at) {
    if (is(at, tok::l_brace, tok::l_paren, tok::l_square)) {
      openers.push_back(at);
      deepestNesting_ = std::max<unsigned>(deepestNesting_, openers.size());
    } else if (is(at, tok::r_brace, tok::r_paren, tok::r_square)) {
      // Braces win, so that a stray parenthesis spoils one block only.
      while (is(at, tok::r_brace) && !openers.empty() && !is(openers.back(), tok::l_brace))
        openers.pop_back();
      if (openers.empty() || is(at, tok::r_brace) != is(openers.back(), tok::l_brace)) continue;
      places_[openers.back()].toPartner = at - openers.back();
      places_[at].toPartner = openers.back() - at;
      openers.pop_back();
    }
  }
}

/// Decides whether `less` opens template arguments, from what lies between it and a later `>`.
void Outline::pairAngles(Index less, bool inHead) {
  constexpr Index kLongestArguments = 4000;
  const auto followsKeyword = [&](Index at) {
    return is(at - 1, tok::kw_template, tok::kw_static_cast, tok::kw_reinterpret_cast,
              tok::kw_const_cast, tok::kw_dynamic_cast);
  };
  const auto isSpaced = [&](Index at) {
    return (*this)[at].hasLeadingSpace() && (*this)[at + 1].hasLeadingSpace();
  };
  const bool certain = followsKeyword(less) || is(less - 2, tok::kw_template);
  if (!certain && !is(less - 1, tok::identifier, tok::r_square)) return;
  if (is(less - 1, tok::r_square) && !is(less + 1, tok::kw_typename, tok::kw_class)) return;

  int depth = 1;
  bool hasLogic = false;
  bool hasSpacedLess = false;
  Index at = less + 1;
  for (; depth > 0; at = partner(at) + 1) {
    if (at > less + kLongestArguments || is(at, tok::eof, tok::semi) || partner(at) < at) return;
    if (is(at, tok::l_brace) && is(partner(at) - 1, tok::semi)) return;
    if (is(at, tok::less) && (followsKeyword(at) || (is(at - 1, tok::identifier) && !isSpaced(at))))
      ++depth;
    else if (isAngle(at) && !is(at, tok::less))
      depth -= static_cast<int>((*this)[at].getLength());
    else if (is(at, tok::less))
      hasSpacedLess = true;
    else if (depth == 1)
      hasLogic |= is(at, tok::pipepipe, tok::question, tok::equal, tok::pipe, tok::caret) ||
                  (is(at, tok::ampamp, tok::amp) && !is(at + 1, tok::greater, tok::comma));
  }
  const Index closer = at - 1;
  if (!certain) {
    if ((*this)[at].isLiteral() || (isSpaced(less) && isSpaced(closer) && hasLogic)) return;
    if (hasLogic && !inHead && is(at, tok::identifier, tok::minus, tok::kw_sizeof) &&
        !is(at + 1, tok::equal, tok::semi))
      return;
    if (depth < 0 && !places_[less].inAngles && !(hasSpacedLess && !isSpaced(less))) return;
  }
  places_[less].toPartner = closer - less;
  if (places_[closer].toPartner == 0) places_[closer].toPartner = less - closer;
}

/// Follows the head of a declaration, to learn what its brace will open.
void Outline::noteHead(Frame& frame, Index at) const {
  switch ((*this)[at].getKind()) {
    case tok::kw_namespace:
      frame.next = Region::Namespace;
      frame.keyword = at;
      break;
    case tok::kw_enum: frame.next = Region::Enum; break;
    case tok::kw_class:
    case tok::kw_struct:
    case tok::kw_union:
      if (!is(at - 1, tok::kw_enum)) frame.next = Region::Class;
      break;
    case tok::l_paren:
      if (is(at - 1, tok::identifier) && !looksLikeMacro(name(at - 1))) frame.next = Region::Block;
      break;
    case tok::equal:
      frame.assigns = !is(at - 1, tok::kw_operator);
      frame.next = Region::Block;
      break;
    case tok::semi: frame.assigns = false; [[fallthrough]];
    case tok::l_brace:
    case tok::kw_operator: frame.next = Region::Block; break;
    default: break;
  }
}

void Outline::noteDeclaration(Frame& frame, Index at) {
  if (frame.current < 0) {
    if (is(at, tok::r_brace) || (*this)[at].isAnnotation()) return;
    frame.current = static_cast<int>(declarations_.size());
    declarations_.push_back({.first = at, .parent = frame.around});
  }
  Declaration& declaration = declarations_[frame.current];
  declaration.last = std::max(at, partner(at));
  places_[at].declaration = frame.current;
  bool ends = is(at, tok::semi) || (is(at, tok::colon) && startsStatement(at + 1));
  if (is(at, tok::l_brace) && !inAngles(at)) {
    declaration.body = at;
    if (regionInside(at) == Region::Namespace) {
      declaration.last = at;
      places_[at].declaration = frame.around;
      ends = true;
    }
  } else if (is(at, tok::r_brace) && partner(at) == declaration.body && !frame.assigns &&
             !isBody(regionInside(declaration.body))) {
    // Otherwise the braces initialize a variable, or a member before a constructor's body.
    ends = !is(at + 1, tok::semi, tok::comma, tok::l_brace, tok::ellipsis, tok::kw_catch) &&
           !(is(declaration.body - 1, tok::r_paren) &&
             is(before(declaration.body - 1), tok::kw_requires) &&
             is(before(declaration.body - 1) - 1, tok::kw_requires)) &&
           !is(declaration.body - 1, tok::kw_requires);
  }
  if (ends) frame.current = -1;
}

Outline::Frame Outline::open(const Frame& outer, Index at) {
  Frame inner{.closer = partner(at), .region = Region::Brackets, .space = outer.space};
  if (is(at, tok::l_brace)) {
    inner.region = regionOfBrace(outer, at);
    if (outer.next == Region::Namespace)
      inner.space = openNamespace(outer.space, outer.keyword, at);
  } else if (is(at, tok::l_paren)) {
    Index previous = beforeAttributes(at);
    while (looksLikeMacro(name(previous))) --previous;
    const bool ofLambda =
        is(previous, tok::r_square) && (!is(partner(previous) - 1, tok::identifier, tok::r_square));
    const bool ofFunction = holdsDeclarations(outer.region) && !outer.assigns && !inAngles(at) &&
                            !is(at - 1, tok::kw_static_assert, tok::kw_decltype, tok::kw_noexcept,
                                tok::kw_requires, tok::kw_sizeof, tok::kw_alignas);
    const bool ofFunctionType =
        is(previous, tok::kw_void) || (is(previous, tok::r_paren) && is(previous - 1, tok::star) &&
                                       is(previous - 2, tok::l_paren));
    if (ofLambda || ofFunction || ofFunctionType || is(at - 1, tok::kw_catch, tok::kw_requires))
      inner.region = Region::Parameters;
  }
  inner.listsDeclarations = outer.listsDeclarations && holdsDeclarations(inner.region);
  return inner;
}

Outline::Region Outline::regionOfBrace(const Frame& outer, Index at) const {
  if (is(at - 1, tok::string_literal) && is(at - 2, tok::kw_extern)) return outer.region;
  if (outer.next != Region::Block && !inAngles(at)) return outer.next;
  if (is(at - 1, tok::r_paren, tok::kw_else, tok::kw_do, tok::semi)) return Region::Block;
  for (Index inside = at + 1; inside < partner(at); inside = std::max(inside, partner(inside)) + 1)
    if (is(inside, tok::semi, tok::kw_if, tok::kw_for, tok::kw_while, tok::kw_switch,
           tok::kw_try) ||
        (is(inside, tok::l_brace) && is(partner(inside) - 1, tok::semi) &&
         is(inside - 1, tok::l_brace, tok::r_brace)))
      return Region::Block;
  return Region::Brackets;
}

unsigned Outline::openNamespace(unsigned space, Index keyword, Index brace) {
  bool isInline = is(keyword - 1, tok::kw_inline);
  for (Index at = keyword; at < brace; at = after(at)) {
    isInline |= is(at, tok::kw_inline);
    if (!is(at, tok::identifier) || is(at + 1, tok::identifier, tok::l_paren)) continue;
    namespaces_.push_back({name(at), space, std::exchange(isInline, false)});
    space = namespaces_.size() - 1;
  }
  return space;
}

llvm::StringRef Outline::name(Index at) const {
  return is(at, tok::identifier) ? (*this)[at].getIdentifierInfo()->getName() : "";
}

bool Outline::isTypeKeyword(Index at) const {
  return is(at, tok::kw_void, tok::kw_bool, tok::kw_char, tok::kw_short, tok::kw_int, tok::kw_long,
            tok::kw_signed, tok::kw_unsigned, tok::kw_float, tok::kw_double, tok::kw_auto,
            tok::kw_half, tok::kw___int128, tok::kw__Float16, tok::kw___bf16, tok::kw_wchar_t,
            tok::kw_char8_t, tok::kw_char16_t, tok::kw_char32_t, tok::kw___float128, tok::kw__Bool,
            tok::kw_image1d_t, tok::kw_image1d_buffer_t, tok::kw_image2d_t, tok::kw_image2d_array_t,
            tok::kw_image3d_t);
}

bool Outline::isQualifier(Index at) const {
  return is(at, tok::kw_const, tok::kw_volatile, tok::kw_restrict, tok::kw___global,
            tok::kw___local, tok::kw___constant, tok::kw___private, tok::kw___generic);
}

bool Outline::isSpecifier(Index at) const {
  return is(at, tok::kw_static, tok::kw_inline, tok::kw_constexpr, tok::kw_consteval,
            tok::kw_extern, tok::kw_typedef, tok::kw_friend, tok::kw_virtual, tok::kw_explicit,
            tok::kw_mutable, tok::kw_thread_local, tok::kw_register, tok::kw___kernel);
}

bool Outline::startsAttribute(Index at) const {
  return is(at, tok::kw___attribute, tok::kw_alignas, tok::kw___declspec) ||
         (is(at, tok::l_square) && is(at + 1, tok::l_square));
}

Outline::Index Outline::afterAttributes(Index at) const {
  while (startsAttribute(at)) at = after(is(at, tok::l_square) ? at : at + 1);
  return at;
}

Outline::Index Outline::beforeAttributes(Index at) const {
  for (--at; partner(at) < at;) {
    const Index first = is(at, tok::r_paren) ? partner(at) - 1 : partner(at);
    if (!startsAttribute(first)) break;
    at = first - 1;
  }
  return at;
}

bool Outline::startsStatement(Index at) const {
  if (is(at - 1, tok::l_brace)) return region(at) != Region::Brackets;
  if (is(at - 1, tok::colon))
    return is(at - 2, tok::kw_public, tok::kw_protected, tok::kw_private, tok::kw_default);
  return is(at - 1, tok::eof, tok::semi, tok::r_brace) || (*this)[at - 1].isAnnotation();
}

Outline::Index Outline::endOfStatement(Index at) const {
  while (!is(at, tok::semi, tok::eof) && partner(at) >= at) at = partner(at) + 1;
  return at;
}

bool looksLikeMacro(llvm::StringRef name) {
  if (name.starts_with("__") && name.ends_with("__")) return true;
  return name.size() > 1 && llvm::none_of(name, llvm::isLower) && llvm::any_of(name, llvm::isUpper);
}

}  // namespace widthlint
