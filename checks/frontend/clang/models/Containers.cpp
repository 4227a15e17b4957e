#include "checks/frontend/clang/models/Containers.h"

#include "checks/frontend/clang/Lowering.h"

namespace widthlint {

using namespace clang;
using Kind = SourceType::Kind;
using Content = InitialValue::Content;

namespace {

constexpr const char* kAlternativeField = "index()";

bool isVector(const SourceType& type) {
  return type.isRecord("vector") || type.isRecord("SmallVector");
}

bool isSameType(const SourceType& a, const SourceType& b) {
  return a.kind == b.kind && a.record == b.record &&
         (!a.is(Kind::Integer) || a.integer == b.integer);
}

}  // namespace

std::vector<SourceType> Containers::argumentTypesOf(const SourceType& type) {
  const auto* instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type.record);
  std::vector<SourceType> sourceTypes;
  if (!instance || lowering_.isOwnData(type)) return sourceTypes;
  for (const TemplateArgument& argument : instance->getTemplateArgs().asArray())
    for (const TemplateArgument& each : argument.getKind() == TemplateArgument::Pack
                                            ? argument.getPackAsArray()
                                            : llvm::ArrayRef(argument))
      if (each.getKind() == TemplateArgument::Type)
        sourceTypes.push_back(types_.typeOf(each.getAsType(), nullptr));
  return sourceTypes;
}

Cell* Containers::itemsOf(Cell* container, const SourceType& item, Content content) {
  SourceType type = types_.pointerTo(item);
  type.kind = Kind::Array;
  type.bytes = 0;
  const bool isNew = !container->fields.contains(kPointeePart);
  Cell* items = memory_.field(container, kPointeePart, type, container->origin);
  items->isSmall = !isVector(container->type);
  if (isNew && container->initial->content == Content::Unset)
    items->initial->content = content;
  else if (content == Content::Zero || isNew)
    memory_.overwrite(items);
  container->isWritten = true;
  return items;
}

void Containers::setLength(Cell* container, ValueId length) {
  const IntType type = container->type.isRecord("optional") ? kBool : kUInt64;
  memory_.store(memory_.field(container, kLengthField, SourceType::of(type), kNoOrigin),
                SymbolicValue::integer(length), kNoOrigin);
  container->isWritten = true;
}

ValueId Containers::lengthOf(Cell* container) {
  if (const auto length = container->fields.find(kLengthField); length != container->fields.end())
    return memory_.integerOf(SymbolicValue::place(length->second));
  if (!container->type.is(Kind::Array) && !container->type.isRecord("array")) return kNoValue;
  const SourceType& type = memory_.pointerOf(SymbolicValue::place(container)).cell->type;
  const bool isSized = type.element->bytes != 0 && type.bytes >= type.element->bytes &&
                       type.bytes > 1 && container->type.bytes == type.bytes;
  return isSized ? builder_.constant(type.bytes / type.element->bytes, kUInt64) : kNoValue;
}

Cell* Containers::tupleItem(Cell* tuple, size_t position) {
  if (tuple->type.isRecord("array") || tuple->type.is(Kind::Array))
    return memory_.element(memory_.pointerOf(SymbolicValue::place(tuple)).cell,
                           builder_.constant(position, kInt64));
  const bool isStruct = tuple->type.record && tuple->type.record->hasDefinition() &&
                        tuple->type.record->isAggregate() && !isTupleLike(tuple->type) &&
                        position < tuple->type.record->getNumFields();
  if (isStruct) {
    const FieldDecl* field =
        *std::next(tuple->type.record->field_begin(), static_cast<ptrdiff_t>(position));
    if (field->getIdentifier())
      return lowering_.member(tuple, field->getName(), {field, tuple->type.bindings}).cell;
  }
  const std::vector<SourceType> sourceTypes =
      isTupleLike(tuple->type) || tuple->type.isRecord("variant") ? argumentTypesOf(tuple->type)
                                                                  : std::vector<SourceType>();
  return memory_.field(tuple, fieldOfItem(position),
                       position < sourceTypes.size() ? sourceTypes[position] : SourceType{},
                       kNoOrigin);
}

