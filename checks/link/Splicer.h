#pragma once

// Puts a callee's program into its caller's, at a call that left the file. The callee's inputs
// become names for the caller's values, part by part; its outputs define the caller's inputs.

#include "checks/link/Project.h"
#include "checks/model/Builder.h"

namespace widthlint {

class Splicer {
 public:
  explicit Splicer(Body caller);

  const Program& program() const { return builder_.program(); }

  /// The callee's result, what it writes, and the conditions under which it returns. Add the calls
  /// in their order, and before any sinks.
  void addEffects(size_t call, const Body& callee);
  /// The open sinks of the callee, which is a function of `home`, in this caller's context.
  void addOpenSinks(size_t call, const Body& callee, const Fragment& home, Project& project);
  /// The sinks that show how the callee uses its parameters. Only the caller's own arithmetic on
  /// the way to them is asked about.
  void addUses(size_t call, const Body& callee);

  /// Lets the effects so far bear on the sinks and later calls. Adding sinks or finishing does too.
  void applyExits();
  /// Whether what was added bears on a sink that is open now.
  bool affectsOpenSinks() const { return affectsOpenSinks_; }

  Body finish() &&;

 private:
  /// Where a copy of the callee's program stands in the caller's.
  struct Copy {
    const Program& callee;
    ValueId values;
    OriginId origins;
    std::vector<GuardId> guards;
    LaunchId launches = 0;

    ValueId value(ValueId id) const { return id == kNoValue ? id : id + values; }
    OriginId origin(OriginId id) const { return id == kNoOrigin ? id : id + origins; }
    GuardId guard(GuardId id) const { return id == kUnreachable ? id : guards[id]; }
  };

  /// What holds after a call. `guards` are those of a Copy, outermost first.
  struct Exit {
    size_t call;
    std::vector<GuardId> guards;
    bool isNever;
  };

  /// `call` is the one at `index`, with its arguments in the order of the parameters.
  Copy copy(size_t index, const CallSite& call, const Body& callee);
  void orderArguments(CallSite& call, const Body& callee, const Fragment& home, Project& project);
  void copyLaunches(Copy& copy, const CallSite& call);
  void addSinks(const Copy& copy, const CallSite& call, bool areUses);
  void bind(const Copy& copy, SnapshotId parameter, SnapshotId argument, OriginId origin,
            bool isChecked, std::set<SnapshotId>& bound);
  void bindNumber(ValueId input, ValueId value, OriginId origin, bool isChecked);
  void defineOutputs(const Copy& copy, SnapshotId output, SnapshotId given,
                     const std::set<ValueId>& fresh, unsigned depth);
  GuardId afterCalls(GuardId guard, size_t calls);

  Builder builder_;
  llvm::DenseMap<uint32_t, uint32_t> tensors_;  ///< From a callee's to the caller's.
  std::vector<Origin> origins_;
  size_t ownSinks_;
  std::vector<Exit> exits_;
  std::set<ValueId> defined_;
  std::map<std::tuple<GuardId, GuardId, size_t>, GuardId> extended_;
  bool areExitsApplied_ = false;
  bool affectsOpenSinks_ = false;
};

}  // namespace widthlint
