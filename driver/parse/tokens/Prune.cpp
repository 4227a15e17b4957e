#include "driver/parse/tokens/Prune.h"

#include "driver/parse/tokens/EmptyNamespaces.h"
#include "driver/parse/tokens/HiddenState.h"
#include "driver/parse/tokens/Lookup.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"

namespace widthlint {
namespace {

using Index = Outline::Index;
using Declaration = Outline::Declaration;

/// Stands for the operators of all literals' suffixes, among names that are wanted or omitted.
constexpr llvm::StringLiteral kSuffixes = "operator\"\"";

/// The compiler or the analysis looks these up although no code names them.
bool isNamedImplicitly(llvm::StringRef name) {
  static constexpr llvm::StringLiteral kNames[] = {"begin",
                                                   "end",
                                                   "get",
                                                   "value_type",
                                                   "element_type",
                                                   "tuple_size",
                                                   "tuple_element",
                                                   "initializer_list",
                                                   "type_info",
                                                   "bad_alloc",
                                                   "strong_ordering",
                                                   "weak_ordering",
                                                   "__impl",
                                                   "partial_ordering",
                                                   "less",
                                                   "equal",
                                                   "equivalent",
                                                   "greater",
                                                   "unordered",
                                                   "cudaConfigureCall",
                                                   "hipConfigureCall"};
  return llvm::is_contained(kNames, name) || name == kOmittedType;
}

/// Whether a literal may have a suffix that a library defines, as `10ms` and `"a"sv` have.
bool hasOwnSuffix(const clang::Token& token) {
  if (token.isNot(tok::numeric_constant) || !token.getLiteralData()) return token.hasUDSuffix();
  return llvm::StringRef(token.getLiteralData(), token.getLength()).find_first_of("_shiy") !=
         llvm::StringRef::npos;
}

bool usesOwnSuffix(const Outline& code) {
  return llvm::any_of(llvm::seq(code.size()),
                      [&](Index at) { return code.isProjectCode(at) && hasOwnSuffix(code[at]); });
}

class Pruner {
 public:
  explicit Pruner(const Outline& code)
      : code_(code),
        declarations_(code.declarations()),
        heads_(readHeads(code)),
        kept_(declarations_.size()),
        isHidden_(declarations_.size()),
        awaited_(declarations_.size()) {}

  void keepReachable(NameFilter wanted) {
    usesSuffixes_ = wanted(kSuffixes) || usesOwnSuffix(code_);
    findOmittedType();
    for (int id = 0; id < std::ssize(declarations_); ++id) waitForNames(id, wanted);
    for (int id = 0; id < std::ssize(declarations_); ++id) consider(id);
    while (!pending_.empty()) read(pending_.pop_back_val());
  }

  std::vector<llvm::StringRef> omittedNames() const {
    llvm::SetVector<llvm::StringRef, std::vector<llvm::StringRef>> names;
    for (const Wait& wait : waits_)
      if (!wait.isOver) names.insert(code_.name(wait.name));
    for (int id = 0; id < std::ssize(declarations_); ++id)
      if (isHidden_[id] && !kept_[id] && kept_[declarations_[id].parent])
        names.insert(classNameOf(id));
    if (!usesSuffixes_) names.insert(kSuffixes);
    return names.takeVector();
  }

  Tokens write() const {
    Tokens tokens;
    EmptyNamespaces emptyNamespaces(code_);
    for (Index at = 0; at < code_.size(); ++at) {
      const int id = code_.declarationAt(at);
      if (id >= 0 && at == declarations_[id].first &&
          (!kept_[id] || (heads_[id].isQualified && skipsBody(id)))) {
        at = declarations_[id].last;
        if (isHidden_[id])
          for (const Index word : {omittedType_, heads_[id].name, at})
            tokens.add(code_[word], code_.owner(at));
      } else if (id >= 0 && at == startOfBody(id) && skipsBody(id)) {
        clang::Token semicolon = code_[at];
        semicolon.setKind(tok::semi);
        tokens.add(semicolon, code_.owner(at));
        at = declarations_[id].last;
      } else if (!emptyNamespaces.drop(at, tokens)) {
        tokens.add(code_[at], code_.owner(at));
      }
    }
    return tokens;
  }

 private:
  using ScopedName = std::tuple<const clang::IdentifierInfo*, Scope::Kind, int>;

  /// A declaration is of no use until kept code has this name.
  struct Wait {
    int declaration = 0;
    Index name = 0;
    bool isOver = false;
  };

