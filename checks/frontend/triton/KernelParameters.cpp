// What a kernel sees of its arguments.
//
// Triton passes a run-time integer as i32 if it fits and as i64 if not. One that the kernel only
// compares acts the same either way, so it stays exact. Any other is taken to fit; if it counts a
// tensor's elements, the kernel is expanded a second time for counts that do not.

#include "checks/frontend/triton/Interpreter.h"
#include "checks/frontend/triton/WidthUses.h"
#include "llvm/ADT/StringRef.h"

namespace widthlint::triton {
namespace {

bool holdsTensor(const Object& object) {
  if (const auto* choice = object.as<Choice>())
    return holdsTensor(choice->ifTrue) || holdsTensor(choice->ifFalse);
  return object.unknown() && object.unknown()->isTensor;
}

}  // namespace

bool Interpreter::isConstexpr(const Node& annotation) {
  if (!annotation.present()) return false;
  if (frame().module->textOf(annotation).find("constexpr") != std::string_view::npos) return true;
  const Object resolved = annotation.is(Syntax::Name) ? evaluate(annotation) : None{};
  return resolved.as<Symbol>() && resolved.as<Symbol>()->name.ends_with(".constexpr");
}

std::optional<IntType> Interpreter::annotatedType(const Node& parameter) {
  const Object annotation = evaluate(parameter[0]);
  if (const auto* type = annotation.as<DataType>()) return type->integer;
  const auto* symbol = annotation.as<Symbol>();
  const auto* text = annotation.as<Text>();
  if ((symbol && symbol->name == "builtins.int") || (text && text->value == "int")) return kInt32;
  if (!text) return std::nullopt;
  if (const auto type = dataTypeNamed(text->value.substr(text->value.rfind('.') + 1)))
    return type->integer;
  return parseIntType(text->value);
}

bool Interpreter::isPointer(const Node& parameter, const Object& argument) const {
  const llvm::StringRef name = parameter.text;
  return holdsTensor(argument) || inferences_.pointerParameters.contains(&parameter) ||
         (!argument.as<Integer>() && kindOfName(name) != InputKind::Stride &&
          name.ends_with_insensitive("ptr"));
}

bool Interpreter::isLargeCount(const Node& kernel, const Node& parameter, const Object& argument) {
  const Unknown* unknown = argument.unknown();
  const auto* integer = argument.as<Integer>();
  const bool isCount =
      integer ? tensors_.isCount(integer->id) : unknown && unknown->kind == InputKind::Count;
  return isCount && kindOfName(parameter.text) != InputKind::Stride &&
         !isPointer(parameter, argument) && !isConstexpr(parameter[0]) &&
         !annotatedType(parameter) && !ignoresWidthOf(kernel, parameter);
}

Object Interpreter::pointerTo(const Node& parameter, const Object& argument) {
  if (const auto* choice = argument.as<Choice>())
    return merge({choice->condition}, pointerTo(parameter, choice->ifTrue),
                 pointerTo(parameter, choice->ifFalse));
  if (argument.as<None>()) return argument;
  Unknown* tensor = argument.unknown();
  if (!tensor) return share(memory_.start(parameter.text));
  Pointer start = memory_.start(parameter.text, tensors_.typeOf(*tensor), tensor->valuesBelow);
  start.span = tensors_.span(*tensor);
  const Object pointer = share(std::move(start));
  // Keeps `pointer is None` in the kernel in step with the same test on the host.
  const auto isNone = tensor->tests.find("is None");
  return isNone == tensor->tests.end() ? pointer : merge({isNone->second}, None{}, pointer);
}

/// Triton gives each element of a tuple the type that it would have as an argument.
Object Interpreter::runTimeValue(const Node& parameter, const Object& value) {
  if (const auto* tuple = value.as<Tuple>()) {
    Tuple elements;
    for (const Object& element : *tuple)
      elements.push_back(runTimeValue(parameter, current(element)));
    return share(std::move(elements));
  }
  if (const auto* sizes = value.as<Property>())
    return Property{sizes->kind, sizes->tensor, /*isArgument=*/true};
  if (const Unknown* record = value.unknown(); record && !record->fields.empty()) {
    const Object copy = std::make_shared<Unknown>(*record);
    for (const std::string_view field : record->fields)
      if (const auto given = load({record, field}, [] { return std::nullopt; }))
        store({copy.unknown(), field}, runTimeValue(parameter, *given), copy);
    return copy;
  }
  if (holdsTensor(value)) return pointerTo(parameter, value);
  const std::optional<Integer> integer = arithmetic_.integer(value);
  if (!integer) return value;
  return Integer{builder_.copy(arithmetic_.toTensor(*integer).id, parameter.text, at(parameter)),
                 false};
}

/// `strides[1]`, where the parameter was taken for one integer.
Object Interpreter::elementOfArgument(Integer tuple, const Node& node) {
  const Int index = arithmetic_.constant(evaluate(node[1])).value_or(kMostElements);
  const auto [entry, isNew] =
      kernel_.elements.try_emplace({arithmetic_.withoutCopies(tuple.id), index});
  if (isNew || index == kMostElements)
    entry->second = builder_.input(kindOfName(spell(node)), spell(node), kInt32, at(node));
  return Integer{entry->second, false, tuple.base};
}

Object Interpreter::kernelParameter(const Node& parameter, const Object& argument,
                                    bool countsAreWide, bool isVisible) {
  const OriginId origin = at(parameter);
  if (isConstexpr(parameter[0])) {
    // Marks an unknown as a compile-time value.
    if (Unknown* unknown = argument.unknown(); unknown && unknown->kind == InputKind::Unknown)
      unknown->kind = InputKind::Tunable;
    const auto* integer = argument.as<Integer>();
    return integer ? Integer{builder_.copy(integer->id, parameter.text, origin)} : argument;
  }
  if (argument.as<Tuple>() || argument.as<Property>() ||
      (argument.unknown() && !argument.unknown()->fields.empty()))
    return runTimeValue(parameter, argument);
  if (isPointer(parameter, argument)) return pointerTo(parameter, argument);
  if (argument.as<Real>()) return Real{.base = &parameter};
  const std::optional<IntType> annotated = annotatedType(parameter);
  const Node* base = argument.as<Integer>() ? nullptr : &parameter;
  const Unknown* unknown = argument.unknown();
  if (!isVisible && unknown && unknown->integer == kNoValue && unknown->kind != InputKind::Count)
    return Integer{
        builder_.input(unknown->kind, parameter.text, annotated.value_or(kInt32), origin), false,
        base};

  const std::optional<Integer> value = arithmetic_.integer(argument);
  if (!value) return argument;
  const Node& kernel = *frame().function;
  const bool isExact = !builder_.constantOf(value->id) &&
                       (ignoresWidthOf(kernel, parameter) ||
                        (countsAreWide && isLargeCount(kernel, parameter, argument)));
  const bool isTooLarge = !kInt32.holds(builder_.constantOf(value->id).value_or(0));
  const IntType own = builder_.typeOf(value->id);
  const IntType type = annotated.value_or(isExact || isTooLarge || own.isBool() ? own : kInt32);
  // The launcher truncates a value to the annotated type, without a check.
  const ValueId passed =
      annotated ? builder_.convert(value->id, type, origin) : arithmetic_.fit(*value, type);
  return Integer{builder_.copy(passed, parameter.text, origin), false, base};
}

}  // namespace widthlint::triton
