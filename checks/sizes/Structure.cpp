#include "checks/sizes/Structure.h"

#include "checks/model/Traversal.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

/// Of one launch. Further ones add little to what is known of its buffers.
constexpr size_t kMostAccesses = 200;
constexpr size_t kMostBoundsOfValue = 4;

Span spanOfInput(InputKind kind) {
  switch (kind) {
    case InputKind::ThreadIndex: return Span::Tile;
    case InputKind::Iteration: return Span::Loop;
    case InputKind::BlockIndex:
    case InputKind::Table: return Span::Grid;
    default: return Span::Fixed;
  }
}

template <typename Map>
auto listIn(const Map& map, typename Map::key_type key) {
  const auto found = map.find(key);
  using List = llvm::ArrayRef<typename Map::mapped_type::value_type>;
  return found == map.end() ? List() : List(found->second);
}

}  // namespace

Structure::Structure(const Program& program) : program_(program), traits_(program.values.size()) {
  findTraits();
  for (const Guard& guard : llvm::drop_begin(program.guards))
    addBounds(guard.condition, true, guard.origin == kNoOrigin);
  findTestsOfGrids();
  for (ValueId id = 0; id < program.values.size(); ++id) {
    const Value& value = program[id];
    if (value.axis.tensor != 0) tensors_[value.axis.tensor].push_back(id);
    if (value.op == Op::Add && program[value.operands[1]].axis.measure == Measure::Gap)
      denseStrides_[value.operands[1]] = value.operands[0];
  }
  for (auto& [tensor, members] : tensors_)
    std::ranges::sort(members, {},
                      [&](ValueId id) { return std::pair(program[id].axis.depth(), id); });
  for (const Sink& sink : program.sinks) {
    if (sink.kind == SinkKind::Access && accesses_[sink.launch].size() < kMostAccesses)
      accesses_[sink.launch].push_back(&sink);
    if (sink.kind == SinkKind::Launch && sink.target == "shared memory")
      sharedMemorySizes_.push_back(&sink);
  }
}

void Structure::findTraits() {
  std::vector<ValueId> order;
  Traversal traversal(program_.values);
  for (ValueId root = 0; root < traits_.size(); ++root)
    traversal.visit(root, [&](ValueId id) { order.push_back(id); });
  for (const ValueId id : order) {
    const Value& value = program_[id];
    Traits& own = traits_[id];
    if (value.op == Op::Input) {
      own.span = value.type.isBool() ? Span::Fixed : spanOfInput(value.kind);
      own.usesTable = value.kind == InputKind::Table && !value.type.isBool();
    }
    for (const ValueId operand : operandsOf(value).subspan(value.op == Op::Select ? 1 : 0)) {
      own.span = std::max(own.span, traits_[operand].span);
      own.usesTable |= traits_[operand].usesTable;
    }
  }
  markUses(order);
  for (const ValueId id : order) {
    const Value& value = program_[id];
    const bool skipsTest = value.op == Op::Select && !mayTurnOff(id);
    // A truth value without a name is the outcome of a test on the data.
    traits_[id].usesSwitch =
        value.op == Op::Input ? isSwitch(id) && !value.name.empty() &&
                                    !isOrdinarilyFalse(value.kind) && value.kind != InputKind::Table
                              : llvm::any_of(operandsOf(value).subspan(skipsTest ? 1 : 0),
                                             [&](ValueId used) { return usesSwitch(used); });
  }
}

/// A selection between two positions or two sizes leaves the same work to do either way.
bool Structure::mayTurnOff(ValueId selection) const {
  const auto [test, a, b] = program_[selection].operands;
  const std::optional<Int> first = program_.constantOf(a);
  const std::optional<Int> second = program_.constantOf(b);
  return program_[selection].type.isBool() ||
         (!varies(selection) && (first == 0 || second == 0 || (first && second)));
}

