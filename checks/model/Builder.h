#pragma once

#include <map>
#include <span>

#include "checks/model/Program.h"
#include "llvm/ADT/DenseMap.h"

namespace widthlint {

/// Builds a Program along one path at a time. Front ends walk both arms of a branch, one after
/// the other, and move the current guard with assume(), setGuard() and join().
class Builder {
 public:
  explicit Builder(OriginId entry) { program_.entry = entry; }
  /// Goes on with a finished program; end with release().
  explicit Builder(Program program)
      : program_(std::move(program)), launchOfGuard_(program_.guards.size(), kOnHost) {}

  const Value& operator[](ValueId id) const { return program_[id]; }
  const Program& program() const { return program_; }
  IntType typeOf(ValueId id) const { return program_[id].type; }
  std::optional<Int> constantOf(ValueId id) const;

  /// Adds a value as it is, with no folding and no sink.
  ValueId add(Value value);
  ValueId constant(Int value, IntType type);
  ValueId truth(bool value) { return constant(value, kBool); }
  /// An input that may take any non-negative value of its type.
  ValueId input(InputKind kind, std::string name, IntType type, OriginId origin);
  ValueId input(InputKind kind, std::string name, IntType type, OriginId origin, Int low, Int high);
  /// Gives `value` a name and a place in the source: a step of the trace.
  ValueId copy(ValueId value, std::string name, OriginId origin);
  /// Turns an input into a name for `value`, for a size whose parts are met only after it.
  void define(ValueId input, ValueId value);
  /// Records what `input` measures. A `tensor` of 0 gets its number here.
  void markAxis(ValueId input, uint32_t& tensor, Measure measure, int8_t position) {
    if (tensor == 0) tensor = input + 1;
    edit(input).axis = {tensor, measure, position};
  }
  void markWidthAsGuessed(ValueId id) { edit(id).isWidthGuessed = true; }
  Program& edit() { return program_; }
  Value& edit(ValueId id) { return program_.values[id]; }
  /// To `u1`, this is a test against zero.
  ValueId convert(ValueId value, IntType type, OriginId origin = kNoOrigin);
  ValueId negate(ValueId value, OriginId origin);
  /// Arithmetic or a comparison, after C's usual conversions.
  ValueId binary(Op op, ValueId a, ValueId b, OriginId origin = kNoOrigin);
  /// The same with both operands converted to `type`, for languages with other rules.
  ValueId binaryIn(IntType type, Op op, ValueId a, ValueId b, OriginId origin = kNoOrigin);
  ValueId select(ValueId condition, ValueId a, ValueId b, OriginId origin = kNoOrigin);
  ValueId logicalNot(ValueId condition);
  ValueId both(ValueId a, ValueId b);
  ValueId either(ValueId a, ValueId b);

  GuardId guard() const { return guard_; }
  void setGuard(GuardId guard) { guard_ = guard; }
  bool reachable() const { return guard_ != kUnreachable; }
  /// Narrows the current path to where `condition` holds.
  void assume(ValueId condition, OriginId origin);
  /// The same for the other arm; reports then say that the source at `origin` is false.
  void assumeNot(ValueId condition, OriginId origin);
  /// `condition`, or that the build drops assertions: all that an `assert` tells.
  ValueId asserted(ValueId condition);
  /// Whether `what` happens, as in "'a' and 'b' are one object": something that code rarely does,
  /// and that no fact rules out. No proof may rely on its absence, but a fault that needs it is
  /// low.
  ValueId exception(const std::string& what, InputKind kind = InputKind::Exception);
  /// Records `sink` for the case that `what` happens.
  void addSinkIf(const std::string& what, Sink sink);
  /// The guard that holds where any of `paths` arrives.
  GuardId join(std::span<const GuardId> paths);
  /// What must hold, beyond the current guard, for `other` to have held as well.
  ValueId conditionFor(GuardId other);

  /// Records `sink` on the current path and in the current launch. Bounds tests, loop steps and
  /// divisors are found without this.
  void addSink(Sink sink);

  /// A kernel's view of its launch, all `u32`.
  struct Coordinates {
    std::array<ValueId, 3> gridSize, blockSize, blockIndex, threadIndex;
  };
  /// Starts device code. Sizes that `launch` leaves empty become inputs; the others become sinks.
  /// The device's limits are assumed from here on, so restore the guard after leaveKernel().
  Coordinates enterKernel(Launch launch);
  void addKernelArgument(std::string name, ValueId value);
  void leaveKernel() { launch_ = kOnHost; }
  LaunchId launch() const { return launch_; }
  bool inKernel() const { return launch_ != kOnHost; }
  /// Whether a condition that is built now may be what ends a loop.
  bool mayEndLoop() const { return loopsWithoutTest_ > 0; }

  SnapshotId addSnapshot(Snapshot snapshot);
  void replaceSnapshot(SnapshotId id, Snapshot snapshot) {
    program_.snapshots[id] = std::move(snapshot);
  }
  void setPart(SnapshotId whole, const std::string& key, SnapshotId part);
  /// Unless it is a launch, the call runs in the current one.
  void addCall(CallSite call);
  void setInterface(Interface interface) { program_.interface = std::move(interface); }
  /// For what a launch ensures of its sizes and indices.
  void assumeOrder(Op op, ValueId a, ValueId b);
  /// For code on the current path that could hide a fault, and is not followed.
  void addGap(GapKind kind, OriginId origin, std::string reason);

  Program finish() &&;
  Program release() && { return std::move(program_); }

 private:
  friend class Variables;

  ValueId logic(Op op, ValueId a, ValueId b);
  ValueId addLogic(Op op, ValueId a, ValueId b);
  bool areOpposite(ValueId a, ValueId b) const;
  GuardId shortcutFrom(GuardId id);
  GuardId ancestorAt(GuardId id, unsigned depth);
  GuardId commonAncestor(GuardId a, GuardId b);
  ValueId conditionBetween(GuardId ancestor, GuardId descendant);
  ValueId launchSize(ValueId given, InputKind kind, unsigned axis, OriginId origin);

  Program program_;
  GuardId guard_ = kAlways;
  LaunchId launch_ = kOnHost;
  unsigned loopsWithoutTest_ = 0;
  ValueId isRelease_ = kNoValue;
  std::map<std::string, ValueId> exceptions_;
  std::map<std::tuple<Int, uint8_t, bool>, ValueId> constants_;
  /// Path conditions are asked for again and again, so each is built once.
  llvm::DenseMap<std::tuple<Op, ValueId, ValueId>, ValueId> logic_;
  llvm::DenseMap<std::pair<GuardId, GuardId>, ValueId> paths_;
  std::vector<LaunchId> launchOfGuard_{kOnHost};
  std::vector<GuardId> shortcuts_{kAlways};
};

}  // namespace widthlint
