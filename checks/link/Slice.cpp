#include "checks/link/Slice.h"

#include "checks/model/Traversal.h"
#include "llvm/ADT/DenseMap.h"

namespace widthlint {
namespace {

/// Both arms of a selection are followed, so each level doubles the cost.
constexpr int kMostSelections = 4;
/// A dispatch passes one size to one parameter on each of its paths.
constexpr size_t kMostPathsOfName = 4;

/// Whether it is a size or a stride that the caller gives, or a choice between such.
bool holdsSize(const Program& program, ValueId id, int selections) {
  const Value& value = program[program.skipConversions(id)];
  if (value.op == Op::Add) return program[value.operands[1]].axis.measure == Measure::Gap;
  if (value.op == Op::Select)
    return selections > 0 && holdsSize(program, value.operands[1], selections - 1) &&
           holdsSize(program, value.operands[2], selections - 1);
  return value.op == Op::Input && isFromCaller(value.kind) && !value.type.isBool();
}

/// Safe accesses are carried only as evidence for the roles of sizes, so a sample will do.
class OtherAccesses {
 public:
  bool admit(const Sink& sink) {
    constexpr size_t kMost = 200;
    return sink.kind == SinkKind::Access && admitted_.size() < kMost &&
           admitted_.emplace(sink.launch, sink.origin).second;
  }

 private:
  std::set<std::pair<LaunchId, OriginId>> admitted_;
};

class Slicer {
 public:
  Slicer(const Program& program, const OriginTable& origins, const SliceOptions& options)
      : program_(program), origins_(origins), options_(options) {}

  std::optional<Body> run() && {
    Program& out = body_.program;
    out.hasInferredWidths = program_.hasInferredWidths;
    out.source = program_.source;
    out.entry = origin(program_.entry);
    out.parameters = program_.parameters;
    // A kernel's own launch comes first, where its callers look for it.
    if (!program_.launches.empty() && !program_.launches.front().visible) launch(0);
    if (options_.names) addNames();
    addSinks();
    if (options_.calls)
      for (CallSite call : program_.calls) {
        if (isTooLarge()) break;
        exchange(call);
        call.origin = origin(call.origin);
        for (OriginId& argument : call.argumentOrigins) argument = origin(argument);
        call.guard = guard(call.guard);
        call.launch = launch(call.launch);
        out.calls.push_back(std::move(call));
      }
    Interface interface = program_.interface;
    exchange(interface);
    interface.exit = guard(interface.exit);
    out.interface = std::move(interface);
    while (!isTooLarge() && addLoops()) {
    }
    if (isTooLarge()) return std::nullopt;
    // Describing costs most, so it waits until the slice is known to fit.
    for (const OriginId id : usedOrigins_) body_.origins.push_back(origins_.describe(id));
    return std::move(body_);
  }

 private:
  bool isTooLarge() const { return body_.program.values.size() > options_.mostValues; }

  void addNames() {
    for (ValueId id = 0; id < program_.values.size(); ++id)
      if ((program_[id].op == Op::Input || program_[id].axis.tensor != 0) &&
          holdsSize(program_, id, 0))
        value(id);
    std::map<std::pair<std::string_view, ValueId>, std::set<GuardId>> seen;
    for (const auto [copy, path] : program_.assignments) {
      if (!holdsSize(program_, copy, kMostSelections)) continue;
      std::set<GuardId>& paths = seen[{program_[copy].name, program_.skipConversions(copy)}];
      if (paths.size() < kMostPathsOfName && paths.insert(path).second)
        body_.program.assignments.push_back({value(copy), guard(path)});
    }
  }

  void addSinks() {
    std::set<LaunchId> openLaunches;
    if (options_.openSinks)
      for (const Sink& sink : program_.sinks)
        if (sink.isOpen) openLaunches.insert(sink.launch);
    // A launch that may be too large needs all its buffers, whether or not those are safe.
    std::set<ValueId> openSizes;
    for (const Sink& sink : program_.sinks)
      if (options_.names && sink.isOpen && sink.kind == SinkKind::Launch)
        openSizes.insert(sink.value);
    for (const auto [index, each] : llvm::enumerate(program_.launches))
      if (llvm::any_of(each.grid, [&](ValueId size) { return openSizes.contains(size); }))
        openLaunches.insert(index);
    OtherAccesses others;
    for (const Sink& original : program_.sinks) {
      const bool isWanted = (options_.openSinks && original.isOpen) ||
                            (options_.uses && original.isUse) ||
                            (openLaunches.contains(original.launch) && others.admit(original));
      if (!isWanted || isTooLarge()) continue;
      Sink sink = original;
      sink.isOpen &= options_.openSinks;
      sink.value = value(sink.value);
      sink.context = value(sink.context);
      sink.origin = origin(sink.origin);
      sink.guard = guard(sink.guard);
      sink.launch = launch(sink.launch);
      body_.program.sinks.push_back(std::move(sink));
    }
  }

