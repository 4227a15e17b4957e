#include "driver/probe/kernel/Staging.h"

#include <algorithm>
#include <set>

#include "checks/model/Traversal.h"
#include "driver/probe/device/Memory.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace widthlint::probing {
namespace {

using llvm::StringRef;

constexpr Int kLeastDataBefore = Int{8} * kGibibyte;
constexpr Int kLeastDataAfter = Int{32} * kGibibyte;
/// Even blocks that return at once take seconds by the billion.
constexpr Int kMostBlocks = powerOfTwo(25);
constexpr Int kMostData = Int{256} * kGibibyte;
/// Another buffer may have the same offsets and wider elements.
constexpr Int kWidestNeighbor = 4;

/// "view.rows[2]" and "view.rows[]" both give "view.rows".
StringRef withoutSubscript(StringRef name) {
  return name.take_while([](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; });
}

StringRef lastField(StringRef name) {
  const StringRef path = withoutSubscript(name);
  return path.substr(path.rfind('.') + 1);
}

std::optional<size_t> axisOf(StringRef name) {
  const size_t axis = StringRef("xyz").find(lastField(name));
  return axis == StringRef::npos ? std::nullopt : std::optional(axis);
}

class Stager {
 public:
  Stager(const Replay& replay, Inputs inputs, const KernelSource& source, Width hostWidth)
      : replay_(replay),
        launch_(replay.chain().launch.value_or(Launch{})),
        source_(source),
        hostWidth_(hostWidth),
        inputs_(std::move(inputs)) {}

  llvm::Expected<Staging> stage() {
    if (auto error = placeTables()) return error;
    narrow_ = replay_.run(Width::Narrow, inputs_);
    wide_ = replay_.run(Width::Wide, inputs_);
    if (auto error = setShape()) return error;
    setScalars();
    setCounters();
    staging_.setup.intended = expectation(wide_);
    staging_.setup.wrapped = expectation(narrow_);
    const Int element = replay_.elementSize();
    const auto within = [](Int bytes, Int least) {
      return llvm::alignTo(static_cast<uint64_t>(std::clamp(bytes, least, kMostData)),
                           kDataBlockBytes);
    };
    staging_.dataBefore = within(-kInt32.min() * element, kLeastDataBefore);
    staging_.dataAfter = within(replay_.offset(wide_) * element * kWidestNeighbor, kLeastDataAfter);
    return std::move(staging_);
  }

 private:
  const std::vector<Int>& hostValues() const { return hostWidth_ == Width::Wide ? wide_ : narrow_; }

  std::vector<size_t> slotsNamed(StringRef name) const {
    for (const auto simplify : {withoutSubscript, lastField}) {
      std::vector<size_t> found;
      for (size_t slot = 0; slot < source_.slots.size(); ++slot)
        if (simplify(source_.slots[slot]) == simplify(name)) found.push_back(slot);
      if (!found.empty()) return found;
    }
    // The host's expression for a buffer often has the parameter's name in it: `f(lengths).data`.
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(name.split('[').first, words, "().,&*-> ");
    for (const StringRef word : words)
      for (size_t slot = 0; slot < source_.slots.size(); ++slot)
        if (source_.slots[slot] == word) return {slot};
    return {};
  }

  /// A table holds one value throughout, so all loads from it must be able to share one.
  llvm::Error placeTables() {
    std::map<std::vector<size_t>, std::vector<size_t>> loadsBySlots;
    for (size_t i = 0; i < inputs_.size(); ++i) {
      if (replay_.input(i).kind != InputKind::Table) continue;
      const std::vector<size_t> slots = slotsNamed(replay_.input(i).name);
      if (!slots.empty()) loadsBySlots[slots].push_back(i);
      if (slots.empty() && inputs_[i] != 0) staging_.unplaced.push_back(replay_.input(i).name);
    }
    for (const auto& [slots, loads] : loadsBySlots) {
      if (!shareOneValue(loads))
        return llvm::createStringError("the witness needs different entries in the table " +
                                       source_.slots[slots.front()]);
      const Int value = inputs_[loads.front()];
      if (value != 0 && ++staging_.tableCount > kMostTables)
        return llvm::createStringError("the witness needs more than %d tables", kMostTables);
      for (const size_t slot : slots) {
        staging_.setup.slots[slot] = {static_cast<long long>(value),
                                      value != 0 ? staging_.tableCount : 0};
        tables_.insert(slot);
      }
    }
    return llvm::Error::success();
  }

  bool shareOneValue(const std::vector<size_t>& loads) {
    for (const size_t donor : loads) {
      Inputs shared = inputs_;
      for (const size_t load : loads) shared[load] = inputs_[donor];
      if (replay_.judge(shared) != replay_.judge(inputs_)) continue;
      inputs_ = std::move(shared);
      return true;
    }
    return false;
  }

  llvm::Error setShape() {
    for (size_t axis = 0; axis < 3; ++axis) {
      const auto sizeOf = [&](ValueId id) { return id == kNoValue ? 1 : hostValues()[id]; };
      const Int grid = sizeOf(launch_.grid[axis]);
      const Int block = sizeOf(launch_.block[axis]);
      if (!kUInt32.holds(grid) || !kUInt32.holds(block))
        return llvm::createStringError("no device launches a grid of that size");
      staging_.setup.grid[axis] = staging_.grid[axis] = static_cast<unsigned>(grid);
      staging_.block[axis] = static_cast<unsigned>(block);
    }
    const auto [x, y, z] = staging_.grid;
    staging_.setup.isAlone =
        Int{x} * y * z > kMostBlocks && x <= kInt32.max() && std::max(y, z) <= UINT16_MAX;
    if (staging_.setup.isAlone) staging_.grid = {1, 1, 1};
    for (size_t i = 0; i < inputs_.size(); ++i) {
      const Value& input = replay_.input(i);
      const std::optional<size_t> axis = axisOf(input.name);
      if (axis && input.kind == InputKind::BlockIndex)
        staging_.setup.block[*axis] = static_cast<unsigned>(inputs_[i]);
      if (axis && input.kind == InputKind::ThreadIndex)
        staging_.setup.thread[*axis] = static_cast<unsigned>(inputs_[i]);
    }
    return llvm::Error::success();
  }

