#include "checks/analysis/Loops.h"

#include "checks/model/Traversal.h"

namespace widthlint {

std::vector<ValueId> loopExitsFor(const Program& program, const Sink& sink,
                                  std::span<const ValueId> guards) {
  std::vector<ValueId> exits;
  if (program.loops.empty()) return exits;
  Traversal used(program.values);
  used.visit(sink.value, [](ValueId) {});
  for (const ValueId guard : guards) used.visit(guard, [](ValueId) {});
  for (const CountedLoop& loop : program.loops) {
    if (loop.isLast == kNoValue || !used.saw(loop.iteration)) continue;
    const bool isInside = program.isUnder(sink.guard, loop.inside);
    if (!isInside && program.isUnder(sink.guard, loop.outside)) exits.push_back(loop.isLast);
  }
  return exits;
}

bool reachesIterations(const Program& program, const Excerpt& excerpt,
                       const std::vector<Evaluation>& reached) {
  const Chain& chain = excerpt.chain;
  for (const CountedLoop& loop : program.loops) {
    const auto test = excerpt.nodeOf.find(loop.test);
    const auto iteration = excerpt.nodeOf.find(loop.iteration);
    if (test == excerpt.nodeOf.end() || iteration == excerpt.nodeOf.end()) continue;
    const Int completed = reached[iteration->second].ideal.value_or(0);
    if (completed == 0 || reached[test->second].machine != 1) continue;

    // A counter that has not wrapped moves one way, so two iterations stand for those between.
    std::vector<Evaluation> values = reached;
    for (const Int count : {Int{0}, completed - 1}) {
      values[iteration->second] = {count, count};
      update(chain, values, iteration->second);
      const auto hasWrapped = [&](ValueId id) {
        const Value& node = chain.nodes[id];
        if (node.op != Op::Counter || node.operands[2] != iteration->second) return false;
        const std::optional<Int> start = values[node.operands[0]].machine;
        const std::optional<Int> step = values[node.operands[1]].machine;
        return !start || !step || values[id].machine != applyIdeal(node.op, *start, *step, count);
      };
      if (values[test->second].machine != 1 || dependsOn(chain.nodes, test->second, hasWrapped))
        return false;
    }
  }
  return true;
}

}  // namespace widthlint
