// The operations of Triton and Gluon that address memory.

#include "checks/frontend/triton/Interpreter.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint::triton {

std::optional<Pointer> Interpreter::address(const Object& object) {
  if (const auto* integer = object.as<Integer>(); integer && integer->base)
    inferences_.changed |= inferences_.pointerParameters.insert(integer->base).second;
  if (const auto* real = object.as<Real>(); real && real->base)
    inferences_.changed |= inferences_.pointerParameters.insert(real->base).second;
  if (const auto* choice = object.as<Choice>()) {
    const std::optional<Pointer> a = address(choice->ifTrue);
    const std::optional<Pointer> b = address(choice->ifFalse);
    return a && b ? memory_.merge(choice->condition, *a, *b) : a ? a : b;
  }
  return object.as<Pointer>() ? std::optional(*object.as<Pointer>()) : std::nullopt;
}

/// `object` as a pointer, also if it is an address that an integer holds.
Pointer Interpreter::pointerFrom(const Object& object, const Call& made) {
  if (std::optional<Pointer> pointer = address(object)) return std::move(*pointer);
  Pointer pointer = memory_.start("memory");
  std::vector<ValueId> terms;
  if (const std::optional<Integer> sum = arithmetic_.integer(object)) terms.push_back(sum->id);
  // An address has 64 bits. Where its base was guessed to have fewer, the sum does not wrap.
  while (!terms.empty()) {
    const ValueId term = terms.back();
    terms.pop_back();
    const Value value = builder_[arithmetic_.withoutCopies(term)];
    if (value.op == Op::Add && value.type.isNarrow())
      terms.insert(terms.end(), {value.operands[1], value.operands[0]});
    else
      pointer = memory_.advance(pointer, {term, false}, made.origin);
  }
  return pointer;
}

/// A load, store or atomic. Gives the element that was there.
Object Interpreter::access(const Object& target, const Object* mask, const Call& made,
                           Direction direction) {
  const ValueId lanes =
      mask && !mask->as<None>() ? arithmetic_.truth(*mask, made.origin).id : builder_.truth(true);
  if (target.as<Real>())
    addGap(GapKind::Unsupported, made.origin,
           "the address in '" + spell(made.node) + "' could not be followed");
  Pointer pointer = pointerFrom(target, made);
  ValueId ownLanes = lanes;
  separateAxes(pointer, ownLanes);
  memory_.access(pointer, ownLanes, made.origin, direction);

  if (pointer.type.isKnown() && !pointer.type.integer) return Real{};
  const IntType type = pointer.type.integer.value_or(kInt32);
  unit_.origins.setRole(made.origin, Role::Load);
  const ValueId element =
      builder_.input(InputKind::Table, Memory::elementOf(pointer.name), type, made.origin);
  if (!pointer.type.isKnown()) result_.guessedInputs.insert(builder_[element].name);
  if (pointer.valuesBelow != kNoValue)
    arithmetic_.require(builder_.binary(Op::Less, element, pointer.valuesBelow));
  // Masked lanes get `other`, which matters if it is computed.
  const Object* other = made.arguments.find(SIZE_MAX, "other");
  if (const auto* fallback = other ? other->as<Integer>() : nullptr;
      fallback && !fallback->isPython && !builder_.constantOf(fallback->id))
    return Integer{builder_.select(lanes, element, builder_.convert(fallback->id, type)), false};
  return Integer{element, false};
}

/// A block pointer or a tensor descriptor. Triton multiplies its offsets and strides in 64 bits,
/// but each of them, and the base, is computed as usual first.
Object Interpreter::blockPointer(const Call& made, bool isDescriptor) {
  const Object* base = made.arguments.find(0, "base");
  if (!base) return callUnknown(made);
  const Pointer pointer = pointerFrom(*base, made);
  const auto integers = [&](size_t index, std::string_view name) {
    std::vector<Integer> values;
    const Object* given = made.arguments.find(index, name);
    for (const Object& element :
         given ? elements(*given, SIZE_MAX).value_or(Tuple{*given}) : Tuple{})
      values.push_back(arithmetic_.integer(element).value_or(arithmetic_.literal(0)));
    return values;
  };
  const std::vector<Integer> shape = integers(1, "shape");
  const std::vector<Integer> offsets =
      isDescriptor ? std::vector<Integer>{} : integers(3, "offsets");
  // A descriptor holds its shape in 32 bits.
  for (const Integer& size : shape)
    if (isDescriptor && !size.isPython && builder_.typeOf(size.id).isWide())
      builder_.addSink({.kind = SinkKind::Size,
                        .value = builder_.convert(size.id, kInt32, made.origin),
                        .origin = made.origin,
                        .target = "the descriptor's shape"});
  Pointer whole = pointer;
  for (const Integer& stride : integers(2, "strides"))
    whole = memory_.advance(whole, stride, made.origin);
  memory_.access(whole, builder_.truth(true), kNoOrigin);
  for (size_t axis = 0; axis < std::min(shape.size(), offsets.size()); ++axis) {
    escape(offsets[axis]);
    const Pointer corner =
        memory_.advance(memory_.start(pointer.name, pointer.type), offsets[axis], made.origin);
    memory_.access(corner,
                   arithmetic_.compare(Op::Less, offsets[axis], shape[axis], made.origin).id,
                   made.origin);
  }
  return share(memory_.start(pointer.name, pointer.type, pointer.valuesBelow));
}

