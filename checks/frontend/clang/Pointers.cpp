// Where a pointer leads. One that may lead into several arrays leads into a cell that stands for
// one of them, so that a read selects among them and a write changes each under its condition.

#include <ranges>

#include "checks/frontend/clang/Memory.h"

namespace widthlint {

using Kind = SourceType::Kind;

namespace {

/// A pointer with more targets than this leads to unknown contents, and theirs are forgotten.
constexpr size_t kMostTargets = 8;

/// As a base and its derived class are, but not a `__half` and the `float4` that loads eight.
bool mayBeOneObject(const SourceType& a, const SourceType& b) {
  if (!a.is(Kind::Object)) return false;
  if (a.bytes == 0 || b.bytes == 0 || !a.record || !b.record) return true;
  return a.record->isDerivedFrom(b.record) || b.record->isDerivedFrom(a.record);
}

size_t countChoices(const Cell* cell) {
  size_t count = 0;
  for (const Choice& choice : cell->choices) count += countChoices(choice.cell);
  return std::max<size_t>(count, 1);
}

bool holdsInteger(const Cell* cell) {
  return cell->type.is(Kind::Integer) ||
         llvm::any_of(llvm::make_second_range(cell->fields), holdsInteger);
}

/// One variable whose address was taken. An object from `new` has no name.
bool isNamedVariable(const Cell* array) {
  return array->isSmall && !array->name.empty() && array->elements.size() == 1 &&
         holdsInteger(array->elements.front());
}

void addWrittenIntegers(const Cell* cell, std::vector<const Cell*>& integers) {
  if (cell->isAtVariableIndex || !cell->holdsStores) return;
  if (cell->type.is(Kind::Integer) && cell->variable) integers.push_back(cell);
  for (const Cell* part : llvm::make_second_range(cell->fields))
    if (part->whole == cell) addWrittenIntegers(part, integers);
  for (const Cell* part : cell->elements) addWrittenIntegers(part, integers);
}

/// The arrays that `array` stands for.
void addArrays(const Cell* array, llvm::SmallVectorImpl<const Cell*>& arrays) {
  if (array->choices.empty()) arrays.push_back(array);
  for (const Choice& choice : array->choices) addArrays(choice.cell, arrays);
}

/// `std::array` and its kin wrap one array.
const clang::FieldDecl* onlyFieldOf(const clang::CXXRecordDecl* record) {
  if (!record || !record->hasDefinition() || !llvm::hasSingleElement(record->fields()))
    return nullptr;
  return record->field_begin()->getIdentifier() ? *record->field_begin() : nullptr;
}

}  // namespace

Cell* Memory::newArray(const SourceType& element, const std::string& name, InputKind kind) {
  Cell* array = given(types_.pointerTo(element), name, kNoOrigin,
                      kind == InputKind::Unknown ? InputKind::Parameter : kind);
  array->type.kind = Kind::Array;
  array->loopDepth = 0;
  array->birth = 0;
  array->setUnder = kAlways;
  array->isShared = true;
  return array;
}

SymbolicValue Memory::null() {
  return {.kind = SymbolicValue::Kind::Pointer,
          .value = builder_.constant(0, kInt64),
          .nonNull = builder_.truth(false)};
}

SymbolicValue Memory::text() {
  if (!text_) {
    text_ = newArray(SourceType::of({8, true}), "text", InputKind::Table);
    text_->isSmall = text_->isConstant = true;
    text_->initial->isSet = builder_.truth(true);
  }
  return {SymbolicValue::Kind::Pointer, builder_.constant(0, kInt64), text_};
}

Cell* Memory::oneOf(std::vector<Choice> choices) {
  const auto isLarge = [](const Choice& choice) { return !choice.cell->isSmall; };
  const auto large = llvm::find_if(choices, isLarge);
  const Cell* model = (large == choices.end() ? choices.front() : *large).cell;
  // What is read through it must have room for the integers of each array.
  const auto bitsOf = [](const Cell* array) {
    const SourceType* item = array->type.element;
    return item && item->is(Kind::Integer) ? item->integer.bits : 0;
  };
  SourceType type = model->type;
  for (const Choice& choice : choices)
    if (bitsOf(model) != 0 && bitsOf(choice.cell) > type.element->integer.bits)
      type.element = choice.cell->type.element;
  Cell* cell = given(type, model->name, model->origin, InputKind::Parameter);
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
  if (isTangled || array->type.element->is(Kind::Real)) array->choices.clear();
  return array;
}

SymbolicValue Memory::eitherPointer(ValueId condition, SymbolicValue first, SymbolicValue second) {
  if (!first.is(SymbolicValue::Kind::Pointer)) first = pointerOf(first);
  if (!second.is(SymbolicValue::Kind::Pointer)) second = pointerOf(second);
  SymbolicValue pointer = first.cell ? first : second;
  if (first.cell && second.cell) {
    pointer.cell = oneArrayOf({{condition, first.cell}, {kNoValue, second.cell}});
    pointer.value = builder_.select(condition, first.value, second.value);
    if (first.cell->isSmall) pointer.holder = second.holder;
  }
  const auto nonNull = [&](SymbolicValue each) {
    return each.nonNull == kNoValue ? builder_.truth(true) : each.nonNull;
  };
  if (first.nonNull != kNoValue || second.nonNull != kNoValue)
    pointer.nonNull = builder_.select(condition, nonNull(first), nonNull(second));
  return pointer;
}

Cell* Memory::pointeeOf(InitialValue& initial, const Cell& pointer) {
  if (initial.pointee) return initial.pointee;
  if (initial.condition != kNoValue)
    return initial.pointee = oneArrayOf({{initial.condition, pointeeOf(*initial.ifTrue, pointer)},
                                         {kNoValue, pointeeOf(*initial.ifFalse, pointer)}});
  SourceType item = pointer.type.element ? *pointer.type.element : types_.itemType(pointer.type);
  if (!pointer.type.element && !item.is(Kind::Integer)) item = types_.partType(pointer.type, "[]");
  initial.pointee = newArray(item, initial.name, initial.kind);
  initial.pointee->origin = pointer.origin;
  initial.pointee->initial->total = initial.total;
  return initial.pointee;
}

void Memory::noteReadInLoop(const Cell* pointer, const std::vector<Choice>& targets) {
  llvm::SmallVector<const Cell*> arrays;
  for (const Choice& target : targets) addArrays(target.cell, arrays);
  std::vector<const Cell*> integers;
  bool hasVariable = false;
  for (const Cell* array : arrays) {
    // Lowering::anticipatePointers() has let it lead to an array of which nothing is known.
    if (!pointer->parent() && !array->isSmall && array->name.empty()) return;
    if (array->isPerBlock || array->isConstant) continue;
    hasVariable |= pointer->parent() && isNamedVariable(array);
    addWrittenIntegers(array, integers);
  }
  if ((!hasVariable && integers.empty()) || !builder_.reachable()) return;
  const std::vector<ValueId> open = variables_.openLoops();
  // A store on this path hides what the earlier iterations of its loops have left.
  size_t depth = pointer->loopDepth;
  for (const Store& store : pointer->stores)
    if (builder_.program().isUnder(builder_.guard(), store.guard))
      depth = std::max<size_t>(depth, std::ranges::mismatch(open, store.loops).in1 - open.begin());
  std::erase_if(pointerReads_,
                [&](const PointerRead& read) { return !llvm::is_contained(open, read.loop); });
  if (depth < open.size() &&
      !llvm::is_contained(llvm::map_range(pointerReads_, std::mem_fn(&PointerRead::cell)), pointer))
    pointerReads_.push_back(
        {pointer, open[depth], {arrays.begin(), arrays.end()}, std::move(integers)});
}

void Memory::checkRedirection(const Cell* pointer, const Cell* target, OriginId origin) {
  for (const PointerRead& read : pointerReads_) {
    const bool mayBeSame = read.cell == pointer || (pointer->isAtVariableIndex && !pointer->whole &&
                                                    pointer->array == read.cell->array);
    if (!mayBeSame || !llvm::is_contained(variables_.openLoops(), read.loop)) continue;
    llvm::SmallVector<const Cell*> arrays;
    if (target) addArrays(target, arrays);
    const bool wasForeseen = target && llvm::all_of(arrays, [&](const Cell* array) {
                               return llvm::is_contained(read.targets, array);
                             });
    // A handle's fields are set once, and no loop reads them.
    const bool reliesOnTarget =
        (pointer->parent() && llvm::any_of(read.targets, isNamedVariable)) ||
        llvm::any_of(read.integers,
                     [&](const Cell* integer) { return variables_.isCarried(*integer->variable); });
    if (!wasForeseen && reliesOnTarget)
      builder_.addGap(GapKind::Unsupported, origin,
                      "a loop redirects '" + read.cell->name +
                          "', which is followed only in the first iteration");
  }
}

void Memory::noteDeparture(const Cell& pointer) {
  if (variables_.loopDepth() <= pointer.loopDepth && !pointer.isAtVariableIndex) return;
  llvm::SmallVector<const Cell*> arrays;
  if (pointer.initial->pointee) addArrays(pointer.initial->pointee, arrays);
  for (const Cell* target : llvm::make_second_range(pointer.targets))
    if (target) addArrays(target, arrays);
  for (const Cell* array : arrays) unsettled_.insert(array->initial);
}

SymbolicValue Memory::loadPointer(Cell* cell) {
  if (!cell->choices.empty()) {
    SymbolicValue pointer = pointerOf(SymbolicValue::place(cell->choices.back().cell));
    for (const auto& [condition, choice] : std::views::reverse(cell->choices) | std::views::drop(1))
      pointer = eitherPointer(condition, pointerOf(SymbolicValue::place(choice)), pointer);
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
    arrays.push_back({condition, target ? target : pointeeOf(*cell->initial, *cell)});
    isCovered = builder_.constantOf(condition).has_value();
    if (isCovered) break;
  }
  if (arrays.empty() || (!isCovered && cell->initial->content == InitialValue::Content::Given))
    arrays.push_back({kNoValue, pointeeOf(*cell->initial, *cell)});
  if (variables_.loopDepth() > cell->loopDepth) noteReadInLoop(cell, arrays);
  SymbolicValue pointer{SymbolicValue::Kind::Pointer, read(cell), oneArrayOf(std::move(arrays)),
                        kNoValue, cell};
  if (cell->nonNull && !isAliased) pointer.nonNull = variables_.read(*cell->nonNull);
  return pointer;
}

void Memory::storePointer(Cell* cell, SymbolicValue value, OriginId origin) {
  // What was taken for an integer of unresolved type was a pointer, and the sum an address.
  if (value.is(SymbolicValue::Kind::Integer) && builder_.typeOf(value.value).isWide())
    builder_.addSink({.kind = SinkKind::Access,
                      .value = value.value,
                      .origin = origin,
                      .elementSize = static_cast<unsigned>(cell->type.element->bytes),
                      .target = cell->name});
  const bool isNull = value.is(SymbolicValue::Kind::Pointer) && !value.cell;
  if (value.nonNull != kNoValue && !cell->nonNull && !cell->isShared)
    cell->nonNull = variables_.declareOutside(builder_.truth(true), cell->loopDepth);
  if (cell->nonNull)
    variables_.write(*cell->nonNull,
                     value.nonNull == kNoValue ? builder_.truth(true) : value.nonNull);
  if (!isNull) {
    value = viewAs(value, *cell->type.element);
    if (value.holder != cell) noteDeparture(*cell);
    checkRedirection(cell, value.cell, origin);
    // `p += n` leaves it where it was.
    if (value.holder != cell || cell->targets.size() > 1)
      cell->targets.emplace_back(builder_.guard(), value.cell);
  }
  write(cell, value.value);
}

void Memory::mayAlsoPointTo(Cell* pointer, Cell* array) {
  const GuardId before = builder_.guard();
  builder_.assume(anyTruth(), kNoOrigin);
  pointer->targets.emplace_back(
      builder_.guard(), viewAs(load(SymbolicValue::place(array)), *pointer->type.element).cell);
  builder_.setGuard(before);
}

SymbolicValue Memory::pointerOf(SymbolicValue symbolic) {
  symbolic = load(symbolic);
  if (symbolic.is(SymbolicValue::Kind::Pointer) && symbolic.cell) return symbolic;
  const ValueId zero = builder_.constant(0, kInt64);
  if (!symbolic.is(SymbolicValue::Kind::Place))
    return {SymbolicValue::Kind::Pointer, zero, newArray({}, "", InputKind::Unknown)};
  Cell* object = symbolic.cell;
  if (const auto items = object->fields.find(kPointeePart); items != object->fields.end())
    return {SymbolicValue::Kind::Pointer, zero, items->second};
  if (const clang::FieldDecl* items = onlyFieldOf(object->type.record))
    if (const SourceType type = types_.typeOf(items, object->type.bindings); type.is(Kind::Array))
      return load(SymbolicValue::place(field(object, items->getName(), type, kNoOrigin)));
  if (object->choices.empty())
    return {SymbolicValue::Kind::Pointer, zero, pointeeOf(*object->initial, *object)};
  std::vector<Choice> arrays = object->choices;
  for (Choice& choice : arrays) choice.cell = pointerOf(SymbolicValue::place(choice.cell)).cell;
  return {SymbolicValue::Kind::Pointer, zero, oneArrayOf(std::move(arrays))};
}

SymbolicValue Memory::addressOf(Cell* cell) {
  if (cell->type.is(Kind::Array)) return load(SymbolicValue::place(cell));
  // `&table[0][0]` is the start of all the rows.
  if (Cell* rows = cell->array ? cell->array->array : nullptr;
      rows && rows->isSmall && rows->type.element->is(Kind::Array) &&
      cell->type.is(Kind::Integer) && builder_.constantOf(cell->index) == 0 &&
      builder_.constantOf(cell->array->index) == 0)
    return viewAs(load(SymbolicValue::place(rows)), cell->type);
  if (!cell->array) {
    cell->array = newArray(cell->type, cell->name, InputKind::Unknown);
    cell->array->isSmall = !cell->isShared;
    cell->array->elements = {cell};
    // `(&v.x)[1]` is another field.
    cell->array->viewed = cell->whole;
    cell->array->holdsStores = cell->holdsStores;
    cell->index = builder_.constant(0, kInt64);
  }
  return {SymbolicValue::Kind::Pointer, cell->index, cell->array};
}

SymbolicValue Memory::viewAs(SymbolicValue pointer, const SourceType& element) {
  if (pointer.is(SymbolicValue::Kind::Pointer) && !pointer.cell) return pointer;
  pointer = pointerOf(pointer);
  const auto isAlike = [&](const Cell* array) {
    const SourceType& current = *array->type.element;
    return current.kind == element.kind && current.integer == element.integer &&
           (current.bytes == element.bytes || mayBeOneObject(current, element));
  };
  Cell* array = pointer.cell;
  if (isAlike(array) || element.is(Kind::Void) || element.isOpen()) return pointer;
  Cell*& view = array->fields[std::to_string(static_cast<int>(element.kind)) + ":" +
                              std::to_string(element.bytes) + toString(element.integer)];
  if (!view) {
    view = newArray(element, array->name, array->initial->kind);
    view->origin = array->origin;
    view->isSmall = array->isSmall;
    view->viewed = array;
    if (array->isSmall) view->initial->kind = array->initial->kind;
  }
  pointer.cell = view;
  // Stores of floating-point data through the view are not followed.
  if (array->isSmall)
    for (Cell* known : std::vector(array->elements))
      if (!known->isConstant &&
          (known->holdsStores || known->initial->content == InitialValue::Content::Zero))
        forget(known);
  return pointer;
}

}  // namespace widthlint
