// A program follows one thread. A shuffle hands it the value of another, which may have taken other
// branches: after `if (lane == 0) offset = row * cols`, lane 1 gets a product that it never made.
// So the value is computed again from a second set of thread indices.

#include "checks/model/Lanes.h"

#include <algorithm>

#include "checks/model/Substitution.h"
#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

class OtherLane {
 public:
  OtherLane(Builder& builder, llvm::function_ref<bool(ValueId)> differs)
      : builder_(builder), differs_(differs), traversal_(builder.program().values) {}

  /// `root` itself, if all lanes agree on it.
  ValueId valueOf(ValueId root) {
    // A counter belongs to its loop, which is not repeated.
    const auto canRepeat = [&](ValueId id) { return builder_[id].op != Op::Counter; };
    traversal_.visit(root, canRepeat, [&](ValueId id) { repeat(id); });
    return twins_.lookup_or(root, root);
  }

  std::vector<ValueId> testsOnRepeatedInputs() const {
    const Program& program = builder_.program();
    Traversal traversal(program.values);
    llvm::DenseSet<ValueId> bearing;
    std::vector<ValueId> tests;
    for (GuardId id = builder_.guard(); id != kAlways; id = program.guards[id].parent) {
      const ValueId test = program.guards[id].condition;
      traversal.visit(test, [&](ValueId part) {
        const auto bears = [&](ValueId operand) { return bearing.contains(operand); };
        if (twins_.contains(part) || std::ranges::any_of(operandsOf(program[part]), bears))
          bearing.insert(part);
      });
      if (bearing.contains(test)) tests.push_back(test);
    }
    return tests;
  }

 private:
  void repeat(ValueId id) {
    ValueId twin =
        withOperands(builder_, id, [&](ValueId used) { return twins_.lookup_or(used, used); });
    if (builder_[id].op == Op::Input && differs_(id)) {
      twin = builder_.add(builder_[id]);
      builder_.edit(twin).name += " of the source lane";
    }
    if (twin != id) twins_[id] = twin;
  }

  Builder& builder_;
  llvm::function_ref<bool(ValueId)> differs_;
  Traversal traversal_;
  llvm::DenseMap<ValueId, ValueId> twins_;
};

}  // namespace

ValueId inAnotherLane(Builder& builder, ValueId value, llvm::function_ref<bool(ValueId)> differs) {
  // A reduction doubles its value with each shuffle.
  constexpr unsigned kMostValues = 2000;
  unsigned size = 0;
  if (dependsOn(builder.program().values, value, [&](ValueId) { return ++size > kMostValues; }))
    return kNoValue;
  OtherLane other(builder, differs);
  const ValueId result = other.valueOf(value);
  if (result == value || !builder.reachable()) return result;
  // The source takes part in the shuffle, so it has passed the same tests. Only those that bear on
  // the value are repeated, or each shuffle would double the path condition.
  for (const ValueId test : other.testsOnRepeatedInputs())
    builder.assume(other.valueOf(test), kNoOrigin);
  return result;
}

}  // namespace widthlint
