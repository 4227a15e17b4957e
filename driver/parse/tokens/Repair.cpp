#include "driver/parse/tokens/Repair.h"

#include "driver/parse/tokens/DependentNames.h"
#include "driver/parse/tokens/StandardIntegers.h"
#include "driver/parse/tokens/Syntax.h"
#include "driver/parse/tokens/UnknownMacros.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace widthlint {
namespace {

using llvm::StringRef;
using Index = Outline::Index;
using Kind = DeclaredNames::Kind;
using Region = Outline::Region;

bool looksLikeConstant(StringRef name) {
  return looksLikeMacro(name) || (name.size() > 1 && name[0] == 'k' && llvm::isUpper(name[1]));
}

bool isBuiltIn(const clang::IdentifierInfo& name) {
  return name.getName().starts_with("__") &&
         (name.getBuiltinID() != 0 || name.getName().starts_with("__builtin_va") ||
          name.getName().ends_with("int128_t") || name.isStr("__make_integer_seq") ||
          name.isStr("__type_pack_element"));
}

class Repairer {
 public:
  Repairer(const Outline& code, clang::Preprocessor& preprocessor, const RepairOptions& options)
      : code_(code),
        options_(options),
        heads_(readHeads(code)),
        names_(code, heads_, options.earlierNames),
        edits_(code, preprocessor) {
    for (const Index at : options.corrections.undeclared)
      if (!code.is(at - 1, tok::coloncolon) && !names_.isLocal(Kind::Anything, at))
        undeclared_.insert({code[at].getIdentifierInfo(), code.declarationAt(at)});
  }

  Repaired run() {
    for (const Index at : options_.corrections.fatal) dropAround(at);
    for (Index at = 0; at + 1 < code_.size(); ++at)
      if (code_.isProjectCode(at) && !edits_.isDropped(at)) at = visit(at);
    chooseConstants();
    for (const Use& use : uses_)
      if (!options_.isCxx && !isType(use)) usedAsValues_.insert(code_.name(use.name.first));
    for (const Use& use : uses_) options_.isCxx ? qualify(use) : replaceInC(use);
    if (options_.isCxx && result_.hasUnknownNames) {
      markDependentNames(code_, heads_, names_, qualified_, edits_);
      defineOpaqueType(code_, edits_);
    }
    result_.tokens = edits_.apply().all;
    return std::move(result_);
  }

 private:
  struct Use {
    NameSpan name;
    Role role;
  };

  /// Leaves out the statement around a token, or the declaration if that did not help.
  void dropAround(Index at) {
    Index first = at;
    while (first > 0 && !(Outline::isScope(code_.region(first)) && code_.startsStatement(first) &&
                          !code_.is(first, tok::r_brace, tok::semi)))
      first = code_.before(first - 1) + 1;
    const int id = code_.declarationAt(code_.inHead(at) ? at : first);
    if (id >= 0 && (code_.inHead(first) || options_.corrections.fatal.count(at) > 1))
      edits_.drop(code_.declarations()[id].first, code_.declarations()[id].last);
    else
      edits_.drop(first, code_.endOfStatement(first) - 1);
  }

  /// Returns the last token that needs no further look.
  Index visit(Index at) {
    // These attributes take expressions; others take words.
    if (code_.is(at, tok::kw___attribute) &&
        llvm::is_contained({"launch_bounds", "aligned", "reqd_work_group_size"},
                           code_.name(at + 3)))
      return at + 3;
    if (code_.startsAttribute(at) && !code_.is(at, tok::kw_alignas))
      return code_.after(code_.is(at, tok::l_square) ? at : at + 1) - 1;
    // nvcc allows `operator() __device__(int)`.
    if (code_.is(at, tok::kw_operator) && code_.is(at + 3, tok::kw___attribute))
      edits_.drop(at + 3, code_.afterAttributes(at + 3) - 1);
    if (code_.is(at, tok::kw___builtin_offsetof)) return code_.after(at + 1) - 1;
    if (code_.is(at, tok::kw_using, tok::kw_namespace)) return visitImport(at);
    if (code_.is(at, tok::kw_this) && code_.declarationAt(at) == freedMethod_)
      edits_.replace(at, at, (kUnknownScope + " :: self").str());
    if (startsName(code_, at) && isUse(at)) visitName(readName(code_, at));
    return at;
  }

