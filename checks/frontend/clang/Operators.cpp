#include "checks/frontend/clang/Lowering.h"

namespace widthlint {

using namespace clang;
using Is = SymbolicValue::Kind;

namespace {

std::optional<Op> operationOf(BinaryOperatorKind kind) {
  switch (kind) {
    case BO_Add: return Op::Add;
    case BO_Sub: return Op::Sub;
    case BO_Mul: return Op::Mul;
    case BO_Div: return Op::Div;
    case BO_Rem: return Op::Rem;
    case BO_Shl: return Op::Shl;
    case BO_Shr: return Op::Shr;
    case BO_And: return Op::And;
    case BO_Or: return Op::Or;
    case BO_Xor: return Op::Xor;
    case BO_LT:
    case BO_GT: return Op::Less;
    case BO_LE:
    case BO_GE: return Op::LessEqual;
    case BO_EQ: return Op::Equal;
    case BO_NE: return Op::NotEqual;
    default: return std::nullopt;
  }
}

bool mayBeInteger(SymbolicValue symbolic) {
  return symbolic.is(Is::Integer) || (symbolic.is(Is::Place) && symbolic.cell->type.isOpen());
}

}  // namespace

SymbolicValue Lowering::evaluateUnary(UnaryOperatorKind kind, const Expr* operand,
                                      const Expr* whole) {
  const SymbolicValue symbolic = evaluate(operand);
  const OriginId origin = originOf(whole);
  if (UnaryOperator::isIncrementDecrementOp(kind)) {
    const SymbolicValue before = memory_.load(symbolic);
    const SymbolicValue one = SymbolicValue::integer(builder_.constant(1, kInt32));
    assign(symbolic,
           combine(UnaryOperator::isIncrementOp(kind) ? BO_Add : BO_Sub, before, one, whole),
           origin, origin);
    return UnaryOperator::isPostfix(kind) ? before : symbolic;
  }
  if (kind == UO_Deref || kind == UO_AddrOf) {
    if (symbolic.is(Is::Place) && !symbolic.cell->callables.empty()) return symbolic;
    if (kind == UO_Deref) return SymbolicValue::place(dereference(symbolic, origin));
    return symbolic.is(Is::Place) ? memory_.addressOf(symbolic.cell) : memory_.pointerOf({});
  }
  if (kind == UO_LNot)
    return SymbolicValue::integer(builder_.logicalNot(memory_.truthOf(symbolic)));
  if (kind != UO_Minus && kind != UO_Not) return symbolic;
  if (!mayBeInteger(memory_.load(symbolic))) return {};
  const ValueId value = memory_.integerOf(symbolic);
  if (kind == UO_Minus) return SymbolicValue::integer(builder_.negate(value, origin));
  return SymbolicValue::integer(builder_.binary(
      Op::Xor, value, builder_.constant(-1, promoted(builder_.typeOf(value))), origin));
}

/// Without the usual conversions, which the builder applies itself.
SymbolicValue Lowering::evaluateOperand(const Expr* operand) {
  while (const auto* cast = dyn_cast<ImplicitCastExpr>(operand)) {
    if (cast->getCastKind() != CK_IntegralCast) break;
    operand = cast->getSubExpr();
  }
  return memory_.load(evaluate(operand));
}

SymbolicValue Lowering::evaluateBinary(BinaryOperatorKind kind, const Expr* left, const Expr* right,
                                       const Expr* whole) {
  if (kind == BO_LAnd || kind == BO_LOr) {
    const bool isAnd = kind == BO_LAnd;
    const ValueId first = truthOf(left);
    ValueId second = builder_.truth(isAnd);
    branch(first, originOf(left), [&](bool holds) {
      if (holds != isAnd) return;
      // `ok && "message"`, as assertions are written.
      second =
          isa<StringLiteral>(right->IgnoreParenImpCasts()) ? builder_.truth(true) : truthOf(right);
    });
    return SymbolicValue::integer(isAnd ? builder_.both(first, second)
                                        : builder_.either(first, second));
  }
  if (kind == BO_Comma) {
    evaluate(left);
    return evaluate(right);
  }
  if (kind == BO_PtrMemD || kind == BO_PtrMemI) {
    // It may be any field, and may be written to.
    Cell* object = objectOf(left, kind == BO_PtrMemI);
    if (!object->isConstant && !whole->getType().isConstQualified()) memory_.forget(object);
    return unknown(typeOf(whole->getType()), whole, InputKind::Parameter);
  }
  if (kind == BO_Shr) return evaluateShiftRight(left, right, whole);
  if (!BinaryOperator::isAssignmentOp(kind)) {
    const SymbolicValue first = evaluateOperand(left);
    return combine(kind, first, evaluateOperand(right), whole);
  }
  SymbolicValue value = kind == BO_Assign ? evaluate(right) : evaluateOperand(right);
  const SymbolicValue target = evaluate(left);
  noteDirection(left, Direction::Write);
  if (kind != BO_Assign)
    value = combine(BinaryOperator::getOpForCompoundAssignment(kind), memory_.load(target), value,
                    whole);
  assign(target, value, originOf(kind == BO_Assign ? right : whole), originOf(whole));
  return target;
}

/// On a stream, it reads into its right side.
SymbolicValue Lowering::evaluateShiftRight(const Expr* left, const Expr* right, const Expr* whole) {
  const SymbolicValue first = evaluateOperand(left);
  if (!first.is(Is::Place)) return combine(BO_Shr, first, evaluateOperand(right), whole);
  const SymbolicValue target = evaluate(right);
  const SymbolicValue second = memory_.load(target);
  // Nobody shifts by a variable that is still zero or has no value yet.
  const auto awaitsValue = [&] {
    return second.is(Is::Integer) &&
           (builder_.constantOf(second.value).value_or(1) <= 0 ||
            (target.cell->initial->content == InitialValue::Content::Unset &&
             !target.cell->isWritten));
  };
  if (!target.is(Is::Place) || target.cell->isConstant ||
      (first.cell->type.isOpen() && !awaitsValue()))
    return combine(BO_Shr, first, second, whole);
  const FunctionDecl* function =
      isa<CallExpr>(whole) ? cast<CallExpr>(whole)->getDirectCallee() : nullptr;
  if (function && !function->parameters().empty())
    letWrite(target, function->parameters().back(), InputKind::Parameter);
  else
    memory_.overwrite(target.cell, InputKind::Parameter);
  return first;
}

void Lowering::assign(SymbolicValue target, SymbolicValue value, OriginId valueOrigin,
                      OriginId origin) {
  if (!target.is(Is::Place)) return;
  Cell* cell = target.cell;
  // std::tie(a, b) = pair
  for (size_t index = 0; index < cell->pack.size(); ++index)
    assign(cell->pack[index],
           value.is(Is::Place) ? SymbolicValue::place(containers_.tupleItem(value.cell, index))
                               : SymbolicValue{},
           valueOrigin, origin);
  if (!cell->pack.empty()) return;
  if (cell->isShared) noteEscape(value);
  if (cell->isShared && cell->type.is(SourceType::Kind::Pointer) && !builder_.inKernel())
    if (Cell* array = memory_.load(value).cell; array && array->isSmall)
      noteKeptAddress(array, cell->name);
  if (cell->array) sums_.noteRunningTotal(*cell->array, cell, value);
  const bool isCopy = value.is(Is::Place) && value.cell->type.record == cell->type.record;
  if (!isCopy && containers_.fillContainer(cell, Argument{value, valueOrigin}, nullptr)) return;
  memory_.store(cell, value, valueOrigin);
  if (cell->isShared) writeThroughAliases(cell);
  if (!cell->isShared || !cell->type.is(SourceType::Kind::Integer) || !builder_.reachable()) return;
  const bool isInBuffer = cell->array && !builder_.constantOf(cell->index);
  if (!isInBuffer) return escape(memory_.integerOf(target), cell->name, origin);
  // What goes to a buffer is data, unless it is widened to go there, as an offset is.
  if (!cell->type.integer.isWide() || !value.is(Is::Integer)) return;
  if (const Program& program = builder_.program();
      program[program.sourceOf(value.value)].type.isNarrow())
    escape(memory_.integerOf(target), cell->name, origin);
}

void Lowering::addAddressSink(ValueId address, OriginId origin) {
  // A narrower one is an address in shared memory.
  if (builder_.typeOf(address).isWide())
    builder_.addSink(
        {.kind = SinkKind::Access, .value = address, .origin = origin, .elementSize = 1});
}

SymbolicValue Lowering::combine(BinaryOperatorKind kind, SymbolicValue left, SymbolicValue right,
                                const Expr* whole) {
  const std::optional<Op> op = operationOf(kind);
  if (!op) return {};
  if (memory_.isText(left) || memory_.isText(right) || left.is(Is::Pointer) ||
      right.is(Is::Pointer)) {
    const bool usesText = memory_.isText(left) || memory_.isText(right);
    if (!isComparison(*op) && (usesText || (op != Op::Add && op != Op::Sub))) return {};
  }
  if (kind == BO_GT || kind == BO_GE) std::swap(left, right);
  if (left.is(Is::Pointer) || right.is(Is::Pointer))
    return combinePointers(kind, left, right, whole);
  if (!mayBeInteger(left) || !mayBeInteger(right)) return combineRatios(kind, left, right);
  if (*op == Op::Sub && left.is(Is::Place) && right.is(Is::Place) && left.cell->initial->pointee)
    return unknown(SourceType::of(kInt64), whole, InputKind::Parameter);
  const ValueId a = memory_.integerOf(left);
  return SymbolicValue::integer(builder_.binary(*op, a, memory_.integerOf(right), originOf(whole)));
}

SymbolicValue Lowering::combinePointers(BinaryOperatorKind kind, SymbolicValue left,
                                        SymbolicValue right, const Expr* whole) {
  const Op op = *operationOf(kind);
  if (op == Op::Add && !left.is(Is::Pointer)) std::swap(left, right);
  if ((op == Op::Add || op == Op::Sub) && !right.is(Is::Pointer))
    return advance(memory_.pointerOf(left), memory_.integerOf(right), op == Op::Sub,
                   originOf(whole));
  if (left.is(Is::Pointer) && left.cell && left.cell == right.cell && !memory_.isText(left))
    return SymbolicValue::integer(
        builder_.binaryIn(kInt64, op, left.value, right.value, originOf(whole)));
  if (op == Op::Sub) {
    const bool isSmall = left.cell && left.cell->isSmall;
    return unknown(SourceType::of(kInt64), whole,
                   isSmall ? InputKind::Unknown : InputKind::Parameter);
  }
  if (isOrdering(op) || (left.cell && right.cell))
    return SymbolicValue::integer(memory_.truthOf({}));
  const ValueId isSet = memory_.truthOf(left.cell || !left.is(Is::Pointer) ? left : right);
  return SymbolicValue::integer(op == Op::Equal ? builder_.logicalNot(isSet) : isSet);
}

SymbolicValue Lowering::combineRatios(BinaryOperatorKind kind, SymbolicValue left,
                                      SymbolicValue right) {
  const Op op = *operationOf(kind);
  const auto isNumber = [](SymbolicValue symbolic) {
    return symbolic.is(Is::Integer) || symbolic.is(Is::Ratio);
  };
  const auto isWhole = [&](SymbolicValue symbolic) {
    return isNumber(symbolic) && symbolic.divisor == kNoValue;
  };
  const bool isEstimate = left.isEstimate || right.isEstimate;
  if (isComparison(op))
    return SymbolicValue::integer(isWhole(left) && isWhole(right) && !isEstimate
                                      ? builder_.binaryIn(kInt64, op, left.value, right.value)
                                      : memory_.truthOf({}));
  if (isWhole(left) && isWhole(right)) {
    SymbolicValue result{.kind = Is::Ratio, .value = left.value, .isEstimate = isEstimate};
    if (kind == BO_Div)
      result.divisor = right.value;
    else
      result.value = builder_.binaryIn(kInt64, op, left.value, right.value);
    return result;
  }
  // The other operand may be 1, or 0 in a sum, so an integer that has wrapped shows in the result.
  const SymbolicValue known = isNumber(left) || op == Op::Div || op == Op::Sub ? left : right;
  const SymbolicValue other = isNumber(left) ? right : left;
  if (!isNumber(known) || other.is(Is::Place)) return {};
  if (known.isEstimate && known.divisor == kNoValue) return known;
  const Program& program = builder_.program();
  const Op source = program[program.sourceOf(known.value)].op;
  if (source != Op::Mul && source != Op::Add && source != Op::Shl) return {};
  const ValueId scaled = memory_.integerOf({}, kInt32);
  return {.kind = Is::Ratio,
          .value = builder_.select(memory_.truthOf({}),
                                   builder_.convert(memory_.integerOf(known), kInt64), scaled),
          .isEstimate = true};
}

SymbolicValue Lowering::advance(SymbolicValue pointer, ValueId amount, bool backwards,
                                OriginId origin, const SourceType* unit) {
  const Cell* array = pointer.cell;
  if (!array->isSmall)
    builder_.addSink(
        {.kind = SinkKind::Access,
         .value = amount,
         .origin = origin,
         .elementSize = static_cast<unsigned>((unit ? unit : array->type.element)->bytes),
         .target =
             pointer.holder && !pointer.holder->name.empty() ? pointer.holder->name : array->name,
         .context = pointer.value});
  pointer.value =
      builder_.constantOf(pointer.value) == 0 && !backwards
          ? builder_.convert(amount, kInt64)
          : builder_.binaryIn(kInt64, backwards ? Op::Sub : Op::Add, pointer.value, amount);
  return pointer;
}

/// For an element that was just evaluated: `x[i]` or `*(x + i)`.
void Lowering::noteDirection(const Expr* element, Direction direction) {
  std::vector<Sink>& sinks = builder_.edit().sinks;
  element = element->IgnoreParenCasts();
  if (const auto* unary = dyn_cast<UnaryOperator>(element); unary && unary->getOpcode() == UO_Deref)
    element = unary->getSubExpr()->IgnoreParenCasts();
  else if (!isa<ArraySubscriptExpr>(element))
    return;
  if (!sinks.empty() && sinks.back().origin == originOf(element))
    sinks.back().direction = direction;
}

Cell* Lowering::dereference(SymbolicValue pointer, OriginId origin) {
  pointer = memory_.load(pointer);
  // What was taken for an integer of unresolved type was a pointer, and the sum an address.
  if (pointer.is(Is::Integer))
    pointer = advance(memory_.pointerOf({}), pointer.value, false, origin);
  return iterators_.elementAt(memory_.pointerOf(pointer), origin);
}

SymbolicValue Lowering::subscript(SymbolicValue base, SymbolicValue index, OriginId origin) {
  if (base.is(Is::Place))
    if (const std::optional<SymbolicValue> component = componentOf(base.cell, index))
      return *component;
  base = memory_.load(base);
  if (base.is(Is::Place) && base.cell->type.record) {
    Call call{.name = qualifiedNameOf(base.cell->type.record) + "::operator[]",
              .object = base.cell,
              .arguments = {{index, origin}}};
    if (const LibraryFunction* known = unit_.library.find(call.name))
      return callKnown(*known, call);
  }
  if (base.is(Is::Place) && base.cell->initial->listedTensor) {
    const InitialValue& list = *base.cell->initial;
    return SymbolicValue::integer(
        tensors_.alongAxis(list.listedTensor, list.kind, memory_.integerOf(index), kInt64, origin));
  }
  // A product of unresolved values is a matrix, where their sum may be a pointer.
  if (base.is(Is::Integer) && builder_[builder_.program().sourceOf(base.value)].op == Op::Add)
    dereference(base, origin);
  const SymbolicValue pointer =
      advance(memory_.pointerOf(base), memory_.integerOf(index), false, origin);
  return SymbolicValue::place(iterators_.elementAt(pointer, origin));
}

}  // namespace widthlint
