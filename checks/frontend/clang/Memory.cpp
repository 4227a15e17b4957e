#include "checks/frontend/clang/Memory.h"

#include <ranges>

namespace widthlint {

using Kind = Sort::Kind;
using Content = Past::Content;

namespace {

/// An array remembers this many of its latest elements.
constexpr size_t kMostElements = 24;
constexpr unsigned kMostCopyDepth = 8;
constexpr uint64_t kSmallArrayBytes = uint64_t{1} << 31;

/// As a base and its derived class are, but not a `__half` and the `float4` that loads eight.
bool mayBeOneObject(const Sort& a, const Sort& b) {
  if (!a.is(Kind::Object)) return false;
  if (a.bytes == 0 || b.bytes == 0 || !a.record || !b.record) return true;
  return a.record->isDerivedFrom(b.record) || b.record->isDerivedFrom(a.record);
}

}  // namespace

Cell* Memory::local(const Sort& sort, std::string name, OriginId origin, Content content) {
  Past* past = &pasts_.emplace_back(Past{name, content, InputKind::Unknown});
  return &cells_.emplace_back(
      Cell{.sort = sort,
           .name = std::move(name),
           .origin = origin,
           .past = past,
           .loopDepth = variables_.loopDepth(),
           .isSmall = sort.is(Kind::Array) && sort.bytes < kSmallArrayBytes});
}

Cell* Memory::given(const Sort& sort, std::string name, OriginId origin, InputKind kind) {
  Cell* cell = local(sort, std::move(name), origin, Content::Given);
  cell->past->kind = kind;
  return cell;
}

Past* Memory::pastOf(Past* whole, llvm::StringRef key, std::string name) {
  Past*& part = whole->parts[key.str()];
  if (!part)
    part = &pasts_.emplace_back(
        Past{std::move(name), whole->content, whole->kind, whole->least, whole->isUnread});
  return part;
}

Cell* Memory::partOf(Cell* whole, const Sort& sort, std::string name, OriginId origin, Past* past) {
  return &cells_.emplace_back(Cell{.sort = sort,
                                   .name = std::move(name),
                                   .origin = origin,
                                   .past = past,
                                   .loopDepth = whole->loopDepth,
                                   .isShared = whole->isShared,
                                   .isSmall = sort.is(Kind::Array) &&
                                              sort.bytes > whole->isShared * sort.element->bytes &&
                                              sort.bytes < kSmallArrayBytes});
}

Cell* Memory::field(Cell* object, llvm::StringRef name, const Sort& sort, OriginId origin) {
  Cell*& part = object->fields[name.str()];
  if (part) return part;
  const auto path = [&](const std::string& whole) {
    return whole.empty() ? name.str() : whole + "." + name.str();
  };
  part = partOf(object, sort, path(object->name), origin,
                pastOf(object->past, name, path(object->past->name)));
  part->isSmall |= sort.is(Kind::Array) && sort.bytes == 1;
  return part;
}

Cell* Memory::element(Cell* array, ValueId index) {
  const Sort sort = array->sort.element ? *array->sort.element : Sort{};
  const std::optional<Int> position = builder_.constantOf(index);
  Cell* onlyWritten = nullptr;
  for (Cell* known : std::views::reverse(array->elements)) {
    if (isSame(known->index, index)) return known;
    if (!onlyWritten && !builder_.constantOf(known->index) && known->sort.is(Kind::Object) &&
        std::ranges::any_of(known->fields, [](const auto& part) { return part.second->isWritten; }))
      onlyWritten = known;
  }
  // A table of structs that one loop fills: any entry is like the one that was written.
  if (onlyWritten && array->isSmall) return onlyWritten;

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
  if (!position) cell->loopDepth = variables_.loopDepth();
  cell->array = array;
  cell->index = index;
  if (array->elements.size() >= kMostElements) array->elements.erase(array->elements.begin());
  array->elements.push_back(cell);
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

ValueId Memory::initialNumber(Cell* cell) {
  if (!cell->sort.is(Kind::Integer)) return builder_.constant(0, kInt64);
  const IntType type = cell->sort.integer;
  Past& past = *cell->past;
  if (past.number == kNoValue && past.content == Content::Zero)
    past.number = builder_.constant(0, type);
  if (past.number == kNoValue) {
    past.number = builder_.input(past.kind, past.name, type, cell->origin, past.least,
                                 std::min(type.max(), kInt64.max()));
    builder_.edit(past.number).isUnread = past.isUnread;
    if (cell->sort.isGuessed) builder_.markWidthAsGuessed(past.number);
  }
  ValueId number = builder_.convert(past.number, type);
  if (!cell->array) return number;
  // It is whatever was written at an index that may equal its own. Correct code reads only what
  // it wrote, so an unset element is one of those.
  bool isUnset = past.content == Content::Unset;
  for (Cell* other : cell->array->elements) {
    if (other == cell || !other->isWritten || !other->sort.is(Kind::Integer)) continue;
    const ValueId isThisOne = builder_.binaryIn(kInt64, Op::Equal, other->index, cell->index);
    if (builder_.constantOf(isThisOne) == 0) continue;
    const ValueId written = builder_.convert(read(other), type);
    number = isUnset ? written
                     : builder_.select(
                           builder_.both(builder_.conditionFor(other->writtenUnder), isThisOne),
                           written, number);
    isUnset = false;
  }
  return number;
}

ValueId Memory::read(Cell* cell) {
  if (cell->fixed != kNoValue) return cell->fixed;
  if (!cell->variable) {
    const ValueId initial = initialNumber(cell);
    if (cell->isConstant) return cell->fixed = initial;
    cell->variable = variables_.declareOutside(initial, cell->loopDepth);
  }
  return variables_.read(*cell->variable);
}

void Memory::write(Cell* cell, ValueId value) {
  const bool isFirst = !cell->variable && cell->past->content == Content::Unset;
  cell->isWritten = true;
  cell->writtenUnder = builder_.guard();
  if (isFirst && cell->isConstant) {
    cell->fixed = value;
    return;
  }
  if (!cell->variable) {
    const ValueId before = cell->fixed != kNoValue ? cell->fixed
                           : isFirst || (cell->array && !builder_.constantOf(cell->index))
                               ? value
                               : initialNumber(cell);
    cell->variable = variables_.declareOutside(before, cell->loopDepth);
    if (before == value && cell->loopDepth == variables_.loopDepth()) return;
  }
  cell->fixed = kNoValue;
  variables_.write(*cell->variable, value);
}

Cell* Memory::newArray(const Sort& element, const std::string& name, InputKind kind) {
  Cell* array = given(types_.pointerTo(element), name, kNoOrigin,
                      kind == InputKind::Unknown ? InputKind::Parameter : kind);
  array->sort.kind = Kind::Array;
  array->loopDepth = 0;
  array->isShared = true;
  return array;
}

Datum Memory::load(Datum datum) {
  if (!datum.is(Datum::Kind::Place)) return datum;
  Cell* cell = datum.cell;
  switch (cell->sort.kind) {
    case Kind::Integer: return Datum::integer(read(cell));
    case Kind::Real:
    case Kind::Void: return {};
    case Kind::Array: return {Datum::Kind::Pointer, builder_.constant(0, kInt64), cell};
    case Kind::Pointer:
      if (!cell->target) {
        if (!cell->past->pointee) {
          cell->past->pointee = newArray(*cell->sort.element, cell->past->name, cell->past->kind);
          cell->past->pointee->origin = cell->origin;
        }
        cell->target = cell->past->pointee;
      }
      return {Datum::Kind::Pointer, read(cell), cell->target, kNoValue, cell};
    default: return datum;
  }
}

ValueId Memory::integerOf(Datum datum, IntType preferred) {
  if (datum.is(Datum::Kind::Place) && datum.cell->sort.isOpen()) {
    const ValueId known = datum.cell->past->number;
    datum.cell->sort = Sort::of(known == kNoValue ? preferred : builder_.typeOf(known));
    datum.cell->sort.isGuessed = known == kNoValue && preferred.isWide();
  }
  datum = load(datum);
  if (datum.is(Datum::Kind::Integer)) return datum.value;
  if (datum.is(Datum::Kind::Ratio))
    return datum.divisor == kNoValue
               ? datum.value
               : builder_.binaryIn(kInt64, Op::Div, datum.value, datum.divisor);
  if (!datum.is(Datum::Kind::Place))
    return builder_.input(InputKind::Unknown, "unknown", preferred, kNoOrigin);
  Past& past = *datum.cell->past;
  if (past.number == kNoValue)
    past.number = builder_.input(past.kind, past.name, preferred, datum.cell->origin);
  return past.number;
}

ValueId Memory::truthOf(Datum datum) {
  datum = load(datum);
  if (datum.is(Datum::Kind::Integer)) return builder_.convert(datum.value, kBool);
  if (!datum.cell) return builder_.input(InputKind::Unknown, "condition", kBool, kNoOrigin);
  Past& past = *datum.cell->past;
  if (past.isSet == kNoValue)
    past.isSet = builder_.input(InputKind::Unknown, past.name, kBool, kNoOrigin);
  return past.isSet;
}

Datum Memory::pointerOf(Datum datum) {
  datum = load(datum);
  if (datum.is(Datum::Kind::Pointer) && datum.cell) return datum;
  const ValueId zero = builder_.constant(0, kInt64);
  if (!datum.is(Datum::Kind::Place))
    return {Datum::Kind::Pointer, zero, newArray({}, "", InputKind::Unknown)};
  Past& past = *datum.cell->past;
  if (!past.pointee) {
    past.pointee = newArray({}, past.name, past.kind);
    past.pointee->origin = datum.cell->origin;
  }
  return {Datum::Kind::Pointer, zero, past.pointee};
}

Datum Memory::addressOf(Cell* cell) {
  if (cell->sort.is(Kind::Array)) return load(Datum::place(cell));
  if (!cell->array) {
    cell->array = newArray(cell->sort, cell->name, InputKind::Unknown);
    cell->array->isSmall = !cell->isShared;
    cell->array->elements = {cell};
    cell->index = builder_.constant(0, kInt64);
  }
  return {Datum::Kind::Pointer, cell->index, cell->array};
}

Datum Memory::viewAs(Datum pointer, const Sort& element) {
  if (pointer.is(Datum::Kind::Pointer) && !pointer.cell) return pointer;
  pointer = pointerOf(pointer);
  Cell* array = pointer.cell;
  const Sort& current = *array->sort.element;
  const bool isAlike = current.kind == element.kind && current.integer == element.integer &&
                       (current.bytes == element.bytes || mayBeOneObject(current, element));
  if (isAlike || element.is(Kind::Void) || element.isOpen()) return pointer;
  Cell*& view = array->fields[std::to_string(static_cast<int>(element.kind)) + ":" +
                              std::to_string(element.bytes) + toString(element.integer)];
  if (!view) {
    view = newArray(element, array->name, array->past->kind);
    view->origin = array->origin;
    view->isSmall = array->isSmall;
    if (array->isSmall) view->past->kind = array->past->kind;
    // What is written through the view is lost, so the original is no longer known.
    if (array->isSmall)
      for (Cell* known : array->elements)
        if (!known->isConstant) forget(known);
  }
  pointer.cell = view;
  return pointer;
}

Sort Memory::sortOf(Datum datum) {
  if (datum.is(Datum::Kind::Integer)) return Sort::of(builder_.typeOf(datum.value));
  if (datum.is(Datum::Kind::Ratio)) return {Kind::Real};
  if (datum.is(Datum::Kind::Nothing)) return {};
  if (!datum.cell) return types_.pointerTo({});
  Sort sort = datum.cell->sort;
  if (sort.is(Kind::Array)) sort.kind = Kind::Pointer;
  return sort.isOpen() ? Sort{} : sort;
}

void Memory::store(Cell* cell, Datum value, OriginId origin) {
  if (!builder_.reachable()) return;
  if (cell->sort.is(Kind::Array) && value.is(Datum::Kind::Place))
    return copyObject(cell, value.cell, 0);
  value = load(value);
  if (cell->sort.isOpen()) {
    Sort sort = sortOf(value);
    if (sort.is(Kind::Integer) && cell->sort.is(Kind::Unknown) && sort.integer.isNarrow()) {
      sort = Sort::of(kInt64);
      sort.isGuessed = true;
    }
    cell->sort = sort;
  }
  if (cell->sort.is(Kind::Integer)) {
    const IntType type = cell->sort.integer;
    const ValueId number = type.isBool() ? truthOf(value) : integerOf(value, type);
    const ValueId converted = builder_.convert(number, type, origin);
    if (cell->sort.isGuessed && converted != number && !builder_.constantOf(converted))
      builder_.markWidthAsGuessed(converted);
    write(cell, builder_.copy(converted, cell->name, cell->origin));
  } else if (cell->sort.is(Kind::Pointer)) {
    const bool isNull = !value.cell;
    if (!isNull) value = viewAs(value, *cell->sort.element);
    if (!isNull) cell->target = value.cell;
    write(cell, isNull ? builder_.constant(0, kInt64) : value.value);
  } else if (value.is(Datum::Kind::Place) && !cell->sort.is(Kind::Real)) {
    copyObject(cell, value.cell, 0);
  } else if (cell->past->content != Content::Given && !cell->sort.is(Kind::Real)) {
    forget(cell);
  }
}

void Memory::copyObject(Cell* to, Cell* from, unsigned depth) {
  if (to == from || depth > kMostCopyDepth) return;
  const auto copyPart = [&](Cell* toPart, Cell* fromPart) {
    if (!toPart->sort.is(Kind::Integer) || !fromPart->sort.is(Kind::Integer)) {
      if (toPart->sort.isOpen()) toPart->sort = fromPart->sort;
      if (toPart->sort.is(Kind::Pointer) || toPart->sort.is(Kind::Integer))
        return store(toPart, Datum::place(fromPart), kNoOrigin);
      return copyObject(toPart, fromPart, depth + 1);
    }
    write(toPart, builder_.convert(read(fromPart), toPart->sort.integer));
  };
  for (const auto& [name, part] : to->fields)
    if (!to->sort.is(Kind::Array) && part->isWritten) field(from, name, part->sort, part->origin);
  if (!from->sort.is(Kind::Array))
    for (const auto& [name, part] : from->fields) {
      // A part that was never written is the shared past, unless `to` has a history of its own.
      const bool isPristine = !part->isWritten && part->fields.empty() && part->elements.empty();
      if (!isPristine || to->fields.contains(name))
        copyPart(field(to, name, part->sort, part->origin), part);
    }
  to->past = from->past;
  to->pack = from->pack;
  to->elements.clear();
  for (Cell* part : std::vector(from->elements)) {
    if (!part->isWritten && part->fields.empty() && part->callables.empty()) continue;
    Cell* copy = partOf(to, part->sort, to->name + "[]", part->origin,
                        &pasts_.emplace_back(Past{part->name, Content::Unset, InputKind::Unknown}));
    copyPart(copy, part);
    copy->array = to;
    copy->index = part->index;
    copy->writtenUnder = part->writtenUnder;
    to->elements.push_back(copy);
  }
  for (Callable callable : from->callables) {
    if (builder_.constantOf(builder_.conditionFor(callable.guard)) == 1)
      callable.guard = builder_.guard();
    to->callables.push_back(callable);
  }
  to->isWritten = true;
}

void Memory::forget(Cell* cell, InputKind kind) {
  const bool isScalar = cell->sort.is(Kind::Integer) || cell->sort.is(Kind::Pointer);
  const bool wasFree =
      cell->past->content == Content::Given && cell->past->kind == InputKind::Parameter;
  if (kind == InputKind::Unknown && (!isScalar || wasFree)) kind = InputKind::Parameter;
  const bool wasUnset = cell->past->content == Content::Unset && !cell->isWritten;
  if (isScalar || cell->past->content != Content::Given || kind == InputKind::Resource)
    cell->past = &pasts_.emplace_back(Past{cell->name, Content::Given, kind});
  cell->target = nullptr;
  if (cell->sort.is(Kind::Integer) && (!wasUnset || cell->variable))
    write(cell, builder_.input(kind, cell->name, cell->sort.integer, cell->origin));
  cell->elements.clear();
  if (!cell->sort.is(Kind::Array))
    for (const auto& [name, part] : cell->fields)
      if (part->isWritten || part->past->content != Content::Given) forget(part, kind);
}

void Memory::forEachWritten(Cell* cell, llvm::function_ref<void(Cell&, ValueId)> visit) {
  if (cell->sort.is(Kind::Integer) && cell->isWritten) visit(*cell, read(cell));
  if (!cell->sort.is(Kind::Array))
    for (const auto& [name, part] : cell->fields) forEachWritten(part, visit);
  for (Cell* part : cell->elements) forEachWritten(part, visit);
}

}  // namespace widthlint
