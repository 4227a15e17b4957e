#include "checks/frontend/clang/Lowering.h"

namespace widthlint {

using namespace clang;
using Kind = Sort::Kind;

/// Its sum or product has the type of the initial value, whatever the elements are.
Datum Lowering::accumulate(const Call& call) {
  const Datum initial = memory_.load(call.arguments[2].datum);
  if (!initial.is(Datum::Kind::Integer)) return {};
  const Datum total = unknown(Sort::of(kInt64), call.expression, InputKind::Count);
  return convert(total, memory_.sortOf(initial), call.arguments[2].origin);
}

std::optional<Datum> Lowering::callContainerMethod(const Call& call) {
  const llvm::StringRef name = call.lastName();
  const Datum object = Datum::place(call.object);
  const OriginId origin = call.expression ? originOf(call.expression) : kNoOrigin;
  if (name == "at" && call.arguments.size() == 1)
    return subscript(object, call.arguments[0].datum, origin);
  if (!call.arguments.empty()) return std::nullopt;
  if (name == "has_value" || name == "operator bool")
    return Datum::integer(memory_.truthOf(object));
  if (name == "value" && call.object->sort.isRecord("optional"))
    return Datum::place(dereference(object, origin));
  const bool givesPointer = call.result.is(Kind::Pointer) || call.result.isOpen();
  if (name == "begin" || name == "cbegin" ||
      (givesPointer && (name.contains("data") || name.ends_with("ptr")) &&
       (call.result.is(Kind::Pointer) || name.starts_with("data") || name.ends_with("ptr")))) {
    const Datum pointer = memory_.pointerOf(object);
    return call.result.is(Kind::Pointer) ? memory_.viewAs(pointer, *call.result.element) : pointer;
  }
  return std::nullopt;
}

/// Library functions that the data files cannot describe.
std::optional<Datum> Lowering::callIntrinsic(Call& call, const Callable& callable) {
  if (const std::optional<Datum> coordinate = workItemFunction(call)) return coordinate;
  if (call.object) return callContainerMethod(call);
  const llvm::StringRef name = call.lastName();
  std::vector<Argument>& arguments = call.arguments;
  if (llvm::StringRef(call.name).ends_with("numeric_limits::max") && arguments.empty()) {
    const IntType type = call.result.is(Kind::Integer) ? call.result.integer : kInt64;
    return call.result.is(Kind::Real) ? Datum{}
                                      : Datum::integer(builder_.constant(type.max(), type));
  }
  if (name == "min" || name == "max" || name == "clamp") {
    const llvm::ArrayRef<TemplateArgumentLoc> written = callable.templateArguments;
    if (!written.empty() && written[0].getArgument().getKind() == TemplateArgument::Type)
      for (Argument& argument : arguments)
        argument.datum =
            convert(argument.datum, sortOf(written[0].getArgument().getAsType()), argument.origin);
    if (arguments.size() != 1 || !arguments[0].datum.cell ||
        arguments[0].datum.cell->elements.empty())
      return std::nullopt;
    ValueId extreme = kNoValue;
    for (Cell* item : std::vector(arguments[0].datum.cell->elements)) {
      const ValueId value = memory_.integerOf(Datum::place(item));
      extreme = extreme == kNoValue
                    ? value
                    : builder_.binary(name == "min" ? Op::Min : Op::Max, extreme, value);
    }
    return Datum::integer(extreme);
  }
  if ((name == "ceil" || name == "ceilf" || name == "floor" || name == "floorf") &&
      arguments.size() == 1) {
    Datum ratio = memory_.load(arguments[0].datum);
    if (!ratio.is(Datum::Kind::Ratio) && !ratio.is(Datum::Kind::Integer)) return Datum{};
    if (name.starts_with("ceil") && ratio.divisor != kNoValue)
      ratio.value = builder_.binaryIn(
          kInt64, Op::Add, ratio.value,
          builder_.binaryIn(kInt64, Op::Sub, ratio.divisor, builder_.constant(1, kInt64)));
    return Datum{Datum::Kind::Ratio, builder_.convert(memory_.integerOf(ratio), kInt64)};
  }
  if (name == "accumulate" && arguments.size() >= 3) return accumulate(call);
  const bool makesVector = name.starts_with("make_") && call.result.record &&
                           name.drop_front(5) == call.result.record->getName();
  if (makesVector || name == "make_pair" || name == "make_tuple") {
    Cell* cell = memory_.local(call.result, "", kNoOrigin);
    fillAggregate(cell, arguments);
    return Datum::place(cell);
  }
  if (name == "tie") {
    Cell* cell = memory_.local({Kind::Object}, "", kNoOrigin);
    for (const Argument& argument : arguments) cell->pack.push_back(argument.datum);
    return Datum::place(cell);
  }
  return std::nullopt;
}

}  // namespace widthlint