bool Containers::fillVector(Cell* cell, const SourceType& item, Arguments arguments,
                            const Expr* source) {
  const SymbolicValue first =
      arguments.empty() ? SymbolicValue{} : memory_.load(arguments[0].symbolic);
  const SymbolicValue second =
      arguments.size() == 2 ? memory_.load(arguments[1].symbolic) : SymbolicValue{};
  const bool isList =
      arguments.size() == 1 && first.cell && arguments[0].symbolic.cell->type.is(Kind::Array);
  ValueId length = kNoValue;
  if (arguments.empty()) {
    itemsOf(cell, item, Content::Unset);
    length = builder_.constant(0, kUInt64);
  } else if (first.is(SymbolicValue::Kind::Integer) && source && arguments.size() <= 2) {
    builder_.addSink({SinkKind::Allocation, first.value, lowering_.originOf(source), 0, "vector"});
    const bool isFilled = second.is(SymbolicValue::Kind::Integer) && item.is(Kind::Integer);
    Cell* items = itemsOf(cell, item, Content::Zero);
    if (isFilled && items->initial->content == Content::Zero)
      items->initial->filler = builder_.convert(second.value, item.integer);
    if (!item.is(Kind::Integer) || (arguments.size() == 2 && !isFilled)) memory_.overwrite(items);
    length = first.value;
  } else if (isList ||
             (second.is(SymbolicValue::Kind::Pointer) && first.cell == second.cell && first.cell)) {
    length = isList ? lengthOf(first.cell)
                    : builder_.binaryIn(kInt64, Op::Sub, second.value, first.value);
    if (length == kNoValue) return false;
    Cell* items = itemsOf(cell, item, Content::Unset);
    if (!lowering_.copyElements(memory_.load(SymbolicValue::place(items)), first,
                                builder_.constantOf(length), arguments[0].origin)) {
      lowering_.offerAsSize(arguments[0], nullptr, {});
      memory_.overwrite(items);
    }
  } else {
    return false;
  }
  setLength(cell, length);
  return true;
}

bool Containers::fillVariant(Cell* cell, Arguments arguments) {
  const std::vector<SourceType> sourceTypes = argumentTypesOf(cell->type);
  const auto matches = [&](const SourceType& each) {
    return isSameType(each, memory_.typeOf(arguments[0].symbolic));
  };
  if (arguments.size() > 1 || (!arguments.empty() && llvm::count_if(sourceTypes, matches) != 1))
    return false;
  const size_t position =
      arguments.empty() ? 0 : llvm::find_if(sourceTypes, matches) - sourceTypes.begin();
  memory_.store(memory_.field(cell, kAlternativeField, SourceType::of(kUInt32), kNoOrigin),
                SymbolicValue::integer(builder_.constant(position, kUInt32)), kNoOrigin);
  if (arguments.empty())
    lowering_.construct(tupleItem(cell, 0), {}, nullptr);
  else
    memory_.store(tupleItem(cell, position), arguments[0].symbolic, arguments[0].origin);
  return cell->isWritten = true;
}

/// Without a `source`, it is an assignment.
bool Containers::fillContainer(Cell* cell, Arguments arguments, const Expr* source) {
  if (!cell->type.record || !cell->choices.empty()) return false;
  const std::vector<SourceType> sourceTypes = argumentTypesOf(cell->type);
  if (sourceTypes.empty()) return false;
  const SymbolicValue only = arguments.size() == 1 ? arguments[0].symbolic : SymbolicValue{};
  const SourceType given = memory_.typeOf(only);
  // Any other vector is data, whose items and length are inputs.
  const bool holdsIndices = sourceTypes[0].is(Kind::Pointer) ||
                            (sourceTypes[0].is(Kind::Integer) && sourceTypes[0].bytes > 1);
  if (isVector(cell->type))
    return holdsIndices && fillVector(cell, sourceTypes[0], arguments, source);
  if (cell->type.isRecord("variant")) return fillVariant(cell, arguments);
  if (isTupleLike(cell->type) && isTupleLike(given) && sourceTypes.size() > 1) {
    for (size_t position = 0; position < sourceTypes.size(); ++position)
      memory_.store(tupleItem(cell, position), SymbolicValue::place(tupleItem(only.cell, position)),
                    arguments[0].origin);
    return cell->isWritten = true;
  }
  if (cell->type.isRecord("function") || cell->type.isRecord("function_ref") ||
      cell->type.isRecord("move_only_function")) {
    const std::vector<Callable> held = lowering_.functionsIn(only);
    if (held.front().overloads.empty()) return false;
    Cell* function = memory_.given({Kind::Object}, "", kNoOrigin, InputKind::Unknown);
    function->callables = held;
    memory_.store(cell, SymbolicValue::place(function), kNoOrigin);
    return true;
  }
  if (cell->type.isRecord("basic_string") && source) {
    const auto* construction = dyn_cast<CXXConstructExpr>(source);
    const auto* text = construction && arguments.size() == 1
                           ? dyn_cast<StringLiteral>(construction->getArg(0)->IgnoreParenImpCasts())
                           : nullptr;
    if (text || arguments.empty())
      setLength(cell, builder_.constant(text ? text->getLength() : 0, kUInt64));
    return text || arguments.empty();
  }
  if (!cell->type.isRecord("optional") || arguments.size() > 1 || given.isRecord("optional") ||
      given.isRecord("in_place_t"))
    return false;
  const bool isSet = !arguments.empty() && !given.isRecord("nullopt_t");
  Cell* items = itemsOf(cell, sourceTypes[0], Content::Unset);
  if (isSet)
    memory_.store(memory_.element(items, builder_.constant(0, kInt64)), only, arguments[0].origin);
  setLength(cell, builder_.truth(isSet));
  return true;
}

