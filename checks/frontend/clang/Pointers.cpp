// Where a pointer leads. One that may lead into several arrays leads into a cell that stands for
// one of them, so that a read selects among them and a write changes each under its condition.

#include <ranges>

#include "checks/frontend/clang/Memory.h"

namespace widthlint {

using Kind = Sort::Kind;

namespace {

/// A pointer with more targets than this leads to unknown contents, and theirs are forgotten.
constexpr size_t kMostTargets = 8;

/// As a base and its derived class are, but not a `__half` and the `float4` that loads eight.
bool mayBeOneObject(const Sort& a, const Sort& b) {
  if (!a.is(Kind::Object)) return false;
  if (a.bytes == 0 || b.bytes == 0 || !a.record || !b.record) return true;
  return a.record->isDerivedFrom(b.record) || b.record->isDerivedFrom(a.record);
}

size_t countChoices(const Cell* cell) {
  size_t count = 0;
  for (const Choice& choice : cell->choices) count += countChoices(choice.cell);
  return std::max<size_t>(count, 1);
}

/// `std::array` and its kin wrap one array.
const clang::FieldDecl* onlyFieldOf(const clang::CXXRecordDecl* record) {
  if (!record || !record->hasDefinition() || !llvm::hasSingleElement(record->fields()))
    return nullptr;
  return record->field_begin()->getIdentifier() ? *record->field_begin() : nullptr;
}

}  // namespace

Cell* Memory::newArray(const Sort& element, const std::string& name, InputKind kind) {
  Cell* array = given(types_.pointerTo(element), name, kNoOrigin,
                      kind == InputKind::Unknown ? InputKind::Parameter : kind);
  array->sort.kind = Kind::Array;
  array->loopDepth = 0;
  array->birth = 0;
  array->setUnder = kAlways;
  array->isShared = true;
  return array;
}

Datum Memory::null() {
  return {.kind = Datum::Kind::Pointer,
          .value = builder_.constant(0, kInt64),
          .nonNull = builder_.truth(false)};
}

Datum Memory::text() {
  if (!text_) {
    text_ = newArray(Sort::of({8, true}), "text", InputKind::Table);
    text_->isSmall = text_->isConstant = true;
    text_->past->isSet = builder_.truth(true);
  }
  return {Datum::Kind::Pointer, builder_.constant(0, kInt64), text_};
}

Cell* Memory::oneOf(std::vector<Choice> choices) {
  const auto isLarge = [](const Choice& choice) { return !choice.cell->isSmall; };
  const auto large = llvm::find_if(choices, isLarge);
  const Cell* model = (large == choices.end() ? choices.front() : *large).cell;
  Cell* cell = given(model->sort, model->name, model->origin, InputKind::Parameter);
  cell->isSmall = model->isSmall;
  cell->isShared = llvm::any_of(choices, [](const Choice& each) { return each.cell->isShared; });
  cell->choices = std::move(choices);
  return cell;
}

void Memory::forEachChoice(const Cell* cell, llvm::function_ref<void(Cell*)> visit) {
  const GuardId before = builder_.guard();
  for (const Choice& choice : cell->choices) {
    const GuardId remaining = builder_.guard();
    if (&choice != &cell->choices.back()) builder_.assume(choice.condition, kNoOrigin);
    if (builder_.reachable()) visit(choice.cell);
    builder_.setGuard(remaining);
    if (&choice != &cell->choices.back()) builder_.assumeNot(choice.condition, kNoOrigin);
  }
  builder_.setGuard(before);
}

Cell* Memory::oneArrayOf(std::vector<Choice> choices) {
  while (choices.size() > 1 && choices.back().cell == choices[choices.size() - 2].cell)
    choices.pop_back();
  if (choices.size() == 1) return choices.front().cell;
  choices.back().condition = kNoValue;
  Cell*& array = merged_[choices];
  if (array) return array;
  array = oneOf(std::move(choices));
  const bool isTangled = countChoices(array) > kMostTargets;
  if (isTangled) forget(array);
  if (isTangled || array->sort.element->is(Kind::Real)) array->choices.clear();
  return array;
}

Datum Memory::eitherPointer(ValueId condition, Datum first, Datum second) {
  if (!first.is(Datum::Kind::Pointer)) first = pointerOf(first);
  if (!second.is(Datum::Kind::Pointer)) second = pointerOf(second);
  Datum pointer = first.cell ? first : second;
  if (first.cell && second.cell) {
    pointer.cell = oneArrayOf({{condition, first.cell}, {kNoValue, second.cell}});
    pointer.value = builder_.select(condition, first.value, second.value);
    if (first.cell->isSmall) pointer.holder = second.holder;
  }
  const auto nonNull = [&](Datum each) {
    return each.nonNull == kNoValue ? builder_.truth(true) : each.nonNull;
  };
  if (first.nonNull != kNoValue || second.nonNull != kNoValue)
    pointer.nonNull = builder_.select(condition, nonNull(first), nonNull(second));
  return pointer;
}

Cell* Memory::pointeeOf(Past& past, const Cell& pointer) {
  if (past.pointee) return past.pointee;
  if (past.condition != kNoValue)
    return past.pointee = oneArrayOf({{past.condition, pointeeOf(*past.ifTrue, pointer)},
                                      {kNoValue, pointeeOf(*past.ifFalse, pointer)}});
  Sort item = pointer.sort.element ? *pointer.sort.element : types_.itemSort(pointer.sort);
  if (!pointer.sort.element && !item.is(Kind::Integer)) item = types_.partSort(pointer.sort, "[]");
  past.pointee = newArray(item, past.name, past.kind);
  past.pointee->origin = pointer.origin;
  past.pointee->past->total = past.total;
  return past.pointee;
}

Datum Memory::loadPointer(Cell* cell) {
  if (!cell->choices.empty()) {
    Datum pointer = pointerOf(Datum::place(cell->choices.back().cell));
    for (const auto& [condition, choice] : std::views::reverse(cell->choices) | std::views::drop(1))
      pointer = eitherPointer(condition, pointerOf(Datum::place(choice)), pointer);
    return pointer;
  }
  std::vector<Choice> arrays;
  const bool isAliased = mayHaveAliases(cell);
  if (isAliased)
    for (const Alias& alias : aliasesOf(cell))
      for (const auto& [guard, target] : alias.cell->targets)
        if (target)
          arrays.push_back(
              {alias.cell->isAtVariableIndex ? anyTruth() : indicesMatch(alias), target});
  bool isCovered = false;
  for (const auto& [guard, target] : std::views::reverse(cell->targets)) {
    const ValueId condition = builder_.conditionFor(guard);
    if (builder_.constantOf(condition) == 0) continue;
    arrays.push_back({condition, target ? target : pointeeOf(*cell->past, *cell)});
    isCovered = builder_.constantOf(condition).has_value();
    if (isCovered) break;
  }
  if (arrays.empty() || (!isCovered && cell->past->content == Past::Content::Given))
    arrays.push_back({kNoValue, pointeeOf(*cell->past, *cell)});
  Datum pointer{Datum::Kind::Pointer, read(cell), oneArrayOf(std::move(arrays)), kNoValue, cell};
  if (cell->nonNull && !isAliased) pointer.nonNull = variables_.read(*cell->nonNull);
  return pointer;
}

void Memory::storePointer(Cell* cell, Datum value, OriginId origin) {
  // What was taken for an integer of unresolved type was a pointer, and the sum an address.
  if (value.is(Datum::Kind::Integer) && builder_.typeOf(value.value).isWide())
    builder_.addSink({.kind = SinkKind::Access,
                      .value = value.value,
                      .origin = origin,
                      .elementSize = static_cast<unsigned>(cell->sort.element->bytes),
                      .target = cell->name});
  const bool isNull = value.is(Datum::Kind::Pointer) && !value.cell;
  if (value.nonNull != kNoValue && !cell->nonNull && !cell->isShared)
    cell->nonNull = variables_.declareOutside(builder_.truth(true), cell->loopDepth);
  if (cell->nonNull)
    variables_.write(*cell->nonNull,
                     value.nonNull == kNoValue ? builder_.truth(true) : value.nonNull);
  if (!isNull) {
    value = viewAs(value, *cell->sort.element);
    // `p += n` leaves it where it was.
    if (value.holder != cell || cell->targets.size() > 1)
      cell->targets.emplace_back(builder_.guard(), value.cell);
  }
  write(cell, value.value);
}

void Memory::mayAlsoPointTo(Cell* pointer, Cell* array) {
  const GuardId before = builder_.guard();
  builder_.assume(anyTruth(), kNoOrigin);
  pointer->targets.emplace_back(builder_.guard(),
                                viewAs(load(Datum::place(array)), *pointer->sort.element).cell);
  builder_.setGuard(before);
}

Datum Memory::pointerOf(Datum datum) {
  datum = load(datum);
  if (datum.is(Datum::Kind::Pointer) && datum.cell) return datum;
  const ValueId zero = builder_.constant(0, kInt64);
  if (!datum.is(Datum::Kind::Place))
    return {Datum::Kind::Pointer, zero, newArray({}, "", InputKind::Unknown)};
  Cell* object = datum.cell;
  if (const auto items = object->fields.find(kPointeePart); items != object->fields.end())
    return {Datum::Kind::Pointer, zero, items->second};
  if (const clang::FieldDecl* items = onlyFieldOf(object->sort.record))
    if (const Sort sort = types_.sortOf(items, object->sort.bindings); sort.is(Kind::Array))
      return load(Datum::place(field(object, items->getName(), sort, kNoOrigin)));
  if (object->choices.empty())
    return {Datum::Kind::Pointer, zero, pointeeOf(*object->past, *object)};
  std::vector<Choice> arrays = object->choices;
  for (Choice& choice : arrays) choice.cell = pointerOf(Datum::place(choice.cell)).cell;
  return {Datum::Kind::Pointer, zero, oneArrayOf(std::move(arrays))};
}

Datum Memory::addressOf(Cell* cell) {
  if (cell->sort.is(Kind::Array)) return load(Datum::place(cell));
  // `&table[0][0]` is the start of all the rows.
  if (Cell* rows = cell->array ? cell->array->array : nullptr;
      rows && rows->isSmall && rows->sort.element->is(Kind::Array) &&
      cell->sort.is(Kind::Integer) && builder_.constantOf(cell->index) == 0 &&
      builder_.constantOf(cell->array->index) == 0)
    return viewAs(load(Datum::place(rows)), cell->sort);
  if (!cell->array) {
    cell->array = newArray(cell->sort, cell->name, InputKind::Unknown);
    cell->array->isSmall = !cell->isShared;
    cell->array->elements = {cell};
    // `(&v.x)[1]` is another field.
    cell->array->viewed = cell->whole;
    cell->array->holdsStores = cell->holdsStores;
    cell->index = builder_.constant(0, kInt64);
  }
  return {Datum::Kind::Pointer, cell->index, cell->array};
}

Datum Memory::viewAs(Datum pointer, const Sort& element) {
  if (pointer.is(Datum::Kind::Pointer) && !pointer.cell) return pointer;
  pointer = pointerOf(pointer);
  const auto isAlike = [&](const Cell* array) {
    const Sort& current = *array->sort.element;
    return current.kind == element.kind && current.integer == element.integer &&
           (current.bytes == element.bytes || mayBeOneObject(current, element));
  };
  Cell* array = pointer.cell;
  if (isAlike(array) || element.is(Kind::Void) || element.isOpen()) return pointer;
  Cell*& view = array->fields[std::to_string(static_cast<int>(element.kind)) + ":" +
                              std::to_string(element.bytes) + toString(element.integer)];
  if (!view) {
    view = newArray(element, array->name, array->past->kind);
    view->origin = array->origin;
    view->isSmall = array->isSmall;
    view->viewed = array;
    if (array->isSmall) view->past->kind = array->past->kind;
  }
  pointer.cell = view;
  // Stores of floating-point data through the view are not followed.
  if (array->isSmall)
    for (Cell* known : std::vector(array->elements))
      if (!known->isConstant && (known->holdsStores || known->past->content == Past::Content::Zero))
        forget(known);
  return pointer;
}

}  // namespace widthlint