  ScopedName nameIn(Scope scope, Index name) const {
    return {code_[name].getIdentifierInfo(), scope.kind, scope.ofClass};
  }

  void findOmittedType() {
    const auto omitted = llvm::find_if(heads_, [&](const Head& head) {
      return head.kind == Head::Kind::Class && code_.name(head.name) == kOmittedType;
    });
    if (omitted == heads_.end()) return;
    omittedType_ = omitted->name;
    isHidden_ = findHiddenState(code_, heads_);
  }

  llvm::StringRef classNameOf(int member) const {
    return code_.name(heads_[declarations_[member].parent].name);
  }

  bool isLiteralOperator(int id) const {
    return heads_[id].kind == Head::Kind::Operator &&
           code_.is(heads_[id].name + 1, tok::string_literal);
  }

  Index startOfBody(int id) const {
    return heads_[id].colon ? heads_[id].colon : declarations_[id].body;
  }

  bool skipsBody(int id) const {
    constexpr Index kLongestConstant = 80;
    constexpr Index kLongestIndexing = 400;
    const auto [first, last, parent, body] = declarations_[id];
    const Head& head = heads_[id];
    // A header that ends in mid-declaration, as with an unknown macro, runs on into its includer.
    if (!body || !head.isFunction() || code_.owner(first) != Owner::ThirdParty ||
        code_.owner(last) != Owner::ThirdParty)
      return false;
    bool isConstant = false;
    bool deducesResult = false;
    for (Index at = first; at < body; at = code_.after(at)) {
      if (code_.is(at, tok::equal) && !code_.is(at - 1, tok::kw_operator)) return false;
      // A constrained friend must be a definition.
      if (code_.is(at, tok::kw_friend)) return false;
      isConstant |= code_.is(at, tok::kw_constexpr, tok::kw_consteval);
      if (code_.is(at, tok::arrow) && at > head.parameters) deducesResult = false;
      deducesResult |= code_.is(at, tok::kw_auto) ||
                       (code_.is(at, tok::kw_decltype) && code_.is(at + 2, tok::kw_auto));
    }
    if (deducesResult) return false;
    if (lookup_.isInStandardLibrary(first)) return !isConstant || last - body > kLongestConstant;
    if (isConstant || hasAttribute(code_, first, head.parameters, "device")) return false;
    return last - body > kLongestIndexing || !computes(body, last);
  }

  /// Whether the tokens hold a subscript, a product or a quotient.
  bool computes(Index first, Index last) const {
    for (Index at = first; at < last; ++at)
      if (code_.is(at, tok::identifier, tok::r_paren, tok::r_square) &&
          (code_.is(at + 1, tok::l_square, tok::slash) ||
           (code_.is(at + 1, tok::star) && code_[at + 1].hasLeadingSpace() &&
            code_[at + 2].hasLeadingSpace())))
        return true;
    return false;
  }

  /// Or a destructor, or a `using Base::Base`. All are used without their names.
  bool isConstructor(int member) const {
    const Head& head = heads_[member];
    if (head.kind == Head::Kind::Function) return code_.name(head.name) == classNameOf(member);
    const Index base = head.name - 2;
    return head.kind == Head::Kind::Alias && head.name == declarations_[member].last - 1 &&
           code_.name(head.name) ==
               code_.name(code_.closesAngles(base) ? code_.before(base) : base);
  }

  /// The name without which nothing can use the declaration, or 0.
  Index keyOf(int id) const {
    const Head& head = heads_[id];
    const bool isMember = declarations_[id].parent >= 0;
    if (head.kind == Head::Kind::Operator) return head.isQualified ? scopeOf(head) : 0;
    if (isMember && (head.kind == Head::Kind::Variable || isConstructor(id))) return 0;
    // A library's class would be abstract without it, if a preamble holds the base.
    if (isMember && head.isFunction() && code_.owner(head.name) == Owner::ThirdParty &&
        overrides(code_, declarations_[id]))
      return 0;
    if (!head.isQualified || head.kind == Head::Kind::Class) return head.name;
    // Of `Class::member`, the class is the rarer name.
    return scopeOf(head) ? scopeOf(head) : head.name;
  }

  Index scopeOf(const Head& head) const {
    const Index scope = head.name - (code_.is(head.name - 1, tok::tilde) ? 3 : 2);
    const Index name = code_.closesAngles(scope) ? code_.before(scope) : scope;
    return code_.is(name, tok::identifier) && code_.owner(name) == Owner::ThirdParty ? name : 0;
  }

