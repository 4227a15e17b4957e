#include "checks/engine/AnalyzeTriton.h"

#include "checks/config/UnsavedFiles.h"
#include "checks/frontend/library/Library.h"
#include "checks/frontend/triton/Entries.h"
#include "checks/model/Traversal.h"
#include "checks/rules/Checker.h"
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

/// A finding that rests on a guess is never high.
void admitGuessedType(Finding& finding, const std::set<std::string>& guessed) {
  if (!finding.chain) return;
  const std::vector<Value>& nodes = finding.chain->nodes;
  dependsOn(nodes, finding.chain->sink.value, [&](ValueId product) {
    const std::optional<ValueId> id = guessedFactor(nodes, product, guessed);
    if (!id) return false;
    finding.notes.push_back("the type of '" + nodes[*id].name +
                            "' is not visible, and is taken to be int32; an assertion on the "
                            "tensor's dtype settles it");
    const bool isUnlikely = isUsuallyInt64(nodes[*id].name);
    if (isUnlikely) finding.notes.emplace_back("low: a tensor of this name is usually int64");
    finding.level = std::min(finding.level, isUnlikely ? Level::Low : Level::Medium);
    return true;
  });
}

/// Makes the hint a Python expression, or drops it if one of its sizes has no spelling.
void spellGuardHint(std::string& hint) {
  static const llvm::Regex kUnspellable("stride_gap|rows of |element [0-9]|value at line|one of ");
  static const llvm::Regex kSlice(R"((\.shape\[[-0-9]*:[-0-9]*])([^.]|$))");
  if (kUnspellable.match(hint)) hint.clear();
  while (kSlice.match(hint)) hint = kSlice.sub(R"(\1.numel()\2)", hint);
}

class FileAnalysis {
 public:
  FileAnalysis(const python::Module& module, python::Loader& loader, const Settings& settings)
      : unit_{module, loader},
        settings_(withTritonBounds(settings)),
        checker_(settings_, unit_.origins,
                 [this](const Program& program, std::span<const ValueId> narrow) {
                   return triton::repair(program, narrow, rules_.at(program.entry), unit_.origins);
                 }) {}

  UnitReport run() {
    const std::vector<triton::Entry> entries = triton::findEntries(unit_);
    for (const triton::Entry& entry : entries) analyze(entry);

    UnitReport report{.findings = checker_.finish()};
    for (Finding& finding : report.findings) {
      adviseOnOccupancy(finding);
      spellGuardHint(finding.guardHint);
      admitGuessedType(finding, guessedInputs_);
      if (!helpers_.contains(finding.entry)) continue;
      finding.level = Level::Low;
      finding.notes.emplace_back(
          "low because no caller is visible: its arguments may already be 64-bit");
    }
    std::erase_if(report.findings,
                  [&](const Finding& finding) { return finding.level < settings_.level; });
    for (const auto& [function, module] : expanded_)
      if (module != &unit_.module) report.judgedInContext.push_back(siteOf(*module, *function));
    std::ranges::sort(report.judgedInContext);

    const auto kernels =
        static_cast<unsigned>(std::ranges::count_if(entries, &triton::Entry::isKernel));
    const auto functions = static_cast<unsigned>(entries.size());
    report.file = {unit_.module.path(), {}, functions, functions, kernels, kernels};
    for (const Gap& gap : gaps_) report.file.addGap(gap);
    return report;
  }

  const std::vector<NamedEntry>& namedEntries() const { return namedEntries_; }

 private:
  Site siteOf(const python::Module& module, const Node& function) {
    return unit_.origins.describe(unit_.origins.intern(module, function, &function)).site;
  }

  /// A function that a caller has already expanded is judged by that caller alone.
  void analyze(const triton::Entry& start) {
    const auto [entry, isKernel, exposure, isSample] = start;
    if (expanded_.contains(entry) && exposure != Exposure::Public && !escaped_.contains(entry))
      return;
    if (entry)
      namedEntries_.push_back(
          {entry->text, siteOf(unit_.module, *entry), exposure != Exposure::Public});
    triton::Lowered lowered = triton::lowerEntry(unit_, entry);
    if (!isSample) expanded_.merge(lowered.expanded);
    escaped_.merge(lowered.escaped);
    for (const std::string& gap : lowered.gaps)
      gaps_.insert({GapKind::Unsupported, unit_.module.path(), 1, gap});
    for (const ProgramGap& gap : lowered.program.gaps) {
      const Site site = unit_.origins.describe(gap.origin).site;
      gaps_.insert({gap.kind, site.file, site.line, gap.reason});
    }
    guessedInputs_.merge(lowered.guessedInputs);
    if (isKernel && !lowered.readsProgramId) helpers_.insert(siteOf(unit_.module, *entry));
    rules_[lowered.program.entry] = std::move(lowered.rules);
    checker_.check(lowered.program);
  }

  triton::Unit unit_;
  Settings settings_;
  std::map<OriginId, triton::WidthRules> rules_;
  Checker checker_;
  std::map<const Node*, const python::Module*> expanded_;
  std::map<const Node*, const python::Module*> escaped_;
  std::set<Site> helpers_;
  std::vector<NamedEntry> namedEntries_;
  std::set<Gap> gaps_;
  std::set<std::string> guessedInputs_;
};

TritonReport failure(const std::string& path, std::string reason) {
  return {.unit = {.file = failedFile(path, std::move(reason))}};
}

}  // namespace

bool mayUseTriton(std::string_view source) {
  const llvm::StringRef text = source;
  return text.contains("triton") && (text.contains("jit") || text.contains("]("));
}

TritonReport analyzeTriton(const std::string& path, const Settings& settings) {
  const auto buffer = sourceFileSystem()->getBufferForFile(path);
  if (!buffer) return failure(path, "cannot read it: " + buffer.getError().message());
  if (!mayUseTriton((*buffer)->getBuffer())) return {.unit = {.file = {path}}};

  thread_local python::Loader::Cache cache;
  python::Loader loader(cache);
  llvm::Expected<const python::Module*> module = loader.load(path, (*buffer)->getBuffer());
  if (!module) return failure(path, llvm::toString(module.takeError()));
  FileAnalysis analysis(**module, loader, settings);
  UnitReport unit = analysis.run();
  return {std::move(unit),
          {loader.consulted().begin(), loader.consulted().end()},
          analysis.namedEntries()};
}

}  // namespace widthlint
