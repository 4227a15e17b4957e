#pragma once

// Values share their operands and lie thousands deep, so a walk must see each once and cannot
// recurse.

#include <span>
#include <unordered_set>

#include "checks/model/Program.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"

namespace widthlint {

inline std::span<const ValueId> operandsOf(const Value& value) {
  return std::span(value.operands).first(operandCount(value.op));
}

/// Visits each value once, operands first, across any number of roots. It keeps its own stack,
/// since a chain can be deeper than a thread's.
class Traversal {
 public:
  explicit Traversal(const std::vector<Value>& values) : values_(values) {}

  /// Values for which `enter` is false are passed over, with all that only they lead to.
  template <typename Enter, typename Leave>
  void visit(ValueId root, Enter enter, Leave leave) {
    llvm::SmallVector<std::pair<ValueId, unsigned>, 32> stack;
    const auto push = [&](ValueId id) {
      if (saw(id)) return;
      // Operands come before their users, so the first root nearly always sets the size.
      if (id >= seen_.size()) seen_.resize(id + 1);
      seen_.set(id);
      if (enter(id)) stack.emplace_back(id, 0);
    };
    push(root);
    while (!stack.empty()) {
      const ValueId id = stack.back().first;
      const unsigned next = stack.back().second++;
      if (next < operandCount(values_[id].op)) {
        push(values_[id].operands[next]);
      } else {
        stack.pop_back();
        leave(id);
      }
    }
  }

  template <typename Leave>
  void visit(ValueId root, Leave leave) {
    visit(root, [](ValueId) { return true; }, leave);
  }

  bool saw(ValueId id) const { return id < seen_.size() && seen_[id]; }

 private:
  const std::vector<Value>& values_;
  llvm::BitVector seen_;
};

/// Whether `root`, or any value that it is computed from, satisfies `test`.
template <typename Test>
bool dependsOn(const std::vector<Value>& values, ValueId root, Test test) {
  bool found = false;
  Traversal(values).visit(
      root, [&](ValueId id) { return !(found = found || test(id)); }, [](ValueId) {});
  return found;
}

/// Whether `root` is computed from anything but constants, known or not.
inline bool variesAtRunTime(const Program& program, ValueId root) {
  return dependsOn(program.values, root, [&](ValueId id) {
    return program[id].op == Op::Input && program[id].kind != InputKind::Tunable;
  });
}

}  // namespace widthlint