/// The methods of a container whose length is known.
std::optional<SymbolicValue> Containers::callSequenceMethod(const Call& call, ValueId length) {
  const llvm::StringRef name = call.lastName();
  const auto plus = [&](Int step) {
    return builder_.binaryIn(kInt64, step < 0 ? Op::Sub : Op::Add, length,
                             builder_.constant(1, kInt64));
  };
  if (name == "size" || name == "length") return SymbolicValue::integer(length);
  if (name == "empty") return SymbolicValue::integer(builder_.logicalNot(length));
  if (call.object->type.isRecord("basic_string")) return std::nullopt;
  SymbolicValue items = memory_.pointerOf(SymbolicValue::place(call.object));
  if (name == "front") return SymbolicValue::place(memory_.element(items.cell, items.value));
  if (name == "back") return SymbolicValue::place(memory_.element(items.cell, plus(-1)));
  if (name == "end" || name == "cend") {
    items.value = builder_.convert(length, kInt64);
    return items;
  }
  if (name == "clear" || name == "reset" || name == "pop_back") {
    setLength(call.object, name == "pop_back" ? plus(-1) : builder_.constant(0, kUInt64));
    return SymbolicValue{};
  }
  if (call.arguments.size() != 1) return std::nullopt;
  const Argument& argument = call.arguments[0];
  if (name == "reserve" || name == "resize") {
    const ValueId count = memory_.integerOf(argument.symbolic);
    builder_.addSink(
        {SinkKind::Allocation, count, lowering_.originOf(call.expression), 0, name.str()});
    if (name == "reserve") return SymbolicValue{};
    memory_.overwrite(items.cell);
    setLength(call.object, count);
    return SymbolicValue{};
  }
  const SourceType& item = *items.cell->type.element;
  if (name == "value_or" && item.is(Kind::Integer)) {
    const ValueId held =
        memory_.integerOf(SymbolicValue::place(memory_.element(items.cell, items.value)));
    return SymbolicValue::integer(builder_.select(
        length, held, lowering_.convert(argument.symbolic, item, argument.origin).value));
  }
  if (name != "push_back" &&
      (name != "emplace_back" || memory_.typeOf(argument.symbolic).kind != item.kind))
    return std::nullopt;
  lowering_.offerAsSize(argument, nullptr, call);
  lowering_.runCallbacks(argument.symbolic, call);
  Cell* last = memory_.element(items.cell, builder_.convert(length, kInt64));
  memory_.store(last, argument.symbolic, argument.origin);
  setLength(call.object, plus(1));
  return SymbolicValue::place(last);
}

std::optional<SymbolicValue> Containers::callContainerMethod(const Call& call) {
  const llvm::StringRef name = call.lastName();
  const SymbolicValue object = SymbolicValue::place(call.object);
  const OriginId origin = call.expression ? lowering_.originOf(call.expression) : kNoOrigin;
  if ((name == "push_back" || name == "emplace_back") && call.arguments.size() == 1)
    lowering_.sums_.noteRunningTotal(*call.object, nullptr, call.arguments[0].symbolic);
  if (name == "at" && call.arguments.size() == 1)
    return lowering_.subscript(object, call.arguments[0].symbolic, origin);
  if (const ValueId length = lengthOf(call.object); length != kNoValue && call.expression)
    if (const std::optional<SymbolicValue> result = callSequenceMethod(call, length)) return result;
  if (!call.arguments.empty()) return std::nullopt;
  if (name == "has_value" || name == "operator bool")
    return SymbolicValue::integer(memory_.truthOf(object));
  if (name == "value" && call.object->type.isRecord("optional"))
    return SymbolicValue::place(lowering_.dereference(object, origin));
  if (name == "index" && call.object->type.isRecord("variant"))
    return SymbolicValue::place(
        memory_.field(call.object, kAlternativeField, SourceType::of(kUInt32), kNoOrigin));
  const bool givesPointer = call.result.is(Kind::Pointer) || call.result.isOpen();
  if (name == "begin" || name == "cbegin" || (name == "get" && call.result.is(Kind::Pointer)) ||
      (givesPointer && (name.contains("data") || name.ends_with("ptr")) &&
       (call.result.is(Kind::Pointer) || name.starts_with("data") || name.ends_with("ptr")))) {
    const SymbolicValue pointer = memory_.pointerOf(object);
    return call.result.is(Kind::Pointer) ? memory_.viewAs(pointer, *call.result.element) : pointer;
  }
  return std::nullopt;
}

