#include "driver/report/Essentials.h"

#include <algorithm>
#include <tuple>

#include "checks/model/Traversal.h"
#include "driver/report/Report.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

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

std::vector<TraceStep> keySteps(const Finding& finding, size_t most) {
  std::vector<TraceStep> steps = essentialSteps(finding.trace);
  // The marked source line already shows the step that the finding stands at.
  std::erase_if(steps,
                [&](const TraceStep& step) { return !step.narrow || step.site == finding.site; });
  const auto distanceOf = [&](const TraceStep& step) {
    return std::pair(step.site.file != finding.site.file,
                     std::abs(int64_t{step.site.line} - finding.site.line));
  };
  while (steps.size() > most) steps.erase(std::ranges::max_element(steps, {}, distanceOf));
  return steps;
}

EssentialInputs essentialInputs(const Finding& finding) {
  EssentialInputs essential;
  if (!finding.chain) {
    essential.sizes.assign(finding.witness->inputs.begin(), finding.witness->inputs.end());
    return essential;
  }
  const Chain& chain = *finding.chain;
  Traversal used(chain.nodes);
  const auto addValues = [&](ValueId root) {
    used.visit(root, [&](ValueId id) { return !chain.nodes[id].type.isBool(); }, [](ValueId) {});
  };
  addValues(chain.sink.value);
  // The sizes that bound its positions matter too, the innermost tests first.
  for (const ValueId guard : llvm::reverse(chain.guards)) {
    const Value& test = chain.nodes[guard];
    if (isOrdering(test.op) && dependsOn(chain.nodes, test.operands[0], [&](ValueId id) {
          return chain.nodes[id].op == Op::Input && isCoordinate(chain.nodes[id].kind) &&
                 used.saw(id);
        }))
      addValues(test.operands[1]);
  }
  for (const auto [id, node] : llvm::enumerate(chain.nodes)) {
    const auto given = finding.witness->inputs.find(node.name);
    if (node.op != Op::Input || !used.saw(id) || given == finding.witness->inputs.end()) continue;
    // Inputs of one name are numbered, as in `table[...]#2`.
    const auto [stem, number] = llvm::StringRef(node.name).rsplit('#');
    const llvm::StringRef name = llvm::all_of(number, llvm::isDigit) ? stem : node.name;
    const Int value = given->second;
    const bool isAbsent =
        ((isCoordinate(node.kind) || name.contains(".stride_gap(")) && value == 0) ||
        (name.ends_with("other_sizes") && value == 1);
    EssentialInputs::Values& values =
        isCoordinate(node.kind) ? essential.coordinates : essential.sizes;
    if (const std::pair entry(name.str(), value); !isAbsent && !llvm::is_contained(values, entry))
      values.push_back(entry);
  }
  std::ranges::sort(essential.sizes);
  std::ranges::sort(essential.coordinates);
  return essential;
}

std::string describeRepair(const Finding& finding, SourceCache& sources) {
  if (const auto lack = describeLackOfFix(finding); lack || !finding.fix) return lack.value_or("");
  const std::vector<Edit>& edits = finding.fix->edits;
  const std::optional<SourceCache::Edited> shown = sources.nearestEdited(finding.site, edits);
  if (!shown) return "--fix makes " + counted(edits.size(), "edit");
  std::string text = shown->text;
  if (shown->line != finding.site.line) text = "line " + std::to_string(shown->line) + ": " + text;
  if (shown->edits < edits.size())
    text += "  (and " + counted(edits.size() - shown->edits, "more edit") + ")";
  return text;
}

}  // namespace widthlint
