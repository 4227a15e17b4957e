#include "driver/parse/tokens/DeclaredNames.h"

#include "driver/parse/tokens/Syntax.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"

namespace widthlint {
namespace {

using llvm::StringRef;
using Index = Outline::Index;
using Kind = DeclaredNames::Kind;
using Region = Outline::Region;

// Scopes that are no namespace.
constexpr StringRef kMembers = "#members";
constexpr StringRef kNamespaces = "#namespaces";
constexpr StringRef kAnnounced = "#announced";
constexpr StringRef kTypes = "#types";
constexpr StringRef kOwnFunctions = "#functions";

uint64_t fact(Kind kind, StringRef name, StringRef scope) {
  const uint64_t hash = llvm::xxh3_64bits(name) + 31 * llvm::xxh3_64bits(scope);
  // DenseSet keeps the highest values for itself.
  return (hash >> 1U) + static_cast<uint64_t>(kind);
}

}  // namespace

class DeclaredNames::Collector {
 public:
  explicit Collector(DeclaredNames& names) : names_(names), code_(names.code_) {}

  void run() {
    for (const Outline::Namespace& space : code_.namespaces()) {
      if (space.name.empty()) continue;
      const StringRef parent = code_.namespaces()[space.parent].name;
      addNamespace(space.name, parent);
      if (space.isInline) addImport(parent, space.name);
    }
    for (Index at = 0; at < code_.size(); ++at) {
      if (code_.startsAttribute(at)) at = code_.afterAttributes(at);
      // What a library declares inside its functions cannot be seen from the project.
      if (code_.is(at, tok::l_brace) && !code_.isProjectCode(at) &&
          code_.regionInside(at) == Region::Block)
        at = std::max(at, code_.partner(at));
      visit(at);
    }
  }

 private:
  void visit(Index at) {
    if (code_.is(at, tok::kw_template, tok::r_square) && code_.opensAngles(at + 1)) {
      parametersEnd_ = std::max(parametersEnd_, code_.anglePartner(at + 1));
      templateEnd_ = endOfHead(parametersEnd_);
    } else if (code_.is(at, tok::kw_typedef)) {
      typedefs_.emplace_back(code_.endOfStatement(at), code_.region(at));
    } else if (code_.is(at, tok::kw_using) &&
               !code_.is(code_.afterAttributes(at + 2), tok::equal)) {
      visitUsing(at);
    } else if (code_.is(at, tok::kw_namespace) && code_.is(at + 2, tok::equal)) {
      visitNamespaceAlias(at);
    } else if (code_.is(at, tok::l_square) && opensBindings(code_, at)) {
      for (Index name = at + 1; name < code_.partner(at); name += 2)
        if (code_.is(name, tok::identifier)) declare(Kind::Anything, name);
    } else if (code_.is(at, tok::identifier)) {
      visitName(at);
    }
    while (!typedefs_.empty() && typedefs_.back().first <= at) typedefs_.pop_back();
  }

  Index endOfHead(Index at) const {
    while (!code_.is(at, tok::semi, tok::l_brace, tok::eof)) ++at;
    return at;
  }

  bool namesSomething(Index first) const {
    return !code_.isProjectCode(first) || !names_.firstUnknownPart(first);
  }

  void visitUsing(Index at) {
    const Index last = code_.endOfStatement(at) - 1;
    if (!code_.is(last, tok::identifier)) return;
    if (code_.is(at + 1, tok::kw_namespace)) return addImport(spaceAt(at), code_.name(last));
    if (namesSomething(at + 1))
      for (const Kind kind : {Kind::Anything, Kind::Type, Kind::Template}) declare(kind, last);
  }

  void visitNamespaceAlias(Index at) {
    const StringRef target = code_.name(code_.endOfStatement(at) - 1);
    if (!namesSomething(at + 3) || !names_.has(Kind::Type, target, kNamespaces)) return;
    addNamespace(code_.name(at + 1), spaceAt(at));
    addImport(code_.name(at + 1), target);
  }