  /// Drops a using-declaration, using-directive or alias of what is missing.
  Index visitImport(Index at) {
    const bool isDirective = code_.is(at + 1, tok::kw_namespace);
    const bool isAlias = code_.is(at, tok::kw_namespace) && code_.is(at + 2, tok::equal);
    if (code_.is(at, tok::kw_namespace) && !isAlias) {
      while (code_.is(at + 1, tok::identifier, tok::coloncolon, tok::kw_inline))
        if (++at; code_.is(at, tok::identifier) && code_.is(at + 1, tok::identifier))
          edits_.drop(at, at);
      return at;
    }
    if (!isAlias && code_.is(code_.afterAttributes(at + 2), tok::equal)) return at;
    const Index end = code_.endOfStatement(at);
    const NameSpan name = readName(code_, at + (isAlias ? 3 : isDirective ? 2 : 1));
    opensStandard_ |= isDirective && code_.name(name.last) == "std";
    if (!code_.is(name.last, tok::identifier) || !isUnknown(name)) return end;
    edits_.drop(at, end - 1);
    if (!isDirective) aliases_.try_emplace(code_.name(isAlias ? at + 1 : name.last), spell(name));
    return end;
  }

  bool isUse(Index at) const {
    const Index previous = code_.beforeAttributes(at);
    if (names_.isDeclaredAt(at) || code_.is(previous, tok::kw_goto) || code_.name(at) == "final" ||
        code_.name(at) == "override")
      return false;
    if (code_.is(previous, tok::kw_struct, tok::kw_class, tok::kw_union, tok::kw_enum))
      return code_.is(at + 1, tok::identifier, tok::l_paren);
    const bool isLabel = code_.is(at + 1, tok::colon) && code_.startsStatement(at);
    const bool isAsmOperand =
        code_.is(at + 1, tok::r_square) && code_.is(at + 2, tok::string_literal);
    return !isLabel && !isAsmOperand;
  }

  bool seemsUnknown(const NameSpan& name) const {
    const Index root = code_.is(name.first, tok::coloncolon) ? name.first + 1 : name.first;
    if (code_.is(root + 1, tok::coloncolon)) return names_.firstUnknownPart(name.first) != 0;
    // C's built-in functions are declared on demand, and none is written like a macro.
    if (isBuiltIn(*code_[root].getIdentifierInfo()) ||
        (!options_.isCxx && !looksLikeMacro(code_.name(root))))
      return false;
    const bool isCall = code_.is(name.next, tok::l_paren);
    if (isCall && root == name.last && names_.isOwnFunction(code_.name(root))) return false;
    if (!names_.isVisible(Kind::Anything, root)) return true;
    // `size<0>(x)` beside a variable `size`, or `Shape<M, N>` beside a plain alias `Shape`
    return options_.isCxx && code_.opensAngles(root + 1) && !code_[root + 1].hasLeadingSpace() &&
           !names_.isVisible(Kind::Template, root) &&
           (names_.isLocal(Kind::Type, root) || !names_.isLocal(Kind::Anything, root));
  }

  bool mayBeStandard(const NameSpan& name) const {
    const std::string spelling = spell(name);
    if (standardIntegerType(code_.name(name.last))) return false;
    if (!StringRef(spelling).contains("::"))
      return opensStandard_ && llvm::none_of(spelling, llvm::isUpper);
    return StringRef(spelling).starts_with("std::") || StringRef(spelling).contains("::std::");
  }

  bool isUnknown(const NameSpan& name) {
    for (Index at = name.first; at <= name.last; at = code_.after(at))
      if (code_.is(at - 1, tok::coloncolon) && options_.corrections.undeclared.contains(at) &&
          !code_.is(name.first + 1, tok::less))
        return true;
    if (undeclared_.contains(
            {code_[name.first].getIdentifierInfo(), code_.declarationAt(name.first)}))
      return true;
    if (!seemsUnknown(name)) return false;
    result_.lacksStandardName |= mayBeStandard(name);
    const bool trusted = options_.trustsGuess(spell(name));
    result_.doubted |= !trusted;
    return trusted;
  }