/// A buffer operation of AMD's adds its offsets itself, and needs them to be 32-bit.
Object Interpreter::bufferAccess(const Call& made, size_t pointerIndex, size_t maskIndex) {
  const Object* base = made.arguments.find(pointerIndex, "ptr");
  const Object* offsets = made.arguments.find(pointerIndex + 1, "offsets");
  if (!base || !offsets) return callUnknown(made);
  escape(*offsets);
  return access(binary("Add", share(pointerFrom(*base, made)), *offsets, made.node),
                made.arguments.find(maskIndex, "mask"), made);
}

/// An operand in a 64-bit register is taken for an address. Each result may be any value.
Object Interpreter::inlineAssembly(const Call& made) {
  const Object* constraints = made.arguments.find(1, "constraints");
  const Object* given = made.arguments.find(2, "args");
  const Object* types = made.arguments.find(3, "dtype");
  if (!given || !types || !given->as<Tuple>()) return callUnknown(made);
  std::vector<llvm::StringRef> registers;
  if (constraints && constraints->as<Text>())
    for (const llvm::StringRef one : llvm::split(constraints->as<Text>()->value, ','))
      if (!one.trim().starts_with('=')) registers.push_back(one.trim());
  for (const auto [operand, held] : llvm::zip(*given->as<Tuple>(), registers))
    if (held == "l" && operand.as<Integer>()) access(operand, nullptr, made);
  escape(*given);
  const auto result = [&](const Object& type) -> Object {
    const std::optional<IntType> integer = dataType(type).integer;
    if (!integer) return Real{};
    const ValueId value =
        builder_.input(InputKind::Unknown, spell(made.node), *integer, made.origin);
    builder_.edit(value).isUnread = true;
    return Integer{value, false};
  };
  if (!types->as<Tuple>()) return result(*types);
  Tuple results;
  for (const Object& type : *types->as<Tuple>()) results.push_back(result(type));
  return share(std::move(results));
}

std::optional<Object> Interpreter::callOnMemory(std::string_view name, const Call& made) {
  const auto direct = [&](size_t pointerIndex, size_t maskIndex) {
    const Object* target = made.arguments.find(pointerIndex, "pointer");
    if (!target) target = made.arguments.find(pointerIndex, "ptr");
    const bool writes = name == "store" || (name.starts_with("atomic_") && name != "atomic_load" &&
                                            name != "atomic_poll");
    return target ? access(*target, made.arguments.find(maskIndex, "mask"), made,
                           writes ? Direction::Write : Direction::Read)
                  : callUnknown(made);
  };
  if (name == "load" || name == "atomic_load") return direct(0, 1);
  if (name == "atomic_cas" || name == "atomic_poll") return direct(0, SIZE_MAX);
  if (name == "store" || name.starts_with("atomic_")) return direct(0, 2);
  if (name.ends_with("global_to_shared") || name == "global_load_to_shared") return direct(1, 2);
  if (name == "buffer_load") return bufferAccess(made, 0, 2);
  if (name == "buffer_store" || name == "buffer_load_to_shared") return bufferAccess(made, 1, 3);
  if (name.starts_with("buffer_atomic_")) return bufferAccess(made, 0, 3);
  if (name == "make_block_ptr") return blockPointer(made, false);
  if (name.ends_with("make_tensor_descriptor")) return blockPointer(made, true);
  if (name == "inline_asm_elementwise") return inlineAssembly(made);
  return std::nullopt;
}

}  // namespace widthlint::triton
