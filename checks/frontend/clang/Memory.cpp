// Cells, and the reads and writes of the numbers in them. Pointers.cpp, Elements.cpp and Copies.cpp
// hold the rest of Memory.

#include "checks/frontend/clang/Memory.h"

#include <ranges>

#include "checks/frontend/clang/Replica.h"

namespace widthlint {

using Kind = Sort::Kind;
using Content = Past::Content;

namespace {

constexpr uint64_t kSmallArrayBytes = uint64_t{1} << 31;
/// A smaller constant in a floating-point variable is the start of a sum, and no limit.
constexpr Int kLeastRealLimit = 1 << 15;

/// `x[0][i]` and `x->v[i]`, where the inner array is all that an element holds, are a way to index
/// the whole buffer.
bool opensBuffer(const Cell& whole, const Sort& sort) {
  if (whole.sort.is(Kind::Array)) return !whole.isSmall;
  const Cell* buffer = whole.whole ? nullptr : whole.array;
  return buffer && !buffer->isSmall && !whole.isAtVariableIndex && whole.sort.bytes == sort.bytes;
}

}  // namespace

size_t rankOf(const Cell& tuple) {
  size_t rank = 0;
  while (tuple.fields.contains(fieldOfItem(rank)) || tuple.sort.item(fieldOfItem(rank))) ++rank;
  return rank;
}

Cell* Memory::local(const Sort& sort, std::string name, OriginId origin, Content content) {
  Past* past = &pasts_.emplace_back(Past{name, content, InputKind::Unknown});
  return &cells_.emplace_back(Cell{.sort = sort,
                                   .name = std::move(name),
                                   .origin = origin,
                                   .past = past,
                                   .loopDepth = variables_.loopDepth(),
                                   .isSmall = sort.is(Kind::Array) && sort.bytes < kSmallArrayBytes,
                                   .birth = now(),
                                   .setUnder = builder_.reachable() ? builder_.guard() : kAlways});
}

Cell* Memory::given(const Sort& sort, std::string name, OriginId origin, InputKind kind) {
  Cell* cell = local(sort, std::move(name), origin, Content::Given);
  cell->past->kind = kind;
  return cell;
}

Past* Memory::pastOf(Past* whole, llvm::StringRef key, std::string name) {
  Past*& part = whole->parts[key.str()];
  if (part) return part;
  part = &pasts_.emplace_back(
      Past{std::move(name), whole->content, whole->kind, whole->least, whole->isUnread});
  part->filler = whole->filler;
  part->total = whole->total;
  if (whole->condition == kNoValue) return part;
  const llvm::StringRef suffix = llvm::StringRef(part->name).substr(whole->name.size());
  const auto partIn = [&](Past* arm) {
    const bool needsDot = whole->name.empty() && !arm->name.empty() && !suffix.starts_with('[');
    return pastOf(arm, key, arm->name + (needsDot ? "." : "") + suffix.str());
  };
  part->condition = whole->condition;
  part->ifTrue = partIn(whole->ifTrue);
  part->ifFalse = partIn(whole->ifFalse);
  return part;
}

Cell* Memory::partOf(Cell* whole, const Sort& sort, std::string name, OriginId origin, Past* past) {
  const bool isSmall = sort.is(Kind::Array) && sort.bytes > whole->isShared * sort.element->bytes &&
                       sort.bytes < kSmallArrayBytes;
  return &cells_.emplace_back(Cell{.sort = sort,
                                   .name = std::move(name),
                                   .origin = origin,
                                   .past = past,
                                   .loopDepth = whole->loopDepth,
                                   .isShared = whole->isShared,
                                   .isSmall = isSmall,
                                   .isPerBlock = whole->isPerBlock,
                                   .birth = whole->birth,
                                   .setUnder = whole->setUnder,
                                   .isAtVariableIndex = whole->isAtVariableIndex});
}

Cell* Memory::field(Cell* object, llvm::StringRef name, const Sort& sort, OriginId origin) {
  const auto [entry, isNew] = object->fields.try_emplace(name.str());
  if (!isNew) return entry->second;
  const auto path = [&](const std::string& whole) {
    // Users write `dims[0]`, whatever the container calls its storage.
    if (name == kPointeePart || (name.starts_with('_') && sort.is(Kind::Array))) return whole;
    return whole.empty() ? name.str() : whole + "." + name.str();
  };
  const Sort* declared = object->sort.item(name);
  Cell* part = partOf(object, declared ? *declared : sort, path(object->name), origin,
                      pastOf(object->past, name, path(object->past->name)));
  part->whole = object;
  part->key = entry->first;
  if (sort.is(Kind::Array) && opensBuffer(*object, sort)) part->isSmall = false;
  part->isSmall |= sort.is(Kind::Array) && sort.bytes == 1;
  for (const auto& [condition, choice] : object->choices)
    part->choices.push_back({condition, field(choice, name, sort, origin)});
  return entry->second = part;
}

Cell* Memory::newElement(Cell* array, ValueId index) {
  const Sort sort = array->sort.element ? *array->sort.element : Sort{};
  const std::optional<Int> position = builder_.constantOf(index);
  const bool isPointee = position == 0 && sort.is(Kind::Object) && !array->isSmall;
  std::string subscript = position ? toString(*position) : "";
  if (!position)
    subscript = builder_[index].op == Op::Convert ? builder_[builder_[index].operands[0]].name
                                                  : builder_[index].name;
  subscript = isPointee ? "" : "[" + subscript + "]";
  Past* past = pastOf(array->past, position ? toString(*position) : "#" + std::to_string(index),
                      array->past->name + subscript);
  if (!position && past->kind == InputKind::Parameter) past->kind = InputKind::Table;
  Cell* cell = partOf(array, sort, array->name + subscript, array->origin, past);
  cell->array = array;
  cell->index = index;
  if (position && sort.is(Kind::Array) && opensBuffer(*array, sort)) cell->isSmall = false;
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

ValueId Memory::numberOf(Past& past, const Cell& cell) {
  const IntType type = cell.sort.integer;
  if (past.number == kNoValue && past.condition != kNoValue) {
    const ValueId first = numberOf(*past.ifTrue, cell);
    past.number = builder_.select(past.condition, first, numberOf(*past.ifFalse, cell));
  } else if (past.number == kNoValue && past.content == Content::Zero) {
    past.number = past.filler == kNoValue ? builder_.constant(0, type) : past.filler;
  } else if (past.number == kNoValue) {
    past.number = builder_.input(past.kind, past.name, type, cell.origin, past.least,
                                 std::min(type.max(), kInt64.max()));
    builder_.edit(past.number).isUnread = past.isUnread;
    if (cell.sort.isGuessed) builder_.markWidthAsGuessed(past.number);
    types_.noteUse(cell.sort, past.number);
  }
  return builder_.convert(past.number, type);
}

ValueId Memory::initialNumber(Cell* cell) {
  return cell->sort.is(Kind::Integer) ? numberOf(*cell->past, *cell) : builder_.constant(0, kInt64);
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
  const IntType type = cell->sort.integer;
  ValueId number = kNoValue;
  for (const auto& [condition, choice] : std::views::reverse(cell->choices)) {
    const ValueId held = builder_.convert(integerOf(Datum::place(choice), type), type);
    number = number == kNoValue ? held : builder_.select(condition, held, number);
  }
  return number;
}

void Memory::write(Cell* cell, ValueId value) {
  const bool isFirst = !cell->variable && cell->past->content == Content::Unset;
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

Datum Memory::load(Datum datum) {
  if (!datum.is(Datum::Kind::Place)) return datum;
  Cell* cell = datum.cell;
  switch (cell->sort.kind) {
    case Kind::Integer: return Datum::integer(read(cell));
    case Kind::Real:
      if (!cell->isWritten) return {};
      // A later statement of an open loop may give it a fraction.
      return {.kind = Datum::Kind::Ratio,
              .value = readOwn(cell),
              .isEstimate = cell->isEstimate ||
                            (!cell->isConstant && cell->loopDepth < variables_.loopDepth())};
    case Kind::Void: return {};
    case Kind::Array: return {Datum::Kind::Pointer, builder_.constant(0, kInt64), cell};
    // A `void*` may hold a function.
    case Kind::Pointer: return cell->callables.empty() ? loadPointer(cell) : datum;
    default: return datum;
  }
}

ValueId Memory::integerOf(Datum datum, IntType preferred) {
  if (datum.is(Datum::Kind::Place) && datum.cell->sort.isOpen()) {
    const ValueId known = datum.cell->past->number;
    datum.cell->sort =
        datum.cell->sort.readAs(known == kNoValue ? preferred : builder_.typeOf(known),
                                known == kNoValue && preferred.isWide());
  }
  datum = load(datum);
  if (datum.is(Datum::Kind::Integer)) return datum.value;
  if (datum.is(Datum::Kind::Ratio))
    return datum.divisor == kNoValue
               ? datum.value
               : builder_.binaryIn(kInt64, Op::Div, datum.value, datum.divisor);
  if (!datum.is(Datum::Kind::Place))
    return builder_.input(InputKind::Unknown, "", preferred, kNoOrigin);
  Past& past = *datum.cell->past;
  if (past.number == kNoValue) {
    past.number = builder_.input(past.kind, past.name, preferred, datum.cell->origin);
    builder_.edit(past.number).isUnread = past.isUnread;
  }
  return past.number;
}

ValueId Memory::truthOf(Datum datum) {
  datum = load(datum);
  if (datum.is(Datum::Kind::Integer)) return builder_.convert(datum.value, kBool);
  if (!datum.cell) return datum.nonNull == kNoValue ? anyTruth() : datum.nonNull;
  if (const auto length = datum.cell->fields.find(kLengthField); length != datum.cell->fields.end())
    return truthOf(Datum::place(length->second));
  Past& past = *datum.cell->past;
  if (past.isSet == kNoValue) past.isSet = anyTruth(past.name);
  return datum.nonNull == kNoValue ? past.isSet : builder_.both(datum.nonNull, past.isSet);
}

Sort Memory::sortOf(Datum datum) {
  if (datum.is(Datum::Kind::Integer)) return Sort::of(builder_.typeOf(datum.value));
  if (datum.is(Datum::Kind::Ratio)) return {Kind::Real};
  if (datum.is(Datum::Kind::Nothing)) return {};
  if (!datum.cell) return types_.pointerTo({});
  Sort sort = datum.cell->sort;
  if (sort.is(Kind::Array)) sort.kind = Kind::Pointer;
  return sort.isOpen() ? Sort{.bindings = sort.bindings, .open = sort.open} : sort;
}

/// Only a plain variable is followed, from when it first holds something made of integers.
void Memory::storeReal(Cell* cell, Datum value) {
  const bool isRatio = value.is(Datum::Kind::Ratio) || value.is(Datum::Kind::Integer);
  if (!cell->isWritten) {
    if (!isRatio || cell->parent() || cell->isShared || cell->past->content != Content::Unset ||
        cell->loopDepth != variables_.loopDepth() || cell->setUnder != builder_.guard())
      return;
    if (builder_.constantOf(value.value).value_or(kLeastRealLimit) < kLeastRealLimit) return;
  }
  cell->isEstimate |= !isRatio || value.isEstimate || value.divisor != kNoValue;
  write(cell, builder_.convert(integerOf(value), kInt64));
}

void Memory::store(Cell* cell, Datum value, OriginId origin) {
  if (!builder_.reachable()) return;
  if (!cell->choices.empty()) {
    value = load(value);
    return forEachChoice(cell, [&](Cell* choice) { store(choice, value, origin); });
  }
  if (cell->sort.is(Kind::Array) && value.is(Datum::Kind::Place))
    return copyObject(cell, value.cell);
  value = load(value);
  // An iterator is a pointer in all but its type.
  const bool isIterator = cell->sort.is(Kind::Object) && value.is(Datum::Kind::Pointer) &&
                          value.cell && !isText(value) && cell->past->content == Content::Unset &&
                          !cell->isWritten;
  if (isIterator) cell->sort = sortOf(value);
  if (cell->sort.isOpen()) cell->sort = cell->sort.settledBy(sortOf(value));
  if (!cell->isAtVariableIndex && !cell->sort.is(Kind::Real))
    oldestWritten_ = std::min(oldestWritten_, cell->birth);
  if (cell->sort.is(Kind::Integer)) {
    const IntType type = cell->sort.integer;
    const ValueId number = type.isBool() ? truthOf(value) : integerOf(value, type);
    const ValueId converted = builder_.convert(number, type, origin);
    if (cell->sort.isGuessed && converted != number && !builder_.constantOf(converted))
      builder_.markWidthAsGuessed(converted);
    const ValueId held = builder_.copy(converted, cell->name, cell->origin);
    types_.noteUse(cell->sort, held);
    write(cell, held);
    if (builder_.inKernel() && cell->isShared && !cell->isAtVariableIndex)
      kernelWrites_.push_back(cell);
  } else if (cell->sort.is(Kind::Pointer) && (!value.cell || value.cell->callables.empty())) {
    storePointer(cell, value, origin);
  } else if (cell->sort.is(Kind::Real)) {
    storeReal(cell, value);
  } else if (value.is(Datum::Kind::Place)) {
    copyObject(cell, value.cell);
  } else if (cell->past->content != Content::Given || cell->holdsStores) {
    forget(cell);
  }
}

Cell* Memory::duplicate(Cell* scalar) {
  Cell* copy = local(scalar->sort, scalar->name, scalar->origin);
  copyPart(copy, scalar);
  return copy;
}

void Memory::forEachWritten(Cell* cell, llvm::function_ref<void(Cell&, ValueId)> visit) {
  if (cell->sort.is(Kind::Integer) && cell->isWritten)
    visit(*cell, cell->isAtVariableIndex ? readOwn(cell) : read(cell));
  if (!cell->sort.is(Kind::Array))
    for (const auto& [name, part] : cell->fields)
      if (name != kLengthField) forEachWritten(part, visit);
  for (Cell* part : std::vector(cell->elements))
    if (!part->isRetired) forEachWritten(part, visit);
}

}  // namespace widthlint
