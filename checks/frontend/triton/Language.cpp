// triton.language. A tensor of integers is followed as one representative lane.

#include "checks/frontend/triton/Interpreter.h"

namespace widthlint::triton {
namespace {

constexpr Int kMostLanes = powerOfTwo(20);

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
  if (axis < 0 || axis > 2 || !builder_.inKernel()) return unknownAt(made.node);
  result_.readsProgramId = true;
  unit_.origins.setRole(made.origin, Role::ProgramId);
  const ValueId value =
      (isIndex ? kernel_.coordinates.blockIndex : kernel_.coordinates.gridSize)[axis];
  const std::string name = (isIndex ? "program_id(" : "num_programs(") + toString(axis) + ")";
  return Integer{builder_.copy(builder_.convert(value, kInt32), name, made.origin), false};
}

/// Ranges with the same bounds share their lane, so that one's mask applies to the other.
Object Interpreter::lane(const Call& made) {
  const Object* first = made.arguments.find(0, "start");
  const Object* last = made.arguments.find(1, "end");
  const std::optional<Integer> start = first ? arithmetic_.integer(*first) : std::nullopt;
  const std::optional<Integer> end = last ? arithmetic_.integer(*last) : std::nullopt;
  if (!start || !end) return unknownAt(made.node);
  const bool fromZero = builder_.constantOf(start->id) == 0;
  const Integer count = fromZero ? *end : arithmetic_.binary(Op::Sub, *end, *start, kNoOrigin);
  const std::optional<Int> known = builder_.constantOf(count.id);
  const auto [entry, isNew] = kernel_.lanes.try_emplace({start->id, end->id});
  if (isNew) {
    entry->second =
        builder_.input(InputKind::ThreadIndex, "lane of " + spell(made.node), kInt32, made.origin,
                       0, std::clamp<Int>(known.value_or(kMostLanes), 1, kMostLanes) - 1);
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
  if (const auto* symbol = type.as<Symbol>();
      symbol && symbol->name == "triton.language.pointer_type")
    return value.as<Pointer>() ? value : share(memory_.start(spell(made.node)));
  if (value.as<Pointer>()) return value;
  DataType target = dataType(type);
  // A type that the caller chooses for an index is there to make it wide enough.
  if (type.unknown() && value.as<Integer>()) target.integer = kInt64;
  if (!target.integer) return Real{};
  const std::optional<Integer> source = arithmetic_.integer(value);
  if (target.integer->isBool()) return Integer{arithmetic_.truth(value, made.origin).id, false};
  if (!source || made.arguments.find(SIZE_MAX, "bitcast")) {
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

std::optional<Pointer> Interpreter::address(const Object& object) {
  if (const auto* integer = object.as<Integer>(); integer && integer->base)
    lessons_.changed |= lessons_.pointerParameters.insert(integer->base).second;
  if (const auto* choice = object.as<Choice>()) {
    const std::optional<Pointer> a = address(choice->ifTrue);
    const std::optional<Pointer> b = address(choice->ifFalse);
    return a && b ? memory_.merge(choice->condition, *a, *b) : a ? a : b;
  }
  return object.as<Pointer>() ? std::optional(*object.as<Pointer>()) : std::nullopt;
}

/// A load, store or atomic. Gives the element that was there.
Object Interpreter::access(const Call& made, size_t maskIndex) {
  const Object* target = made.arguments.find(0, "pointer");
  if (!target) return unknownAt(made.node);
  const Object* mask = made.arguments.find(maskIndex, "mask");
  const ValueId lanes =
      mask && !mask->as<None>() ? arithmetic_.truth(*mask, made.origin).id : builder_.truth(true);
  std::optional<Pointer> pointer = address(*target);
  if (!pointer) {
    // Some unknown value was the base, so all that can be judged is the sum.
    pointer = memory_.start("memory");
    if (const auto* sum = target->as<Integer>())
      pointer = memory_.advance(*pointer, *sum, made.origin);
  }
  memory_.access(*pointer, lanes, made.origin);

  if (pointer->type.isKnown() && !pointer->type.integer) return Real{};
  const IntType type = pointer->type.integer.value_or(kInt32);
  unit_.origins.setRole(made.origin, Role::Load);
  const ValueId element =
      builder_.input(InputKind::Table, Memory::elementOf(pointer->name), type, made.origin);
  if (!pointer->type.isKnown()) result_.guessedInputs.insert(builder_[element].name);
  if (pointer->valuesBelow != kNoValue)
    arithmetic_.require(builder_.binary(Op::Less, element, pointer->valuesBelow));
  return Integer{element, false};
}

/// A block pointer or a tensor descriptor. Triton multiplies its offsets and strides in 64 bits,
/// but each of them, and the base, is computed as usual first.
Object Interpreter::blockPointer(const Call& made) {
  const Object* base = made.arguments.find(0, "base");
  const std::optional<Pointer> pointer = base ? address(*base) : std::nullopt;
  if (!pointer) return callUnknown(made);
  const auto integers = [&](size_t index, std::string_view name) {
    std::vector<Integer> values;
    const Object* given = made.arguments.find(index, name);
    for (const Object& element :
         given ? elements(*given, SIZE_MAX).value_or(Tuple{*given}) : Tuple{})
      values.push_back(arithmetic_.integer(element).value_or(arithmetic_.literal(0)));
    return values;
  };
  const std::vector<Integer> shape = integers(1, "shape");
  const bool hasOffsets = made.node[0].text.ends_with("ptr");
  const std::vector<Integer> offsets = hasOffsets ? integers(3, "offsets") : std::vector<Integer>{};
  Pointer whole = *pointer;
  for (const Integer& stride : integers(2, "strides"))
    whole = memory_.advance(whole, stride, made.origin);
  memory_.access(whole, builder_.truth(true), kNoOrigin);
  for (size_t axis = 0; axis < std::min(shape.size(), offsets.size()); ++axis) {
    escape(offsets[axis]);
    const Pointer corner =
        memory_.advance(memory_.start(pointer->name, pointer->type), offsets[axis], made.origin);
    memory_.access(corner,
                   arithmetic_.compare(Op::Less, offsets[axis], shape[axis], made.origin).id,
                   made.origin);
  }
  return share(memory_.start(pointer->name, pointer->type, pointer->valuesBelow));
}

Object Interpreter::callLanguage(std::string_view name, const Call& made) {
  const Arguments& arguments = made.arguments;
  if (name == "program_id" || name == "num_programs")
    return programCoordinate(made, name == "program_id");
  if (name == "arange") return lane(made);
  if (name == "range" || name == "static_range") return makeRange(made, name == "static_range");
  if (name == "load") return access(made, 1);
  if (name == "atomic_cas") return access(made, SIZE_MAX);
  if (name == "store" || name.starts_with("atomic_")) return access(made, 2);
  if (name == "make_block_ptr" || name == "make_tensor_descriptor") return blockPointer(made);
  if (name == "pointer_type") return Symbol{"triton.language.pointer_type"};
  if (name == "zeros") return filled(arithmetic_.literal(0), arguments.find(1, "dtype"));
  if (name == "minimum" || name == "maximum")
    return fold(name == "minimum" ? Op::Min : Op::Max, arguments.positional, made);
  if (name == "cdiv") return callTriton(name, made);
  if (const Object* value = arguments.find(1, "value"); value && name == "full")
    return filled(*value, arguments.find(2, "dtype"));

  const Object* first = arguments.find(0, "input");
  if (!first) return callUnknown(made);
  if (const Object* type = arguments.find(1, "dtype"); type && (name == "to" || name == "cast"))
    return cast(*first, *type, made);
  if (name == "assume" || name == "static_assert") {
    builder_.assume(arithmetic_.truth(*first, made.origin).id, made.origin);
    return None{};
  }
  if (name == "where" && arguments.positional.size() == 3) {
    const Integer test{arithmetic_.truth(*first, made.origin).id, false};
    const std::optional<Integer> a = arithmetic_.integer(arguments.positional[1]);
    const std::optional<Integer> b = arithmetic_.integer(arguments.positional[2]);
    return a && b ? arithmetic_.select(test, *a, *b, kNoOrigin)
                  : merge(test, arguments.positional[1], arguments.positional[2]);
  }
  if (const Object* second = arguments.find(1); second && isOneOf(name, {"add", "sub", "mul"}))
    return binary(name == "add"   ? "Add"
                  : name == "sub" ? "Sub"
                                  : "Mult",
                  *first, *second, made.node);
  if (name == "advance") {
    callUnknown(made);
    return *first;
  }
  // Hints and rearrangements keep the lane's value, and an extreme is some lane's value.
  if (isOneOf(name, {"constexpr", "multiple_of", "max_contiguous", "max_constancy", "reshape",
                     "view", "trans", "permute", "expand_dims", "broadcast_to", "ravel", "flip",
                     "sort", "to_tensor", "item", "abs"}) ||
      (isOneOf(name, {"max", "min"}) && !arguments.find(2, "return_indices")))
    return *first;
  const auto* integer = first->as<Integer>();
  if (integer && isOneOf(name, {"sum", "cumsum", "zeros_like"})) {
    const IntType type = promoted(builder_.typeOf(integer->id));
    return Integer{name == "zeros_like"
                       ? builder_.constant(0, type)
                       : builder_.input(InputKind::Table, spell(made.node), type, made.origin),
                   false};
  }
  if (name.starts_with("rand") || name.ends_with("print") || name == "device_assert") return Real{};
  const bool isMath = isOneOf(name, {"dot", "exp", "exp2", "log", "log2", "sqrt", "rsqrt",
                                     "sigmoid", "tanh", "sin", "cos", "erf", "softmax", "fma"});
  return isMath || (first->as<Real>() && !name.starts_with("arg")) ? Real{} : callUnknown(made);
}

}  // namespace widthlint::triton
