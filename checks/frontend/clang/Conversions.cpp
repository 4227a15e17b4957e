// Casts and implicit conversions, between integers, floating point and addresses.

#include "checks/frontend/clang/ConstantTables.h"
#include "checks/frontend/clang/Lowering.h"
#include "checks/model/LoneProducts.h"

namespace widthlint {

using namespace clang;
using Kind = SourceType::Kind;

SymbolicValue Lowering::realConstant(const llvm::APFloat& number) {
  llvm::APSInt whole(kInt64.bits, /*isUnsigned=*/false);
  bool isExact = false;
  number.convertToInteger(whole, llvm::APFloat::rmTowardZero, &isExact);
  if (!isExact) return {};
  return {SymbolicValue::Kind::Ratio, builder_.constant(whole.getExtValue(), kInt64)};
}

SymbolicValue Lowering::convert(SymbolicValue symbolic, const SourceType& type, OriginId origin) {
  if (type.is(Kind::Void)) return {};
  if (type.is(Kind::Pointer)) {
    if (memory_.typeOf(symbolic).is(Kind::Integer))
      addAddressSink(memory_.integerOf(symbolic), origin);
    return memory_.viewAs(symbolic, *type.element);
  }
  if (type.is(Kind::Integer)) {
    if (type.integer.isBool()) return SymbolicValue::integer(memory_.truthOf(symbolic));
    return SymbolicValue::integer(
        builder_.convert(memory_.integerOf(symbolic, type.integer), type.integer, origin));
  }
  symbolic = memory_.load(symbolic);
  if (!symbolic.is(SymbolicValue::Kind::Integer)) return symbolic;
  if (type.is(Kind::Real)) {
    addSinkForProduct(builder_, symbolic.value, kFloatConversion, origin);
    return {SymbolicValue::Kind::Ratio, builder_.convert(symbolic.value, kInt64)};
  }
  if (!type.is(Kind::Unknown)) return symbolic;
  ValueId value = symbolic.value;
  if (!builder_.typeOf(value).isWide()) value = builder_.convert(value, kInt64, origin);
  if (type.open) {
    value = builder_.copy(value, type.open->name, type.open->isMissing ? origin : kNoOrigin);
    types_.noteUse(type, value);
  }
  return SymbolicValue::integer(value);
}

/// The same bytes under another type. Only a change of sign is followed.
SymbolicValue Lowering::reinterpret(SymbolicValue symbolic, const SourceType& type,
                                    const Expr* source) {
  const SourceType given = memory_.typeOf(symbolic);
  if (!given.is(Kind::Integer) || !type.is(Kind::Integer) ||
      given.integer.bits != type.integer.bits)
    return unknown(type, source);
  return convert(symbolic, type, originOf(source));
}

SymbolicValue Lowering::evaluateCast(const CastExpr* cast) {
  // `constexpr double kLimit = 2e9;`
  if (const auto* name = dyn_cast<DeclRefExpr>(cast->getSubExpr());
      name && cast->getType()->isRealFloatingType() && name->getType().isConstQualified() &&
      !cast->isValueDependent() && !isInvented(name))
    if (llvm::APFloat number(0.0); cast->EvaluateAsFloat(number, unit_.context))
      return realConstant(number);
  const auto* choice = dyn_cast<AbstractConditionalOperator>(cast->getSubExpr()->IgnoreParens());
  const SymbolicValue operand = choice && cast->getCastKind() == CK_LValueToRValue
                                    ? evaluateChoice(choice, /*isWrittenTo=*/false)
                                    : evaluate(cast->getSubExpr());
  const auto* written = dyn_cast<ExplicitCastExpr>(cast);
  switch (cast->getCastKind()) {
    case CK_LValueToRValue: {
      noteDirection(cast->getSubExpr(), Direction::Read);
      const SymbolicValue value = memory_.load(operand);
      const APValue* table = constantTableOf(cast->getSubExpr());
      if (!table || !value.is(SymbolicValue::Kind::Integer) || isInvented(cast)) return value;
      boundByTable(builder_, value.value, *table);
      return constantOf(cast).value_or(value);
    }
    case CK_ArrayToPointerDecay: return memory_.load(operand);
    case CK_NullToPointer: return memory_.null();
    case CK_FunctionToPointerDecay:
    case CK_BuiltinFnToFnPtr:
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
    case CK_BaseToDerived:
    case CK_ConstructorConversion:
    case CK_UserDefinedConversion: return operand;
    case CK_NoOp:
      if (!written || cast->isGLValue()) return operand;
      break;
    case CK_LValueBitCast:
      letWrite(operand.is(SymbolicValue::Kind::Place) && !cast->getType().isConstQualified()
                   ? memory_.addressOf(operand.cell)
                   : SymbolicValue{},
               nullptr);
      return unknown(typeOf(cast->getType()), cast);
    case CK_LValueToRValueBitCast: return reinterpret(operand, typeOf(cast->getType()), cast);
    default: break;
  }
  if (operand.is(SymbolicValue::Kind::Place) && !operand.cell->callables.empty()) return operand;
  if (written && written->getTypeAsWritten()->isReferenceType()) return operand;
  // Clang spells `(int)x` as a cast that does nothing, around an implicit one.
  const auto* implicit = dyn_cast<ImplicitCastExpr>(cast);
  if (implicit && implicit->isPartOfExplicitCast()) return operand;
  return convert(operand, typeOf(written ? written->getTypeAsWritten() : cast->getType()),
                 originOf(cast));
}

}  // namespace widthlint