/// Calls the lambda's instantiation for each alternative, on the path where the variant holds it.
std::optional<SymbolicValue> Containers::visitVariant(const Call& call) {
  const Cell* visitor = call.arguments[0].symbolic.cell;
  Cell* variant = call.arguments[1].symbolic.cell;
  if (!visitor || visitor->callables.size() != 1 || !visitor->callables[0].closure)
    return std::nullopt;
  const Callable lambda = visitor->callables[0];
  const FunctionTemplateDecl* generic =
      lambda.overloads[0].declaration->getAsFunction()->getDescribedFunctionTemplate();
  const ValueId held = memory_.integerOf(SymbolicValue::place(
      memory_.field(variant, kAlternativeField, SourceType::of(kUInt32), kNoOrigin)));
  Cell* merged = memory_.local({Kind::Deduced}, "", kNoOrigin);
  const GuardId before = builder_.guard();
  std::vector<GuardId> ends;
  for (const auto [position, type] : llvm::enumerate(argumentTypesOf(variant->type))) {
    builder_.setGuard(before);
    builder_.assume(builder_.binary(Op::Equal, held, builder_.constant(position, kUInt32)),
                    kNoOrigin);
    Callable instance = lambda;
    if (generic)
      for (const FunctionDecl* each : generic->specializations())
        if (each->hasBody() && each->getNumParams() == 1 &&
            isSameType(lowering_.typeOf(each->getParamDecl(0)->getType()), type))
          instance.overloads[0].declaration = each;
    Call inner{call.expression,
               "",
               nullptr,
               {{SymbolicValue::place(tupleItem(variant, position)), call.arguments[1].origin}},
               call.result};
    memory_.store(merged, lowering_.dispatch(inner, instance), kNoOrigin);
    ends.push_back(builder_.guard());
  }
  builder_.setGuard(builder_.join(ends));
  return SymbolicValue::place(merged);
}

/// `std::get`, `std::visit`, `std::begin` and their kin.
std::optional<SymbolicValue> Containers::callContainerFunction(const Call& call,
                                                               const Callable& callable) {
  const llvm::StringRef name = call.lastName();
  if (call.arguments.empty() || !call.arguments.back().symbolic.is(SymbolicValue::Kind::Place))
    return std::nullopt;
  Cell* container = call.arguments.back().symbolic.cell;
  const bool isVariant = container->type.isRecord("variant");
  if (name == "visit" && call.arguments.size() == 2 && isVariant &&
      !argumentTypesOf(container->type).empty())
    return visitVariant(call);
  if (call.arguments.size() != 1) return std::nullopt;
  if ((name == "begin" || name == "end" || name == "size" || name == "data") &&
      lengthOf(container) != kNoValue)
    return callContainerMethod({call.expression, call.name, container, {}, call.result});
  if ((name != "get" && name != "holds_alternative") ||
      (!isVariant && !isTupleLike(container->type) && !container->type.isRecord("array") &&
       rankOf(*container) == 0))
    return std::nullopt;
  const std::optional<TemplateArgument> which = firstTemplateArgument(callable);
  std::optional<Int> position;
  if (which && which->getKind() == TemplateArgument::Integral) {
    position = which->getAsIntegral().getExtValue();
  } else if (which && which->getKind() == TemplateArgument::Expression) {
    position = builder_.constantOf(memory_.integerOf(lowering_.evaluate(which->getAsExpr())));
  } else if (which && which->getKind() == TemplateArgument::Type) {
    for (const auto [index, type] : llvm::enumerate(argumentTypesOf(container->type)))
      if (isSameType(type, lowering_.typeOf(which->getAsType()))) position = index;
  }
  if (!position) return std::nullopt;
  if (name == "get")
    return SymbolicValue::place(tupleItem(container, static_cast<size_t>(*position)));
  const SymbolicValue held = SymbolicValue::place(
      memory_.field(container, kAlternativeField, SourceType::of(kUInt32), kNoOrigin));
  return SymbolicValue::integer(
      builder_.binary(Op::Equal, memory_.integerOf(held), builder_.constant(*position, kUInt32)));
}

}  // namespace widthlint
