// The standard containers, by what they mean and not by their code. A vector or an optional that
// visible code fills has its items and their number as fields, so that copies are independent. A
// tuple has a field for each position, and so has a variant, beside the one that says which is set.

#include "checks/frontend/clang/Lowering.h"

namespace widthlint {

using namespace clang;
using Kind = Sort::Kind;
using Content = Past::Content;

namespace {

constexpr const char* kAlternativeField = "index()";

bool isVector(const Sort& sort) { return sort.isRecord("vector") || sort.isRecord("SmallVector"); }

bool isSameType(const Sort& a, const Sort& b) {
  return a.kind == b.kind && a.record == b.record &&
         (!a.is(Kind::Integer) || a.integer == b.integer);
}

}  // namespace

std::vector<Sort> Lowering::argumentSortsOf(const Sort& sort) {
  const auto* instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(sort.record);
  std::vector<Sort> sorts;
  if (!instance || isOwnData(sort)) return sorts;
  for (const TemplateArgument& argument : instance->getTemplateArgs().asArray())
    for (const TemplateArgument& each : argument.getKind() == TemplateArgument::Pack
                                            ? argument.getPackAsArray()
                                            : llvm::ArrayRef(argument))
      if (each.getKind() == TemplateArgument::Type)
        sorts.push_back(types_.sortOf(each.getAsType(), nullptr));
  return sorts;
}

Cell* Lowering::itemsOf(Cell* container, const Sort& item, Content content) {
  Sort sort = types_.pointerTo(item);
  sort.kind = Kind::Array;
  sort.bytes = 0;
  const bool isNew = !container->fields.contains(kPointeePart);
  Cell* items = memory_.field(container, kPointeePart, sort, container->origin);
  items->isSmall = !isVector(container->sort);
  if (isNew && container->past->content == Content::Unset)
    items->past->content = content;
  else if (content == Content::Zero || isNew)
    memory_.overwrite(items);
  container->isWritten = true;
  return items;
}

void Lowering::setLength(Cell* container, ValueId length) {
  const IntType type = container->sort.isRecord("optional") ? kBool : kUInt64;
  memory_.store(memory_.field(container, kLengthField, Sort::of(type), kNoOrigin),
                Datum::integer(length), kNoOrigin);
  container->isWritten = true;
}

ValueId Lowering::lengthOf(Cell* container) {
  if (const auto length = container->fields.find(kLengthField); length != container->fields.end())
    return memory_.integerOf(Datum::place(length->second));
  if (!container->sort.is(Kind::Array) && !container->sort.isRecord("array")) return kNoValue;
  const Sort& sort = memory_.pointerOf(Datum::place(container)).cell->sort;
  const bool isSized = sort.element->bytes != 0 && sort.bytes >= sort.element->bytes &&
                       sort.bytes > 1 && container->sort.bytes == sort.bytes;
  return isSized ? builder_.constant(sort.bytes / sort.element->bytes, kUInt64) : kNoValue;
}

Cell* Lowering::tupleItem(Cell* tuple, size_t position) {
  if (tuple->sort.isRecord("array") || tuple->sort.is(Kind::Array))
    return memory_.element(memory_.pointerOf(Datum::place(tuple)).cell,
                           builder_.constant(position, kInt64));
  const bool isStruct = tuple->sort.record && tuple->sort.record->hasDefinition() &&
                        tuple->sort.record->isAggregate() && !isTupleLike(tuple->sort) &&
                        position < tuple->sort.record->getNumFields();
  if (isStruct) {
    const FieldDecl* field =
        *std::next(tuple->sort.record->field_begin(), static_cast<ptrdiff_t>(position));
    if (field->getIdentifier())
      return member(tuple, field->getName(), {field, tuple->sort.bindings}).cell;
  }
  const std::vector<Sort> sorts = isTupleLike(tuple->sort) || tuple->sort.isRecord("variant")
                                      ? argumentSortsOf(tuple->sort)
                                      : std::vector<Sort>();
  return memory_.field(tuple, fieldOfItem(position),
                       position < sorts.size() ? sorts[position] : Sort{}, kNoOrigin);
}

bool Lowering::fillVector(Cell* cell, const Sort& item, Arguments arguments, const Expr* source) {
  const Datum first = arguments.empty() ? Datum{} : memory_.load(arguments[0].datum);
  const Datum second = arguments.size() == 2 ? memory_.load(arguments[1].datum) : Datum{};
  const bool isList =
      arguments.size() == 1 && first.cell && arguments[0].datum.cell->sort.is(Kind::Array);
  ValueId length = kNoValue;
  if (arguments.empty()) {
    itemsOf(cell, item, Content::Unset);
    length = builder_.constant(0, kUInt64);
  } else if (first.is(Datum::Kind::Integer) && source && arguments.size() <= 2) {
    builder_.addSink({SinkKind::Allocation, first.value, originOf(source), 0, "vector"});
    const bool isFilled = second.is(Datum::Kind::Integer) && item.is(Kind::Integer);
    Cell* items = itemsOf(cell, item, Content::Zero);
    if (isFilled && items->past->content == Content::Zero)
      items->past->filler = builder_.convert(second.value, item.integer);
    if (!item.is(Kind::Integer) || (arguments.size() == 2 && !isFilled)) memory_.overwrite(items);
    length = first.value;
  } else if (isList ||
             (second.is(Datum::Kind::Pointer) && first.cell == second.cell && first.cell)) {
    length = isList ? lengthOf(first.cell)
                    : builder_.binaryIn(kInt64, Op::Sub, second.value, first.value);
    if (length == kNoValue) return false;
    Cell* items = itemsOf(cell, item, Content::Unset);
    if (!copyElements(memory_.load(Datum::place(items)), first, builder_.constantOf(length),
                      arguments[0].origin)) {
      offerAsSize(arguments[0], nullptr, {});
      memory_.overwrite(items);
    }
  } else {
    return false;
  }
  setLength(cell, length);
  return true;
}

bool Lowering::fillVariant(Cell* cell, Arguments arguments) {
  const std::vector<Sort> sorts = argumentSortsOf(cell->sort);
  const auto matches = [&](const Sort& each) {
    return isSameType(each, memory_.sortOf(arguments[0].datum));
  };
  if (arguments.size() > 1 || (!arguments.empty() && llvm::count_if(sorts, matches) != 1))
    return false;
  const size_t position = arguments.empty() ? 0 : llvm::find_if(sorts, matches) - sorts.begin();
  memory_.store(memory_.field(cell, kAlternativeField, Sort::of(kUInt32), kNoOrigin),
                Datum::integer(builder_.constant(position, kUInt32)), kNoOrigin);
  if (arguments.empty())
    construct(tupleItem(cell, 0), {}, nullptr);
  else
    memory_.store(tupleItem(cell, position), arguments[0].datum, arguments[0].origin);
  return cell->isWritten = true;
}

/// Without a `source`, it is an assignment.
bool Lowering::fillContainer(Cell* cell, Arguments arguments, const Expr* source) {
  if (!cell->sort.record || !cell->choices.empty()) return false;
  const std::vector<Sort> sorts = argumentSortsOf(cell->sort);
  if (sorts.empty()) return false;
  const Datum only = arguments.size() == 1 ? arguments[0].datum : Datum{};
  const Sort given = memory_.sortOf(only);
  // Any other vector is data, whose items and length are inputs.
  const bool holdsIndices =
      sorts[0].is(Kind::Pointer) || (sorts[0].is(Kind::Integer) && sorts[0].bytes > 1);
  if (isVector(cell->sort)) return holdsIndices && fillVector(cell, sorts[0], arguments, source);
  if (cell->sort.isRecord("variant")) return fillVariant(cell, arguments);
  if (isTupleLike(cell->sort) && isTupleLike(given) && sorts.size() > 1) {
    for (size_t position = 0; position < sorts.size(); ++position)
      memory_.store(tupleItem(cell, position), Datum::place(tupleItem(only.cell, position)),
                    arguments[0].origin);
    return cell->isWritten = true;
  }
  if (cell->sort.isRecord("function") || cell->sort.isRecord("function_ref") ||
      cell->sort.isRecord("move_only_function")) {
    const std::vector<Callable> held = functionsIn(only);
    if (held.front().overloads.empty()) return false;
    Cell* function = memory_.given({Kind::Object}, "", kNoOrigin, InputKind::Unknown);
    function->callables = held;
    memory_.store(cell, Datum::place(function), kNoOrigin);
    return true;
  }
  if (cell->sort.isRecord("basic_string") && source) {
    const auto* construction = dyn_cast<CXXConstructExpr>(source);
    const auto* text = construction && arguments.size() == 1
                           ? dyn_cast<StringLiteral>(construction->getArg(0)->IgnoreParenImpCasts())
                           : nullptr;
    if (text || arguments.empty())
      setLength(cell, builder_.constant(text ? text->getLength() : 0, kUInt64));
    return text || arguments.empty();
  }
  if (!cell->sort.isRecord("optional") || arguments.size() > 1 || given.isRecord("optional") ||
      given.isRecord("in_place_t"))
    return false;
  const bool isSet = !arguments.empty() && !given.isRecord("nullopt_t");
  Cell* items = itemsOf(cell, sorts[0], Content::Unset);
  if (isSet)
    memory_.store(memory_.element(items, builder_.constant(0, kInt64)), only, arguments[0].origin);
  setLength(cell, builder_.truth(isSet));
  return true;
}

/// The methods of a container whose length is known.
std::optional<Datum> Lowering::callSequenceMethod(const Call& call, ValueId length) {
  const llvm::StringRef name = call.lastName();
  const auto plus = [&](Int step) {
    return builder_.binaryIn(kInt64, step < 0 ? Op::Sub : Op::Add, length,
                             builder_.constant(1, kInt64));
  };
  if (name == "size" || name == "length") return Datum::integer(length);
  if (name == "empty") return Datum::integer(builder_.logicalNot(length));
  if (call.object->sort.isRecord("basic_string")) return std::nullopt;
  Datum items = memory_.pointerOf(Datum::place(call.object));
  if (name == "front") return Datum::place(memory_.element(items.cell, items.value));
  if (name == "back") return Datum::place(memory_.element(items.cell, plus(-1)));
  if (name == "end" || name == "cend") {
    items.value = builder_.convert(length, kInt64);
    return items;
  }
  if (name == "clear" || name == "reset" || name == "pop_back") {
    setLength(call.object, name == "pop_back" ? plus(-1) : builder_.constant(0, kUInt64));
    return Datum{};
  }
  if (call.arguments.size() != 1) return std::nullopt;
  const Argument& argument = call.arguments[0];
  if (name == "reserve" || name == "resize") {
    const ValueId count = memory_.integerOf(argument.datum);
    builder_.addSink({SinkKind::Allocation, count, originOf(call.expression), 0, name.str()});
    if (name == "reserve") return Datum{};
    memory_.overwrite(items.cell);
    setLength(call.object, count);
    return Datum{};
  }
  const Sort& item = *items.cell->sort.element;
  if (name == "value_or" && item.is(Kind::Integer)) {
    const ValueId held = memory_.integerOf(Datum::place(memory_.element(items.cell, items.value)));
    return Datum::integer(
        builder_.select(length, held, convert(argument.datum, item, argument.origin).value));
  }
  if (name != "push_back" &&
      (name != "emplace_back" || memory_.sortOf(argument.datum).kind != item.kind))
    return std::nullopt;
  offerAsSize(argument, nullptr, call);
  runCallbacks(argument.datum, call);
  Cell* last = memory_.element(items.cell, builder_.convert(length, kInt64));
  memory_.store(last, argument.datum, argument.origin);
  setLength(call.object, plus(1));
  return Datum::place(last);
}

std::optional<Datum> Lowering::callContainerMethod(const Call& call) {
  const llvm::StringRef name = call.lastName();
  const Datum object = Datum::place(call.object);
  const OriginId origin = call.expression ? originOf(call.expression) : kNoOrigin;
  if ((name == "push_back" || name == "emplace_back") && call.arguments.size() == 1)
    noteRunningTotal(*call.object, nullptr, call.arguments[0].datum);
  if (name == "at" && call.arguments.size() == 1)
    return subscript(object, call.arguments[0].datum, origin);
  if (const ValueId length = lengthOf(call.object); length != kNoValue && call.expression)
    if (const std::optional<Datum> result = callSequenceMethod(call, length)) return result;
  if (!call.arguments.empty()) return std::nullopt;
  if (name == "has_value" || name == "operator bool")
    return Datum::integer(memory_.truthOf(object));
  if (name == "value" && call.object->sort.isRecord("optional"))
    return Datum::place(dereference(object, origin));
  if (name == "index" && call.object->sort.isRecord("variant"))
    return Datum::place(
        memory_.field(call.object, kAlternativeField, Sort::of(kUInt32), kNoOrigin));
  const bool givesPointer = call.result.is(Kind::Pointer) || call.result.isOpen();
  if (name == "begin" || name == "cbegin" || (name == "get" && call.result.is(Kind::Pointer)) ||
      (givesPointer && (name.contains("data") || name.ends_with("ptr")) &&
       (call.result.is(Kind::Pointer) || name.starts_with("data") || name.ends_with("ptr")))) {
    const Datum pointer = memory_.pointerOf(object);
    return call.result.is(Kind::Pointer) ? memory_.viewAs(pointer, *call.result.element) : pointer;
  }
  return std::nullopt;
}

/// Calls the lambda's instantiation for each alternative, on the path where the variant holds it.
std::optional<Datum> Lowering::visitVariant(const Call& call) {
  const Cell* visitor = call.arguments[0].datum.cell;
  Cell* variant = call.arguments[1].datum.cell;
  if (!visitor || visitor->callables.size() != 1 || !visitor->callables[0].closure)
    return std::nullopt;
  const Callable lambda = visitor->callables[0];
  const FunctionTemplateDecl* generic =
      lambda.overloads[0].declaration->getAsFunction()->getDescribedFunctionTemplate();
  const ValueId held = memory_.integerOf(
      Datum::place(memory_.field(variant, kAlternativeField, Sort::of(kUInt32), kNoOrigin)));
  Cell* merged = memory_.local({Kind::Deduced}, "", kNoOrigin);
  const GuardId before = builder_.guard();
  std::vector<GuardId> ends;
  for (const auto [position, sort] : llvm::enumerate(argumentSortsOf(variant->sort))) {
    builder_.setGuard(before);
    builder_.assume(builder_.binary(Op::Equal, held, builder_.constant(position, kUInt32)),
                    kNoOrigin);
    Callable instance = lambda;
    if (generic)
      for (const FunctionDecl* each : generic->specializations())
        if (each->hasBody() && each->getNumParams() == 1 &&
            isSameType(sortOf(each->getParamDecl(0)->getType()), sort))
          instance.overloads[0].declaration = each;
    Call inner{call.expression,
               "",
               nullptr,
               {{Datum::place(tupleItem(variant, position)), call.arguments[1].origin}},
               call.result};
    memory_.store(merged, dispatch(inner, instance), kNoOrigin);
    ends.push_back(builder_.guard());
  }
  builder_.setGuard(builder_.join(ends));
  return Datum::place(merged);
}

/// `std::get`, `std::visit`, `std::begin` and their kin.
std::optional<Datum> Lowering::callContainerFunction(const Call& call, const Callable& callable) {
  const llvm::StringRef name = call.lastName();
  if (call.arguments.empty() || !call.arguments.back().datum.is(Datum::Kind::Place))
    return std::nullopt;
  Cell* container = call.arguments.back().datum.cell;
  const bool isVariant = container->sort.isRecord("variant");
  if (name == "visit" && call.arguments.size() == 2 && isVariant &&
      !argumentSortsOf(container->sort).empty())
    return visitVariant(call);
  if (call.arguments.size() != 1) return std::nullopt;
  if ((name == "begin" || name == "end" || name == "size" || name == "data") &&
      lengthOf(container) != kNoValue)
    return callContainerMethod({call.expression, call.name, container, {}, call.result});
  if ((name != "get" && name != "holds_alternative") ||
      (!isVariant && !isTupleLike(container->sort) && !container->sort.isRecord("array") &&
       rankOf(*container) == 0))
    return std::nullopt;
  const std::optional<TemplateArgument> which = firstTemplateArgument(callable);
  std::optional<Int> position;
  if (which && which->getKind() == TemplateArgument::Integral) {
    position = which->getAsIntegral().getExtValue();
  } else if (which && which->getKind() == TemplateArgument::Expression) {
    position = builder_.constantOf(memory_.integerOf(evaluate(which->getAsExpr())));
  } else if (which && which->getKind() == TemplateArgument::Type) {
    for (const auto [index, sort] : llvm::enumerate(argumentSortsOf(container->sort)))
      if (isSameType(sort, sortOf(which->getAsType()))) position = index;
  }
  if (!position) return std::nullopt;
  if (name == "get") return Datum::place(tupleItem(container, static_cast<size_t>(*position)));
  const Datum held =
      Datum::place(memory_.field(container, kAlternativeField, Sort::of(kUInt32), kNoOrigin));
  return Datum::integer(
      builder_.binary(Op::Equal, memory_.integerOf(held), builder_.constant(*position, kUInt32)));
}

}  // namespace widthlint