  /// The standard library has a specialization of `hash`, an `operator==` and a `swap` for each of
  /// its classes. Each is of use only to code that names the class too.
  llvm::SmallVector<Index> operandClasses(int id) const {
    const Head& head = heads_[id];
    const Declaration& declaration = declarations_[id];
    llvm::SmallVector<Index> found;
    if (declaration.parent >= 0 || head.isQualified || !head.name ||
        !lookup_.isInStandardLibrary(head.name) || code_.owner(head.name) != Owner::ThirdParty)
      return found;
    const bool isDeduced = head.isFunction() && code_.is(declaration.first, tok::kw_template);
    const Index open = isDeduced ? head.parameters : head.name + 1;
    if (!isDeduced && !code_.opensAngles(open)) return found;
    for (Index at = open; at < code_.after(open); ++at)
      if (code_.opensAngles(at + 1) && code_.is(at, tok::identifier) &&
          code_.inAngles(at) != isDeduced && !code_.is(code_.after(at + 1), tok::coloncolon) &&
          lookup_.isClass(at))
        found.push_back(at);
    return found;
  }

  void waitForNames(int id, NameFilter wanted) {
    const Declaration& declaration = declarations_[id];
    if (code_.owner(declaration.last) == Owner::MainFile ||
        code_.owner(declaration.first) == Owner::MainFile)
      return;
    // No name leads to these.
    if (heads_[id].kind == Head::Kind::Assertion || (isLiteralOperator(id) && !usesSuffixes_))
      ++awaited_[id];
    llvm::SmallVector<Index> keys = operandClasses(id);
    keys.push_back(isHidden_[id] && !wanted(classNameOf(id)) ? heads_[id].name : keyOf(id));
    for (const Index key : keys) {
      if (!key || isNamedImplicitly(code_.name(key)) || wanted(code_.name(key))) continue;
      for (const Scope scope : key == heads_[id].name ? lookup_.scopesOf(id) : Scopes(1))
        waiting_[nameIn(scope, key)].push_back(waits_.size());
      waits_.push_back({id, key});
      ++awaited_[id];
    }
  }

  void consider(int id) {
    const int parent = declarations_[id].parent;
    if (kept_[id] || awaited_[id] > 0 || (parent >= 0 && !kept_[parent])) return;
    kept_[id] = true;
    pending_.push_back(id);
  }

  void read(int id) {
    if (skipsBody(id) && heads_[id].isQualified) return;
    const Index end = skipsBody(id) ? startOfBody(id) : declarations_[id].last;
    for (Index at = declarations_[id].first; at < end; ++at) {
      if (const int member = code_.declarationAt(at); member > id) {
        consider(member);
        at = declarations_[member].last;
      } else if (code_.is(at, tok::identifier)) {
        for (const Scope scope : lookup_.searchedFor(at, id)) mention(nameIn(scope, at));
      }
    }
  }

  void mention(const ScopedName& name) {
    const auto found = waiting_.find(name);
    if (found == waiting_.end()) return;
    for (const size_t index : found->second) {
      Wait& wait = waits_[index];
      if (std::exchange(wait.isOver, true)) continue;
      --awaited_[wait.declaration];
      consider(wait.declaration);
    }
    waiting_.erase(found);
  }

  const Outline& code_;
  const std::vector<Declaration>& declarations_;
  const std::vector<Head> heads_;
  Lookup lookup_{code_, heads_};
  std::vector<bool> kept_;
  std::vector<bool> isHidden_;  ///< Which are hidden state.
  Index omittedType_ = 0;       ///< A token that names `kOmittedType`.
  std::vector<int> awaited_;    ///< How many of the names that each needs are not yet in use.
  std::vector<Wait> waits_;
  llvm::DenseMap<ScopedName, llvm::SmallVector<unsigned, 2>> waiting_;  ///< Among `waits_`.
  llvm::SmallVector<int> pending_;
  bool usesSuffixes_ = false;
};

}  // namespace

llvm::StringSet<> namesIn(const Outline& code) {
  llvm::StringSet<> names;
  for (Index at = 0; at < code.size(); ++at)
    if (code.is(at, tok::identifier)) names.insert(code.name(at));
  if (usesOwnSuffix(code)) names.insert(kSuffixes);
  return names;
}

Pruned prune(const Outline& code, NameFilter wanted) {
  Pruner pruner(code);
  pruner.keepReachable(wanted);
  return {pruner.write(), pruner.omittedNames()};
}

}  // namespace widthlint
