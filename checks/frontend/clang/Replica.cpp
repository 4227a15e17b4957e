// A loop's body and a kernel are lowered once, for one iteration of one thread. What they store is
// read by others, which need the stored arithmetic with that iteration or thread left open.

#include "checks/frontend/clang/Replica.h"

namespace widthlint {
namespace {

/// Past this many values, the rest of a replica is unknown.
constexpr size_t kMostValues = 256;

}  // namespace

ValueId Replica::of(ValueId id) {
  if (id < first_ || builder_[id].op == Op::Constant) return id;
  if (const auto known = done_.find(id); known != done_.end()) return known->second;
  Value value = builder_[id];
  ValueId twin = id;
  if (value.op == Op::Input) {
    if (differs_(value.kind) && !variables_.isPlaceholder(id)) {
      twin = builder_.add(std::move(value));
      variables_.shareUpdate(id, twin);
    }
  } else if (done_.size() > kMostValues) {
    twin = builder_.input(InputKind::Unknown, value.name, value.type, value.origin);
  } else {
    for (unsigned index = 0; index < operandCount(value.op); ++index)
      value.operands[index] = of(value.operands[index]);
    if (value.operands != builder_[id].operands) twin = rebuild(std::move(value));
  }
  return done_[id] = twin;
}

/// Conditions are folded, since a constant index often decides them.
ValueId Replica::rebuild(Value value) {
  const auto [a, b, c] = value.operands;
  if (value.op == Op::Not) return builder_.logicalNot(a);
  if (value.op == Op::Select) return builder_.select(a, b, c, value.origin);
  if (value.op == Op::Convert) return builder_.convert(a, value.type, value.origin);
  if (value.type.isBool() && operandCount(value.op) == 2)
    return builder_.convert(builder_.binaryIn(builder_.typeOf(a), value.op, a, b, value.origin),
                            kBool);
  return builder_.add(std::move(value));
}

}  // namespace widthlint