void Structure::markUses(const std::vector<ValueId>& order) {
  for (const Sink& sink : program_.sinks) {
    traits_[sink.value].isCounted = true;
    traits_[sink.value].isAddressing |= sink.kind == SinkKind::Access;
  }
  for (const ValueId id : llvm::reverse(order)) {
    const Value& value = program_[id];
    const std::span<const ValueId> operands = operandsOf(value);
    const bool passesOn = value.op == Op::Copy || value.op == Op::Convert || value.op == Op::And ||
                          value.op == Op::Select;
    // A binding checks that each number from Python fits, a switch too.
    const bool testsFit = value.op == Op::LessEqual && value.origin == kNoOrigin &&
                          program_.constantOf(operands[1]) == kInt32.max();
    const bool testsConstant =
        (value.op == Op::Equal || value.op == Op::NotEqual || testsFit) &&
        llvm::any_of(operands, [&](ValueId side) { return program_.constantOf(side).has_value(); });
    const bool multipliesEntries = value.op == Op::Mul && llvm::all_of(operands, [&](ValueId side) {
                                     return traits_[side].usesTable;
                                   });
    const bool testsWidth = isOrdering(value.op) && llvm::any_of(operands, [&](ValueId side) {
                              const Int limit = program_.constantOf(side).value_or(0);
                              return limit >= powerOfTwo(30) - 1 && limit <= powerOfTwo(32);
                            });
    for (const ValueId operand : operands) {
      if (program_[operand].type.isBool()) continue;
      traits_[operand].meetsWidthLimit |= testsWidth
                                              ? program_[program_.sourceOf(operand)].op == Op::Mul
                                              : traits_[id].meetsWidthLimit;
      traits_[operand].isCounted |= passesOn ? traits_[id].isCounted : !testsConstant;
      traits_[operand].isAddressing |= traits_[id].isAddressing;
      traits_[operand].scalesEntry |=
          multipliesEntries || (traits_[id].scalesEntry && value.op != Op::Mul);
    }
  }
}

void Structure::addBounds(ValueId condition, bool holds, bool isOfLaunch) {
  if (!varies(condition)) return;
  const Value& test = program_[condition];
  const auto [a, b, unused] = test.operands;
  if (test.op == Op::Copy || test.op == Op::Not)
    return addBounds(a, holds == (test.op == Op::Copy), isOfLaunch);
  if (test.op == (holds ? Op::And : Op::Or)) {
    // The summary of earlier branches repeats their tests.
    if (test.origin == kNoOrigin && isOfLaunch) return;
    addBounds(a, holds, isOfLaunch);
    return addBounds(b, holds, isOfLaunch);
  }
  if (isOrdering(test.op))
    addBound({holds ? a : b, holds ? b : a, (test.op == Op::LessEqual) == holds, isOfLaunch});
}

void Structure::addBound(Bound bound) {
  bound.position = program_.skipConversions(bound.position);
  const Value& position = program_[bound.position];
  const bool isCoordinateInput = position.op == Op::Input && isCoordinate(position.kind);
  bound.isOfLaunch = bound.isOfLaunch && isCoordinateInput;
  if (!varies(bound.position) || (spanOf(bound.size) > spanOf(bound.position) && isCoordinateInput))
    return;
  const auto add = [&](ValueId id, Bound added) {
    auto& list = bounds_[id];
    const auto isSame = [&](const Bound& other) {
      return other.position == added.position && other.size == added.size;
    };
    if (list.size() >= kMostBoundsOfValue || llvm::any_of(list, isSame)) return false;
    list.push_back(added);
    return true;
  };
  ValueId counter = bound.position;
  while (program_[counter].op == Op::Add)
    counter = program_.skipConversions(program_[counter].operands[0]);
  if (program_[counter].op == Op::Counter)
    add(program_[counter].operands[2], {counter, bound.size, bound.isInclusive});
  if (position.op == Op::Counter) noteLoop(position, program_.skipConversions(bound.size));
  if (const Value& size = program_[program_.skipConversions(bound.size)];
      bound.isOfLaunch && size.op == Op::Input &&
      (size.kind == InputKind::GridSize || size.kind == InputKind::BlockSize ||
       (position.kind == InputKind::BlockIndex && size.axis.measure == Measure::Size &&
        size.axis.position != 0)))
    indices_[program_.skipConversions(bound.size)] = bound.position;
  // A test against a constant picks some threads for a task, and says nothing of a size.
  if (!bound.isOfLaunch && program_.constantOf(bound.size)) return;
  if (add(bound.position, bound) && !bound.isOfLaunch) tests_.push_back(bound);
}

void Structure::noteLoop(const Value& counter, ValueId size) {
  const Value& start = program_[program_.skipConversions(counter.operands[0])];
  // A program works on tiles, but a block of CUDA may well take one element at a time.
  traits_[size].countsTasks |=
      program_.hasInferredWidths && start.op == Op::Input && start.kind == InputKind::BlockIndex;
  if (const uint32_t usual = program_[counter.operands[2]].usual) unrolled_[size] = usual;
}

