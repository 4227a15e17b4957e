#include "checks/analysis/Replay.h"

#include "checks/analysis/Hashes.h"
#include "checks/model/Differences.h"
#include "checks/model/Traversal.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Allocator.h"

namespace widthlint {
namespace {

using Side = std::optional<Int> Evaluation::*;

std::optional<Int> evaluateSide(const Chain& chain, const Value& node,
                                const std::vector<Evaluation>& known, Side side) {
  std::array<std::optional<Int>, 3> operands{0, 0, 0};
  for (unsigned index = 0; index < operandCount(node.op); ++index)
    operands[index] = known[node.operands[index]].*side;
  const auto [a, b, c] = operands;
  if (node.op == Op::Select) return a ? (*a != 0 ? b : c) : std::nullopt;
  if (node.type.isBool() && (node.op == Op::And || node.op == Op::Or))
    if (const Int decisive = node.op == Op::Or; a == decisive || b == decisive) return decisive;
  if (!a || !b || !c) return std::nullopt;
  if (side == &Evaluation::machine || isWideHashProduct(chain.nodes, node))
    return applyMachine(node.op, node.type, *a, *b, *c);
  const auto isBelowZero = [&](ValueId id) {
    return known[id].ideal < 0 && chain.nodes[id].type == kUInt64;
  };
  if ((*a < 0 || *b < 0) && !takesNegative(node) && node.op != Op::And && node.op != Op::Rem &&
      std::ranges::any_of(operandsOf(node), isBelowZero))
    return std::nullopt;
  const std::optional<Int> ideal = applyIdeal(node.op, *a, *b, *c);
  if (!ideal || !node.type.isWide()) return ideal;
  return leastIdealOf(node) <= *ideal && *ideal <= node.type.max() ? ideal : std::nullopt;
}

class ExcerptWriter {
 public:
  explicit ExcerptWriter(const Program& program) : program_(program), traversal_(program.values) {}

  ValueId node(ValueId root) {
    if (root == kNoValue) return root;
    traversal_.visit(root, [&](ValueId id) { write(id); });
    return excerpt.nodeOf[root];
  }

  Excerpt excerpt;

 private:
  void write(ValueId id) {
    Value value = program_[id];
    for (unsigned index = 0; index < operandCount(value.op); ++index)
      value.operands[index] = excerpt.nodeOf[value.operands[index]];
    if (value.op == Op::Copy && value.name.empty()) {
      excerpt.nodeOf[id] = value.operands[0];
      return;
    }
    value.origin = kNoOrigin;
    value.isBoundsTest = false;
    if (value.op == Op::Input) {
      excerpt.inputs.emplace_back(id, excerpt.chain.nodes.size());
      if (value.name.empty()) value.name = "unknown";
      if (const unsigned uses = ++nameUses_[value.name]; uses > 1)
        value.name += "#" + std::to_string(uses);
    }
    excerpt.nodeOf[id] = static_cast<ValueId>(excerpt.chain.nodes.size());
    excerpt.chain.nodes.push_back(std::move(value));
  }

  const Program& program_;
  Traversal traversal_;
  llvm::StringMap<unsigned, llvm::BumpPtrAllocator> nameUses_;
};

}  // namespace

void update(const Chain& chain, std::vector<Evaluation>& values, ValueId first) {
  for (ValueId id = first; id < chain.nodes.size(); ++id) {
    const Value& node = chain.nodes[id];
    if (node.op == Op::Constant)
      values[id] = {node.low, node.low};
    else if (node.op != Op::Input)
      values[id] = {evaluateSide(chain, node, values, &Evaluation::ideal),
                    evaluateSide(chain, node, values, &Evaluation::machine)};
  }
}

std::vector<Evaluation> evaluate(const Chain& chain, const std::map<std::string, Int>& inputs) {
  std::vector<Evaluation> values(chain.nodes.size());
  for (ValueId id = 0; id < values.size(); ++id)
    if (const Value& node = chain.nodes[id]; node.op == Op::Input)
      if (const auto given = inputs.find(node.name); given != inputs.end())
        values[id] = {given->second, given->second};
  update(chain, values);
  return values;
}

Excerpt excerptOf(const Program& program, const Sink& sink, std::span<const ValueId> guards) {
  ExcerptWriter writer(program);
  Chain& chain = writer.excerpt.chain;
  chain.sink = {sink.kind, writer.node(sink.value), kNoOrigin, sink.elementSize, sink.target,
                sink.limit};
  if (sink.kind != SinkKind::Access) chain.sink.context = writer.node(sink.context);
  for (const ValueId guard : guards) chain.guards.push_back(writer.node(guard));
  if (sink.launch != kOnHost) {
    Launch launch = program.launches[sink.launch];
    launch.origin = kNoOrigin;
    for (ValueId& size : launch.grid) size = writer.node(size);
    for (ValueId& size : launch.block) size = writer.node(size);
    for (KernelArgument& argument : launch.arguments) argument.value = writer.node(argument.value);
    chain.launch = std::move(launch);
  }
  return std::move(writer.excerpt);
}

}  // namespace widthlint
