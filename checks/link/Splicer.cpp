#include "checks/link/Splicer.h"

#include "checks/link/PythonArguments.h"
#include "checks/link/Slice.h"
#include "checks/model/Sentinels.h"
#include "checks/model/TensorSizes.h"
#include "checks/model/Traversal.h"
#include "llvm/ADT/StringRef.h"

namespace widthlint {
namespace {

/// Snapshots may refer to each other in a cycle. Deeper outputs stay unknown.
constexpr unsigned kMostOutputDepth = 12;

SnapshotId partOf(const Program& program, SnapshotId whole, const std::string& key) {
  for (; whole != kNoSnapshot; whole = program.snapshots[whole].base)
    if (const auto part = program.snapshots[whole].parts.find(key);
        part != program.snapshots[whole].parts.end())
      return part->second;
  return kNoSnapshot;
}

ValueId numberOf(const Program& program, SnapshotId id) {
  for (; id != kNoSnapshot; id = program.snapshots[id].base)
    if (program.snapshots[id].number != kNoValue) return program.snapshots[id].number;
  return kNoValue;
}

/// The snapshot that all copies of an object share.
SnapshotId rootOf(const Program& program, SnapshotId id) {
  while (program.snapshots[id].base != kNoSnapshot) id = program.snapshots[id].base;
  return id;
}

bool passesOneObjectTwice(const Program& program, const CallSite& call) {
  std::set<SnapshotId> objects;
  return llvm::any_of(call.before, [&](SnapshotId argument) {
    const SnapshotId pointee = partOf(program, argument, kPointeePart);
    return argument != kNoSnapshot &&
           !objects.insert(rootOf(program, pointee == kNoSnapshot ? argument : pointee)).second;
  });
}

bool isPickedAtRunTime(const std::string& key) { return key.find('#') != std::string::npos; }

}  // namespace

Splicer::Splicer(Body caller)
    : builder_(std::move(caller.program)),
      origins_(std::move(caller.origins)),
      ownSinks_(program().sinks.size()) {
  // They were proved safe at its own sinks, and it is about to get others.
  for (Value& value : builder_.edit().values) value.isSettled = false;
}

/// Python's bindings raise an error for an integer that does not fit: such a call `isChecked`.
void Splicer::bindNumber(ValueId input, ValueId value, OriginId origin, bool isChecked) {
  const IntType type = builder_.typeOf(input);
  if (isChecked && type.isNarrow() && !type.holds(builder_.typeOf(value)))
    builder_.assume(
        builder_.binaryIn(kInt64, Op::LessEqual, value, builder_.constant(type.max(), kInt64)),
        kNoOrigin);
  builder_.define(input, builder_.convert(value, type, origin));
  builder_.edit(input).isRelatedSize = false;
  // The callee's further axes of this tensor join the caller's.
  const uint32_t own = program()[input].axis.tensor;
  const uint32_t given = program()[program().skipConversions(value)].axis.tensor;
  if (own == 0) return;
  builder_.edit(input).axis = {};
  if (given != 0) tensors_[own] = given;
}

/// What the caller never asked for joins its snapshot, so that its next callee gets the same input.
void Splicer::bind(const Copy& copy, SnapshotId parameter, SnapshotId argument, OriginId origin,
                   bool isChecked, std::set<SnapshotId>& bound) {
  if (parameter == kNoSnapshot || argument == kNoSnapshot || !bound.insert(parameter).second)
    return;
  const Snapshot& wanted = copy.callee.snapshots[parameter];
  const SnapshotId root = rootOf(program(), argument);
  if (const ValueId input = copy.value(wanted.number);
      input != kNoValue && (program()[input].op == Op::Input || program()[input].isRelatedSize)) {
    if (const ValueId value = numberOf(program(), argument); value != kNoValue)
      bindNumber(input, value, origin, isChecked);
    else
      builder_.edit().snapshots[root].number = input;
  }
  const std::string owner = program().snapshots[root].name;
  bool hasGrown = false;
  for (const auto& [key, part] : wanted.parts) {
    SnapshotId given = isPickedAtRunTime(key) ? kNoSnapshot : partOf(program(), argument, key);
    if (given == kNoSnapshot) {
      const ValueId number = copy.value(copy.callee.snapshots[part].number);
      const InputKind kind = key.starts_with("stride") ? InputKind::Stride : InputKind::Dimension;
      given = builder_.addSnapshot({});
      builder_.setPart(root, isPickedAtRunTime(key) ? variableAxisPart(kind, number) : key, given);
      hasGrown |= key.ends_with(')');
      // A witness gives sizes in the caller's names.
      llvm::StringRef rest = number == kNoValue ? "" : llvm::StringRef(program()[number].name);
      if (!owner.empty() && rest.consume_front(wanted.name + "."))
        builder_.edit(number).name = owner + "." + rest.str();
    }
    bind(copy, part, given, origin, isChecked, bound);
  }
  if (hasGrown) relateSizes(builder_, root, AxisKeys::AreOpaque);
}

void Splicer::copyLaunches(Copy& copy, const CallSite& call) {
  copy.launches = program().launches.size();
  for (Launch launch : copy.callee.launches) {
    launch.origin = copy.origin(launch.origin);
    for (ValueId& size : llvm::concat<ValueId>(launch.grid, launch.block)) size = copy.value(size);
    for (KernelArgument& argument : launch.arguments) argument.value = copy.value(argument.value);
    if (!launch.visible && call.launch != kOnHost) {
      const Launch given = program().launches[call.launch];
      for (const auto& [own, sizes] :
           {std::pair(&launch.grid, &given.grid), std::pair(&launch.block, &given.block)})
        for (const auto [input, size] : llvm::zip(*own, *sizes)) {
          if (program()[input].op == Op::Input) builder_.define(input, size);
          builder_.edit(input).name.clear();
          input = size;
        }
      launch.origin = given.origin;
      launch.visible = given.visible;
    }
    builder_.edit().launches.push_back(std::move(launch));
  }
}

void Splicer::orderArguments(CallSite& call, const Body& callee, const Fragment& home,
                             Project& project) {
  const std::vector<PythonArgument> arguments =
      argumentsByParameter(call, callee.program, home, project);
  const std::vector<SnapshotId> values = std::exchange(call.before, {});
  const std::vector<OriginId> origins = std::exchange(call.argumentOrigins, {});
  for (const auto& [given, defaultValue] : arguments) {
    SnapshotId value = given ? values[*given] : kNoSnapshot;
    if (defaultValue)
      value = builder_.addSnapshot({.number = builder_.constant(*defaultValue, kInt64)});
    call.before.push_back(value);
    call.argumentOrigins.push_back(given ? origins[*given] : call.origin);
  }
}

Splicer::Copy Splicer::copy(size_t index, const CallSite& call, const Body& callee) {
  Copy copy{callee.program, static_cast<ValueId>(program().values.size()),
            static_cast<OriginId>(origins_.size() - 1)};
  llvm::append_range(origins_, llvm::drop_begin(callee.origins));
  for (Value value : callee.program.values) {
    for (ValueId& operand : value.operands) operand = copy.value(operand);
    value.origin = copy.origin(value.origin);
    if (value.axis.tensor != 0) value.axis.tensor = copy.value(value.axis.tensor);
    if (value.kind == InputKind::Alias && !passesOneObjectTwice(program(), call))
      value = {.type = kBool};
    builder_.add(std::move(value));
  }
  builder_.setGuard(areExitsApplied_ ? call.guard : afterCalls(call.guard, index));
  std::set<SnapshotId> bound;
  for (const auto [parameter, argument, origin] :
       llvm::zip(callee.program.interface.before, call.before, call.argumentOrigins))
    bind(copy, parameter, argument, origin, call.isFromPython(), bound);
  for (Value& value : llvm::drop_begin(builder_.edit().values, copy.value(0)))
    value.axis.tensor = tensors_.lookup_or(value.axis.tensor, value.axis.tensor);
  copyLaunches(copy, call);

  copy.guards = {builder_.guard()};
  std::vector<Guard>& guards = builder_.edit().guards;
  for (Guard guard : llvm::drop_begin(callee.program.guards)) {
    guard.parent = copy.guards[guard.parent];
    copy.guards.push_back(guard.parent == kUnreachable ? kUnreachable : guards.size());
    if (guard.parent == kUnreachable) continue;
    guards.push_back({guard.parent, copy.value(guard.condition), copy.origin(guard.origin),
                      guards[guard.parent].depth + 1, guard.negated});
  }
  if (!builder_.reachable()) return copy;
  for (const Assignment& assignment : callee.program.assignments)
    builder_.edit().assignments.push_back(
        {copy.value(assignment.copy), copy.guard(assignment.guard)});
  for (const CountedLoop& loop : callee.program.loops)
    builder_.edit().loops.push_back({copy.value(loop.iteration), copy.value(loop.test),
                                     copy.value(loop.isLast), copy.guard(loop.outside),
                                     copy.guard(loop.inside)});
  for (const auto& [variable, update] : callee.program.unsolved)
    builder_.edit().unsolved[copy.value(variable)] = {copy.value(update.next),
                                                      copy.guard(update.backEdge)};
  return copy;
}

void Splicer::defineOutputs(const Copy& copy, SnapshotId output, SnapshotId given,
                            const std::set<ValueId>& fresh, unsigned depth) {
  if (output == kNoSnapshot || given == kNoSnapshot || depth > kMostOutputDepth) return;
  const ValueId input = numberOf(program(), output);
  const ValueId value = copy.value(numberOf(copy.callee, given));
  if (value != kNoValue && fresh.contains(input) && program()[input].op == Op::Input &&
      !dependsOn(program().values, value, [&](ValueId id) { return id == input; })) {
    builder_.define(input, value);
    defined_.insert(input);
  }
  std::map<std::string, SnapshotId> parts;
  for (SnapshotId id = output; id != kNoSnapshot; id = program().snapshots[id].base)
    parts.insert(program().snapshots[id].parts.begin(), program().snapshots[id].parts.end());
  for (const auto& [key, part] : parts)
    if (!isPickedAtRunTime(key))
      defineOutputs(copy, part, partOf(copy.callee, given, key), fresh, depth + 1);
}

void Splicer::addEffects(size_t index, const Body& callee) {
  const CallSite call = program().calls[index];
  const Interface& interface = callee.program.interface;
  const std::vector<ValueId> outputs = outputsOf(program(), call);
  if (call.isLaunch || (outputs.empty() && interface.exit == kAlways)) return;
  const Copy copied = copy(index, call, callee);
  if (!builder_.reachable()) return;
  const std::set<ValueId> fresh(outputs.begin(), outputs.end());
  defineOutputs(copied, call.result, interface.result, fresh, 0);
  for (const auto [output, given] : llvm::zip(call.after, interface.after))
    defineOutputs(copied, output, given, fresh, 0);

  Exit exit{index, {}, interface.exit == kUnreachable};
  for (GuardId id = interface.exit; !exit.isNever && id != kAlways;
       id = callee.program.guards[id].parent)
    exit.guards.insert(exit.guards.begin(), copied.guard(id));
  if (exit.isNever || !exit.guards.empty()) exits_.push_back(std::move(exit));
}

/// `guard`, and what the first `calls` calls ensure on its path.
GuardId Splicer::afterCalls(GuardId guard, size_t calls) {
  GuardId result = guard;
  for (const Exit& exit : exits_) {
    if (exit.call >= calls || result == kUnreachable) break;
    const GuardId callGuard = program().calls[exit.call].guard;
    if (!exit.isNever && !program().isUnder(guard, callGuard)) continue;
    const auto [entry, isNew] = extended_.try_emplace({guard, result, exit.call});
    if (isNew) {
      builder_.setGuard(guard);
      const ValueId wasCalled = builder_.conditionFor(callGuard);
      builder_.setGuard(result);
      if (exit.isNever) builder_.assumeNot(wasCalled, kNoOrigin);
      for (const GuardId id : exit.guards) {
        const Guard step = program().guards[id];
        if (step.negated)
          builder_.assumeNot(builder_.logicalNot(step.condition), step.origin);
        else
          builder_.assume(step.condition, step.origin);
      }
      entry->second = builder_.guard();
    }
    result = entry->second;
  }
  return result;
}

void Splicer::applyExits() {
  if (std::exchange(areExitsApplied_, true) || (exits_.empty() && defined_.empty())) return;
  const auto isDefined = [&](ValueId id) { return defined_.contains(id); };
  Traversal asked(program().values);
  const auto note = [&](ValueId id) { affectsOpenSinks_ |= isDefined(id); };
  llvm::DenseSet<GuardId> seen;
  bool isAnyOpen = false;
  for (size_t index = 0; index < ownSinks_; ++index) {
    Sink& sink = builder_.edit().sinks[index];
    sink.isOpen |= sink.isUse && dependsOn(program().values, sink.value, isDefined);
    if (!sink.isOpen) continue;
    isAnyOpen = true;
    asked.visit(sink.value, note);
    for (GuardId id = sink.guard; id != kAlways && seen.insert(id).second;
         id = program().guards[id].parent)
      asked.visit(program().guards[id].condition, note);
  }
  const auto isAsked = [&](ValueId id) { return program()[id].op == Op::Input && asked.saw(id); };
  for (const Exit& exit : exits_) {
    affectsOpenSinks_ |= exit.isNever && isAnyOpen;
    for (const GuardId id : exit.guards)
      affectsOpenSinks_ =
          affectsOpenSinks_ || dependsOn(program().values, program().guards[id].condition, isAsked);
  }

  for (size_t index = 0; index < ownSinks_; ++index) {
    const GuardId guard =
        afterCalls(program().sinks[index].guard, program().sinks[index].callsBefore);
    Sink& sink = builder_.edit().sinks[index];
    affectsOpenSinks_ |= sink.isOpen && guard == kUnreachable;
    sink.guard = guard;
  }
  const GuardId exit = afterCalls(program().interface.exit, program().calls.size());
  builder_.edit().interface.exit = exit;
  // From the back, since a call's guard is extended by the unchanged guards of earlier ones.
  for (size_t index = program().calls.size(); index-- > 0;) {
    const GuardId guard = afterCalls(program().calls[index].guard, index);
    builder_.edit().calls[index].guard = guard;
  }
}

void Splicer::addSinks(const Copy& copy, const CallSite& call, bool areUses) {
  for (Sink sink : copy.callee.sinks) {
    sink.guard = copy.guard(sink.guard);
    if (sink.guard == kUnreachable) continue;
    sink.value = copy.value(sink.value);
    sink.context = copy.value(sink.context);
    sink.origin = copy.origin(sink.origin);
    sink.launch = sink.launch == kOnHost ? call.launch : sink.launch + copy.launches;
    sink.callsBefore = 0;
    sink.isOpen |= areUses;
    affectsOpenSinks_ |= sink.isOpen;
    builder_.edit().sinks.push_back(std::move(sink));
  }
}

void Splicer::addOpenSinks(size_t index, const Body& callee, const Fragment& home,
                           Project& project) {
  applyExits();
  CallSite call = program().calls[index];
  if (call.isFromPython()) orderArguments(call, callee, home, project);
  // What the caller loads or cannot follow is as free for the callee as its parameter was.
  Traversal arguments(program().values);
  for (const ValueId number : numbersIn(program(), call.before))
    arguments.visit(number, [&](ValueId id) {
      Value& value = builder_.edit(id);
      if (value.op == Op::Input && !value.type.isBool() &&
          (value.kind == InputKind::Unknown || value.kind == InputKind::Table))
        value.kind = InputKind::Parameter;
    });
  builder_.edit().hasInferredWidths = callee.program.hasInferredWidths;
  builder_.edit().source = callee.program.source;
  addSinks(copy(index, call, callee), call, false);
}

void Splicer::addUses(size_t index, const Body& callee) {
  // The caller took each argument for a size, but one that the callee never reads is none.
  for (const auto [parameter, origin] :
       llvm::zip(callee.program.interface.before, program().calls[index].argumentOrigins))
    if (parameter == kNoSnapshot && origin != kNoOrigin)
      for (Sink& sink : builder_.edit().sinks)
        if (sink.isArgument && sink.origin == origin)
          affectsOpenSinks_ |= std::exchange(sink.isOpen, false);
  if (callee.program.sinks.empty()) return;
  applyExits();
  const CallSite call = program().calls[index];
  const Copy copied = copy(index, call, callee);
  for (ValueId id = 0; id < callee.program.values.size(); ++id)
    builder_.edit(copied.value(id)).isSettled = true;
  const size_t first = program().sinks.size();
  addSinks(copied, call, true);
  for (Sink& sink : llvm::drop_begin(builder_.edit().sinks, first)) sink.isUse = true;
}

Body Splicer::finish() && {
  applyExits();
  Body body;
  body.program = std::move(builder_).release();
  admitSentinels(body.program);
  body.origins = std::move(origins_);
  std::erase_if(body.program.sinks, [](const Sink& sink) { return sink.guard == kUnreachable; });
  return body;
}

}  // namespace widthlint