const std::vector<Bound>& Structure::testsMovedBy(ValueId input) const {
  const auto [entry, isNew] = movedTests_.try_emplace(input);
  if (!isNew) return entry->second;
  const auto startsAtInput = [&](ValueId id) {
    if (program_[input].kind == InputKind::Table) return id == input;
    if (program_[id].op != Op::Add) return false;
    ValueId own = program_.skipConversions(program_[id].operands[0]);
    ValueId other = program_.skipConversions(program_[id].operands[1]);
    if (other == input) std::swap(own, other);
    return own == input && program_[other].op == Op::Input &&
           program_[other].kind == InputKind::BlockIndex;
  };
  llvm::DenseSet<ValueId> moved;
  Traversal traversal(program_.values);
  for (const Bound& test : tests()) {
    traversal.visit(test.position, [&](ValueId id) {
      if (startsAtInput(id) || llvm::any_of(operandsOf(program_[id]),
                                            [&](ValueId used) { return moved.contains(used); }))
        moved.insert(id);
    });
    if (moved.contains(test.position)) entry->second.push_back(test);
  }
  return entry->second;
}

bool Structure::isProblemSize(ValueId input) const {
  const InputKind kind = program_[input].kind;
  return isFromCaller(kind) || (kind == InputKind::Tunable && program_.hasInferredWidths &&
                                boundedSpanOf(input) == Span::Grid);
}

/// Whether `position` is `index * TILE + thread`, with no other block index or size in it.
bool Structure::picksTile(ValueId index, ValueId position) const {
  return position != index && !dependsOn(program_.values, position, [&](ValueId id) {
           const InputKind kind = program_[id].kind;
           return program_[id].op == Op::Input && id != index &&
                  (isFromCaller(kind) || spanOfInput(kind) == Span::Grid);
         });
}

void Structure::findTestsOfGrids() {
  Traversal tested(program_.values);
  for (const Bound& test : tests_)
    tested.visit(test.position, [&](ValueId id) { traits_[id].isTested = true; });
  for (const Bound& test : tests_) {
    Span& bounded = traits_[program_.skipConversions(test.size)].bounded;
    bounded = std::max(bounded, spanOf(test.position));
  }
  for (const auto [grid, index] : indices_) {
    if (!isTested(index) || program_[grid].kind == InputKind::BlockSize) continue;
    const bool isFree = program_[grid].kind == InputKind::GridSize;
    llvm::DenseSet<ValueId> users{index};
    Traversal traversal(program_.values);
    std::vector<Bound>& found = testsOfGrids_[grid];
    for (const Bound& test : tests_) {
      if (varies(test.size) || spanOf(test.position) != Span::Grid) continue;
      traversal.visit(
          test.position, [&](ValueId id) { return spanOf(id) == Span::Grid; },
          [&](ValueId id) {
            const Value& value = program_[id];
            if (value.op != Op::Rem && !value.type.isBool() &&
                llvm::any_of(operandsOf(value), [&](ValueId used) { return users.contains(used); }))
              users.insert(id);
          });
      // A bound that is made from the grid says nothing of how large the grid is.
      if (users.contains(test.position) && (isFree || picksTile(index, test.position)) &&
          !dependsOn(program_.values, test.size, [&](ValueId id) { return id == grid; }))
        found.push_back(test);
      if (found.size() == kMostBoundsOfValue) break;
    }
  }
}

llvm::ArrayRef<Bound> Structure::boundsOf(ValueId id) const { return listIn(bounds_, id); }

llvm::ArrayRef<Bound> Structure::testsOfGrid(ValueId grid) const {
  return listIn(testsOfGrids_, grid);
}

llvm::ArrayRef<ValueId> Structure::tensorOf(ValueId member) const {
  return listIn(tensors_, program_[member].axis.tensor);
}

llvm::ArrayRef<const Sink*> Structure::accessesOf(LaunchId launch) const {
  return listIn(accesses_, launch);
}

LaunchId Structure::launchOf(const Sink& sink) const {
  if (sink.launch != kOnHost || sink.kind == SinkKind::Access) return sink.launch;
  const auto& launches = program_.launches;
  const auto sized = llvm::find_if(launches, [&](const Launch& launch) {
    return launch.origin == sink.origin && llvm::is_contained(launch.grid, sink.value);
  });
  if (sized != launches.end()) return sized - launches.begin();
  Traversal own(program_.values);
  own.visit(sink.value, [](ValueId) {});
  Traversal traversal(program_.values);
  bool isUsed = false;
  const auto note = [&](ValueId id) { isUsed |= program_[id].op == Op::Input && own.saw(id); };
  for (const auto [index, launch] : llvm::enumerate(launches)) {
    for (const ValueId size : launch.grid) traversal.visit(size, note);
    for (const KernelArgument& argument : launch.arguments) traversal.visit(argument.value, note);
    if (isUsed) return index;
  }
  return kOnHost;
}

}  // namespace widthlint