  std::string spell(const NameSpan& name) const {
    llvm::SmallVector<StringRef> parts;
    for (Index at = name.first; at <= name.last; at = code_.after(at))
      if (code_.is(at, tok::identifier)) parts.push_back(code_.name(at));
    if (const auto alias = aliases_.find(parts.front()); alias != aliases_.end())
      parts.front() = alias->second;
    return llvm::join(parts, "::");
  }

  void visitName(const NameSpan& name) {
    if (!isUnknown(name) || supplyStandardInteger(name)) return;
    result_.hasUnknownNames = true;
    // Clang recurses without end on an enumeration whose underlying type is dependent.
    if (isUnderlyingType(code_, name)) return edits_.replace(name.first, name.next - 1, "long");
    if (code_.is(name.first, tok::identifier) && repairMacro(code_, heads_, name.first, edits_))
      return;
    if (code_.inHead(name.first) && !code_.inAngles(name.first) && repairHead(name)) return;
    const Role role = roleOf(code_, name);
    uses_.push_back({name, role});
    if (role == Role::Type) types_.insert(spell(name));
    if (role == Role::Value && code_.is(name.next, tok::l_paren)) dropTypeArguments(name.next);
  }

  /// `uint32_t` means the same, whichever missing header would have declared it.
  bool supplyStandardInteger(const NameSpan& name) {
    const StringRef word = code_.name(name.last);
    const std::string spelling = spell(name);
    if (!standardIntegerType(word) || (spelling != word && spelling != ("std::" + word).str()))
      return false;
    // Elsewhere it is the argument of an unknown macro.
    if (roleOf(code_, name) == Role::Value && !code_.is(name.next, tok::l_paren) &&
        !isUnderlyingType(code_, name))
      return false;
    if (name.first != name.last) edits_.drop(name.first, name.last - 1);
    result_.integerTypes.insert(word.str());
    return true;
  }

  /// Bases, member initializers and the name of a function cannot be dependent.
  bool repairHead(const NameSpan& name) {
    const int id = code_.declarationAt(name.first);
    if (id < 0) return false;
    const Head& head = heads_[id];
    const Index body = code_.declarations()[id].body;
    if (head.colon && name.first > head.colon && name.first < body) {
      dropListItem(head.colon, body, name.first);
      return true;
    }
    const bool ownsOperator = code_.is(name.next, tok::coloncolon);
    if (head.name != name.last && !ownsOperator) return false;
    if (head.kind != Head::Kind::Function || !head.isQualified || !body) return true;
    // A method of a missing class becomes a function.
    const bool isSpecial = ownsOperator || code_.name(name.last) == code_.name(name.first);
    edits_.replace(name.first, head.name - 1, isSpecial ? "void" : "");
    if (isSpecial) edits_.replace(head.name, head.name, "__widthlint_body_" + llvm::itostr(body));
    edits_.drop(code_.after(head.parameters), body - 1);
    freedMethod_ = id;
    return true;
  }

  void dropListItem(Index colon, Index end, Index inside) {
    Index first = colon;
    Index last = colon + 1;
    for (; last < end && (last < inside || !code_.is(last, tok::comma)); last = code_.after(last))
      if (code_.is(last, tok::comma)) first = last;
    // The first item that stays must follow the colon.
    const bool leads = first == colon || edits_.isDropped(first);
    if (!leads) return edits_.drop(first, last - 1);
    edits_.drop(first + 1, last < end ? last : last - 1);
    if (last >= end) edits_.drop(colon, colon);
  }

  /// A macro may take types and operators, which a call cannot.
  void dropTypeArguments(Index open) {
    const Index close = code_.partner(open);
    for (Index first = open + 1, end = first; first < close; first = ++end) {
      while (end < close && !code_.is(end, tok::comma)) end = code_.after(end);
      if (!isExpression(first, end)) edits_.replace(first, end - 1, "nullptr");
    }
  }

