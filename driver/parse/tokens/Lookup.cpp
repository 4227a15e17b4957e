#include "driver/parse/tokens/Lookup.h"

#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

using Index = Outline::Index;
using enum Scope::Kind;

Scopes everywhere() { return {{Any}, {Standard}, {Libraries}, {Classes}}; }

bool isClassKey(const Outline& code, Index at) {
  return code.is(at, tok::kw_struct, tok::kw_class, tok::kw_union, tok::kw_enum);
}

/// The names in the list that `open` begins. A name follows its type and ends its declarator.
llvm::SmallVector<Index> parameterNames(const Outline& code, Index open) {
  llvm::SmallVector<Index> names;
  bool isInDefault = false;
  for (Index at = open + 1; at + 1 < code.after(open); at = code.after(at)) {
    if (code.is(at, tok::equal, tok::comma)) isInDefault = code.is(at, tok::equal);
    const bool followsType =
        code.is(at - 1, tok::identifier, tok::star, tok::amp, tok::ampamp, tok::ellipsis) ||
        (code.opensAngles(open) && code.is(at - 1, tok::kw_class, tok::kw_typename)) ||
        code.closesAngles(at - 1) || code.isTypeKeyword(at - 1);
    if (!isInDefault && followsType && code.is(at, tok::identifier) &&
        code.is(at + 1, tok::comma, tok::r_paren, tok::greater, tok::equal))
      names.push_back(at);
  }
  return names;
}

}  // namespace

Lookup::Lookup(const Outline& code, llvm::ArrayRef<Head> heads) : code_(code), heads_(heads) {
  for (const Outline::Namespace& space : code.namespaces()) {
    isStandard_.push_back(space.parent == 0 ? space.name == "std" || space.name.starts_with("__")
                                            : static_cast<bool>(isStandard_[space.parent]));
    isLibraryNamespace_[space.name] |= !isStandard_.back();
  }
  for (const auto [id, head] : llvm::enumerate(heads)) {
    if (head.kind == Head::Kind::Class) classes_.insert(code.name(head.name));
    if (head.kind == Head::Kind::Alias ||
        (head.name && isDeclared(tok::kw_typedef, static_cast<int>(id))))
      aliases_.insert(code.name(head.name));
    const int parent = code.declarations()[id].parent;
    if (parent >= 0 && head.name && !isDeclared(tok::kw_friend, static_cast<int>(id)))
      members_.insert({parent, code[head.name].getIdentifierInfo()});
  }
}

bool Lookup::isDeclared(tok::TokenKind specifier, int declaration) const {
  for (Index at = code_.declarations()[declaration].first; at < heads_[declaration].name;
       at = code_.after(at))
    if (code_.is(at, specifier)) return true;
  return false;
}

Scopes Lookup::scopesOf(int declaration) const {
  const auto [first, last, parent, body] = code_.declarations()[declaration];
  if (heads_[declaration].isQualified) return {{Any}};
  if (parent >= 0)
    return isDeclared(tok::kw_friend, declaration) ? Scopes{{Any}}
                                                   : Scopes{{Classes}, {OneClass, parent}};
  return {{code_.namespaceAt(first) == 0 || isInStandardLibrary(first) ? Standard : Libraries}};
}

Scopes Lookup::searchedFor(Index at, int declaration) {
  // A project's code is often broken for want of a header, and then its tokens mislead.
  if (code_.owner(at) != Owner::ThirdParty) return everywhere();
  const Index before = code_.is(at - 1, tok::kw_template) ? at - 2 : at - 1;
  if (code_.is(before, tok::coloncolon)) return searchedAfterQualifier(before - 1);
  if (!code_.is(before, tok::period, tok::arrow) && isParameter(at, declaration)) return {};
  if (code_.is(at + 1, tok::coloncolon) || code_.is(before, tok::tilde)) return everywhere();
  if (!code_.is(before, tok::period, tok::arrow)) return searchedUnqualified(at, declaration);
  // Any other arrow may begin a result type.
  if (code_.is(before, tok::period) || code_.is(before - 1, tok::identifier, tok::kw_this))
    return {{Any}, {Classes}};
  return everywhere();
}

Scopes Lookup::searchedAfterQualifier(Index qualifier) const {
  if (!code_.is(qualifier, tok::identifier)) return everywhere();
  const bool isNamespace = isLibraryNamespace_.contains(code_.name(qualifier));
  if (isNamespace == isClass(qualifier)) return everywhere();
  if (!isNamespace) return {{Any}, {Classes}};
  if (aliases_.contains(code_.name(qualifier))) return everywhere();
  if (!isLibraryNamespace_.lookup(code_.name(qualifier))) return {{Any}, {Standard}};
  return {{Any}, {Standard}, {Libraries}};
}

Scopes Lookup::searchedUnqualified(Index at, int declaration) const {
  const Head& head = heads_[declaration];
  const Outline::Declaration& own = code_.declarations()[declaration];
  // A virtual function needs those that it overrides, and those that override it.
  if (at == head.name && own.parent >= 0 && head.isFunction() &&
      (isDeclared(tok::kw_virtual, declaration) || overrides(code_, own)))
    return {{Any}, {Classes}};
  if (at != head.name && isClassKey(code_, at - 1)) return everywhere();
  bool mayBeInherited = head.isQualified;
  for (int around = own.parent; around >= 0; around = code_.declarations()[around].parent) {
    if (!mayBeInherited && members_.contains({around, code_[at].getIdentifierInfo()}))
      return {{Any}, {OneClass, around}};
    mayBeInherited |= heads_[around].colon || heads_[around].isQualified ||
                      heads_[around].kind != Head::Kind::Class;
  }
  return mayBeInherited ? everywhere() : Scopes{{Any}, {Standard}, {Libraries}};
}

bool Lookup::isParameter(Index at, int declaration) {
  const Head& head = heads_[declaration];
  if (std::exchange(current_, declaration) != declaration) {
    parameters_.clear();
    if (head.isFunction()) parameters_ = parameterNames(code_, head.parameters);
    for (int around = declaration; around >= 0; around = code_.declarations()[around].parent)
      if (const Index first = code_.declarations()[around].first; code_.is(first, tok::kw_template))
        parameters_.append(parameterNames(code_, first + 1));
  }
  // In a constructor's `size(size)`, the first is a member, or a base.
  if (head.isFunction() && head.colon && at > head.colon && code_.inHead(at)) return false;
  return llvm::any_of(parameters_, [&](Index name) {
    // Only a type or a namespace can stand before `::`.
    return name <= at && code_[name].getIdentifierInfo() == code_[at].getIdentifierInfo() &&
           (code_.inAngles(name) || !code_.is(at + 1, tok::coloncolon));
  });
}

}  // namespace widthlint
