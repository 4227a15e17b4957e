// Casts and implicit conversions, between integers, floating point and addresses.

#include "checks/frontend/clang/ConstantTables.h"
#include "checks/frontend/clang/Lowering.h"
#include "checks/model/LoneProducts.h"

namespace widthlint {

using namespace clang;
using Kind = Sort::Kind;

Datum Lowering::realConstant(const llvm::APFloat& number) {
  llvm::APSInt whole(kInt64.bits, /*isUnsigned=*/false);
  bool isExact = false;
  number.convertToInteger(whole, llvm::APFloat::rmTowardZero, &isExact);
  if (!isExact) return {};
  return {Datum::Kind::Ratio, builder_.constant(whole.getExtValue(), kInt64)};
}

Datum Lowering::convert(Datum datum, const Sort& sort, OriginId origin) {
  if (sort.is(Kind::Void)) return {};
  if (sort.is(Kind::Pointer)) {
    if (memory_.sortOf(datum).is(Kind::Integer)) addAddressSink(memory_.integerOf(datum), origin);
    return memory_.viewAs(datum, *sort.element);
  }
  if (sort.is(Kind::Integer)) {
    if (sort.integer.isBool()) return Datum::integer(memory_.truthOf(datum));
    return Datum::integer(
        builder_.convert(memory_.integerOf(datum, sort.integer), sort.integer, origin));
  }
  datum = memory_.load(datum);
  if (!datum.is(Datum::Kind::Integer)) return datum;
  if (sort.is(Kind::Real)) {
    addSinkForProduct(builder_, datum.value, kFloatConversion, origin);
    return {Datum::Kind::Ratio, builder_.convert(datum.value, kInt64)};
  }
  if (!sort.is(Kind::Unknown)) return datum;
  ValueId value = datum.value;
  if (!builder_.typeOf(value).isWide()) value = builder_.convert(value, kInt64, origin);
  if (sort.open) {
    value = builder_.copy(value, sort.open->name, sort.open->isMissing ? origin : kNoOrigin);
    types_.noteUse(sort, value);
  }
  return Datum::integer(value);
}

/// The same bytes under another type. Only a change of sign is followed.
Datum Lowering::reinterpret(Datum datum, const Sort& sort, const Expr* source) {
  const Sort given = memory_.sortOf(datum);
  if (!given.is(Kind::Integer) || !sort.is(Kind::Integer) ||
      given.integer.bits != sort.integer.bits)
    return unknown(sort, source);
  return convert(datum, sort, originOf(source));
}

Datum Lowering::evaluateCast(const CastExpr* cast) {
  // `constexpr double kLimit = 2e9;`
  if (const auto* name = dyn_cast<DeclRefExpr>(cast->getSubExpr());
      name && cast->getType()->isRealFloatingType() && name->getType().isConstQualified() &&
      !cast->isValueDependent() && !isInvented(name))
    if (llvm::APFloat number(0.0); cast->EvaluateAsFloat(number, unit_.context))
      return realConstant(number);
  const auto* choice = dyn_cast<AbstractConditionalOperator>(cast->getSubExpr()->IgnoreParens());
  const Datum operand = choice && cast->getCastKind() == CK_LValueToRValue
                            ? evaluateChoice(choice, /*isWrittenTo=*/false)
                            : evaluate(cast->getSubExpr());
  const auto* written = dyn_cast<ExplicitCastExpr>(cast);
  switch (cast->getCastKind()) {
    case CK_LValueToRValue: {
      noteDirection(cast->getSubExpr(), Direction::Read);
      const Datum value = memory_.load(operand);
      const APValue* table = constantTableOf(cast->getSubExpr());
      if (!table || !value.is(Datum::Kind::Integer) || isInvented(cast)) return value;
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
      letWrite(operand.is(Datum::Kind::Place) && !cast->getType().isConstQualified()
                   ? memory_.addressOf(operand.cell)
                   : Datum{},
               nullptr);
      return unknown(sortOf(cast->getType()), cast);
    case CK_LValueToRValueBitCast: return reinterpret(operand, sortOf(cast->getType()), cast);
    default: break;
  }
  if (operand.is(Datum::Kind::Place) && !operand.cell->callables.empty()) return operand;
  if (written && written->getTypeAsWritten()->isReferenceType()) return operand;
  // Clang spells `(int)x` as a cast that does nothing, around an implicit one.
  const auto* implicit = dyn_cast<ImplicitCastExpr>(cast);
  if (implicit && implicit->isPartOfExplicitCast()) return operand;
  return convert(operand, sortOf(written ? written->getTypeAsWritten() : cast->getType()),
                 originOf(cast));
}

}  // namespace widthlint