  bool isExpression(Index first, Index end) const {
    if (first == end) return false;
    if (code_.isTypeKeyword(first)) return code_.is(first + 1, tok::l_paren, tok::l_brace);
    if (code_.isQualifier(first)) return false;
    if (code_.is(end - 1, tok::star, tok::amp) ||
        (first + 1 == end && tok::getPunctuatorSpelling(code_[first].getKind())))
      return false;
    if (!code_.is(first, tok::identifier) || readName(code_, first).next != end) return true;
    const Index last = readName(code_, first).last;
    if (last != first)
      return !code_.name(last).ends_with("_error") &&
             !names_.isMember(Kind::Type, code_.name(last), code_.name(last - 2));
    return !names_.isVisible(Kind::Type, first) ||
           (names_.isLocal(Kind::Anything, first) && !names_.isLocal(Kind::Type, first));
  }

  /// A name like `BLOCK_SIZE` that takes part in arithmetic is very likely an `int`.
  void chooseConstants() {
    const auto isArithmetic = [&](Index at) {
      return code_.is(at, tok::star, tok::slash, tok::percent, tok::plus, tok::minus,
                      tok::plusequal, tok::starequal, tok::l_square);
    };
    llvm::StringSet<> ruledOut;
    for (const auto& [name, role] : uses_) {
      const StringRef word = code_.name(name.first);
      if (role == Role::Type || name.next != name.first + 1 ||
          code_.is(name.next, tok::l_paren, tok::l_square, tok::period, tok::arrow, tok::equal,
                   tok::string_literal))
        ruledOut.insert(word);
      else if (looksLikeConstant(word) &&
               (isArithmetic(name.first - 1) || isArithmetic(name.next) || !options_.isCxx))
        result_.constants.insert(word.str());
    }
    std::erase_if(result_.constants, [&](StringRef word) { return ruledOut.contains(word); });
  }

  bool isType(const Use& use) const {
    if (use.role != Role::Either) return use.role == Role::Type;
    const StringRef word = code_.name(use.name.last);
    const bool guess = types_.contains(spell(use.name)) ||
                       !(looksLikeConstant(word) || word == "value" || word.ends_with("_v") ||
                         word.ends_with("size") || word.ends_with("Size"));
    return guess != options_.corrections.misread.contains(use.name.first);
  }

  void qualify(const Use& use) {
    const NameSpan& name = use.name;
    if (result_.constants.contains(code_.name(name.first).str())) return;
    const Index previous = name.first - 1;
    // Pieces of a string, such as `PRId64`, stand for nothing that matters.
    if (name.first == name.last &&
        (code_.is(previous, tok::string_literal) || code_.is(name.next, tok::string_literal)) &&
        !code_.inHead(name.first))
      return edits_.drop(name.first, name.last);
    if (isType(use) && !code_.is(previous, tok::kw_typename)) edits_.insert(name.first, "typename");
    edits_.insert(name.first, kUnknownScope);
    if (!code_.is(name.first, tok::coloncolon))
      edits_.insert(name.first, code_.opensAngles(name.first + 1) ? ":: template" : "::");
    qualified_.insert(name.first);
  }

  void replaceInC(const Use& use) {
    const std::string word = code_.name(use.name.first).str();
    if (isType(use)) {
      const std::string type = usedAsValues_.contains(word) ? kOpaqueType.str() : word;
      edits_.replace(use.name.first, use.name.first, type);
      result_.types.insert(type);
    } else if (!result_.constants.contains(word)) {
      result_.variables.insert(word);
    }
  }

  const Outline& code_;
  const RepairOptions& options_;
  const std::vector<Head> heads_;
  const DeclaredNames names_;
  Edits edits_;
  Repaired result_;
  llvm::DenseSet<std::pair<const clang::IdentifierInfo*, int>> undeclared_;  ///< By declaration.
  std::vector<Use> uses_;
  llvm::StringSet<> types_;
  llvm::StringSet<> usedAsValues_;
  llvm::StringMap<std::string> aliases_;  ///< What the dropped aliases stood for.
  llvm::DenseSet<Index> qualified_;
  int freedMethod_ = -2;
  bool opensStandard_ = false;  ///< `using namespace std` was met.
};

}  // namespace

Repaired repair(const Outline& code, clang::Preprocessor& preprocessor,
                const RepairOptions& options) {
  return Repairer(code, preprocessor, options).run();
}

}  // namespace widthlint
