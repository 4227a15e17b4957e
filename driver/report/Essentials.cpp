#include "driver/report/Essentials.h"

#include <algorithm>
#include <tuple>

#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

bool isValue(const TraceStep& step) {
  return step.stage != Stage::Guard && step.stage != Stage::Launch && step.stage != Stage::Access;
}

bool shows(const TraceStep& step, const TraceStep& other) {
  if (!isValue(step) || !isValue(other) || step.bits != other.bits) return false;
  if (other.narrow && !step.narrow) return false;
  // A macro's steps appear both at its use and in its definition.
  return step.text == other.text
             ? other.narrow || step.site == other.site
             : encloses(step.site, other.site) && step.text.find(other.text) != std::string::npos;
}

}  // namespace

std::vector<TraceStep> essentialSteps(const std::vector<TraceStep>& trace) {
  std::vector<TraceStep> steps;
  for (const TraceStep& step : trace) {
    if (std::ranges::any_of(steps, [&](const TraceStep& kept) { return shows(kept, step); }))
      continue;
    std::erase_if(steps, [&](const TraceStep& kept) { return shows(step, kept); });
    steps.push_back(step);
  }
  return steps;
}

EssentialInputs essentialInputs(const Finding& finding) {
  EssentialInputs essential;
  const Chain noChain;
  const Chain& chain = finding.chain ? *finding.chain : noChain;
  Traversal sinkUses(chain.nodes);
  if (chain.sink.value != kNoValue) sinkUses.visit(chain.sink.value, [](ValueId) {});

  for (const auto& [name, value] : finding.witness->inputs) {
    const auto node = std::ranges::find_if(
        chain.nodes, [&](const Value& each) { return each.op == Op::Input && each.name == name; });
    if (node == chain.nodes.end()) {
      essential.sizes.push_back(name);
    } else if (isCoordinate(node->kind)) {
      if (value != 0) essential.coordinates.push_back(name);
    } else {
      const bool isLaunchSize =
          node->kind == InputKind::GridSize || node->kind == InputKind::BlockSize;
      if (sinkUses.saw(node - chain.nodes.begin()) || (value != 1 && !isLaunchSize))
        essential.sizes.push_back(name);
    }
  }
  return essential;
}

}  // namespace widthlint
