#include "driver/probe/SetSizes.h"

#include "driver/probe/chain/Controls.h"
#include "llvm/Support/FormatVariadic.h"

namespace widthlint::probing {
namespace {

/// The input that has this name, or whose value a variable of this name holds.
std::optional<std::string> inputNamed(const Replay& replay, const Inputs& inputs,
                                      const std::string& name) {
  for (size_t i = 0; i < inputs.size(); ++i)
    if (replay.input(i).name == name) return name;
  const std::vector<Value>& nodes = replay.chain().nodes;
  const auto named = std::ranges::find(nodes, name, &Value::name);
  if (named == nodes.end()) return std::nullopt;
  const std::vector<Int> values = replay.run(Width::Wide, inputs);
  const Value* node = &*named;
  while (node->op == Op::Copy || node->op == Op::Convert || node->op == Op::Select) {
    const size_t taken = node->op != Op::Select ? 0 : values[node->operands[0]] != 0 ? 1 : 2;
    node = &nodes[node->operands[taken]];
  }
  return node->op == Op::Input ? std::optional(node->name) : std::nullopt;
}

struct Change {
  std::set<std::string> used;
  bool setsSize = false;
  bool setsCoordinate = false;
  bool fails = false;
};

/// The witness's claimed outcome follows the change.
llvm::Expected<Change> setInputs(const Chain& chain, Witness& witness, const Sizes& sizes) {
  const Replay replay(chain);
  Inputs inputs = replay.arrange(witness.inputs);
  Change change;
  Sizes byInput;
  for (const auto& [name, value] : sizes)
    if (const std::optional<std::string> input = inputNamed(replay, inputs, name)) {
      byInput[*input] = value;
      change.used.insert(name);
    }
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Value& input = replay.input(i);
    const auto given = byInput.find(input.name);
    if (given == byInput.end()) continue;
    if (!input.type.holds(given->second))
      return llvm::createStringError("--set: " + toString(given->second) + " does not fit " +
                                     input.name + ", which is " + displayName(input.type));
    inputs[i] = given->second;
    (isCoordinate(input.kind) ? change.setsCoordinate : change.setsSize) = true;
  }
  if (change.setsSize && !change.setsCoordinate) inputs = failingElementOf(replay, inputs);
  change.fails = replay.judge(inputs) == Standing::Faulty || replay.losesWork(inputs);
  if (byInput.empty()) return change;
  for (size_t i = 0; i < inputs.size(); ++i) witness.inputs[replay.input(i).name] = inputs[i];
  witness.intended = replay.run(Width::Wide, inputs)[replay.sink().value];
  witness.actual = replay.run(Width::Narrow, inputs)[replay.sink().value];
  return change;
}

/// Terms of one buffer's address are one finding, also those that ordinary sizes do not wrap.
bool areOneFinding(const Finding& a, const Finding& b) {
  const Sink& ours = a.chain->sink;
  const Sink& theirs = b.chain->sink;
  if (ours.kind == SinkKind::Access && theirs.kind == SinkKind::Access &&
      std::tie(ours.target, a.function, a.site.file) ==
          std::tie(theirs.target, b.function, b.site.file))
    return true;
  return llvm::any_of(a.trace, [&](const TraceStep& step) {
    return step.narrow && llvm::any_of(b.trace, [&](const TraceStep& other) {
             return other.narrow && other.site == step.site;
           });
  });
}

/// The user's sizes, and those of the finding's breaking call that the user left alone.
Sizes wholeCall(const Finding& finding, Sizes sizes) {
  if (!finding.breaksAt) return sizes;
  sizes.insert(finding.breaksAt->sizes.begin(), finding.breaksAt->sizes.end());
  if (finding.breaksAt->grows)
    sizes.emplace(*finding.breaksAt->grows, finding.breaksAt->firstFailing);
  return sizes;
}

/// Gives the finding the chain of another of its steps, if one fails in this call.
std::optional<Change> adoptFailingStep(Finding& finding, std::vector<ReportedFinding> others,
                                       const Sizes& call) {
  for (Finding& other : others) {
    if (!other.chain || !other.witness || !areOneFinding(finding, other)) continue;
    const std::optional<Change> change =
        llvm::expectedToOptional(setInputs(*other.chain, *other.witness, call));
    // It may fail only by a size that the call leaves open, which the user did not ask about.
    const bool isOpen =
        !other.breaksAt || (other.breaksAt->grows && !call.contains(*other.breaksAt->grows));
    if (!change || !change->fails || isOpen) continue;
    finding.message = std::move(other.message);
    finding.trace = std::move(other.trace);
    finding.chain = std::move(other.chain);
    finding.witness = std::move(other.witness);
    return change;
  }
  return std::nullopt;
}

}  // namespace

llvm::Expected<Sizes> parseSettings(llvm::ArrayRef<std::string> settings) {
  Sizes sizes;
  for (const llvm::StringRef setting : settings) {
    const auto [name, digits] = setting.rsplit('=');
    const std::optional<Int> value = parseInt(digits);
    if (!value || name.empty())
      return llvm::createStringError("--set takes NAME=INTEGER, not '" + setting + "'");
    sizes[name.str()] = *value;
  }
  return sizes;
}

llvm::Expected<std::set<std::string>> setSizes(Bundle& bundle, const Sizes& sizes,
                                               Reanalysis reanalyze) {
  std::set<std::string> used;
  for (const auto [index, finding] : llvm::enumerate(bundle.report.findings)) {
    if (sizes.empty() || !finding.chain || !finding.witness) continue;
    llvm::Expected<Change> change = setInputs(*finding.chain, *finding.witness, sizes);
    if (!change) return change.takeError();
    used.merge(change->used);
    const bool hasOtherSteps = llvm::count_if(finding.trace, std::mem_fn(&TraceStep::narrow)) > 1;
    if (!change->setsSize || change->setsCoordinate || change->fails) continue;
    if (!hasOtherSteps && finding.chain->sink.kind != SinkKind::Access) continue;

    const Sizes call = wholeCall(finding, sizes);
    std::optional<std::vector<ReportedFinding>> others;
    if (reanalyze) others = llvm::expectedToOptional(reanalyze(finding.unit, call));
    if (!others) {
      if (hasOtherSteps) bundle.partlyJudged.insert(index);
    } else if (std::optional<Change> adopted = adoptFailingStep(finding, *others, call)) {
      used.merge(adopted->used);
      bundle.notes[index] = llvm::formatv("at these sizes the step that fails is on line {0}: {1}",
                                          finding.trace.back().site.line, finding.message);
    }
  }
  return used;
}

}  // namespace widthlint::probing
