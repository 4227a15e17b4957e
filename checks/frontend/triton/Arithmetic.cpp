#include "checks/frontend/triton/Arithmetic.h"

#include "llvm/ADT/StringRef.h"

namespace widthlint::triton {
namespace {

/// Triton's integer promotion. Unlike C's, it leaves small types small.
IntType promote(IntType a, IntType b) {
  if (a.bits != b.bits) return a.bits > b.bits ? a : b;
  return {a.bits, a.isSigned && b.isSigned};
}

IntType typeOfLiteral(Int value) {
  for (const IntType type : {kInt32, kUInt32})
    if (type.holds(value)) return type;
  return kInt64;
}

}  // namespace

InputKind kindOfName(std::string_view name) {
  const std::string lower = llvm::StringRef(name).lower();
  const auto has = [&](std::string_view part) { return lower.find(part) != std::string::npos; };
  if (has("stride") || has("pitch")) return InputKind::Stride;
  if (has("numel") || has("n_elem") || has("num_elem") || has("nelem") || has("total_elem"))
    return InputKind::Count;
  return InputKind::Parameter;
}

ValueId Arithmetic::flag(std::string name, OriginId origin) {
  return builder_.input(InputKind::Parameter, std::move(name), kBool, origin);
}

ValueId Arithmetic::test(Unknown& unknown, std::string_view question) {
  const auto [entry, isNew] = unknown.tests.try_emplace(std::string(question));
  if (isNew)
    entry->second =
        flag(unknown.name + (question.empty() ? "" : " ") + entry->first, unknown.origin);
  return entry->second;
}

std::optional<Integer> Arithmetic::integer(const Object& object) {
  if (const auto* value = object.as<Integer>()) return *value;
  if (Unknown* unknown = object.unknown(); unknown && !unknown->isTensor) {
    const bool isPython = !onDevice_ || unknown->kind != InputKind::Unknown;
    if (unknown->integer == kNoValue) {
      unknown->integer =
          isPython
              ? builder_.input(unknown->kind, unknown->name, kInt64, unknown->origin, 0,
                               unknown->kind == InputKind::Tunable ? kInt32.max() : kMostElements)
              : builder_.input(unknown->kind, unknown->name, kInt32, unknown->origin);
      builder_.edit(unknown->integer).isUnread = unknown->isUnread;
      builder_.edit(unknown->integer).usual = unknown->usual;
    }
    return Integer{unknown->integer, builder_.typeOf(unknown->integer).isWide()};
  }
  const auto* choice = object.as<Choice>();
  if (!choice) return std::nullopt;
  const std::optional<Integer> a = integer(choice->ifTrue);
  const std::optional<Integer> b = integer(choice->ifFalse);
  if (a && b) return select({choice->condition}, *a, *b, kNoOrigin);
  if (choice->ifTrue.as<None>()) return b;
  return choice->ifFalse.as<None>() ? a : std::nullopt;
}

std::optional<Int> Arithmetic::constant(const Object& object) const {
  const auto* value = object.as<Integer>();
  return value ? builder_.constantOf(value->id) : std::nullopt;
}

Integer Arithmetic::truth(const Object& object, OriginId origin) {
  if (const auto* value = object.as<Integer>())
    return {builder_.convert(value->id, kBool, origin), value->isPython};
  if (Unknown* unknown = object.unknown()) {
    // What was first used as a number may since have proved to be a tensor.
    if (unknown->integer != kNoValue && !unknown->isTensor) return truth(*integer(object), origin);
    return {test(*unknown, ""), !onDevice_ || unknown->kind != InputKind::Unknown};
  }
  if (const auto* choice = object.as<Choice>())
    return {builder_.select(choice->condition, truth(choice->ifTrue, origin).id,
                            truth(choice->ifFalse, origin).id)};
  if (const auto* text = object.as<Text>()) return boolean(!text->value.empty());
  if (const auto* tuple = object.as<Tuple>()) return boolean(!tuple->empty());
  if (object.as<None>()) return boolean(false);
  if (object.as<Function>() || object.as<Pointer>()) return boolean(true);
  return {flag("condition", origin), !object.as<Real>()};
}

ValueId Arithmetic::withoutCopies(ValueId id) const {
  while (builder_[id].op == Op::Copy) id = builder_[id].operands[0];
  return id;
}

IntType Arithmetic::tensorType(Integer value) const {
  const IntType type = builder_.typeOf(value.id);
  if (!value.isPython || type.isBool()) return type;
  const IntType least = typeOfLiteral(builder_.constantOf(value.id).value_or(0));
  return isCute() && least == kUInt32 ? kInt64 : least;
}

Integer Arithmetic::toTensor(Integer value) {
  return {fit(value, tensorType(value)), false, value.base};
}

ValueId Arithmetic::fit(Integer value, IntType type) {
  if (value.isPython && !type.isWide() && builder_.typeOf(value.id).isWide() &&
      !builder_.constantOf(value.id)) {
    const ValueId source = withoutCopies(value.id);
    if (builder_[source].op != Op::Input || builder_[source].high > type.max()) {
      const auto [entry, isNew] = fitTests_.try_emplace({source, type.max()});
      if (isNew) entry->second = builder_.binary(Op::LessEqual, source, literal(type.max()).id);
      // A grid's size is unsigned, and Python raises if it does not fit.
      builder_.edit(entry->second).isFit = type.isSigned;
      require(entry->second);
    }
    const ValueId fitted = builder_.convert(value.id, type);
    builder_.edit(fitted).isFit = true;
    return fitted;
  }
  return builder_.convert(value.id, type);
}

IntType Arithmetic::commonType(Integer a, Integer b) const {
  if (a.isPython && b.isPython) return kInt64;
  if (a.isPython) std::swap(a, b);
  const IntType type = builder_.typeOf(a.id);
  // A literal that does not fit would not compile, so the tensor is wider than was guessed.
  if (b.isPython && !isCute() && !type.isBool() &&
      type.holds(builder_.constantOf(b.id).value_or(0)))
    return type;
  return promote(type, tensorType(b));
}

Integer Arithmetic::pythonBinary(Op op, Integer a, Integer b, OriginId origin) {
  const std::optional<Int> x = builder_.constantOf(a.id);
  const std::optional<Int> y = builder_.constantOf(b.id);
  if ((op == Op::Div || op == Op::Rem) && x && y && *y != 0) {
    const Int floor = *x / *y - Int{*x % *y != 0 && (*x < 0) != (*y < 0)};
    return literal(op == Op::Div ? floor : *x - floor * *y);
  }
  // The model's division truncates, which is wrong for the idiom `-(-a // b)`.
  if (const Value& dividend = builder_[withoutCopies(a.id)];
      op == Op::Div && dividend.op == Op::Negate)
    return negate(divideUp({dividend.operands[0]}, b, origin), origin);
  // With an origin, a product would read as one that its author chose to make 64-bit.
  return {builder_.binaryIn(kInt64, op, a.id, b.id, op == Op::Mul ? kNoOrigin : origin)};
}

Integer Arithmetic::binary(Op op, Integer a, Integer b, OriginId origin) {
  if (a.isPython && b.isPython) return pythonBinary(op, a, b, origin);
  const IntType type = commonType(a, b);
  const ValueId left = fit(a, type);
  const ValueId right = fit(b, type);
  const Node* base = op == Op::Add && !a.base         ? b.base
                     : op == Op::Add || op == Op::Sub ? a.base
                                                      : nullptr;
  return {builder_.binaryIn(type, op, left, right, origin), false, base};
}

Integer Arithmetic::compare(Op op, Integer a, Integer b, OriginId origin) {
  // A comparison gives a constexpr a type that holds it, whatever the other side is.
  const auto typeIn = [&](Integer value) {
    return builder_.constantOf(value.id) ? tensorType(value) : builder_.typeOf(value.id);
  };
  const bool isPython = a.isPython && b.isPython;
  const IntType type = isPython ? kInt64 : promote(typeIn(a), typeIn(b));
  return {builder_.binaryIn(type, op, a.id, b.id, origin), isPython};
}

Integer Arithmetic::negate(Integer value, OriginId origin) {
  const Value& operand = builder_[value.id];
  if (value.isPython && operand.op == Op::Negate) return {operand.operands[0]};
  const ValueId id = value.isPython ? builder_.convert(value.id, kInt64) : value.id;
  return {builder_.negate(id, origin), value.isPython};
}

Integer Arithmetic::select(Integer condition, Integer a, Integer b, OriginId origin) {
  const bool isPython = condition.isPython && a.isPython && b.isPython;
  if (builder_.typeOf(a.id).isBool() && builder_.typeOf(b.id).isBool())
    return {builder_.select(condition.id, a.id, b.id, origin), isPython};
  if (!isPython && a.isPython && b.isPython) a = toTensor(a);
  const IntType type = commonType(a, b);
  const ValueId ifTrue = fit(a, type);
  const ValueId ifFalse = fit(b, type);
  return {builder_.select(condition.id, ifTrue, ifFalse, origin), isPython,
          a.base ? a.base : b.base};
}

Integer Arithmetic::divideUp(Integer a, Integer b, OriginId origin) {
  const Integer padding = binary(Op::Sub, b, literal(1), origin);
  return binary(Op::Div, binary(Op::Add, a, padding, origin), b, origin);
}

/// Sets every bit below the highest of `value - 1`, which keeps the result a function of `value`.
Integer Arithmetic::nextPowerOfTwo(Integer value, OriginId origin) {
  Integer bits = binary(Op::Sub, value, literal(1), origin);
  for (const Int shift : {1, 2, 4, 8, 16, 32})
    bits = binary(Op::Or, bits, binary(Op::Shr, bits, literal(shift), origin), origin);
  return binary(Op::Add, bits, literal(1), origin);
}

std::optional<Integer> Arithmetic::power(Integer base, Integer exponent, OriginId origin) {
  const std::optional<Int> count = builder_.constantOf(exponent.id);
  if (!count && builder_.constantOf(base.id) == 2)
    return binary(Op::Shl, literal(1), exponent, origin);
  if (!count || *count < 0 || *count > 62) return std::nullopt;
  Integer result = *count == 0 ? literal(1) : base;
  for (Int done = 1; done < *count; ++done) result = binary(Op::Mul, result, base, origin);
  return result;
}

void Arithmetic::addLiterals(ValueId condition, bool holds,
                             std::vector<std::pair<ValueId, bool>>& to) const {
  // Conditions share their parts, so a walk of them as a tree could be exponential.
  constexpr size_t kMostLiterals = 512;
  if (to.size() >= kMostLiterals) return;
  condition = withoutCopies(condition);
  const Value& value = builder_[condition];
  if (value.op == Op::Not) {
    addLiterals(value.operands[0], !holds, to);
    return;
  }
  to.emplace_back(condition, holds);
  if (value.op == (holds ? Op::And : Op::Or))
    for (const unsigned side : {0U, 1U}) addLiterals(value.operands[side], holds, to);
}

std::vector<std::pair<ValueId, bool>> Arithmetic::pathLiterals() const {
  std::vector<std::pair<ValueId, bool>> literals;
  if (!builder_.reachable()) return literals;
  const std::vector<Guard>& guards = builder_.program().guards;
  for (GuardId id = builder_.guard(); id != kAlways; id = guards[id].parent)
    addLiterals(guards[id].condition, true, literals);
  return literals;
}

std::optional<bool> Arithmetic::outcome(ValueId condition) const {
  if (const auto known = builder_.constantOf(condition)) return *known != 0;
  condition = withoutCopies(condition);
  const Value& asked = builder_[condition];
  if (asked.op == Op::Not) {
    const std::optional<bool> inner = outcome(asked.operands[0]);
    return inner ? std::optional(!*inner) : std::nullopt;
  }
  const auto sameOperand = [&](const Value& other, unsigned side) {
    return withoutCopies(other.operands[side]) == withoutCopies(asked.operands[side]);
  };
  for (const auto& [id, holds] : pathLiterals()) {
    const Value& known = builder_[id];
    if (id == condition || (isComparison(asked.op) && known.op == asked.op &&
                            sameOperand(known, 0) && sameOperand(known, 1)))
      return holds;
  }
  return std::nullopt;
}

void Arithmetic::require(ValueId condition) {
  if (outcome(condition) == true) return;
  builder_.assume(condition, kNoOrigin);
  if (!builder_.constantOf(condition)) requirements_.push_back(condition);
}

void Arithmetic::requireAgain(size_t since) {
  for (size_t index = since; index < requirements_.size(); ++index)
    if (!outcome(requirements_[index])) builder_.assume(requirements_[index], kNoOrigin);
}

}  // namespace widthlint::triton
