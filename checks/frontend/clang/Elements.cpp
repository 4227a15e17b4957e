// Arrays at variable indices. Each element that the code names is a cell with its own writes. A
// read lays over them, in the order of time, the stores to other cells whose index may be the same.
// A store in a finished loop stands for that of any iteration: `d[i] = f(i)` gives `d[2] = f(2)`.

#include <ranges>

#include "checks/frontend/clang/Memory.h"
#include "checks/frontend/clang/Replica.h"
#include "checks/model/Traversal.h"

namespace widthlint {

using Kind = SourceType::Kind;
using Content = InitialValue::Content;

namespace {

/// An array drops the elements that were only read, beyond this many. That loses nothing but the
/// knowledge that two reads give the same.
constexpr size_t kMostReadElements = 24;
/// An array with more written elements than this is forgotten.
constexpr size_t kMostElements = 512;
/// A read that this many stores at variable indices may reach is unknown before the latest ones.
constexpr size_t kMostStoresInRead = 8;
/// A read at a variable index selects among this many elements. Of more, only the range is kept.
constexpr size_t kMostElementsInRead = 32;
/// After this many reads of a store in a finished loop, in one program, the next ones are unknown.
constexpr size_t kMostReplicas = 128;
/// A store's condition or value that is computed from more values than this is unknown to a read
/// under another index. Else each read of a busy table would carry the whole function with it.
constexpr size_t kMostValuesInArray = 128;
constexpr size_t kMostValuesInBuffer = 24;

const Cell* rootOf(const Cell* cell) {
  while (cell->parent()) cell = cell->parent();
  return cell;
}

/// Such an array is made after its one element, where any other shares its birth with them all.
bool isAddressOfVariable(const Cell* array) {
  return array->isSmall && !array->viewed && !array->elements.empty() &&
         array->elements.front()->birth != array->birth;
}

/// What the loop did not compute is the same in each iteration.
bool differsByIteration(InputKind kind) {
  return kind == InputKind::Iteration || kind == InputKind::Table || kind == InputKind::Unknown ||
         kind == InputKind::Dimension || kind == InputKind::Stride;
}

/// Whether `root` is computed from more than `most` values.
bool isLargerThan(const Program& program, ValueId root, size_t most) {
  size_t count = 0;
  return dependsOn(program.values, root, [&](ValueId) { return ++count > most; });
}

/// The outermost loop around `store` that has ended, if any.
ValueId endedLoop(const Store& store, const std::vector<ValueId>& open) {
  const auto first = std::ranges::mismatch(store.loops, open).in1;
  return first == store.loops.end() ? kNoValue : *first;
}

/// The value of an index whose loop has turned out to leave it alone.
std::optional<Int> settledIndex(const Program& program, ValueId index) {
  const Value& value = program[program.sourceOf(index)];
  if (value.op == Op::Constant) return value.low;
  // `p[2]` adds a constant to the pointer's offset.
  const std::optional<Int> step =
      value.op == Op::Add ? program.constantOf(program.sourceOf(value.operands[1])) : std::nullopt;
  const std::optional<Int> start =
      step ? program.constantOf(program.sourceOf(value.operands[0])) : std::nullopt;
  return start ? std::optional(*start + *step) : std::nullopt;
}

}  // namespace

Cell* Memory::element(Cell* array, ValueId index) {
  if (!array->choices.empty()) {
    Cell* cell = newElement(array, index);
    for (const auto& [condition, choice] : array->choices)
      cell->choices.push_back({condition, element(choice, index)});
    return cell;
  }
  // In a loop the offset of a pointer is a placeholder, but `&n` leads nowhere else.
  if (isAddressOfVariable(array) && !builder_.constantOf(index)) return array->elements.front();
  for (Cell* known : std::views::reverse(array->elements)) {
    if (known->isRetired || !isSame(known->index, index)) continue;
    // Its variable belongs to a loop that has ended.
    known->isRetired = known->bornInLoop != kNoValue && array->holdsStores &&
                       !llvm::is_contained(variables_.openLoops(), known->bornInLoop);
    if (!known->isRetired) return known;
  }
  makeRoom(array);
  Cell* cell = newElement(array, index);
  // A table of functions.
  for (const Cell* other : array->elements) {
    if (other->callables.empty() || (!cell->isAtVariableIndex && !other->isAtVariableIndex))
      continue;
    const GuardId before = builder_.guard();
    builder_.assume(builder_.binaryIn(kInt64, Op::Equal, index, other->index), kNoOrigin);
    for (const Callable& callable : other->callables)
      cell->callables.emplace_back(callable).guard = builder_.guard();
    builder_.setGuard(before);
  }
  array->elements.push_back(cell);
  return cell;
}

void Memory::makeRoom(Cell* array) {
  std::vector<Cell*>& elements = array->elements;
  if (elements.size() < kMostReadElements) return;
  const auto wasOnlyRead = [&](const Cell* each) {
    return !each->holdsStores && !each->isWritten &&
           (each->isAtVariableIndex || each->type.is(Kind::Real) || !each->variable);
  };
  if (static_cast<size_t>(llvm::count_if(elements, wasOnlyRead)) >= kMostReadElements)
    elements.erase(llvm::find_if(elements, wasOnlyRead));
  if (elements.size() < kMostElements) return;
  overwrite(array);
  elements.clear();
}

bool Memory::mayHaveAliases(const Cell* cell) {
  if (cell->isAtVariableIndex) return true;
  for (cell = cell->parent(); cell; cell = cell->parent())
    if (cell->holdsVariableStores && cell->type.is(Kind::Array)) return true;
  return false;
}

std::vector<Memory::Alias> Memory::aliasesOf(Cell* cell, bool onlyWritten) {
  Cell* parent = cell->parent();
  if (!parent) return {};
  std::vector<Alias> wholes = aliasesOf(parent, onlyWritten);
  wholes.push_back({parent});
  std::vector<Alias> aliases;
  const auto isWanted = [&](const Cell* other) {
    return other != cell && (other->holdsStores || !onlyWritten);
  };
  const bool isConstant = cell->whole || builder_.constantOf(cell->index);
  for (const Alias& whole : wholes) {
    if (cell->whole) {
      const auto found = whole.cell->fields.find(cell->key);
      if (found != whole.cell->fields.end() && isWanted(found->second))
        aliases.push_back({found->second, whole.indices});
      continue;
    }
    for (Cell* other : whole.cell->elements) {
      if (!isWanted(other) ||
          (isConstant && builder_.constantOf(other->index) && !isSame(other->index, cell->index)))
        continue;
      aliases.push_back({other, whole.indices});
      aliases.back().indices.emplace_back(cell->index, other->index);
    }
  }
  return aliases;
}

ValueId Memory::indicesMatch(const Alias& alias) {
  ValueId match = builder_.truth(true);
  for (const auto& [mine, theirs] : alias.indices)
    if (!isSame(mine, theirs))
      match = builder_.both(match, builder_.binaryIn(kInt64, Op::Equal, mine, theirs));
  return match;
}

void Memory::noteChange(const Cell* cell) {
  for (; cell; cell = cell->parent())
    if (cell->type.is(Kind::Array)) unsettled_.insert(cell->initial);
}

void Memory::noteStore(Cell* cell, ValueId value) {
  // Outside loops, a later read finds the store among its aliases.
  if (variables_.loopDepth() > 0) noteChange(cell);
  for (Cell* whole = cell; whole; whole = whole->parent()) {
    whole->holdsStores = true;
    whole->holdsVariableStores |= cell->isAtVariableIndex;
    if (whole->whole && whole->array) whole->array->holdsStores = true;
    // The same bytes under another type are no longer known.
    if (Cell* viewed = std::exchange(whole->viewed, nullptr)) {
      forget(viewed);
      whole->viewed = viewed;
    }
  }
  if (!cell->parent() || !builder_.reachable()) return;
  cell->stores.push_back({++time_, builder_.guard(), value, variables_.openLoops()});
  if (variables_.loopDepth() == 0) return;
  reopenReads(cell, value);
  if (!cell->isAtVariableIndex && !mayHaveAliases(cell)) return;
  // The next iteration finds it in the cells that this one has read by now.
  for (const Alias& alias : aliasesOf(cell, cell->initial->content != Content::Zero)) {
    const std::optional<VariableId> other = alias.cell->variable;
    if (!other || alias.cell->type.kind != cell->type.kind || !variables_.isCarried(*other))
      continue;
    const ValueId before = variables_.read(*other);
    variables_.write(*other,
                     builder_.select(indicesMatch(alias),
                                     builder_.convert(value, builder_.typeOf(before)), before));
  }
}

void Memory::reopenReads(Cell* cell, ValueId value) {
  const auto reads = openReads_.find(rootOf(cell));
  if (reads == openReads_.end()) return;
  const std::vector<ValueId> open = variables_.openLoops();
  std::erase_if(reads->second, [&](const OpenRead& read) {
    if (!llvm::is_contained(open, read.loop) || (value != kNoValue && read.cell->key != cell->key))
      return false;
    const ValueId condition = anyTruth();
    const ValueId earlier = anyEntry(*read.cell);
    builder_.edit(read.value).operands[0] = condition;
    builder_.edit(read.value).operands[1] = earlier;
    return true;
  });
}

void Memory::unite(const InitialValue& later, const InitialValue& first) {
  if (&later == &first) return;
  const auto isInput = [&](ValueId id) { return id != kNoValue && builder_[id].op == Op::Input; };
  if (isInput(later.number) && isInput(first.number) &&
      builder_.typeOf(later.number) == builder_.typeOf(first.number))
    builder_.define(later.number, first.number);
  const auto uniteEach = [&](const auto& laterParts, const auto& firstParts) {
    for (const auto& [key, part] : laterParts)
      if (const auto same = firstParts.find(key); same != firstParts.end())
        unite(*part, *same->second);
  };
  uniteEach(later.parts, first.parts);
  uniteEach(later.atVariableIndices, first.atVariableIndices);
  const auto isUntouched = [&](const Cell* array) {
    return array && !array->holdsStores && !unsettled_.contains(array->initial);
  };
  if (isUntouched(later.pointee) && isUntouched(first.pointee))
    unite(*later.pointee->initial, *first.pointee->initial);
}

/// While a loop is read, the offset of a pointer is a placeholder, so `p->rows` is a new input. If
/// the loop has left pointer and object alone, that is the `p->rows` which was tested before it.
void Memory::uniteElements(const InitialValue& array) {
  std::map<Int, std::vector<const InitialValue*>> earlier;
  for (const auto [index, element] : array.atVariableIndices) {
    const std::optional<Int> position = settledIndex(builder_.program(), index);
    if (!position) continue;
    if (const auto fixed = array.parts.find(toString(*position)); fixed != array.parts.end())
      unite(*element, *fixed->second);
    // The loops around this one are among the latest.
    for (const InitialValue* other :
         llvm::ArrayRef(earlier[*position]).take_back(kMostReadElements))
      unite(*element, *other);
    earlier[*position].push_back(element);
  }
}

void Memory::finish() {
  for (const InitialValue& array : initialValues_)
    if (array.content == Content::Given && !unsettled_.contains(&array)) uniteElements(array);
  for (const auto& [root, reads] : openReads_) {
    for (const OpenRead& read : reads) {
      Value& value = builder_.edit(read.value);
      value.op = Op::Copy;
      value.operands = {value.operands[2], kNoValue, kNoValue};
    }
  }
}

ValueId Memory::anyEntry(const Cell& cell) {
  return builder_.input(InputKind::Unknown, cell.name,
                        cell.type.is(Kind::Integer) ? cell.type.integer : kInt64, cell.origin);
}

/// When `store` is what `reader` finds, and what it wrote.
Memory::Candidate Memory::candidateFrom(const Alias& alias, const Store& store,
                                        const Cell& reader) {
  const ValueId loop = endedLoop(store, variables_.openLoops());
  if (loop == kNoValue || !alias.cell->isAtVariableIndex || alias.cell == &reader) {
    // In shared memory, the store may be that of any thread.
    if (reader.isPerBlock && alias.cell != &reader && alias.cell->isAtVariableIndex)
      return {anyTruth(), store.value};
    return {builder_.both(builder_.conditionFor(store.guard), indicesMatch(alias)), store.value};
  }
  const Program& program = builder_.program();
  std::vector<ValueId> key{store.time};
  for (const auto& [mine, theirs] : alias.indices) {
    const std::optional<Int> position = builder_.constantOf(mine);
    key.push_back(position ? builder_.constant(*position, kInt64) : program.sourceOf(mine));
  }
  const ValueId wasReached = builder_.conditionFor(store.guard);
  key.push_back(wasReached);
  if (const auto known = candidates_.find(key); known != candidates_.end()) return known->second;
  if (candidates_.size() >= kMostReplicas) return candidates_[key] = {anyTruth(), anyEntry(reader)};

  Replica other(builder_, variables_, loop, differsByIteration);
  ValueId condition = builder_.truth(true);
  const auto require = [&](ValueId holds) { condition = builder_.both(condition, holds); };
  for (const auto& [mine, theirs] : alias.indices) {
    const ValueId position = program.sourceOf(theirs);
    const Value counter = program[position];
    if (position < loop || other.hasMet(position) ||
        (counter.op != Op::Counter &&
         (counter.op != Op::Input || !differsByIteration(counter.kind)))) {
      const ValueId index = other.of(theirs);
      if (!isSame(mine, index)) require(builder_.binaryIn(kInt64, Op::Equal, mine, index));
      continue;
    }
    // The iteration that wrote this element is the one whose counter equals its index.
    ValueId index = program.sourceOf(mine);
    if (counter.type.isNarrow() && !counter.type.holds(builder_.typeOf(index)))
      index =
          builder_.binaryIn(kInt64, Op::Min, index, builder_.constant(counter.type.max(), kInt64));
    other.replace(position, builder_.convert(index, counter.type));
    const Int step =
        counter.op == Op::Counter ? builder_.constantOf(counter.operands[1]).value_or(0) : 0;
    if ((step != 1 && step != -1) || program[counter.operands[2]].op != Op::Input) {
      require(anyTruth());
      continue;
    }
    const ValueId start = other.of(counter.operands[0]);
    const auto [low, high] = step == 1 ? std::pair(start, index) : std::pair(index, start);
    require(builder_.binaryIn(kInt64, Op::LessEqual, low, high));
    other.replace(counter.operands[2], builder_.binaryIn(kInt64, Op::Sub, high, low));
  }
  require(other.of(wasReached));
  return candidates_[key] = {condition, other.of(store.value)};
}

ValueId Memory::readThroughAliases(Cell* cell) {
  std::vector<Alias> aliases = aliasesOf(cell);
  std::erase_if(aliases,
                [&](const Alias& each) { return each.cell->type.kind != cell->type.kind; });
  const Cell* root = rootOf(cell);
  const std::vector<ValueId> open = variables_.openLoops();
  const ValueId loop = open.size() > root->loopDepth ? open[root->loopDepth] : kNoValue;
  if (aliases.empty() && (cell->initial->content != Content::Zero || loop == kNoValue))
    return readOwn(cell);

  // Its own latest write on this very path hides all that is older.
  unsigned since = 0;
  bool isFromThisIteration = false;
  for (const Store& store : cell->stores) {
    if (!builder_.reachable() || !builder_.program().isUnder(builder_.guard(), store.guard))
      continue;
    since = store.time;
    isFromThisIteration = store.loops.size() >= open.size() && endedLoop(store, open) == kNoValue;
  }
  const Alias own{cell};
  std::vector<std::pair<const Alias*, const Store*>> stores;
  std::vector<const Alias*> fixedOnes;
  unsigned oldest = UINT_MAX;
  for (const Alias& alias : aliases) {
    if (!alias.cell->isAtVariableIndex && since == 0) fixedOnes.push_back(&alias);
    if (alias.cell->isAtVariableIndex || since != 0)
      for (const Store& store : alias.cell->stores)
        if (store.time > since) oldest = std::min(oldest, store.time);
  }
  const auto addStores = [&](const Alias& alias) {
    for (const Store& store : alias.cell->stores)
      if (store.time >= oldest) stores.emplace_back(&alias, &store);
  };
  if (!fixedOnes.empty() && !cell->stores.empty()) oldest = std::min(oldest, cell->stores[0].time);
  llvm::for_each(aliases, addStores);
  addStores(own);
  std::ranges::sort(stores, {}, [](const auto& each) { return each.second->time; });

  // Correct code reads only what it wrote, so an element that was never set adds no value.
  const IntType type = cell->type.is(Kind::Integer) ? cell->type.integer : kInt64;
  ValueId number =
      cell->initial->content == Content::Unset && !cell->isWritten ? kNoValue : readOwn(cell);
  const auto layOver = [&](ValueId condition, ValueId value) {
    if (builder_.constantOf(condition) == 0) return;
    value = builder_.convert(value, type);
    number = number == kNoValue ? value : builder_.select(condition, value, number);
  };
  if (stores.size() > kMostStoresInRead) {
    stores.erase(stores.begin(), stores.end() - kMostStoresInRead);
    number = anyEntry(*cell);
  } else if (fixedOnes.size() > kMostElementsInRead) {
    Int least = 0;
    Int most = 0;
    for (const Alias* alias : fixedOnes) {
      const std::optional<Int> known = builder_.constantOf(readOwn(alias->cell));
      least = std::min(least, known.value_or(0));
      most = std::max(most, known.value_or(std::min(type.max(), kInt64.max())));
    }
    number = builder_.input(
        InputKind::Table, cell->name, type, cell->origin, least,
        cell->initial->content == Content::Given ? std::min(type.max(), kInt64.max()) : most);
  } else {
    for (const Alias* alias : fixedOnes) layOver(indicesMatch(*alias), readOwn(alias->cell));
  }
  bool followsStoreInLoop = false;
  for (const auto& [alias, store] : stores) {
    auto [condition, value] = candidateFrom(*alias, *store, *cell);
    const bool isReplica = value != store->value;
    if (builder_.constantOf(condition) == 0) continue;
    // What a buffer held is an input anyway, so less is lost there.
    const size_t most = cell->isShared ? kMostValuesInBuffer : kMostValuesInArray;
    const auto orUnknown = [&](ValueId id, bool isCondition) {
      if (!isLargerThan(builder_.program(), id, most)) return id;
      const auto [entry, isNew] = simplified_.try_emplace({store->time, cell, isCondition});
      if (isNew) entry->second = isCondition ? anyTruth() : anyEntry(*cell);
      return entry->second;
    };
    if (builder_.constantOf(condition) != 1) value = orUnknown(value, false);
    condition = orUnknown(condition, true);
    if (number == kNoValue && isReplica) number = builder_.constant(0, type);
    layOver(condition, value);
    followsStoreInLoop |= llvm::is_contained(store->loops, loop) && !isReplica &&
                          !cell->isPerBlock && endedLoop(*store, open) == kNoValue &&
                          !builder_.constantOf(value) && builder_.constantOf(condition) != 1;
  }
  if (number == kNoValue) return readOwn(cell);
  if (loop == kNoValue || isFromThisIteration) return number;
  // An earlier iteration may have stored here.
  if (followsStoreInLoop) return builder_.select(anyTruth(), anyEntry(*cell), number);
  if (!cell->isAtVariableIndex) return number;
  const ValueId read = builder_.add(
      {.op = Op::Select, .type = type, .operands = {builder_.truth(false), number, number}});
  openReads_[root].push_back({read, cell, loop});
  return read;
}

}  // namespace widthlint
