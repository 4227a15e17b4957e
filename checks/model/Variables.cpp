#include "checks/model/Variables.h"

#include <algorithm>
#include <ranges>

#include "checks/model/Traversal.h"

namespace widthlint {

VariableId Variables::declare(ValueId initial) { return declareOutside(initial, loopDepth()); }

VariableId Variables::declareOutside(ValueId initial, unsigned loopDepth) {
  variables_.push_back({{{kAlways, initial}}, std::min(loopDepth, this->loopDepth())});
  return static_cast<VariableId>(variables_.size() - 1);
}

void Variables::write(VariableId variable, ValueId value) {
  if (!builder_.reachable()) return;
  carryIntoOpenLoops(variable);
  variables_[variable].writes.push_back({builder_.guard(), value});
}

ValueId Variables::read(VariableId variable) {
  carryIntoOpenLoops(variable);
  const size_t valuesBefore = builder_.program().values.size();
  const ValueId value = merge(variables_[variable]);
  // Remembering the selection keeps the next read from building it again.
  if (value >= valuesBefore && builder_.reachable())
    variables_[variable].writes.push_back({builder_.guard(), value, /*isChange=*/false});
  return value;
}

ValueId Variables::merge(const Variable& variable) {
  std::vector<std::pair<ValueId, ValueId>> candidates;
  // A thousand calls through one function pointer each read what the others may have written. No
  // budget on expansions ends that, so past this size only the latest writes are told apart.
  constexpr size_t kMostValues = 300'000;
  constexpr size_t kMostWritesInHugeProgram = 4;
  for (const Write& write : std::views::reverse(variable.writes)) {
    if (candidates.size() >= kMostWritesInHugeProgram &&
        builder_.program().values.size() > kMostValues) {
      const Value declared = builder_[variable.writes.front().value];
      candidates.emplace_back(
          kNoValue, builder_.input(InputKind::Unknown, declared.name, builder_.typeOf(write.value),
                                   declared.origin));
      break;
    }
    const ValueId condition = builder_.conditionFor(write.guard);
    const std::optional<Int> known = builder_.constantOf(condition);
    if (known == 0) continue;
    candidates.emplace_back(condition, write.value);
    // Both arms of one branch wrote, so nothing older survives.
    if (known || (candidates.size() > 1 &&
                  builder_.areOpposite(condition, candidates[candidates.size() - 2].first)))
      break;
  }
  ValueId merged = candidates.back().second;
  for (const auto& [condition, value] : std::views::reverse(candidates) | std::views::drop(1))
    merged = builder_.select(condition, value, merged);
  return merged;
}

void Variables::carryIntoOpenLoops(VariableId id) {
  const GuardId current = builder_.guard();
  Variable& variable = variables_[id];
  for (; variable.loopDepth < loopDepth(); ++variable.loopDepth) {
    Loop& loop = loops_[variable.loopDepth];
    builder_.setGuard(loop.outside);
    const ValueId start = merge(variable);
    const Value& declared = builder_[variable.writes.front().value];
    const ValueId placeholder =
        builder_.input(InputKind::Unknown, declared.name, builder_.typeOf(start), declared.origin);
    loop.carried.push_back({{start, placeholder}, id, variable.writes.size()});
    variable.writes.push_back({loop.outside, placeholder, /*isChange=*/false});
  }
  builder_.setGuard(current);
}

std::vector<ValueId> Variables::openLoops() const {
  std::vector<ValueId> iterations;
  iterations.reserve(loops_.size());
  for (const Loop& loop : loops_) iterations.push_back(loop.iteration);
  return iterations;
}

bool Variables::isCarried(VariableId variable) const {
  return std::ranges::any_of(loops_, [&](const Loop& loop) {
    return std::ranges::find(loop.carried, variable, &Carried::variable) != loop.carried.end();
  });
}

bool Variables::isPlaceholder(ValueId id) const {
  return std::ranges::any_of(loops_, [&](const Loop& loop) {
    return std::ranges::find(loop.carried, id, &Carried::placeholder) != loop.carried.end();
  });
}

void Variables::shareUpdate(ValueId original, ValueId twin) {
  std::map<ValueId, Update>& unsolved = builder_.program_.unsolved;
  if (const auto found = unsolved.find(original); found != unsolved.end())
    unsolved[twin] = found->second;
}

void Variables::enterLoop(OriginId origin) {
  const ValueId iteration = builder_.input(InputKind::Iteration, "iteration", kInt64, origin);
  loops_.push_back({.outside = builder_.guard(), .iteration = iteration});
  ++builder_.loopsWithoutTest_;
}

void Variables::assumeLoopTest(ValueId condition, OriginId origin) {
  Loop& loop = loops_.back();
  loop.test = builder_.convert(condition, kBool);
  loop.testOrigin = origin;
  if (!builder_.constantOf(loop.test) && !std::exchange(loop.hasTest, true))
    --builder_.loopsWithoutTest_;
  loop.beforeTest = builder_.guard();
  builder_.assume(loop.test, origin);
  loop.afterTest = builder_.guard();
}

void Variables::leaveLoop() {
  Loop loop = std::move(loops_.back());
  loops_.pop_back();
  if (!loop.hasTest) --builder_.loopsWithoutTest_;
  const GuardId backEdge = builder_.guard();
  std::vector<Value>& values = builder_.program_.values;

  std::set<ValueId> changing;
  for (Carried& carried : loop.carried) {
    Variable& variable = variables_[carried.variable];
    variable.loopDepth = loopDepth();
    const bool written = std::ranges::any_of(variable.writes | std::views::drop(carried.firstWrite),
                                             &Write::isChange);
    if (written && builder_.reachable()) {
      carried.next = merge(variable);
      changing.insert(carried.placeholder);
    } else {
      values[carried.placeholder] = {.op = Op::Copy,
                                     .type = builder_.typeOf(carried.start),
                                     .operands = {carried.start, kNoValue, kNoValue}};
    }
    // After the loop, it holds its start or what some iteration left.
    variable.writes[carried.firstWrite].value = carried.start;
    if (!written) variable.writes.resize(carried.firstWrite);
  }
  std::erase_if(loop.carried, [](const Carried& carried) { return carried.next == kNoValue; });

  if (loop.test != kNoValue) addLoopTests(loop, loop.test, backEdge);
  CountedLoop counted = describe(loop, backEdge);
  if (!solve(loop, changing, backEdge)) counted.isLast = kNoValue;
  nameIteration(loop, backEdge);
  if (counted.test != kNoValue && values[loop.iteration].kind == InputKind::Iteration)
    builder_.program_.loops.push_back(counted);
  builder_.setGuard(loop.outside);
}

/// Replaces the placeholders, and says whether each is now an exact function of the iteration.
bool Variables::solve(const Loop& loop, const std::set<ValueId>& changing, GuardId backEdge) {
  Program& program = builder_.program_;
  for (const Carried& carried : loop.carried) {
    Value solved = solveRecurrence(builder_, carried, loop.iteration, changing);
    program.values[carried.placeholder] = std::move(solved);
  }
  bool isExact = true;
  for (const Carried& carried : loop.carried) {
    for (const Carried& leader : loop.carried) {
      if (program[carried.placeholder].op != Op::Input) break;
      if (program[leader.placeholder].op != Op::Counter) continue;
      if (std::optional<Value> copy = solveAsCopy(builder_, carried, leader))
        program.values[carried.placeholder] = std::move(*copy);
    }
    const Value& solved = program[carried.placeholder];
    if (solved.op == Op::Copy) continue;
    if (solved.op != Op::Counter) program.unsolved[carried.placeholder] = {carried.next, backEdge};
    isExact &= solved.op == Op::Counter && solved.operands[2] == loop.iteration;
  }
  return isExact;
}

CountedLoop Variables::describe(const Loop& loop, GuardId backEdge) {
  if (loop.afterTest == kUnreachable || loop.afterTest == loop.beforeTest) return {};
  CountedLoop counted{loop.iteration, loop.test, kNoValue, loop.outside, loop.afterTest};
  if (backEdge != loop.afterTest || loop.beforeTest != loop.outside) return counted;
  // What the test loads or calls may be different each time.
  const auto isFresh = [&](ValueId id) {
    const Value& value = builder_[id];
    const auto carries = [&](const Loop& each) {
      return std::ranges::find(each.carried, id, &Carried::placeholder) != each.carried.end();
    };
    return id > loop.iteration && value.op == Op::Input && value.kind != InputKind::Parameter &&
           !carries(loop) && std::ranges::none_of(loops_, carries);
  };
  if (!isOrdering(builder_[loop.test].op) ||
      dependsOn(builder_.program().values, loop.test, isFresh))
    return counted;
  std::map<ValueId, ValueId> afterStep;
  const ValueId goesOn = substitute(loop, loop.test, &Carried::next, afterStep);
  const ValueId isFirst = builder_.binary(Op::Equal, loop.iteration, builder_.constant(0, kInt64));
  if (goesOn != loop.test)
    counted.isLast = builder_.select(loop.test, builder_.logicalNot(goesOn), isFirst);
  return counted;
}

/// A loop that no counter ends, such as one over a list, runs an unknown number of times.
void Variables::nameIteration(const Loop& loop, GuardId backEdge) {
  Program& program = builder_.program_;
  Traversal traversal(program.values);
  if (backEdge != kUnreachable && loop.outside != kUnreachable)
    for (GuardId id = backEdge; program.guards[id].depth > program.guards[loop.outside].depth;
         id = program.guards[id].parent)
      traversal.visit(
          program.guards[id].condition, [&](ValueId used) { return used > loop.iteration; },
          [](ValueId) {});
  Value& iteration = program.values[loop.iteration];
  iteration.kind = InputKind::Unknown;
  for (const Carried& carried : loop.carried) {
    const Value& counter = program[carried.placeholder];
    if (counter.op != Op::Counter || !traversal.saw(carried.placeholder)) continue;
    iteration.kind = InputKind::Iteration;
    iteration.name = "iteration of " + counter.name;
    return;
  }
}

/// Induction: if the test is right at the start and after every step, it is always right.
/// In `a && b`, only what passes `a` matters to `b`; such parts are `passed`.
void Variables::addLoopTests(const Loop& loop, ValueId test, GuardId backEdge,
                             std::vector<ValueId> passed) {
  const Op op = builder_[test].op;
  const auto operands = builder_[test].operands;
  if (op == Op::Copy || op == Op::And) {
    for (unsigned side = 0; side < operandCount(op); ++side) {
      addLoopTests(loop, operands[side], backEdge, passed);
      passed.push_back(operands[side]);
    }
    return;
  }
  const ValueId comparison = op == Op::Not ? operands[0] : test;
  if (!isOrdering(builder_[comparison].op)) return;
  std::map<ValueId, ValueId> atStart;
  std::map<ValueId, ValueId> afterStep;
  const ValueId firstTest = substitute(loop, test, &Carried::start, atStart);
  if (firstTest == test) return;
  const ValueId nextTest = substitute(loop, test, &Carried::next, afterStep);
  builder_.program_.values[comparison].isBoundsTest = true;
  for (unsigned index = 0; index < 2; ++index) {
    const ValueId side = builder_[comparison].operands[index];
    const ValueId first = substitute(loop, side, &Carried::start, atStart);
    builder_.setGuard(loop.beforeTest);
    for (const ValueId part : passed)
      builder_.assume(substitute(loop, part, &Carried::start, atStart), kNoOrigin);
    builder_.addSink({SinkKind::BoundsTest, first, loop.testOrigin, 0, "loop", 0, firstTest});
    if (first == side) continue;
    builder_.setGuard(backEdge);
    for (const ValueId part : passed)
      builder_.assume(substitute(loop, part, &Carried::next, afterStep), kNoOrigin);
    builder_.addSink({SinkKind::LoopStep, substitute(loop, side, &Carried::next, afterStep),
                      loop.testOrigin, 0, "loop", 0, nextTest});
  }
}

ValueId Variables::substitute(const Loop& loop, ValueId id, ValueId LoopVariable::* replacement,
                              std::map<ValueId, ValueId>& done) {
  if (id < loop.iteration) return id;
  if (const auto found = done.find(id); found != done.end()) return found->second;
  const auto carried = std::ranges::find(loop.carried, id, &Carried::placeholder);
  if (carried != loop.carried.end()) return (*carried).*replacement;
  Value value = builder_[id];
  for (unsigned index = 0; index < operandCount(value.op); ++index)
    value.operands[index] = substitute(loop, value.operands[index], replacement, done);
  value.isBoundsTest = false;
  return done[id] = value.operands == builder_[id].operands ? id : builder_.add(std::move(value));
}

}  // namespace widthlint
