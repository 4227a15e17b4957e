#include "driver/report/Text.h"

#include "driver/report/ByteMap.h"
#include "driver/report/Describe.h"
#include "driver/report/Essentials.h"
#include "driver/report/Snippet.h"
#include "driver/report/SourceCache.h"
#include "driver/report/Styled.h"
#include "driver/report/TextSummary.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

namespace widthlint {
namespace {

using Colors = llvm::raw_ostream::Colors;

constexpr unsigned kGutter = 5;
constexpr unsigned kLabelWidth = 10;
/// With the heading, the source, the cause, the level and the fix, that makes ten lines at most.
constexpr size_t kMostKeySteps = 3;
constexpr size_t kMostBytesOfStep = 100;

std::string placeWithColumn(const Site& site) {
  return printable(placeOf(site)) + ":" + std::to_string(site.column);
}

/// "4294967297 (2^32+1)": large numbers are easier to recognize beside the nearest boundary.
std::string describe(Int value) {
  constexpr Int kNear = 4096;
  for (unsigned exponent = 20; exponent <= 64; ++exponent) {
    const Int rest = value < 0 ? value + powerOfTwo(exponent) : value - powerOfTwo(exponent);
    if (rest <= -kNear || rest >= kNear) continue;
    const std::string tail = rest == 0 ? "" : (rest > 0 ? "+" : "") + toString(rest);
    return toString(value) + (value < 0 ? " (-2^" : " (2^") + std::to_string(exponent) + tail + ")";
  }
  return toString(value);
}

std::string_view nounFor(const Finding& finding) {
  if (!finding.chain) return "value";
  switch (finding.chain->sink.kind) {
    case SinkKind::Access: return "offset";
    case SinkKind::BoundsTest: return "tested value";
    case SinkKind::LoopStep: return "counter";
    case SinkKind::Divisor: return "divisor";
    default: return "size";
  }
}

/// The last step is an access only if the sink is one.
std::string_view labelOf(const TraceStep& step, const Finding& finding) {
  if (step.stage != Stage::Access || !finding.chain) return toString(step.stage);
  switch (finding.chain->sink.kind) {
    case SinkKind::Access: return "access";
    case SinkKind::BoundsTest:
    case SinkKind::LoopStep: return "test";
    default: return "size";
  }
}

std::string describeCause(const Finding& finding) {
  std::string cause =
      (finding.function.empty() ? "" : "in " + finding.function + ", ") + finding.message;
  if (finding.breaksAt && (finding.breaksAt->effect == Effect::SilentCorruption ||
                           finding.breaksAt->effect == Effect::Crash))
    cause += ": " + describeEffect(*finding.breaksAt->effect);
  return cause;
}

class Printer {
 public:
  Printer(const Report& report, llvm::raw_ostream& out)
      : sources_(report.root), showsTraces_(report.showsTraces), out_(out) {}

  void print(const ReportedFinding& finding) {
    printHeading(finding.site,
                 Styled{std::string(toString(finding.level)) + ": ", colorOf(finding.level)},
                 firstSentenceOf(finding) + " [" + finding.check + "]");
    printSource(finding.site);
    const bool hasSummary = finding.summary.has_value();
    if (hasSummary) printItem("cause", describeCause(finding));
    if (showsTraces_ && !finding.trace.empty())
      printItem("chain", (finding.function.empty() ? "" : "in " + finding.function + "; ") +
                             "! marks the steps that must change");
    printSteps(showsTraces_ ? essentialSteps(finding.trace) : keySteps(finding, kMostKeySteps),
               finding);
    if (finding.layouts) printItem("layout", byteMap(*finding.layouts));
    if (showsTraces_ && finding.breaksAt)
      printItem("breaks", describeBreakingSize(*finding.breaksAt));
    if (showsTraces_ || !hasSummary) {
      printWitness(finding);
      for (const std::string& note : finding.notes) printItem("note", note);
    } else {
      if (finding.level != Level::High) printItem("level", finding.reasons.back().text);
      for (const std::string& note : llvm::ArrayRef(finding.notes).take_back(finding.gateNotes))
        printItem("note", note);
    }
    if (finding.guardHint && (showsTraces_ || !finding.fix))
      printItem("guard", "safe as it is if " + *finding.guardHint);
    printItem("fix", describeRepair(finding, sources_));
    if (finding.probe) printItem("probe", finding.probe->verdict + ": " + finding.probe->summary);
    out_ << '\n';
  }

