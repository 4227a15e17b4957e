#include "checks/analysis/Guards.h"

#include <algorithm>
#include <unordered_map>

#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

/// Groups values that share an input.
class Components {
 public:
  explicit Components(const Program& program) : program_(program), traversal_(program.values) {}

  /// Adds `root`, and says whether it is computed from an unknown value.
  bool add(ValueId root) {
    traversal_.visit(root, [&](ValueId id) {
      const Value& value = program_[id];
      Node node{id, value.op == Op::Input && value.kind == InputKind::Unknown,
                value.op == Op::Input};
      for (const ValueId operand : operandsOf(value)) {
        const Node used = nodes_[operand];
        node.isUnknown |= used.isUnknown;
        node.hasInput |= used.hasInput;
      }
      nodes_[id] = node;
      for (const ValueId operand : operandsOf(value))
        if (nodes_[operand].hasInput) nodes_[find(operand)].parent = find(id);
    });
    return nodes_[root].isUnknown;
  }

  ValueId find(ValueId id) {
    while (nodes_[id].parent != id) id = nodes_[id].parent = nodes_[nodes_[id].parent].parent;
    return id;
  }

 private:
  struct Node {
    ValueId parent;
    bool isUnknown;
    bool hasInput;
  };

  const Program& program_;
  Traversal traversal_;
  std::unordered_map<ValueId, Node> nodes_;
};

}  // namespace

std::vector<ValueId> guardsOf(const Program& program, const Sink& sink) {
  std::vector<ValueId> guards;
  for (GuardId id = sink.guard; id != kAlways; id = program.guards[id].parent)
    guards.push_back(program.guards[id].condition);
  std::ranges::reverse(guards);

  Components components(program);
  components.add(sink.value);
  for (const ValueId guard : guards) components.add(guard);
  std::erase_if(guards, [&](ValueId guard) {
    return components.add(guard) && !program[guard].isBoundsTest &&
           components.find(guard) != components.find(sink.value);
  });
  return guards;
}

}  // namespace widthlint