  /// The launch's argument of that name, or else an input of that name.
  std::optional<Int> valueOf(StringRef slot) const {
    const auto names = [&](StringRef name) {
      return name == slot ||
             (name.ends_with("[]") && withoutSubscript(name) == withoutSubscript(slot));
    };
    for (const KernelArgument& argument : launch_.arguments)
      if (argument.value != kNoValue && names(argument.name)) return hostValues()[argument.value];
    for (size_t i = 0; i < inputs_.size(); ++i)
      if (replay_.input(i).name == slot) return inputs_[i];
    return std::nullopt;
  }

  /// A scalar that the chain leaves open is 1; in an array, it may well be an index, and is 0.
  void setScalars() {
    const std::vector<size_t> targets = slotsNamed(replay_.sink().target);
    for (size_t slot = 0; slot < source_.slots.size(); ++slot) {
      if (tables_.contains(slot)) continue;
      const StringRef name = source_.slots[slot];
      const Content content = llvm::is_contained(targets, slot) ? Content::Data
                              : name.ends_with("ptrs") || name.ends_with("addresses")
                                  ? Content::Addresses
                                  : Content::Indices;
      staging_.setup.slots[slot] = {
          static_cast<long long>(valueOf(name).value_or(!name.ends_with("]"))), 0, content};
    }
  }

  /// The kernel's own counters, as opposed to those of a host loop around the launch.
  std::vector<ValueId> deviceCounters() const {
    Traversal traversal(replay_.chain().nodes);
    const auto passOver = [&](ValueId id) {
      if (id != kNoValue) traversal.visit(id, [](ValueId) {});
    };
    for (const KernelArgument& argument : launch_.arguments) passOver(argument.value);
    std::ranges::for_each(launch_.grid, passOver);
    std::vector<ValueId> roots = replay_.chain().guards;
    roots.insert(roots.begin(), {replay_.sink().value, replay_.sink().context});
    std::vector<ValueId> counters;
    for (const ValueId root : roots) {
      if (root == kNoValue) continue;
      traversal.visit(root, [&](ValueId id) {
        if (replay_.node(id).op == Op::Counter) counters.push_back(id);
      });
    }
    return counters;
  }

  /// The right moment is told by the counters' values. A counter that wraps, or that the kernel
  /// does not report, cannot tell it; then the iterations before it are skipped by their number.
  void setCounters() {
    KernelSetup& setup = staging_.setup;
    std::set<size_t> told;
    std::set<size_t> untold;
    for (const ValueId id : deviceCounters()) {
      const std::optional<size_t> iteration = replay_.iterationOf(id);
      if (!iteration) continue;
      const auto reported = std::ranges::find(source_.counters, replay_.node(id).name);
      const auto which = reported - source_.counters.begin();
      const bool tells = reported != source_.counters.end() && narrow_[id] == wide_[id] &&
                         (setup.counterMask >> which & 1) == 0;
      (tells ? told : untold).insert(*iteration);
      if (!tells) continue;
      setup.counters[which] = static_cast<long long>(wide_[id]);
      setup.counterMask |= 1LL << which;
    }
    const bool afterStep = replay_.sink().kind == SinkKind::LoopStep;
    for (const size_t iteration : untold)
      if (!told.contains(iteration) && replay_.input(iteration).kind == InputKind::Iteration)
        setup.hitsToSkip =
            std::max(setup.hitsToSkip, static_cast<long long>(inputs_[iteration] + afterStep));
  }

  Expectation expectation(const std::vector<Int>& values) const {
    const Sink& sink = replay_.sink();
    Expectation expected{static_cast<long long>(values[sink.value]), 0, 0};
    if (sink.kind == SinkKind::Access) {
      expected.address = static_cast<uint64_t>(replay_.offset(values) * replay_.elementSize());
    } else if (sink.context != kNoValue) {
      dependsOn(replay_.chain().nodes, sink.context, [&](ValueId id) {
        const Value& node = replay_.node(id);
        if (!isComparison(node.op)) return false;
        expected.other =
            static_cast<long long>(values[node.operands[node.operands[0] == sink.value]]);
        return true;
      });
    }
    return expected;
  }

  const Replay& replay_;
  Launch launch_;
  const KernelSource& source_;
  Width hostWidth_;
  Inputs inputs_;
  std::vector<Int> narrow_;
  std::vector<Int> wide_;
  std::set<size_t> tables_;
  Staging staging_;
};

}  // namespace

llvm::Expected<Staging> stageKernel(const Replay& replay, const Inputs& inputs,
                                    const KernelSource& source, Width hostWidth) {
  return Stager(replay, inputs, source, hostWidth).stage();
}

bool wrapsOnHost(const Replay& replay, const Inputs& inputs) {
  if (!replay.chain().launch) return false;
  const std::vector<Int> narrow = replay.run(Width::Narrow, inputs);
  const std::vector<Int> wide = replay.run(Width::Wide, inputs);
  return std::ranges::any_of(replay.chain().launch->arguments, [&](const KernelArgument& argument) {
    const ValueId id = argument.value;
    return id != kNoValue && narrow[id] != replay.node(id).type.wrap(wide[id]);
  });
}

}  // namespace widthlint::probing
