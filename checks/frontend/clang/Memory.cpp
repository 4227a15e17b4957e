// Cells, and the reads and writes of the numbers in them. Pointers.cpp, Elements.cpp and Copies.cpp
// hold the rest of Memory.

#include "checks/frontend/clang/Memory.h"

#include <ranges>

#include "checks/frontend/clang/Replica.h"

namespace widthlint {

using Kind = SourceType::Kind;
using Content = InitialValue::Content;

namespace {

constexpr uint64_t kSmallArrayBytes = uint64_t{1} << 31;
/// A smaller constant in a floating-point variable is the start of a sum, and no limit.
constexpr Int kLeastRealLimit = 1 << 15;

/// `x[0][i]` and `x->v[i]`, where the inner array is all that an element holds, are a way to index
/// the whole buffer.
bool opensBuffer(const Cell& whole, const SourceType& type) {
  if (whole.type.is(Kind::Array)) return !whole.isSmall;
  const Cell* buffer = whole.whole ? nullptr : whole.array;
  return buffer && !buffer->isSmall && !whole.isAtVariableIndex && whole.type.bytes == type.bytes;
}

}  // namespace

size_t rankOf(const Cell& tuple) {
  size_t rank = 0;
  while (tuple.fields.contains(fieldOfItem(rank)) || tuple.type.item(fieldOfItem(rank))) ++rank;
  return rank;
}

Cell* Memory::local(const SourceType& type, std::string name, OriginId origin, Content content) {
  InitialValue* initial =
      &initialValues_.emplace_back(InitialValue{name, content, InputKind::Unknown});
  return &cells_.emplace_back(Cell{.type = type,
                                   .name = std::move(name),
                                   .origin = origin,
                                   .initial = initial,
                                   .loopDepth = variables_.loopDepth(),
                                   .isSmall = type.is(Kind::Array) && type.bytes < kSmallArrayBytes,
                                   .birth = now(),
                                   .setUnder = builder_.reachable() ? builder_.guard() : kAlways});
}

Cell* Memory::given(const SourceType& type, std::string name, OriginId origin, InputKind kind) {
  Cell* cell = local(type, std::move(name), origin, Content::Given);
  cell->initial->kind = kind;
  return cell;
}

InitialValue* Memory::initialValueOf(InitialValue* whole, const PartKey& key, std::string name) {
  const ValueId* index = std::get_if<ValueId>(&key);
  InitialValue*& part =
      index ? whole->atVariableIndices[*index] : whole->parts[std::get<std::string>(key)];
  if (part) return part;
  part = &initialValues_.emplace_back(
      InitialValue{std::move(name), whole->content, whole->kind, whole->least, whole->isUnread});
  part->filler = whole->filler;
  part->total = whole->total;
  if (whole->condition == kNoValue) return part;
  const llvm::StringRef suffix = llvm::StringRef(part->name).substr(whole->name.size());
  const auto partIn = [&](InitialValue* arm) {
    const bool needsDot = whole->name.empty() && !arm->name.empty() && !suffix.starts_with('[');
    return initialValueOf(arm, key, arm->name + (needsDot ? "." : "") + suffix.str());
  };
  part->condition = whole->condition;
  part->ifTrue = partIn(whole->ifTrue);
  part->ifFalse = partIn(whole->ifFalse);
  return part;
}

Cell* Memory::partOf(Cell* whole, const SourceType& type, std::string name, OriginId origin,
                     InitialValue* initial) {
  const bool isSmall = type.is(Kind::Array) && type.bytes > whole->isShared * type.element->bytes &&
                       type.bytes < kSmallArrayBytes;
  return &cells_.emplace_back(Cell{.type = type,
                                   .name = std::move(name),
                                   .origin = origin,
                                   .initial = initial,
                                   .loopDepth = whole->loopDepth,
                                   .isShared = whole->isShared,
                                   .isSmall = isSmall,
                                   .isPerBlock = whole->isPerBlock,
                                   .birth = whole->birth,
                                   .setUnder = whole->setUnder,
                                   .isAtVariableIndex = whole->isAtVariableIndex});
}

Cell* Memory::field(Cell* object, llvm::StringRef name, const SourceType& type, OriginId origin) {
  const auto [entry, isNew] = object->fields.try_emplace(name.str());
  if (!isNew) return entry->second;
  const auto path = [&](const std::string& whole) {
    // Users write `dims[0]`, whatever the container calls its storage.
    if (name == kPointeePart || (name.starts_with('_') && type.is(Kind::Array))) return whole;
    return whole.empty() ? name.str() : whole + "." + name.str();
  };
  const SourceType* declared = object->type.item(name);
  Cell* part = partOf(object, declared ? *declared : type, path(object->name), origin,
                      initialValueOf(object->initial, name.str(), path(object->initial->name)));
  part->whole = object;
  part->key = entry->first;
  if (type.is(Kind::Array) && opensBuffer(*object, type)) part->isSmall = false;
  part->isSmall |= type.is(Kind::Array) && type.bytes == 1;
  for (const auto& [condition, choice] : object->choices)
    part->choices.push_back({condition, field(choice, name, type, origin)});
  return entry->second = part;
}

Cell* Memory::newElement(Cell* array, ValueId index) {
  const SourceType type = array->type.element ? *array->type.element : SourceType{};
  const std::optional<Int> position = builder_.constantOf(index);
  const bool isPointee = position == 0 && type.is(Kind::Object) && !array->isSmall;
  std::string subscript = position ? toString(*position) : "";
  if (!position)
    subscript = builder_[index].op == Op::Convert ? builder_[builder_[index].operands[0]].name
                                                  : builder_[index].name;
  subscript = isPointee ? "" : "[" + subscript + "]";
  InitialValue* initial =
      initialValueOf(array->initial, position ? PartKey(toString(*position)) : index,
                     array->initial->name + subscript);
  if (!position && initial->kind == InputKind::Parameter) initial->kind = InputKind::Table;
  Cell* cell = partOf(array, type, array->name + subscript, array->origin, initial);
  cell->array = array;
  cell->index = index;
  if (position && type.is(Kind::Array) && opensBuffer(*array, type)) cell->isSmall = false;
  if (position) return cell;
  cell->isAtVariableIndex = true;
  cell->loopDepth = variables_.loopDepth();
  if (cell->loopDepth > 0) cell->bornInLoop = variables_.openLoops().back();
  return cell;
}

bool Memory::isSame(ValueId a, ValueId b, int depth) const {
  a = builder_.program().sourceOf(a);
  b = builder_.program().sourceOf(b);
  const Value& x = builder_[a];
  const Value& y = builder_[b];
  if (a == b || (x.op == Op::Constant && y.op == Op::Constant)) return x.low == y.low;
  if (x.op != y.op || x.type != y.type || x.op == Op::Input || depth == 0) return false;
  for (unsigned index = 0; index < operandCount(x.op); ++index)
    if (!isSame(x.operands[index], y.operands[index], depth - 1)) return false;
  return true;
}

ValueId Memory::anyTruth(std::string name) {
  return builder_.input(InputKind::Unknown, std::move(name), kBool, kNoOrigin);
}

ValueId Memory::numberOf(InitialValue& initial, const Cell& cell) {
  const IntType type = cell.type.integer;
  if (initial.number == kNoValue && initial.condition != kNoValue) {
    const ValueId first = numberOf(*initial.ifTrue, cell);
    initial.number = builder_.select(initial.condition, first, numberOf(*initial.ifFalse, cell));
  } else if (initial.number == kNoValue && initial.content == Content::Zero) {
    initial.number = initial.filler == kNoValue ? builder_.constant(0, type) : initial.filler;
  } else if (initial.number == kNoValue) {
    initial.number = builder_.input(initial.kind, initial.name, type, cell.origin, initial.least,
                                    std::min(type.max(), kInt64.max()));
    builder_.edit(initial.number).isUnread = initial.isUnread;
    if (cell.type.isGuessed) builder_.markWidthAsGuessed(initial.number);
    types_.noteUse(cell.type, initial.number);
  }
  return builder_.convert(initial.number, type);
}

ValueId Memory::initialNumber(Cell* cell) {
  return cell->type.is(Kind::Integer) ? numberOf(*cell->initial, *cell)
                                      : builder_.constant(0, kInt64);
}

/// What the cell holds if nothing was written to it under another index.
ValueId Memory::readOwn(Cell* cell) {
  if (cell->fixed != kNoValue) return cell->fixed;
  if (!cell->variable) {
    const ValueId initial = initialNumber(cell);
    if (cell->isConstant) return cell->fixed = initial;
    cell->variable = variables_.declareOutside(initial, cell->loopDepth);
  }
  return variables_.read(*cell->variable);
}

ValueId Memory::read(Cell* cell) {
  if (cell->choices.empty()) return mayHaveAliases(cell) ? readThroughAliases(cell) : readOwn(cell);
  const IntType type = cell->type.integer;
  ValueId number = kNoValue;
  for (const auto& [condition, choice] : std::views::reverse(cell->choices)) {
    const ValueId held = builder_.convert(integerOf(SymbolicValue::place(choice), type), type);
    number = number == kNoValue ? held : builder_.select(condition, held, number);
  }
  return number;
}

void Memory::write(Cell* cell, ValueId value) {
  const bool isFirst = !cell->variable && cell->initial->content == Content::Unset;
  cell->isWritten = true;
  noteStore(cell, value);
  if (isFirst && cell->isConstant) {
    cell->fixed = value;
    return;
  }
  if (!cell->variable) {
    const ValueId before = cell->fixed != kNoValue ? cell->fixed
                           : isFirst               ? value
                                                   : initialNumber(cell);
    cell->variable = variables_.declareOutside(before, cell->loopDepth);
    if (isFirst && cell->loopDepth == variables_.loopDepth()) return;
  }
  cell->fixed = kNoValue;
  if (cell->isPerBlock && !cell->isAtVariableIndex && !isFirst) shareWithBlock(cell, value);
  variables_.write(*cell->variable, value);
}

void Memory::suppose(ValueId exception, Cell* cell, ValueId value) {
  if (!builder_.reachable() || !cell->type.is(Kind::Integer) || !cell->choices.empty()) return;
  // As a variable of an open loop, it would be unknown there even without the exception.
  if (cell->loopDepth < variables_.loopDepth()) return;
  const ValueId before = readOwn(cell);
  if (cell->fixed == kNoValue)
    variables_.write(
        *cell->variable,
        builder_.select(exception, builder_.convert(value, cell->type.integer), before));
}

/// Threads that do not take this path see what one that does has written.
void Memory::shareWithBlock(Cell* cell, ValueId value) {
  const GuardId here = builder_.guard();
  if (!builder_.reachable() || !builder_.program().isUnder(here, cell->setUnder)) return;
  builder_.setGuard(cell->setUnder);
  Replica other(builder_, variables_, 0,
                [](InputKind kind) { return kind == InputKind::ThreadIndex; });
  const ValueId mine = builder_.conditionFor(here);
  if (const ValueId theirs = other.of(mine); theirs != mine) {
    const ValueId before = variables_.read(*cell->variable);
    variables_.write(*cell->variable, builder_.select(theirs, other.of(value), before));
  }
  builder_.setGuard(here);
}

SymbolicValue Memory::load(SymbolicValue symbolic) {
  if (!symbolic.is(SymbolicValue::Kind::Place)) return symbolic;
  Cell* cell = symbolic.cell;
  switch (cell->type.kind) {
    case Kind::Integer: return SymbolicValue::integer(read(cell));
    case Kind::Real:
      if (!cell->isWritten) return {};
      // A later statement of an open loop may give it a fraction.
      return {.kind = SymbolicValue::Kind::Ratio,
              .value = readOwn(cell),
              .isEstimate = cell->isEstimate ||
                            (!cell->isConstant && cell->loopDepth < variables_.loopDepth())};
    case Kind::Void: return {};
    case Kind::Array: return {SymbolicValue::Kind::Pointer, builder_.constant(0, kInt64), cell};
    // A `void*` may hold a function.
    case Kind::Pointer: return cell->callables.empty() ? loadPointer(cell) : symbolic;
    default: return symbolic;
  }
}

ValueId Memory::integerOf(SymbolicValue symbolic, IntType preferred) {
  if (symbolic.is(SymbolicValue::Kind::Place) && symbolic.cell->type.isOpen()) {
    const ValueId known = symbolic.cell->initial->number;
    symbolic.cell->type =
        symbolic.cell->type.readAs(known == kNoValue ? preferred : builder_.typeOf(known),
                                   known == kNoValue && preferred.isWide());
  }
  symbolic = load(symbolic);
  if (symbolic.is(SymbolicValue::Kind::Integer)) return symbolic.value;
  if (symbolic.is(SymbolicValue::Kind::Ratio))
    return symbolic.divisor == kNoValue
               ? symbolic.value
               : builder_.binaryIn(kInt64, Op::Div, symbolic.value, symbolic.divisor);
  if (!symbolic.is(SymbolicValue::Kind::Place))
    return builder_.input(InputKind::Unknown, "", preferred, kNoOrigin);
  InitialValue& initial = *symbolic.cell->initial;
  if (initial.number == kNoValue) {
    initial.number = builder_.input(initial.kind, initial.name, preferred, symbolic.cell->origin);
    builder_.edit(initial.number).isUnread = initial.isUnread;
  }
  return initial.number;
}

ValueId Memory::truthOf(SymbolicValue symbolic) {
  symbolic = load(symbolic);
  if (symbolic.is(SymbolicValue::Kind::Integer)) return builder_.convert(symbolic.value, kBool);
  if (!symbolic.cell) return symbolic.nonNull == kNoValue ? anyTruth() : symbolic.nonNull;
  if (const auto length = symbolic.cell->fields.find(kLengthField);
      length != symbolic.cell->fields.end())
    return truthOf(SymbolicValue::place(length->second));
  InitialValue& initial = *symbolic.cell->initial;
  if (initial.isSet == kNoValue) initial.isSet = anyTruth(initial.name);
  return symbolic.nonNull == kNoValue ? initial.isSet
                                      : builder_.both(symbolic.nonNull, initial.isSet);
}

SourceType Memory::typeOf(SymbolicValue symbolic) {
  if (symbolic.is(SymbolicValue::Kind::Integer))
    return SourceType::of(builder_.typeOf(symbolic.value));
  if (symbolic.is(SymbolicValue::Kind::Ratio)) return {Kind::Real};
  if (symbolic.is(SymbolicValue::Kind::Nothing)) return {};
  if (!symbolic.cell) return types_.pointerTo({});
  SourceType type = symbolic.cell->type;
  if (type.is(Kind::Array)) type.kind = Kind::Pointer;
  return type.isOpen() ? SourceType{.bindings = type.bindings, .open = type.open} : type;
}

/// Only a plain variable is followed, from when it first holds something made of integers.
void Memory::storeReal(Cell* cell, SymbolicValue value) {
  const bool isRatio =
      value.is(SymbolicValue::Kind::Ratio) || value.is(SymbolicValue::Kind::Integer);
  if (!cell->isWritten) {
    if (!isRatio || cell->parent() || cell->isShared || cell->initial->content != Content::Unset ||
        cell->loopDepth != variables_.loopDepth() || cell->setUnder != builder_.guard())
      return;
    if (builder_.constantOf(value.value).value_or(kLeastRealLimit) < kLeastRealLimit) return;
  }
  cell->isEstimate |= !isRatio || value.isEstimate || value.divisor != kNoValue;
  write(cell, builder_.convert(integerOf(value), kInt64));
}

void Memory::store(Cell* cell, SymbolicValue value, OriginId origin) {
  if (!builder_.reachable()) return;
  if (!cell->choices.empty()) {
    value = load(value);
    return forEachChoice(cell, [&](Cell* choice) { store(choice, value, origin); });
  }
  if (cell->type.is(Kind::Array) && value.is(SymbolicValue::Kind::Place))
    return copyObject(cell, value.cell);
  value = load(value);
  // An iterator is a pointer in all but its type.
  const bool isIterator = cell->type.is(Kind::Object) && value.is(SymbolicValue::Kind::Pointer) &&
                          value.cell && !isText(value) &&
                          cell->initial->content == Content::Unset && !cell->isWritten;
  if (isIterator) cell->type = typeOf(value);
  if (cell->type.isOpen()) cell->type = cell->type.settledBy(typeOf(value));
  if (!cell->isAtVariableIndex && !cell->type.is(Kind::Real))
    oldestWritten_ = std::min(oldestWritten_, cell->birth);
  if (cell->type.is(Kind::Integer)) {
    const IntType type = cell->type.integer;
    const ValueId number = type.isBool() ? truthOf(value) : integerOf(value, type);
    const ValueId converted = builder_.convert(number, type, origin);
    if (cell->type.isGuessed && converted != number && !builder_.constantOf(converted))
      builder_.markWidthAsGuessed(converted);
    const ValueId held = builder_.copy(converted, cell->name, cell->origin);
    types_.noteUse(cell->type, held);
    write(cell, held);
    if (builder_.inKernel() && cell->isShared && !cell->isAtVariableIndex)
      kernelWrites_.push_back(cell);
  } else if (cell->type.is(Kind::Pointer) && (!value.cell || value.cell->callables.empty())) {
    storePointer(cell, value, origin);
  } else if (cell->type.is(Kind::Real)) {
    storeReal(cell, value);
  } else if (value.is(SymbolicValue::Kind::Place)) {
    copyObject(cell, value.cell);
  } else if (cell->initial->content != Content::Given || cell->holdsStores) {
    forget(cell);
  }
}

Cell* Memory::duplicate(Cell* scalar) {
  Cell* copy = local(scalar->type, scalar->name, scalar->origin);
  copyPart(copy, scalar);
  return copy;
}

void Memory::forEachWritten(Cell* cell, llvm::function_ref<void(Cell&, ValueId)> visit) {
  if (cell->type.is(Kind::Integer) && cell->isWritten)
    visit(*cell, cell->isAtVariableIndex ? readOwn(cell) : read(cell));
  if (!cell->type.is(Kind::Array))
    for (const auto& [name, part] : cell->fields)
      if (name != kLengthField) forEachWritten(part, visit);
  for (Cell* part : std::vector(cell->elements))
    if (!part->isRetired) forEachWritten(part, visit);
}

}  // namespace widthlint
