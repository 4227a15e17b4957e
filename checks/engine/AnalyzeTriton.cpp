#include "checks/engine/AnalyzeTriton.h"

#include "checks/config/UnsavedFiles.h"
#include "checks/frontend/library/Library.h"
#include "checks/frontend/triton/Entries.h"
#include "checks/frontend/triton/Guards.h"
#include "checks/frontend/triton/Repair.h"
#include "checks/model/Traversal.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

namespace widthlint {
namespace {

using triton::Node;

/// The usual repair, `max(1, shared)`, lets the estimate pass what a device can hold.
void adviseOnOccupancy(Finding& finding) {
  const auto isSharedSize = [](const Value& value) {
    return value.op == Op::Input && value.kind == InputKind::Resource &&
           value.name.ends_with(".shared");
  };
  if (finding.check == "width-zero-divisor" && finding.chain &&
      std::ranges::any_of(finding.chain->nodes, isSharedSize))
    finding.notes.emplace_back(
        "a kernel compiled for very short rows uses no shared memory: skip only this term when it "
        "is 0, keep the register limit, and cap the resident programs by the device's thread "
        "limit");
}

/// PyTorch's own operators take tensors of these names as int64.
bool isUsuallyInt64(llvm::StringRef element) {
  llvm::StringRef name = element.split('[').first;
  name.consume_back_insensitive("_ptr");
  return triton::isOneOf(name.lower(), {"indices", "index", "label", "labels", "target", "targets",
                                        "input_ids", "position_ids", "positions"});
}

/// The loaded element, if any, whose guessed type makes `product` 32-bit.
std::optional<ValueId> guessedFactor(const std::vector<Value>& nodes, ValueId product,
                                     const std::set<std::string>& guessed) {
  std::optional<ValueId> found;
  if (nodes[product].op == Op::Mul)
    Traversal(nodes).visit(
        product, [&](ValueId id) { return nodes[id].type == kInt32; },
        [&](ValueId id) {
          if (guessed.contains(nodes[id].name)) found = id;
        });
  return found;
}

void admitGuessedType(Finding& finding, const std::set<std::string>& guessed) {
  if (!finding.chain) return;
  const std::vector<Value>& nodes = finding.chain->nodes;
  dependsOn(nodes, finding.chain->sink.value, [&](ValueId product) {
    const std::optional<ValueId> id = guessedFactor(nodes, product, guessed);
    if (!id) return false;
    finding.notes.push_back("the type of '" + nodes[*id].name +
                            "' is not visible, and is taken to be int32; an assertion on the "
                            "tensor's dtype settles it");
    finding.reasons.push_back(because(ReasonKind::GuessedElementType));
    if (isUsuallyInt64(nodes[*id].name))
      finding.reasons.push_back(because(ReasonKind::UsuallyInt64));
    return true;
  });
}

/// Makes the conditions Python expressions, or drops them if one of their sizes has no spelling.
void spellConditions(std::vector<std::string>& conditions) {
  static const llvm::Regex kUnspellable("stride_gap|rows of |element [0-9]|value at line|one of ");
  static const llvm::Regex kSlice(R"((\.shape\[[-0-9]*:[-0-9]*])([^.]|$))");
  if (llvm::any_of(conditions, [](const std::string& each) { return kUnspellable.match(each); }))
    conditions.clear();
  for (std::string& condition : conditions)
    while (kSlice.match(condition)) condition = kSlice.sub(R"(\1.numel()\2)", condition);
}

class FileAnalysis {
 public:
  FileAnalysis(const python::Module& module, python::Loader& loader, const Settings& settings)
      : unit_{module, loader},
        settings_(withBuiltInBounds(settings)),
        builder_(
            settings_, unit_.origins, effort_,
            {triton::checkpointsIn(unit_.origins), std::bind_front(&FileAnalysis::repair, this)}) {
    unit_.keepsEntriesWhole = settings.keepsEntriesWhole;
  }

  UnitAnalysis run() && {
    const std::vector<triton::Entry> entries = triton::findEntries(unit_);
    for (const triton::Entry& entry : entries) analyze(entry);
    Fragment& fragment = builder_.fragment();
    for (Function& function : fragment.functions) {
      function.isFollowedHere |= fragment.followed.contains(startOf(function.site));
      function.escapes |= fragment.escaped.contains(startOf(function.site));
    }
    FileStatus& file = builder_.file();
    file.path = fragment.path = unit_.module.path();
    file.functionsSeen = file.functionsAnalyzed = entries.size();
    file.kernelsSeen = file.kernelsAnalyzed =
        std::ranges::count_if(entries, &triton::Entry::isKernel);
    return std::move(builder_).finish();
  }

