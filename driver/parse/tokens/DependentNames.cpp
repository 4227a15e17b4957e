#include "driver/parse/tokens/DependentNames.h"

#include "driver/parse/tokens/Repair.h"
#include "driver/parse/tokens/Syntax.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

namespace widthlint {
namespace {

using Index = Outline::Index;

/// `head` is that of the declaration around the name, if the name lies outside all its brackets.
bool needsTemplate(const Outline& code, Index at, const Head* head) {
  if (!code.opensAngles(at + 1) || code[at + 1].hasLeadingSpace() ||
      code.is(at - 1, tok::kw_template, tok::tilde) ||
      (head && head->isQualified && readName(code, at).last == head->name))
    return false;
  return code.is(at - 1, tok::coloncolon) || code.is(code.after(at + 1), tok::l_paren);
}

bool needsTypename(const Outline& code, const DeclaredNames& names, const NameSpan& name,
                   const Head* head) {
  if (name.first == name.last || names.isNamespace(code.name(name.last - 2)) ||
      code.is(name.next, tok::coloncolon, tok::r_paren) ||
      code.is(name.first - 1, tok::kw_typename, tok::kw_struct, tok::kw_class, tok::kw_enum,
              tok::kw_using, tok::kw_namespace, tok::kw_public, tok::kw_private, tok::kw_protected,
              tok::colon, tok::kw_template) ||
      (head && head->name && head->kind != Head::Kind::Alias && name.last >= head->name))
    return false;
  // `Type name(Traits::value, 1);` looks like a function with parameters.
  if (code.region(name.first) == Outline::Region::Parameters &&
      !code.is(name.next, tok::identifier, tok::star, tok::amp, tok::kw_const))
    return false;
  return roleOf(code, name) == Role::Type;
}

}  // namespace

void markDependentNames(const Outline& code, const std::vector<Head>& heads,
                        const DeclaredNames& names, const llvm::DenseSet<Index>& qualified,
                        Edits& edits) {
  for (Index at = 0; at < code.size(); ++at) {
    if (!code.is(at, tok::identifier) || !code.isProjectCode(at) || edits.isDropped(at)) continue;
    const int id = code.declarationAt(at);
    const Head* head = id >= 0 && code.inHead(at) && !code.inAngles(at) ? &heads[id] : nullptr;
    if (!startsName(code, at)) {
      if (needsTemplate(code, at, head)) edits.insert(at, "template");
    } else if (!qualified.contains(at) && needsTypename(code, names, readName(code, at), head)) {
      edits.insert(at, "typename");
    }
  }
}

void defineOpaqueType(const Outline& code, Edits& edits) {
  const llvm::StringRef name = kOpaqueType;
  constexpr const char* kStart =
      "struct {0} {{ {0} ( ) = default ; "
      "template < class ... A > constexpr {0} ( const A & ... ) {{ } "
      "template < class T > operator T ( ) const ; "
      "template < class ... A > {1} operator ( ) ( const A & ... ) const ; "
      "template < class A > {1} operator [ ] ( const A & ) const ; "
      "{0} & operator * ( ) const ; "
      "{0} * operator -> ( ) const ;";
  llvm::SetVector<llvm::StringRef> members;
  for (Index at = 0; at < code.size(); ++at)
    if (code.is(at - 1, tok::period, tok::arrow) && code.is(at, tok::identifier) &&
        code.isProjectCode(at))
      members.insert(code.name(at));

  std::string words = llvm::formatv(kStart, name, kUnknownScope);
  for (const llvm::StringRef member : members)
    words += (" static " + name + " " + member + " ;").str();
  edits.predefine(words + " } ;");
}

}  // namespace widthlint
