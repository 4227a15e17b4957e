// What replaces an object as a whole: a copy of another, or the work of code out of sight.

#include <set>

#include "checks/frontend/clang/Memory.h"

namespace widthlint {

using Kind = SourceType::Kind;
using Content = InitialValue::Content;

namespace {

bool isScalar(const Cell* cell) {
  return cell->type.is(Kind::Integer) || cell->type.is(Kind::Pointer);
}

/// Nothing is known of it that its initial value does not say.
bool isPristine(const Cell* part) {
  return !part->isWritten && part->fields.empty() && part->elements.empty() &&
         part->callables.empty();
}

/// Whether the visible code has decided any of its contents.
bool isKnown(const Cell* cell) {
  return cell->isWritten || cell->holdsStores || cell->initial->content != Content::Given;
}

bool contains(const Cell* whole, const Cell* part) {
  const auto holdsPart = [&](const Cell* each) { return contains(each, part); };
  return whole == part || llvm::any_of(llvm::make_second_range(whole->fields), holdsPart) ||
         llvm::any_of(whole->elements, holdsPart) ||
         llvm::any_of(whole->choices, [&](const Choice& each) { return holdsPart(each.cell); });
}

bool isPartOf(const Cell* part, const Cell* whole) {
  while (part && part != whole) part = part->parent();
  return part != nullptr;
}

/// A longer array of zeros, copied in a loop, gives an unknown one.
constexpr uint64_t kMostZerosCopied = 16;

}  // namespace

bool Memory::bindReference(Cell* object, llvm::StringRef name, Cell* referred) {
  // The cells must stay free of cycles.
  if (contains(referred, object)) return false;
  object->fields[name.str()] = referred;
  object->isWritten = true;
  return true;
}

void Memory::copyPart(Cell* to, Cell* from) {
  if (to->type.is(Kind::Integer) && from->type.is(Kind::Integer)) {
    oldestWritten_ = std::min(oldestWritten_, to->birth);
    return write(to, builder_.convert(read(from), to->type.integer));
  }
  if (to->type.isOpen()) to->type = from->type;
  if (isScalar(to)) return store(to, SymbolicValue::place(from), kNoOrigin);
  if (!to->type.is(Kind::Real)) copyObject(to, from);
}

/// Gives `cell` the parts that were written in `model`, so that they are copied one by one.
void Memory::mirrorWrittenParts(Cell* cell, const Cell* model) {
  if (!model->type.is(Kind::Array) && !cell->type.is(Kind::Array))
    for (const auto& [name, part] : model->fields)
      if (part->isWritten || part->holdsStores)
        mirrorWrittenParts(field(cell, name, part->type, part->origin), part);
  if (cell->type.is(Kind::Array))
    for (const Cell* part : std::vector(model->elements))
      if ((part->isWritten || part->holdsStores) && builder_.constantOf(part->index))
        mirrorWrittenParts(element(cell, part->index), part);
}

Cell* Memory::retiredCopy(Cell* parent, const Cell* part) {
  Cell* copy = partOf(parent, part->type, part->name, part->origin, part->initial);
  (part->whole ? copy->whole : copy->array) = parent;
  copy->key = part->key;
  copy->index = part->index;
  copy->stores = part->stores;
  copy->targets = part->targets;
  copy->callables = part->callables;
  copy->isRetired = copy->isAtVariableIndex = true;
  for (Cell* whole = copy; whole; whole = whole->parent())
    whole->holdsStores = whole->holdsVariableStores = true;
  for (const auto& [name, inner] : part->fields)
    if (inner->holdsStores && inner->whole) copy->fields[name] = retiredCopy(copy, inner);
  for (const Cell* inner : part->elements)
    if (inner->holdsStores) copy->elements.push_back(retiredCopy(copy, inner));
  return copy;
}

void Memory::copyFields(Cell* to, Cell* from, bool copiesAll) {
  for (const auto& [name, part] : to->fields) {
    if (from->fields.contains(name)) continue;
    // A container that was given has its items and their number in its initial value.
    if (name == kPointeePart)
      copyObject(part, pointerOf(SymbolicValue::place(from)).cell);
    else if (name != kLengthField)
      field(from, name, part->type, part->origin);
    else if (part->type.integer.isBool())
      write(part, truthOf(SymbolicValue::place(from)));
    else
      forget(part);
  }
  copiesAll |= mayChangeInLoop(from);
  for (const auto& [name, part] : from->fields) {
    if (part->whole != from && bindReference(to, name, part)) continue;
    if (isPristine(part) && !copiesAll && !to->fields.contains(name) && name != kPointeePart)
      continue;
    const bool isNew = !to->fields.contains(name);
    Cell* copy = field(to, name, part->type, part->origin);
    if (isNew && name == kPointeePart) copy->isSmall = part->isSmall;
    copyPart(copy, part);
  }
}

/// Says whether the elements that it leaves to the initial value are right there.
bool Memory::copyElements(Cell* to, Cell* from) {
  std::set<Int> needed;
  for (const Cell* own : to->elements)
    if (const std::optional<Int> position = builder_.constantOf(own->index))
      needed.insert(*position);
  const uint64_t bytes = from->type.element->bytes;
  const uint64_t length = bytes == 0 ? 0 : from->type.bytes / bytes;
  const bool changes = mayChangeInLoop(from) && !from->type.element->is(Kind::Real);
  const bool isExact = !changes || (length > 0 && length <= kMostZerosCopied);
  for (uint64_t position = 0; changes && isExact && position < length; ++position)
    needed.insert(position);
  if (builder_.guard() == to->setUnder)
    std::erase_if(to->elements, [&](Cell* part) { return !builder_.constantOf(part->index); });
  for (Cell* part : std::vector(from->elements)) {
    const std::optional<Int> position = builder_.constantOf(part->index);
    if (!position && part->holdsStores) to->elements.push_back(retiredCopy(to, part));
    if (position && (!isPristine(part) || mayHaveAliases(part))) needed.insert(*position);
  }
  for (const Int position : needed) {
    const ValueId index = builder_.constant(position, kInt64);
    Cell* source = element(from, index);
    copyPart(element(to, index), source);
  }
  return isExact;
}

/// The next iteration may find any part of an older object changed, even one that is still zero.
bool Memory::mayChangeInLoop(const Cell* cell) const {
  return cell->loopDepth < variables_.loopDepth() && cell->initial->content == Content::Zero;
}

/// The parts that nothing has used yet follow from the initial value.
void Memory::copyInitialValue(Cell* to, Cell* from) {
  const GuardId here = builder_.guard();
  // A library's class is a handle, whose sizes are known by its initial value alone.
  const clang::CXXRecordDecl* record = to->type.record;
  const bool isPlain = record ? record->hasDefinition() && record->isAggregate()
                              : to->type.is(Kind::Array) || to->type.bytes != 0;
  if (!isPlain || to->initial == from->initial || to->initial->content == Content::Unset ||
      from->initial->content == Content::Unset || builder_.program().isUnder(to->setUnder, here)) {
    to->initial = from->initial;
    return;
  }
  builder_.setGuard(to->setUnder);
  const ValueId condition = builder_.conditionFor(here);
  builder_.setGuard(here);
  InitialValue& merged =
      initialValues_.emplace_back(InitialValue{to->name, Content::Given, InputKind::Parameter});
  merged.condition = condition;
  merged.ifTrue = from->initial;
  merged.ifFalse = to->initial;
  to->initial = &merged;
}

void Memory::copyObject(Cell* to, Cell* from) {
  if (to == from || !builder_.reachable()) return;
  if (!to->choices.empty()) return forEachChoice(to, [&](Cell* each) { copyObject(each, from); });
  if (!from->choices.empty()) return forEachChoice(from, [&](Cell* each) { copyObject(to, each); });
  if (isPartOf(to, from) && !to->type.is(Kind::Array)) return overwrite(to);
  noteChange(to);
  const bool isAliased = mayHaveAliases(from);
  if (isAliased)
    for (const Alias& alias : aliasesOf(from)) mirrorWrittenParts(from, alias.cell);
  if (!from->type.is(Kind::Array) && !to->type.is(Kind::Array)) copyFields(to, from, isAliased);
  bool isExact = true;
  if (from->type.is(Kind::Array) && to->type.is(Kind::Array)) isExact = copyElements(to, from);
  copyInitialValue(to, from);
  from->isCopied = true;
  if (!isExact) forget(to);
  to->pack = from->pack;
  for (Callable callable : std::vector(from->callables)) {
    const GuardId before = builder_.guard();
    builder_.assume(builder_.conditionFor(callable.guard), kNoOrigin);
    callable.guard = builder_.guard();
    builder_.setGuard(before);
    to->callables.push_back(std::move(callable));
  }
  to->isWritten = true;
}

void Memory::forget(Cell* cell, InputKind kind) { forgetParts(cell, kind, /*alsoRead=*/false); }
void Memory::overwrite(Cell* cell, InputKind kind) { forgetParts(cell, kind, /*alsoRead=*/true); }

void Memory::forgetParts(Cell* cell, InputKind kind, bool alsoRead) {
  if (!cell->choices.empty())
    return forEachChoice(cell, [&](Cell* each) { forgetParts(each, kind, alsoRead); });
  noteChange(cell);
  const InitialValue& initial = *cell->initial;
  if (cell->type.is(Kind::Array) && !alsoRead && !isResource(kind) && !isKnown(cell) &&
      llvm::none_of(cell->elements, isKnown))
    return;
  const bool wasFree = initial.content == Content::Given && initial.kind == InputKind::Parameter;
  if (kind == InputKind::Unknown && (!isScalar(cell) || wasFree)) kind = InputKind::Parameter;
  if (cell->key == kLengthField) kind = InputKind::Dimension;
  if (cell->type.is(Kind::Pointer)) noteDeparture(*cell);
  const bool wasUnset =
      initial.content == Content::Unset && !cell->isWritten && !cell->isAtVariableIndex;
  if (isScalar(cell) || alsoRead || initial.content != Content::Given ||
      initial.condition != kNoValue || isResource(kind))
    cell->initial = &initialValues_.emplace_back(InitialValue{cell->name, Content::Given, kind});
  if (cell->type.is(Kind::Integer) && (!wasUnset || cell->variable)) {
    const ValueId number = builder_.input(kind, cell->name, cell->type.integer, cell->origin);
    types_.noteUse(cell->type, number);
    write(cell, number);
  } else if (cell->type.is(Kind::Real) && cell->isWritten) {
    storeReal(cell, {});
  } else if (cell->type.is(Kind::Pointer) && (cell->isWritten || cell->variable)) {
    if (cell->nonNull) variables_.write(*cell->nonNull, builder_.truth(true));
    if (!cell->whole) checkRedirection(cell, nullptr, kNoOrigin);
    cell->targets.emplace_back(builder_.guard(), nullptr);
    write(cell, builder_.constant(0, kInt64));
  }
  const auto forgetPart = [&](Cell* part) {
    if (!part->isConstant && (alsoRead || isKnown(part))) forgetParts(part, kind, alsoRead);
  };
  if (cell->type.is(Kind::Array)) {
    reopenReads(cell, kNoValue);
    for (Cell* part : std::vector(cell->elements))
      if (builder_.constantOf(part->index) ||
          (part->variable && variables_.isCarried(*part->variable)))
        forgetPart(part);
    std::erase_if(cell->elements, [&](Cell* part) { return !builder_.constantOf(part->index); });
    cell->holdsVariableStores =
        llvm::any_of(cell->elements, [](Cell* part) { return part->holdsVariableStores; });
  } else {
    for (const auto& [name, part] : cell->fields) forgetPart(part);
  }
}

void Memory::forgetBehind(Cell* cell) {
  llvm::SmallPtrSet<const Cell*, 16> seen{cell};
  std::vector<Cell*> arrays;
  for (std::vector<Cell*> open{cell}; !open.empty();) {
    const Cell* next = open.back();
    open.pop_back();
    const auto reach = [&](Cell* other) {
      if (!other || !seen.insert(other).second) return false;
      open.push_back(other);
      return true;
    };
    if (reach(next->initial->pointee)) arrays.push_back(next->initial->pointee);
    for (const auto& [guard, target] : next->targets)
      if (reach(target)) arrays.push_back(target);
    for (const Choice& choice : next->choices) reach(choice.cell);
    llvm::for_each(llvm::make_second_range(next->fields), reach);
    llvm::for_each(next->elements, reach);
  }
  for (Cell* array : arrays)
    if (!array->isConstant) forget(array);
}

void Memory::forgetKernelWrites() {
  llvm::SmallPtrSet<const Cell*, 16> seen;
  for (Cell* cell : std::exchange(kernelWrites_, {}))
    if (seen.insert(cell).second) forget(cell);
}

}  // namespace widthlint