 private:
  Site siteOf(const python::Module& module, const Node& function) {
    return unit_.origins.describe(unit_.origins.intern(module, function, &function)).site;
  }

  /// A cast's reach shows only in the program, so each program's faults are repaired by themselves.
  void repair(const Program& program, std::span<Candidate> faults) const {
    if (faults.empty()) return;
    const triton::Repairer repairer(program, rules_, unit_.origins);
    for (Candidate& fault : faults)
      for (const OriginId seed : repairer.seedsOf(fault.chain))
        fault.causes.push_back("cast at " + keyOf(unit_.origins.describe(seed).site));
    repairFaults(llvm::to_vector(llvm::make_pointer_range(faults)),
                 std::bind_front(&triton::Repairer::repair, &repairer));
  }

  void analyze(const triton::Entry& entry) {
    Fragment& fragment = builder_.fragment();
    const Site site =
        entry.function ? siteOf(unit_.module, *entry.function) : Site{unit_.module.path(), 1, 1};
    Function function{.name = entry.function ? entry.function->text : "",
                      .site = site,
                      .exposure = entry.exposure,
                      .isKernel = entry.isKernel,
                      .isInline = true,
                      .isSample = entry.isSample,
                      .isCalledByName = entry.function != nullptr,
                      .isFollowedHere = fragment.followed.contains(startOf(site)),
                      .escapes = fragment.escaped.contains(startOf(site))};
    triton::Lowered lowered = triton::lowerEntry(unit_, entry.function);
    for (const auto& [callee, module] : lowered.expanded)
      if (callee && callee != entry.function && !entry.isSample)
        fragment.followed.insert(startOf(siteOf(*module, *callee)));
    for (const auto& [callee, module] : lowered.escaped)
      fragment.escaped.insert(startOf(siteOf(*module, *callee)));
    for (const CallSite& call : lowered.program.calls)
      if (!call.isPrivateRoute && !entry.isSample) fragment.escapedSymbols.insert(call.callee.name);
    rules_ = std::move(lowered.rules);

    std::optional<Outcome>& outcome =
        builder_.add(std::move(function), std::move(lowered.program)).outcome;
    if (!outcome) return;
    for (Candidate& fault : outcome->faults) {
      adviseOnOccupancy(fault.finding);
      if (fault.finding.guard.empty()) spellConditions(fault.conditions);
      admitGuessedType(fault.finding, lowered.guessedInputs);
      if (entry.isKernel && !lowered.readsProgramId)
        fault.finding.reasons.push_back(because(ReasonKind::UncalledHelper));
    }
  }

  triton::Unit unit_;
  Settings settings_;
  triton::WidthRules rules_;  ///< Of the program at hand.
  Effort effort_;
  FragmentBuilder builder_;
};

TritonAnalysis failure(const std::string& path, std::string reason) {
  return {.unit = {.report = {failedFile(path, std::move(reason))}}};
}

}  // namespace

bool mayHoldPythonKernels(std::string_view source) {
  const llvm::StringRef text = source;
  // A project may import Triton through a module of its own.
  return (text.contains("triton") && (text.contains("jit") || text.contains("]("))) ||
         (text.contains("jit") && (text.contains("program_id") || text.contains("tl."))) ||
         (text.contains("cutlass") && text.contains("cute")) || strings::mayEmbedKernels(text);
}

TritonAnalysis analyzeTriton(const std::string& path, const Settings& settings) {
  const auto buffer = sourceFileSystem()->getBufferForFile(path);
  if (!buffer) return failure(path, "cannot read it: " + buffer.getError().message());

  thread_local python::Loader::Cache cache;
  python::Loader loader(cache);
  llvm::Expected<const python::Module*> module = loader.load(path, (*buffer)->getBuffer());
  if (!module) {
    const std::string reason = llvm::toString(module.takeError());
    if (mayHoldPythonKernels((*buffer)->getBuffer())) return failure(path, reason);
    // It has no kernel to miss, but it vouches for none that it calls.
    return {.unit = {.report = {{path}}, .fragment = {.hasFailed = true}}};
  }
  UnitAnalysis unit = FileAnalysis(**module, loader, settings).run();
  return {std::move(unit),
          {loader.consulted().begin(), loader.consulted().end()},
          settings.isContext ? strings::EmbeddedKernels{} : strings::findEmbeddedInPython(**module),
          (*module)->source()};
}

}  // namespace widthlint