  void visitName(Index at) {
    if (code_.is(at - 1, tok::coloncolon, tok::period, tok::arrow) ||
        code_.is(at + 1, tok::coloncolon))
      return;
    const int id = code_.declarationAt(at);
    const bool namesClass =
        id >= 0 && names_.heads_[id].kind == Head::Kind::Class && names_.heads_[id].name == at;
    if (namesClass && isForwardDeclaration(code_.declarations()[id]) && !code_.opensAngles(at + 1))
      return add(Kind::Type, at, kAnnounced);
    // A specialization declares nothing if its template is missing.
    if (namesClass && code_.opensAngles(at + 1) &&
        !names_.has(Kind::Type, code_.name(at), kAnnounced))
      return;
    bool isType = namesClass || followsTypeIntroducer(at);
    if (!isType && !isDeclarator(code_, at) && !isNameOfHead(at)) return;
    isType |= !typedefs_.empty() &&
              (code_.region(at) == typedefs_.back().second || code_.is(at - 2, tok::l_paren));
    declare(Kind::Anything, at);
    if (isType) declare(Kind::Type, at);
    if (isType && at > parametersEnd_) add(Kind::Type, at, kTypes);
    if (at < templateEnd_ && code_.region(at) != Region::Parameters &&
        (at > parametersEnd_ || code_.is(at - 2, tok::greater)))
      declare(Kind::Template, at);
    if (code_.is(at + 1, tok::l_paren) && code_.region(at) == Region::Namespace &&
        code_.isProjectCode(at))
      add(Kind::Anything, at, kOwnFunctions);
  }

  /// A library's class is of no use without its definition. Global ones are mostly opaque handles.
  bool isForwardDeclaration(const Outline::Declaration& declaration) const {
    return !declaration.body && declaration.parent < 0 && code_.namespaceAt(declaration.first) != 0;
  }

  /// A function whose type ends in something other than a name.
  bool isNameOfHead(Index at) const {
    const int id = code_.declarationAt(at);
    return id >= 0 && names_.heads_[id].name == at && at != code_.declarations()[id].first &&
           names_.heads_[id].kind == Head::Kind::Function && !looksLikeMacro(code_.name(at));
  }

  bool followsTypeIntroducer(Index at) const {
    if (code_.is(at - 1, tok::kw_concept) ||
        (code_.is(at - 1, tok::kw_using) && code_.is(code_.afterAttributes(at + 1), tok::equal)))
      return true;
    if (at < parametersEnd_ &&
        code_.is(at + 1, tok::comma, tok::greater, tok::greatergreater, tok::equal) &&
        code_.is(at - 1, tok::kw_typename, tok::ellipsis, tok::identifier, tok::greater))
      return true;
    // In `class EXPORT Name {`, the name is the last one.
    if (code_.is(at + 1, tok::identifier) && code_.name(at + 1) != "final" &&
        looksLikeMacro(code_.name(at)))
      return false;
    Index before = code_.beforeAttributes(at);
    if (code_.is(before, tok::r_paren)) before = code_.before(before);
    if (looksLikeMacro(code_.name(before)) && !code_.is(at + 1, tok::semi, tok::comma, tok::equal))
      before = code_.beforeAttributes(before);
    return code_.is(before, tok::kw_class, tok::kw_struct, tok::kw_union, tok::kw_enum) &&
           !code_.is(at + 1, tok::l_paren, tok::less);
  }

  StringRef spaceAt(Index at) const { return code_.namespaces()[code_.namespaceAt(at)].name; }

  void add(Kind kind, Index at, StringRef scope) {
    names_.facts_.insert(fact(kind, code_.name(at), scope));
  }

  void declare(Kind kind, Index at) {
    names_.declarators_.insert(at);
    int scope = code_.declarationAt(at);
    if (scope < 0) return;
    const Outline::Declaration& declaration = code_.declarations()[scope];
    // Enumerators, `(*pointer)` and the fields of an unnamed union belong to the scope around.
    const bool isOuter =
        at > parametersEnd_ && (code_.inHead(at) ||
                                (code_.is(at - 2, tok::l_paren) && code_.inHead(at - 2) &&
                                 code_.is(at - 1, tok::star, tok::amp)) ||
                                (code_.region(at) == Region::Enum &&
                                 code_.regionInside(declaration.body) == Region::Enum));
    if (isOuter) {
      scope = declaration.parent;
      add(kind, at,
          scope < 0 || code_.is(declaration.first, tok::kw_friend) ? spaceAt(at) : kMembers);
    }
    for (; scope >= 0 && code_.isProjectCode(at); scope = code_.declarations()[scope].parent) {
      names_.locals_.insert({code_[at].getIdentifierInfo(), scope, static_cast<uint8_t>(kind)});
      if (!isOuter || names_.heads_[scope].kind == Head::Kind::Class) break;
    }
  }

  void addNamespace(StringRef name, StringRef parent) {
    names_.facts_.insert(fact(Kind::Type, name, kNamespaces));
    for (const Kind kind : {Kind::Anything, Kind::Type})
      names_.facts_.insert(fact(kind, name, parent));
  }

