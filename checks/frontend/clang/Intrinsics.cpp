#include "checks/frontend/clang/Lowering.h"

namespace widthlint {

using namespace clang;
using Kind = SourceType::Kind;

namespace {

/// A longer copy leaves its target unknown.
constexpr Int kMostCopiedElements = 16;

struct Comparison {
  llvm::StringLiteral name;
  Op op;
  bool isSwapped;
};
constexpr Comparison kComparisons[] = {
    {"cmp_less", Op::Less, false},   {"cmp_less_equal", Op::LessEqual, false},
    {"cmp_greater", Op::Less, true}, {"cmp_greater_equal", Op::LessEqual, true},
    {"cmp_equal", Op::Equal, false}, {"cmp_not_equal", Op::NotEqual, false}};

}  // namespace

std::optional<TemplateArgument> firstTemplateArgument(const Callable& callable) {
  if (!callable.templateArguments.empty()) return callable.templateArguments[0].getArgument();
  const FunctionDecl* function =
      callable.overloads.size() == 1 ? callable.overloads[0].declaration->getAsFunction() : nullptr;
  const TemplateArgumentList* arguments =
      function ? function->getTemplateSpecializationArgs() : nullptr;
  return arguments && arguments->size() > 0 ? std::optional(arguments->get(0)) : std::nullopt;
}

/// `__builtin_mul_overflow(a, b, &result)`, `std::in_range<int>(a)`, `std::cmp_less(a, b)` and kin.
std::optional<SymbolicValue> Lowering::callCheckedArithmetic(const Call& call,
                                                             const Callable& callable) {
  llvm::StringRef name = call.lastName();
  const Arguments arguments = call.arguments;
  const auto operand = [&](size_t index) { return memory_.integerOf(arguments[index].symbolic); };
  const auto fits = [&](ValueId value, IntType type) {
    if (type.isWide()) return memory_.truthOf({});
    return builder_.both(
        builder_.binaryIn(kInt64, Op::LessEqual, builder_.constant(type.min(), kInt64), value),
        builder_.binaryIn(kInt64, Op::LessEqual, value, builder_.constant(type.max(), kInt64)));
  };
  if (name == "in_range" && arguments.size() == 1) {
    const std::optional<TemplateArgument> type = firstTemplateArgument(callable);
    const SourceType sourceType = type && type->getKind() == TemplateArgument::Type
                                      ? typeOf(type->getAsType())
                                      : SourceType{};
    if (sourceType.is(Kind::Integer))
      return SymbolicValue::integer(fits(operand(0), sourceType.integer));
  }
  for (const auto& [comparison, op, isSwapped] : kComparisons) {
    if (name != comparison || arguments.size() != 2) continue;
    const ValueId left = operand(isSwapped ? 1 : 0);
    return SymbolicValue::integer(builder_.binaryIn(kInt64, op, left, operand(isSwapped ? 0 : 1)));
  }
  if (arguments.size() != 3 || !name.consume_front("__builtin_") || !name.consume_back("_overflow"))
    return std::nullopt;
  const Op op = name.contains("mul") ? Op::Mul : name.contains("add") ? Op::Add : Op::Sub;
  const OriginId origin = call.expression ? originOf(call.expression) : kNoOrigin;
  const ValueId left = operand(0);
  const ValueId exact = builder_.binaryIn(kInt64, op, left, operand(1), origin);
  Cell* result = dereference(arguments[2].symbolic, origin);
  memory_.store(result, SymbolicValue::integer(exact), origin);
  return SymbolicValue::integer(builder_.logicalNot(
      fits(exact, result->type.is(Kind::Integer) ? result->type.integer : kInt64)));
}

/// Copies a few elements one by one, and says whether it could.
bool Lowering::copyElements(SymbolicValue to, SymbolicValue from, std::optional<Int> count,
                            OriginId origin) {
  if (!count || *count > kMostCopiedElements || !to.is(SymbolicValue::Kind::Pointer) || !to.cell ||
      !from.is(SymbolicValue::Kind::Pointer) || !from.cell || to.cell == from.cell ||
      to.cell->type.element->is(Kind::Real))
    return false;
  for (Int step = 0; step < *count; ++step) {
    const auto at = [&](SymbolicValue start) {
      return memory_.element(start.cell, builder_.binaryIn(kInt64, Op::Add, start.value,
                                                           builder_.constant(step, kInt64)));
    };
    memory_.store(at(to), SymbolicValue::place(at(from)), origin);
  }
  return true;
}

/// `std::invoke(f, a, b)` and `std::apply(f, tuple)`.
std::optional<SymbolicValue> Lowering::callThroughLibrary(const Call& call) {
  const std::vector<Callable> functions = functionsIn(call.arguments[0].symbolic);
  if (functions.front().overloads.empty()) return std::nullopt;
  Call inner{.expression = call.expression,
             .arguments = Arguments(call.arguments).drop_front(),
             .result = call.result};
  if (call.lastName() == "apply") {
    const auto [tuple, origin] = call.arguments.back();
    const size_t count = tuple.cell && !tuple.cell->type.isRecord("array")
                             ? containers_.argumentTypesOf(tuple.cell->type).size()
                             : 0;
    if (count == 0) return std::nullopt;
    inner.arguments.clear();
    for (size_t position = 0; position < count; ++position)
      inner.arguments.push_back(
          {SymbolicValue::place(containers_.tupleItem(tuple.cell, position)), origin});
  }
  return callEach(inner, functions);
}

/// `ceil`, `floorf`, `llround` and their kin.
std::optional<SymbolicValue> Lowering::callRounding(const Call& call) {
  llvm::StringRef name = call.lastName().ltrim('l');
  name.consume_back("f");
  if (call.arguments.size() != 1 ||
      !llvm::is_contained({"ceil", "floor", "trunc", "round", "rint", "nearbyint"}, name))
    return std::nullopt;
  SymbolicValue ratio = memory_.load(call.arguments[0].symbolic);
  if (!ratio.is(SymbolicValue::Kind::Ratio) && !ratio.is(SymbolicValue::Kind::Integer))
    return unknown(call.result, call.expression);
  const bool mayRoundUp = name != "floor" && name != "trunc" && ratio.divisor != kNoValue;
  if (mayRoundUp)
    ratio.value = builder_.binaryIn(
        kInt64, Op::Add, ratio.value,
        builder_.binaryIn(kInt64, Op::Sub, ratio.divisor, builder_.constant(1, kInt64)));
  const SymbolicValue whole{.kind = SymbolicValue::Kind::Ratio,
                            .value = builder_.convert(memory_.integerOf(ratio), kInt64),
                            .isEstimate = ratio.isEstimate || (mayRoundUp && name != "ceil")};
  return call.result.is(Kind::Integer) ? convert(whole, call.result, kNoOrigin) : whole;
}

/// The standard functions that move values about. Nothing for a call that is not followed.
std::optional<SymbolicValue> Lowering::callAlgorithm(const Call& call) {
  const llvm::StringRef name = call.lastName();
  const OriginId origin = call.expression ? originOf(call.expression) : kNoOrigin;
  const Arguments arguments = call.arguments;
  if ((name == "swap" || name == "exchange") && arguments.size() == 2 &&
      arguments[0].symbolic.is(SymbolicValue::Kind::Place)) {
    Cell* before = memory_.local({Kind::Deduced}, "", kNoOrigin);
    memory_.store(before, arguments[0].symbolic, kNoOrigin);
    memory_.store(arguments[0].symbolic.cell, arguments[1].symbolic, origin);
    if (name == "swap" && arguments[1].symbolic.is(SymbolicValue::Kind::Place))
      memory_.store(arguments[1].symbolic.cell, SymbolicValue::place(before), origin);
    return SymbolicValue::place(before);
  }
  if ((name == "invoke" || name == "apply") && !arguments.empty() &&
      llvm::StringRef(call.name).contains("std::"))
    return callThroughLibrary(call);
  if (name == "bit_cast" && arguments.size() == 1)
    return reinterpret(arguments[0].symbolic, call.result, call.expression);
  // What is later written through the wrapper is not followed.
  if (call.name == "std::ref" && arguments.size() == 1 &&
      memory_.typeOf(arguments[0].symbolic).is(Kind::Integer) && arguments[0].symbolic.cell)
    memory_.forget(arguments[0].symbolic.cell);
  if (arguments.size() < 3 ||
      (name != "copy" && name != "copy_n" && name != "memcpy" && name != "memmove"))
    return std::nullopt;
  const SymbolicValue first = memory_.load(arguments[0].symbolic);
  const SymbolicValue second = memory_.load(arguments[1].symbolic);
  const SymbolicValue third = memory_.load(arguments[2].symbolic);
  const auto known = [&](SymbolicValue symbolic) {
    return symbolic.value == kNoValue ? std::nullopt : builder_.constantOf(symbolic.value);
  };
  if (name.starts_with("mem")) {
    if (!first.cell || !second.cell || !first.cell->type.element || !second.cell->type.element)
      return std::nullopt;
    const SourceType& item = *first.cell->type.element;
    const SourceType& source = *second.cell->type.element;
    const bool isAlike =
        item.kind == source.kind && item.bytes == source.bytes && item.record == source.record;
    if (isAlike && item.bytes != 0 && known(third) && *known(third) % item.bytes == 0 &&
        copyElements(first, second, *known(third) / item.bytes, origin))
      return first;
    return std::nullopt;
  }
  std::optional<Int> count = name == "copy_n" ? known(second) : std::nullopt;
  if (name == "copy" && first.cell == second.cell && known(first) && known(second))
    count = *known(second) - *known(first);
  if (copyElements(third, first, count, origin)) return unknown(call.result, call.expression);
  if (third.is(SymbolicValue::Kind::Pointer) && third.cell) memory_.overwrite(third.cell);
  return std::nullopt;
}

/// Library functions that the data files cannot describe.
std::optional<SymbolicValue> Lowering::callIntrinsic(Call& call, const Callable& callable) {
  if (const std::optional<SymbolicValue> position = workItemMethod(call)) return position;
  if (const std::optional<SymbolicValue> coordinate = workItemFunction(call)) return coordinate;
  if (call.object && call.expression &&
      (call.name == call.object->name || call.lastName() == "operator()"))
    if (const std::optional<SymbolicValue> element =
            stridedTensors_.indexStrided(call.object, call.arguments, originOf(call.expression)))
      return element;
  if (call.object) return containers_.callContainerMethod(call);
  if (const std::optional<SymbolicValue> result = callCheckedArithmetic(call, callable))
    return result;
  if (const std::optional<SymbolicValue> result = containers_.callContainerFunction(call, callable))
    return result;
  if (const std::optional<SymbolicValue> result = callAlgorithm(call)) return result;
  const llvm::StringRef name = call.lastName();
  std::vector<Argument>& arguments = call.arguments;
  if (llvm::StringRef(call.name).ends_with("numeric_limits::max") && arguments.empty()) {
    const IntType type = call.result.is(Kind::Integer) ? call.result.integer : kInt64;
    return call.result.is(Kind::Real) ? SymbolicValue{}
                                      : SymbolicValue::integer(builder_.constant(type.max(), type));
  }
  if (name == "min" || name == "max" || name == "clamp") {
    const llvm::ArrayRef<TemplateArgumentLoc> written = callable.templateArguments;
    if (!written.empty() && written[0].getArgument().getKind() == TemplateArgument::Type)
      for (Argument& argument : arguments)
        argument.symbolic = convert(argument.symbolic, typeOf(written[0].getArgument().getAsType()),
                                    argument.origin);
    if (arguments.size() != 1 || !arguments[0].symbolic.cell ||
        arguments[0].symbolic.cell->elements.empty())
      return std::nullopt;
    ValueId extreme = kNoValue;
    for (Cell* item : std::vector(arguments[0].symbolic.cell->elements)) {
      const ValueId value = memory_.integerOf(SymbolicValue::place(item));
      extreme = extreme == kNoValue
                    ? value
                    : builder_.binary(name == "min" ? Op::Min : Op::Max, extreme, value);
    }
    return SymbolicValue::integer(extreme);
  }
  if (const std::optional<SymbolicValue> rounded = callRounding(call)) return rounded;

  const bool makesVector = name.starts_with("make_") && call.result.record &&
                           name.drop_front(5) == call.result.record->getName() &&
                           !unit_.library.find(call.name);
  if (makesVector || name == "make_pair" || name == "make_tuple" || name == "forward_as_tuple") {
    Cell* cell = memory_.local(call.result, "", kNoOrigin);
    fillAggregate(cell, arguments);
    return SymbolicValue::place(cell);
  }
  if (name == "tie") {
    Cell* cell = memory_.local({Kind::Object}, "", kNoOrigin);
    for (const Argument& argument : arguments) cell->pack.push_back(argument.symbolic);
    return SymbolicValue::place(cell);
  }
  return std::nullopt;
}

}  // namespace widthlint