  void print(const Notice& unused) {
    printHeading(unused.site, {}, describeUnused(unused));
    printSource(unused.site);
    out_ << '\n';
  }

 private:
  void printHeading(const Site& site, const Styled& level, const std::string& message) {
    out_ << Styled{placeWithColumn(site) + ": "} << Styled{"warning: ", Colors::MAGENTA} << level
         << Styled{printable(message)} << '\n';
  }

  void printSource(const Site& site) {
    const std::optional<std::string_view> line = sources_.line(site.file, site.line);
    if (!line || site.column == 0) return;
    const size_t end = site.endLine > site.line ? line->size() : std::max(site.endColumn, 1U) - 1;
    const Snippet snippet = makeSnippet(*line, site.column - 1, end);
    const std::string number = std::to_string(site.line);
    const unsigned gutter = std::max<unsigned>(kGutter, number.size());
    out_ << llvm::right_justify(number, gutter) << " | " << snippet.text << '\n';
    out_.indent(gutter) << " | " << Styled{snippet.marks, Colors::GREEN} << '\n';
  }

  void printSteps(const std::vector<TraceStep>& steps, const Finding& finding) {
    unsigned placeWidth = 0;
    for (const TraceStep& step : steps)
      placeWidth = std::max<unsigned>(placeWidth, shortPlaceOf(step.site, finding).size());
    for (const TraceStep& step : steps) {
      std::string width = step.bits > 1 ? std::to_string(step.bits) + "-bit" : "";
      width.resize(std::max<size_t>(width.size(), 6), ' ');
      out_.indent(2);
      if (step.narrow)
        out_ << Styled{"! ", Colors::RED};
      else
        out_.indent(2);
      out_ << llvm::left_justify(labelOf(step, finding), kLabelWidth - 2);
      if (step.narrow)
        out_ << Styled{width, Colors::RED};
      else
        out_ << width;
      out_ << "  " << llvm::left_justify(shortPlaceOf(step.site, finding), placeWidth) << "  "
           << printable(shortened(step.text, kMostBytesOfStep)) << '\n';
    }
  }

  static std::string shortPlaceOf(const Site& site, const Finding& finding) {
    const std::string line = std::to_string(site.line);
    return site.file == finding.site.file ? "line " + line : printable(site.file) + ":" + line;
  }

  void printWitness(const Finding& finding) {
    if (!finding.witness) return;
    const Witness& witness = *finding.witness;
    const auto valuesOf = [](const EssentialInputs::Values& values) {
      const auto spell = [](const auto& input) {
        return input.first + " = " + describe(input.second);
      };
      return llvm::join(llvm::map_range(values, spell), ", ");
    };
    const EssentialInputs inputs = essentialInputs(finding);
    printItem("input", valuesOf(inputs.sizes));
    printItem("at", valuesOf(inputs.coordinates));
    const std::string noun(nounFor(finding));
    if (witness.intended == witness.actual)
      printItem("result", noun + " " + describe(witness.actual));
    else
      printItem("result", "intended " + noun + " " + describe(witness.intended) + ", actual " +
                              describe(witness.actual));
  }

  void printLabel(const std::string& label) {
    out_ << "  " << Styled{label + ":"};
    out_.indent(kLabelWidth - label.size() - 1);
  }

  void printItem(const std::string& label, const std::string& text) {
    if (text.empty()) return;
    printLabel(label);
    // A note may be a table, as for two layouts side by side.
    llvm::ListSeparator nextLine("\n            ");
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(text).rtrim('\n'), '\n'))
      out_ << nextLine << printable(line);
    out_ << '\n';
  }

  SourceCache sources_;
  bool showsTraces_;
  llvm::raw_ostream& out_;
};

}  // namespace

void writeText(const Report& report, llvm::raw_ostream& out) {
  Printer printer(report, out);
  for (const ReportedFinding& finding : report.findings) printer.print(finding);
  for (const Notice& unused : report.unusedSuppressions) printer.print(unused);
  writeTextSummary(report, out);
}

}  // namespace widthlint