  void addImport(StringRef into, StringRef from) { names_.imports_[into.str()].insert(from.str()); }

  DeclaredNames& names_;
  const Outline& code_;
  Index parametersEnd_ = -1;                        ///< Of the latest template header.
  Index templateEnd_ = 0;                           ///< Where the head of what it declares ends.
  std::vector<std::pair<Index, Region>> typedefs_;  ///< The open ones: where each ends, and lies.
};

DeclaredNames::DeclaredNames(const Outline& code, const std::vector<Head>& heads, StringRef earlier)
    : code_(code), heads_(heads) {
  readSummary(earlier);
  Collector(*this).run();
}

bool DeclaredNames::has(Kind kind, StringRef name, StringRef scope) const {
  return facts_.contains(fact(kind, name, scope));
}

bool DeclaredNames::isMember(Kind kind, StringRef name, StringRef space) const {
  llvm::SmallVector<StringRef, 16> spaces{space};
  for (size_t next = 0; next < spaces.size(); ++next) {
    if (has(kind, name, spaces[next])) return true;
    if (const auto imported = imports_.find(spaces[next]); imported != imports_.end())
      for (const StringRef other : imported->second)
        if (!llvm::is_contained(spaces, other)) spaces.push_back(other);
  }
  return false;
}

bool DeclaredNames::isLocal(Kind kind, Index at) const {
  for (int id = code_.declarationAt(at); id >= 0; id = code_.declarations()[id].parent)
    if (locals_.contains({code_[at].getIdentifierInfo(), id, static_cast<uint8_t>(kind)}))
      return true;
  return false;
}

bool DeclaredNames::isVisible(Kind kind, Index at) const {
  if (isLocal(kind, at)) return true;
  const StringRef name = code_.name(at);
  for (int id = code_.declarationAt(at); id >= 0; id = code_.declarations()[id].parent) {
    const Head& head = heads_[id];
    if ((head.isQualified || (head.kind == Head::Kind::Class && head.colon) ||
         head.kind == Head::Kind::Other) &&
        has(kind, name, kMembers))
      return true;
    // A definition of `space::function` sees the members of that namespace.
    if (head.isQualified && isMember(kind, name, code_.name(head.name - 2))) return true;
  }
  for (unsigned space = code_.namespaceAt(at); space != 0; space = code_.namespaces()[space].parent)
    if (isMember(kind, name, code_.namespaces()[space].name)) return true;
  return isMember(kind, name, "");
}

bool DeclaredNames::isNamespace(StringRef name) const {
  return has(Kind::Type, name, kNamespaces) && !has(Kind::Type, name, kTypes);
}

bool DeclaredNames::isOwnFunction(StringRef name) const {
  return has(Kind::Anything, name, kOwnFunctions);
}

Index DeclaredNames::firstUnknownPart(Index first) const {
  Index at = code_.is(first, tok::coloncolon) ? first + 1 : first;
  if (!code_.is(at, tok::identifier) || !code_.is(at + 1, tok::coloncolon)) return 0;
  if (!isVisible(Kind::Type, at)) return at;
  if (isLocal(Kind::Type, at)) return 0;
  for (; isNamespace(code_.name(at)) && code_.is(at + 1, tok::coloncolon); at += 2) {
    if (!code_.is(at + 2, tok::identifier)) return 0;
    if (!isMember(Kind::Anything, code_.name(at + 2), code_.name(at))) return at + 2;
  }
  return 0;
}

std::string DeclaredNames::summary() const {
  std::string bytes;
  for (const auto& [into, spaces] : imports_)
    for (const std::string& from : spaces) bytes += llvm::join_items(' ', into, from) + "\n";
  bytes += '\0';
  for (const uint64_t hash : facts_)
    bytes.append(reinterpret_cast<const char*>(&hash), sizeof hash);
  return bytes;
}

void DeclaredNames::readSummary(StringRef bytes) {
  auto [imports, hashes] = bytes.split('\0');
  for (const StringRef line : llvm::split(imports, '\n'))
    if (const auto [into, from] = line.split(' '); !from.empty())
      imports_[into.str()].insert(from.str());
  facts_.reserve(hashes.size() / sizeof(uint64_t));
  for (; hashes.size() >= sizeof(uint64_t); hashes = hashes.drop_front(sizeof(uint64_t)))
    facts_.insert(llvm::support::endian::read<uint64_t>(hashes.data(), llvm::endianness::native));
}

}  // namespace widthlint
