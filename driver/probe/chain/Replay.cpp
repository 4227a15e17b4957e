#include "driver/probe/chain/Replay.h"

#include <algorithm>

#include "checks/model/Traversal.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint::probing {
namespace {

/// Every number becomes an int64, except constants such as SIZE_MAX that only a uint64 holds.
Chain widened(Chain chain) {
  for (Value& node : chain.nodes) {
    if (node.type.isBool()) continue;
    const bool passesOn = node.op == Op::Copy || node.op == Op::Convert;
    const bool isHuge = node.op == Op::Constant
                            ? node.low > kInt64.max()
                            : passesOn && chain.nodes[node.operands[0]].type == kUInt64;
    node.type = isHuge ? kUInt64 : kInt64;
  }
  return chain;
}

}  // namespace

Replay::Replay(Chain chain) : narrow_(std::move(chain)), wide_(widened(narrow_)) {
  for (ValueId id = 0; id < narrow_.nodes.size(); ++id)
    if (node(id).op == Op::Input) inputs_.push_back(id);
}

Inputs Replay::arrange(const std::map<std::string, Int>& named) const {
  Inputs inputs;
  for (const ValueId id : inputs_) inputs.push_back(named.at(node(id).name));
  return inputs;
}

std::vector<Int> Replay::run(Width width, const Inputs& inputs) const {
  std::vector<Int> values;
  values.reserve(narrow_.nodes.size());
  auto nextInput = inputs.begin();
  for (const Value& node : chain(width).nodes) {
    std::array<Int, 3> operands{node.op == Op::Input ? *nextInput++ : node.low};
    for (unsigned i = 0; i < operandCount(node.op); ++i) operands[i] = values[node.operands[i]];
    values.push_back(
        applyMachine(node.op, node.type, operands[0], operands[1], operands[2]).value_or(0));
  }
  return values;
}

Int Replay::offset(const std::vector<Int>& values) const {
  if (sink().kind != SinkKind::Access) return values[sink().value];
  return kInt64.wrap(values[sink().value] +
                     (sink().context == kNoValue ? 0 : values[sink().context]));
}

bool Replay::guardsHold(const std::vector<Int>& values) const {
  return std::ranges::all_of(narrow_.guards, [&](ValueId id) { return values[id] != 0; });
}

Standing Replay::judge(const Inputs& inputs) const {
  if (outOfRange(inputs)) return Standing::Invalid;
  const std::vector<Int> narrow = run(Width::Narrow, inputs);
  if (!guardsHold(narrow)) return Standing::Invalid;
  return isFault(offset(narrow), offset(run(Width::Wide, inputs))) ? Standing::Faulty
                                                                   : Standing::Sound;
}

bool Replay::isFault(Int narrow, Int wide) const {
  if (sink().kind == SinkKind::Divisor) return narrow == 0;
  if (sink().limit != 0 && narrow > sink().limit) return true;
  return kInt64.wrap(narrow) != kInt64.wrap(wide);
}

bool Replay::losesWork(const Inputs& inputs) const {
  const std::vector<Int> narrow = run(Width::Narrow, inputs);
  if (outOfRange(inputs) || guardsHold(narrow) || !guardsHold(run(Width::Wide, inputs)))
    return false;
  // A test of the sizes alone that only the original types fail is a guard against the wrap.
  return std::ranges::all_of(narrow_.guards, [&](ValueId guard) {
    return narrow[guard] != 0 || dependsOn(narrow_.nodes, guard, [&](ValueId id) {
             return node(id).op == Op::Input && isCoordinate(node(id).kind);
           });
  });
}

std::vector<ValueId> Replay::firstWrong(const Inputs& inputs) const {
  const std::vector<Int> narrow = run(Width::Narrow, inputs);
  const std::vector<Int> wide = run(Width::Wide, inputs);
  const auto isWrong = [&](ValueId id) { return kInt64.wrap(narrow[id]) != kInt64.wrap(wide[id]); };
  std::vector<ValueId> first;
  Traversal behind(narrow_.nodes);
  for (const ValueId root : {sink().value, sink().context})
    if (root != kNoValue)
      behind.visit(root, isWrong, [&](ValueId id) {
        if (llvm::none_of(std::span(node(id).operands).first(operandCount(node(id).op)), isWrong))
          first.push_back(id);
      });
  return first;
}

bool Replay::failsOnlyBySignedOverflow(const Inputs& inputs) const {
  const std::vector<ValueId> first = firstWrong(inputs);
  return !first.empty() && llvm::all_of(first, [&](ValueId id) {
    // A type below int is promoted, and then truncated, which is defined.
    return node(id).type.isSigned && node(id).type.bits >= kInt32.bits &&
           llvm::is_contained({Op::Add, Op::Sub, Op::Mul, Op::Shl, Op::Negate, Op::Counter},
                              node(id).op);
  });
}

Int Replay::limitPassedBy(const Inputs& inputs) const {
  if (sink().limit != 0) return sink().limit + 1;
  const std::vector<ValueId> first = firstWrong(inputs);
  return (first.empty() ? kInt32 : node(first.front()).type).max() + 1;
}

std::optional<size_t> Replay::outOfRange(const Inputs& inputs) const {
  for (size_t i = 0; i < inputs.size(); ++i)
    if (inputs[i] < input(i).low || inputs[i] > input(i).high || !input(i).type.holds(inputs[i]))
      return i;
  return std::nullopt;
}

std::optional<size_t> Replay::iterationOf(ValueId counter) const {
  std::optional<size_t> position;
  dependsOn(narrow_.nodes, node(counter).operands[2], [&](ValueId id) {
    if (node(id).op == Op::Input) position = std::ranges::find(inputs_, id) - inputs_.begin();
    return position.has_value();
  });
  return position;
}

}  // namespace widthlint::probing