  /// Adds the loops and updates of the values so far, and says whether there were any.
  bool addLoops() {
    const size_t before = copiedLoops_.size();
    for (const CountedLoop& loop : program_.loops)
      if (traversal_.saw(loop.iteration) && copiedLoops_.insert(loop.iteration).second)
        body_.program.loops.push_back({value(loop.iteration), value(loop.test), value(loop.isLast),
                                       guard(loop.outside), guard(loop.inside)});
    for (const auto& [variable, update] : program_.unsolved)
      if (traversal_.saw(variable) && update.backEdge != kUnreachable &&
          copiedLoops_.insert(variable).second) {
        const Update copy{value(update.next), guard(update.backEdge)};
        body_.program.unsolved[value(variable)] = copy;
      }
    return copiedLoops_.size() > before;
  }

  OriginId origin(OriginId id) {
    if (id == kNoOrigin) return id;
    const auto [entry, isNew] = originIds_.try_emplace(id, usedOrigins_.size() + 1);
    if (isNew) usedOrigins_.push_back(id);
    return entry->second;
  }

  ValueId value(ValueId root) {
    if (root == kNoValue) return root;
    traversal_.visit(root, [&](ValueId id) {
      Value copy = program_[id];
      for (unsigned index = 0; index < copy.operands.size(); ++index)
        copy.operands[index] =
            index < operandCount(copy.op) ? valueIds_[copy.operands[index]] : kNoValue;
      copy.origin = origin(copy.origin);
      valueIds_[id] = body_.program.values.size();
      if (uint32_t& tensor = copy.axis.tensor; tensor != 0)
        tensor = tensorIds_.try_emplace(tensor, valueIds_[id] + 1).first->second;
      body_.program.values.push_back(std::move(copy));
    });
    return valueIds_[root];
  }

  GuardId guard(GuardId last) {
    if (last == kUnreachable) return last;
    std::vector<GuardId> missing;
    for (GuardId id = last; !guardIds_.contains(id); id = program_.guards[id].parent)
      missing.push_back(id);
    for (const GuardId id : llvm::reverse(missing)) {
      Guard copy = program_.guards[id];
      copy.parent = guardIds_[copy.parent];
      copy.condition = value(copy.condition);
      copy.origin = origin(copy.origin);
      guardIds_[id] = body_.program.guards.size();
      body_.program.guards.push_back(copy);
    }
    return guardIds_[last];
  }

  LaunchId launch(LaunchId id) {
    if (id == kOnHost) return id;
    const auto [entry, isNew] = launchIds_.try_emplace(id, body_.program.launches.size());
    if (!isNew) return entry->second;
    Launch copy = program_.launches[id];
    copy.origin = origin(copy.origin);
    for (ValueId& size : llvm::concat<ValueId>(copy.grid, copy.block)) size = value(size);
    for (KernelArgument& argument : copy.arguments) argument.value = value(argument.value);
    body_.program.launches.push_back(std::move(copy));
    return launchIds_[id];
  }

  SnapshotId snapshot(SnapshotId id) {
    if (id == kNoSnapshot) return id;
    std::vector<Snapshot>& snapshots = body_.program.snapshots;
    const auto own = static_cast<SnapshotId>(snapshots.size());
    if (const auto [entry, isNew] = snapshotIds_.try_emplace(id, own); !isNew) return entry->second;
    snapshots.emplace_back();
    Snapshot copy = program_.snapshots[id];
    copy.number = value(copy.number);
    copy.base = snapshot(copy.base);
    for (auto& [key, part] : copy.parts) part = snapshot(part);
    snapshots[own] = std::move(copy);
    return own;
  }

  void exchange(Exchange& state) {
    for (SnapshotId& id : llvm::concat<SnapshotId>(state.before, state.after)) id = snapshot(id);
    state.result = snapshot(state.result);
  }

