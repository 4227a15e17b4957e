#include "checks/explain/Positions.h"

#include <algorithm>

#include "checks/analysis/Replay.h"
#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

/// Whether the value is the block's index, scaled only by the block's size and by constants.
bool isFlatPosition(const Program& program, ValueId id, const Launch& launch) {
  bool usesBlock = false;
  bool usesOthers = false;
  Traversal(program.values)
      .visit(
          id, [&](ValueId part) { return !usesOthers && part != launch.block[0]; },
          [&](ValueId part) {
            const Value& value = program[part];
            if (value.op == Op::Input && value.name == "blockIdx.x")
              usesBlock = true;
            else if (value.op == Op::Input)
              usesOthers |=
                  value.kind != InputKind::ThreadIndex && value.kind != InputKind::Tunable;
            else
              usesOthers |= value.op == Op::Div || value.op == Op::Rem || value.op == Op::Counter;
          });
  return usesBlock && !usesOthers;
}

bool leavesItsType(const Program& program, ValueId id, std::map<std::string, Int> inputs) {
  const Chain chain = excerptOf(program, {.value = id}, {}).chain;
  for (const Value& node : chain.nodes)
    if (node.op == Op::Input)
      inputs.try_emplace(node.name, std::clamp<Int>(1, node.low, node.high));
  return evaluate(chain, inputs)[chain.sink.value].ideal > program[id].type.max();
}

bool isNarrowVariable(const Value& value) {
  return value.op == Op::Copy && !value.name.empty() && value.origin != kNoOrigin &&
         value.type.isNarrow();
}

std::vector<ValueId> positionsInGrid(const Program& program, const Sink& grid,
                                     const Witness& witness) {
  const auto launch = std::ranges::find_if(
      program.launches, [&](const Launch& each) { return each.grid[0] == grid.value; });
  if (launch == program.launches.end()) return {};
  std::map<std::string, Int> inputs = witness.inputs;
  inputs["blockIdx.x"] = 2 * witness.intended;

  std::vector<ValueId> positions;
  Traversal traversal(program.values);
  for (const Sink& sink : program.sinks) {
    if (sink.launch != launch - program.launches.begin()) continue;
    traversal.visit(sink.value, [&](ValueId id) {
      if (isNarrowVariable(program[id]) && isFlatPosition(program, id, *launch) &&
          leavesItsType(program, id, inputs))
        positions.push_back(id);
    });
  }
  return positions;
}

std::vector<ValueId> positionsBelowBound(const Program& program, const Sink& test,
                                         const Witness& witness) {
  const ValueId comparison = program.skipNots(test.context);
  const auto isCoordinateInput = [&](ValueId id) {
    return program[id].op == Op::Input && isCoordinate(program[id].kind);
  };
  if (!isOrdering(program[comparison].op) ||
      dependsOn(program.values, test.value, isCoordinateInput))
    return {};
  const auto [left, right, unused] = program[comparison].operands;
  ValueId position = left == test.value ? right : left;
  while (program[position].op == Op::Convert) position = program[position].operands[0];
  if (!isNarrowVariable(program[position]) || witness.intended <= program[position].type.max())
    return {};
  return {position};
}

}  // namespace

std::vector<ValueId> positionsUnder(const Program& program, const Sink& sink,
                                    const Witness& witness) {
  if (sink.kind == SinkKind::Launch) return positionsInGrid(program, sink, witness);
  if (sink.kind == SinkKind::BoundsTest) return positionsBelowBound(program, sink, witness);
  return {};
}

}  // namespace widthlint
