// triton.language. A tensor of integers is followed as one representative lane.

#include "checks/frontend/triton/Interpreter.h"
#include "checks/frontend/triton/Vocabulary.h"

namespace widthlint::triton {
namespace {

/// The syntax of a cast's type argument, in either spelling of the call.
const Node* typeArgument(const Node& call) {
  for (const Node& keyword : call[2].children)
    if (keyword.text == "dtype") return &keyword[0];
  return call[1].children.empty() ? nullptr : &call[1].children.back();
}

}  // namespace

DataType Interpreter::dataType(const Object& type) {
  const Object settled = arithmetic_.onDevice() ? settle(type) : type;
  if (const auto* known = settled.as<DataType>()) return *known;
  const auto* property = settled.as<Property>();
  return property ? tensors_.typeOf(*property->tensor) : DataType{};
}

Object Interpreter::programCoordinate(const Call& made, bool isIndex) {
  const Object* given = made.arguments.find(0, "axis");
  const Int axis = given ? arithmetic_.constant(*given).value_or(0) : 0;
  if (axis < 0 || axis > 2 || !builder_.inKernel()) return callUnknown(made);
  result_.readsProgramId = true;
  unit_.origins.setRole(made.origin, Role::ProgramId);
  const auto& axes = isIndex ? kernel_.coordinates.blockIndex : kernel_.coordinates.gridSize;
  ValueId value = axes[axis];
  if (const auto chosen = given ? arithmetic_.integer(*given) : std::nullopt)
    for (const int other : {1, 2})
      value = builder_.select(builder_.binary(Op::Equal, chosen->id, arithmetic_.literal(other).id),
                              axes[other], value);
  const std::string name = (isIndex ? "program_id(" : "num_programs(") + toString(axis) + ")";
  return Integer{builder_.copy(builder_.convert(value, kInt32), name, made.origin), false};
}

/// Ranges with the same bounds share their lane, so that one's mask applies to the other.
Object Interpreter::lane(const Call& made) {
  const Object* first = made.arguments.find(0, "start");
  const Object* last = made.arguments.find(1, "end");
  const std::optional<Integer> start = first ? arithmetic_.integer(*first) : std::nullopt;
  const std::optional<Integer> end = last ? arithmetic_.integer(*last) : std::nullopt;
  if (!start || !end) return callUnknown(made);
  const bool fromZero = builder_.constantOf(start->id) == 0;
  const Integer count = fromZero ? *end : arithmetic_.binary(Op::Sub, *end, *start, kNoOrigin);
  const std::optional<Int> known = builder_.constantOf(count.id);
  const auto [entry, isNew] = kernel_.lanes.try_emplace({start->id, end->id});
  if (isNew) {
    entry->second =
        builder_.input(InputKind::ThreadIndex, "lane of " + spell(made.node), kInt32, made.origin,
                       0, std::clamp<Int>(known.value_or(kMostLanes), 1, kMostLanes) - 1);
    kernel_.laneCounts[entry->second] = count.id;
    if (!known) {
      arithmetic_.require(
          builder_.binary(Op::LessEqual, count.id, arithmetic_.literal(kMostLanes).id));
      arithmetic_.require(builder_.binary(Op::Less, entry->second, count.id));
    }
  }
  Integer value{entry->second, false};
  if (!fromZero) value = arithmetic_.binary(Op::Add, value, *start, kNoOrigin);
  unit_.origins.setRole(made.origin, Role::Range);
  return Integer{builder_.copy(value.id, "arange", made.origin), false};
}

Object Interpreter::cast(const Object& value, const Object& type, const Call& made) {
  DataType target = dataType(type);
  const auto* held = value.as<Integer>();
  const bool isNumber = held && !held->base && builder_.typeOf(held->id).isNarrow();
  // Without a launch, the `dtype` of a parameter is only guessed to be that of a pointer.
  const bool isGuess = !target.isKnown() && made.node.is(Syntax::Call) && typeArgument(made.node) &&
                       typeArgument(made.node)->is(Syntax::Attribute);
  if (value.as<Pointer>() || (target.isPointer && !value.as<Real>() && !(isGuess && isNumber))) {
    // An address that is cast to an integer stays a pointer, to bytes.
    Pointer pointer = pointerFrom(value, made);
    const DataType element =
        target.isPointer ? DataType{target.bytes, target.integer} : DataType{1};
    if (pointer.type != element) pointer.span = pointer.valuesBelow = kNoValue;
    pointer.type = element;
    return share(std::move(pointer));
  }
  // A type that the caller chooses for an index is there to make it wide enough.
  if (type.unknown() && value.as<Integer>()) target.integer = kInt64;
  if (!target.integer) return Real{};
  const std::optional<Integer> source = arithmetic_.integer(value);
  if (target.integer->isBool()) return Integer{arithmetic_.truth(value, made.origin).id, false};
  const Object* bitcast = made.arguments.find(SIZE_MAX, "bitcast");
  // The bits of loaded data may be those of a float.
  if (!source || (bitcast && arithmetic_.constant(*bitcast) != 0 &&
                  isLoadedData(builder_.program(), source->id))) {
    escape(value);
    return Integer{
        builder_.input(InputKind::Unknown, spell(made.node), *target.integer, made.origin), false};
  }
  // Loaded data that is cast to a small type is a code or a flag, and had that type all along.
  if (target.integer->bits < 32 && isLoadedData(builder_.program(), source->id))
    return Integer{builder_.input(InputKind::Table, spell(made.node), *target.integer, made.origin),
                   false};
  ValueId result = builder_.convert(source->id, *target.integer, made.origin);
  if (const Node* written = typeArgument(made.node); written && target.integer->isNarrow()) {
    unit_.origins.setRole(made.origin, Role::Cast, written);
    result_.guessedInputs.erase(builder_[arithmetic_.withoutCopies(source->id)].name);
    if (result == source->id) result = builder_.copy(result, builder_[result].name, made.origin);
  }
  return Integer{result, false};
}

Object Interpreter::filled(const Object& value, const Object* type) {
  const std::optional<IntType> element = type ? dataType(*type).integer : std::nullopt;
  const std::optional<Integer> integer = element ? arithmetic_.integer(value) : std::nullopt;
  return integer ? Object(Integer{arithmetic_.fit(*integer, *element), false}) : Real{};
}

/// The operations whose result in a lane comes from the same lane of their arguments.
std::optional<Object> Interpreter::callElementwise(std::string_view name, const Call& made) {
  const Arguments& arguments = made.arguments;
  const Object* x = arguments.find(name == "where" ? 1 : 0, "x");
  const Object* y = arguments.find(name == "where" ? 2 : 1, name == "clamp" ? "min" : "y");
  if (!x) return std::nullopt;
  if (const auto* value = x->as<Integer>(); value && name == "abs")
    return builder_.typeOf(value->id).isSigned
               ? arithmetic_.binary(Op::Max, *value, arithmetic_.negate(*value, kNoOrigin),
                                    made.origin)
               : *value;
  if (name == "abs") return *x;
  if (!y) return std::nullopt;
  if (name == "minimum") return fold(Op::Min, {*x, *y}, made);
  if (name == "maximum") return fold(Op::Max, {*x, *y}, made);
  if (name == "add") return binary("Add", *x, *y, made.node);
  if (name == "sub") return binary("Sub", *x, *y, made.node);
  if (name == "mul") return binary("Mult", *x, *y, made.node);
  if (const Object* most = arguments.find(2, "max"); most && name == "clamp")
    return fold(Op::Min, {fold(Op::Max, {*x, *y}, made), *most}, made);
  const std::optional<Integer> a = arithmetic_.integer(*x);
  const std::optional<Integer> b = arithmetic_.integer(*y);
  if (name == "umulhi" && a && b) {
    // The upper half of a product is less than either factor.
    const IntType type = arithmetic_.commonType(*a, *b);
    const Integer any{builder_.input(InputKind::Unknown, spell(made.node), type, made.origin),
                      false};
    return arithmetic_.binary(Op::Min, *a, any, made.origin);
  }
  const Object* chooser = arguments.find(0, "condition");
  if (name != "where" || !chooser) return std::nullopt;
  const Integer test{arithmetic_.truth(*chooser, made.origin).id, false};
  return a && b ? arithmetic_.select(test, *a, *b, kNoOrigin) : merge(test, *x, *y);
}

/// The operations that run Triton functions.
std::optional<Object> Interpreter::callOnFunctions(std::string_view name, const Call& made) {
  const Tuple& given = made.arguments.positional;
  if (name == "map_elementwise" && !given.empty())
    return call(given[0], {made.node, made.origin, {Tuple(given.begin() + 1, given.end())}});
  const Object* list = made.arguments.find(0, "functions_and_args");
  if (name != "warp_specialize" || !list || !list->as<Tuple>()) return std::nullopt;
  std::optional<Object> first;
  for (const Object& partition : *list->as<Tuple>()) {
    const auto* pair = partition.as<Tuple>();
    if (!pair || pair->size() != 2 || !pair->back().as<Tuple>()) return std::nullopt;
    const Object result =
        call(pair->front(), {made.node, made.origin, {*pair->back().as<Tuple>()}});
    if (!first) first = result;
  }
  return first;
}

Object Interpreter::callLanguage(std::string_view name, const Call& made) {
  const Arguments& arguments = made.arguments;
  const Object* bitcast = arguments.find(name == "to" || name == "cast" ? 3 : SIZE_MAX, "bitcast");
  // Offsets that address memory in 32 bits gain nothing by a cast back, so they escape instead.
  const bool addresses = name.ends_with("make_tensor_descriptor") || name == "make_block_ptr" ||
                         name.starts_with("buffer_");
  // The tuple that a descriptor's `load` takes holds its offsets.
  if (!addresses)
    pinArguments(made, /*onlyTuples=*/takesAnyWidth(name) &&
                           !(bitcast && arithmetic_.constant(*bitcast) != 0));
  if (name == "program_id" || name == "num_programs")
    return programCoordinate(made, name == "program_id");
  if (name == "arange") return lane(made);
  if (name == "range" || name == "static_range") return makeRange(made, name == "static_range");
  if (name == "zeros") return filled(arithmetic_.literal(0), arguments.find(1, "dtype"));
  if (name == "cdiv") return callTriton(name, made);
  if (const Object* value = arguments.find(1, "value"); value && name == "full")
    return filled(*value, arguments.find(2, "dtype"));
  if (isListed(Words::RealResults, name)) return Real{};
  for (const auto family : {&Interpreter::callOnMemory, &Interpreter::callElementwise,
                            &Interpreter::callAcrossLanes, &Interpreter::callOnFunctions})
    if (std::optional<Object> result = (this->*family)(name, made)) return std::move(*result);

  const Object* first = arguments.first();
  if (!first) return callUnknown(made);
  if (name == "pointer_type") {
    const DataType element = dataType(*first);
    return DataType{element.bytes, element.integer, /*isPointer=*/true};
  }
  if (const Object* type = arguments.find(1, "dtype"); type && (name == "to" || name == "cast"))
    return cast(*first, *type, made);
  if (name == "assume" || name == "static_assert") {
    builder_.assume(arithmetic_.truth(*first, made.origin).id, made.origin);
    return None{};
  }
  if (name == "advance") callUnknown(made);
  if (name == "advance" || isListed(Words::SameLanes, name)) return reshape(name, made);
  if (const auto* model = first->as<Integer>();
      model && isOneOf(name, {"zeros_like", "full_like"})) {
    const Object* given = name == "full_like" ? arguments.find(1, "value") : nullptr;
    const Object value = given ? *given : arithmetic_.literal(0);
    const Object type = DataType{.integer = builder_.typeOf(arithmetic_.toTensor(*model).id)};
    const Object* chosen = arguments.find(SIZE_MAX, "dtype");
    return filled(value, chosen ? chosen : &type);
  }
  if (!first->as<Real>()) return callUnknown(made);
  escapeArguments(arguments);
  return Real{};
}

}  // namespace widthlint::triton