  const Program& program_;
  const OriginTable& origins_;
  const SliceOptions& options_;
  Body body_;
  Traversal traversal_{program_.values};
  std::vector<OriginId> usedOrigins_;
  llvm::DenseSet<ValueId> copiedLoops_;
  std::vector<ValueId> valueIds_ = std::vector<ValueId>(program_.values.size());
  llvm::DenseMap<uint32_t, uint32_t> originIds_, launchIds_, snapshotIds_, tensorIds_;
  llvm::DenseMap<GuardId, GuardId> guardIds_{{kAlways, kAlways}};
};

Body sliceWithoutOutputs(Body body, SliceOptions options) {
  body.program.interface = {{.before = std::move(body.program.interface.before)}};
  options.mostValues = SIZE_MAX;
  return Slicer(body.program, body, options).run().value_or(Body());
}

}  // namespace

std::optional<Body> slice(const Program& program, const OriginTable& origins,
                          const SliceOptions& options) {
  return Slicer(program, origins, options).run();
}

Body sliceQuestions(Body callee) {
  return sliceWithoutOutputs(std::move(callee), {.openSinks = true});
}

Body sliceCalls(Body caller, std::string_view callee) {
  Program& program = caller.program;
  std::erase_if(program.calls, [&](const CallSite& call) { return call.callee.name != callee; });
  std::set<LaunchId> launches;
  for (CallSite& call : program.calls) {
    launches.insert(call.launch);
    call.after.clear();
    call.result = kNoSnapshot;
  }
  OtherAccesses others;
  for (Sink& sink : program.sinks)
    sink.isUse = launches.contains(sink.launch) && others.admit(sink);
  Body part = sliceWithoutOutputs(std::move(caller), {.uses = true, .calls = true});
  for (Sink& sink : part.program.sinks) sink.isUse = false;
  return part;
}

std::vector<ValueId> numbersIn(const Program& program, std::span<const SnapshotId> roots) {
  std::vector<ValueId> numbers;
  llvm::DenseSet<SnapshotId> seen;
  for (std::vector<SnapshotId> open(roots.begin(), roots.end()); !open.empty();) {
    const SnapshotId id = open.back();
    open.pop_back();
    if (id == kNoSnapshot || !seen.insert(id).second) continue;
    const Snapshot& snapshot = program.snapshots[id];
    if (snapshot.number != kNoValue) numbers.push_back(snapshot.number);
    open.push_back(snapshot.base);
    llvm::append_range(open, llvm::make_second_range(snapshot.parts));
  }
  return numbers;
}

std::vector<ValueId> outputsOf(const Program& program, const CallSite& call) {
  std::vector<SnapshotId> roots = call.after;
  roots.push_back(call.result);
  std::vector<ValueId> outputs = numbersIn(program, roots);
  if (outputs.empty()) return outputs;
  const std::vector<ValueId> passed = numbersIn(program, call.before);
  const llvm::DenseSet<ValueId> old(passed.begin(), passed.end());
  std::erase_if(outputs,
                [&](ValueId id) { return program[id].op != Op::Input || old.contains(id); });
  return outputs;
}

void markUses(Program& program) {
  llvm::DenseSet<ValueId> sources;
  sources.insert_range(numbersIn(program, program.interface.before));
  for (const CallSite& call : program.calls) sources.insert_range(outputsOf(program, call));
  for (Sink& sink : program.sinks) sink.isUse = false;
  // An access says most about a value, and a size that only leaves the code says least.
  const auto rankOf = [](SinkKind kind) {
    if (kind == SinkKind::Access) return 0;
    return kind == SinkKind::Size || kind == SinkKind::Divisor ? 2 : 1;
  };
  Traversal traversal(program.values);
  for (const int rank : {0, 1})
    for (Sink& sink : program.sinks)
      if (rankOf(sink.kind) == rank)
        traversal.visit(sink.value, [&](ValueId id) { sink.isUse |= sources.contains(id); });
}

bool passesNarrowResult(const Program& program, const CallSite& call) {
  bool found = false;
  Traversal traversal(program.values);
  for (const ValueId number : numbersIn(program, call.before))
    traversal.visit(
        number, [&](ValueId id) { return !found && !program[id].type.isBool(); },
        [&](ValueId id) {
          const Value& value = program[id];
          const bool grows = value.op == Op::Add || value.op == Op::Mul || value.op == Op::Shl;
          found |= value.type.isNarrow() && (grows || program.isTruncation(id));
        });
  return found;
}

}  // namespace widthlint
