#include "checks/config/Words.h"
#include "checks/frontend/clang/Lowering.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {

using namespace clang;

namespace {

/// The source after `location`'s token, up to the end of its file. Clang keeps the operands of an
/// expression that it rejects, but not its operator.
llvm::StringRef textAfter(SourceLocation location, const ASTContext& context) {
  const SourceManager& sources = context.getSourceManager();
  if (location.isInvalid()) return {};
  // The last token of a macro or of its argument is followed by what follows the use.
  while (location.isMacroID()) {
    const unsigned length =
        Lexer::MeasureTokenLength(sources.getSpellingLoc(location), sources, context.getLangOpts());
    SourceLocation use;
    if (!sources.isAtEndOfImmediateMacroExpansion(
            location.getLocWithOffset(static_cast<int>(length)), &use))
      use = sources.getImmediateSpellingLoc(location);
    location = use;
  }
  const auto [file, offset] = sources.getDecomposedLoc(location);
  return sources.getBufferData(file)
      .substr(offset + Lexer::MeasureTokenLength(location, sources, context.getLangOpts()))
      .ltrim(" \t\r\n\\");
}

std::optional<BinaryOperatorKind> operatorAt(llvm::StringRef text) {
  std::optional<BinaryOperatorKind> longest;
  for (int code = BO_Mul; code < BO_Comma; ++code) {
    const auto kind = static_cast<BinaryOperatorKind>(code);
    const llvm::StringRef spelling = BinaryOperator::getOpcodeStr(kind);
    if (text.starts_with(spelling) &&
        (!longest || spelling.size() > BinaryOperator::getOpcodeStr(*longest).size()))
      longest = kind;
  }
  return longest;
}

}  // namespace

std::optional<llvm::StringRef> Lowering::recoveredMember(const RecoveryExpr* broken,
                                                         bool& isArrow) {
  const llvm::ArrayRef<const Expr*> parts = broken->subExpressions();
  if (parts.size() != 1 || parts[0]->getEndLoc() == broken->getEndLoc()) return std::nullopt;
  llvm::StringRef text = textAfter(parts[0]->getEndLoc(), unit_.context);
  isArrow = text.consume_front("->");
  if (!isArrow && !text.consume_front(".")) return std::nullopt;
  text = text.ltrim();
  if (text.consume_front("template ")) text = text.ltrim();
  if (text.empty() || !isWordLetter(text.front())) return std::nullopt;
  return text.take_while(isWordLetter);
}

SymbolicValue Lowering::evaluateRecovered(const RecoveryExpr* broken) {
  const llvm::ArrayRef<const Expr*> parts = broken->subExpressions();
  const SourceType type = typeOf(broken->getType());
  if (parts.empty()) {
    const std::string name = unit_.origins.textOf(broken->getSourceRange());
    const bool looksConstant = llvm::none_of(name, llvm::isLower) ||
                               (name.size() > 1 && name[0] == 'k' && llvm::isUpper(name[1]));
    if (looksConstant) {
      const SymbolicValue constant = tunable(name, kInt32, originOf(broken));
      if (constant.is(SymbolicValue::Kind::Integer)) builder_.edit(constant.value).isUnread = true;
      return constant;
    }
    if (const auto known = remembered_.find(name); known != remembered_.end()) return known->second;
    const SymbolicValue value = unknown({}, broken, InputKind::Parameter);
    value.cell->initial->isUnread = true;
    return remembered_[name] = value;
  }
  const bool startsWithOperand = parts[0]->getBeginLoc() == broken->getBeginLoc();
  if (parts.size() == 1 && startsWithOperand && parts[0]->getEndLoc() == broken->getEndLoc() &&
      !isa<OverloadExpr>(parts[0]))
    return evaluate(parts[0]);
  bool isArrow = false;
  if (const auto name = recoveredMember(broken, isArrow); name && startsWithOperand)
    return member(objectOf(parts[0], isArrow), *name);
  if (startsWithOperand) {
    const llvm::StringRef next = textAfter(parts[0]->getEndLoc(), unit_.context);
    if (next.starts_with("<<<")) {
      Call call{.expression = broken};
      const std::vector<Callable> kernels = resolve(parts[0], call);
      call.arguments = argumentsOf(parts.drop_front());
      launch(kernels, {}, call);
      return {};
    }
    if (next.starts_with('(') || isa<OverloadExpr>(parts[0]))
      return evaluateCall(broken, parts[0], parts.drop_front());
    if (next.starts_with('[') && parts.size() == 2) {
      const SymbolicValue base = evaluate(parts[0]);
      return subscript(base, evaluate(parts[1]), originOf(broken));
    }
    if (const auto kind = operatorAt(next); kind && parts.size() == 2)
      return evaluateBinary(*kind, parts[0], parts[1], broken);
  }
  return callUnknown({broken, "", nullptr, argumentsOf(parts), type}, nullptr);
}

}  // namespace widthlint
