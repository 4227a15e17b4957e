#include "driver/report/Html.h"

#include <algorithm>
#include <bitset>

#include "driver/report/ByteMap.h"
#include "driver/report/Describe.h"
#include "driver/report/Essentials.h"
#include "driver/report/Page.h"
#include "driver/report/SourceCache.h"
#include "driver/report/TextSummary.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {

namespace {

namespace json = llvm::json;
using json::Array;
using json::Object;

/// LLVM's templates show a section for an empty string too.
llvm::json::Value optionalText(const std::string& text) {
  return text.empty() ? llvm::json::Value(false) : llvm::json::Value(validUtf8(text));
}

/// The findings that are unfolded when the page opens: about one screen.
constexpr size_t kOpenAtFirst = 3;
/// For each part of a source line, since generated code has lines of megabytes.
constexpr size_t kContextBytes = 160;

/// The site's line in three parts, the middle one being the site.
json::Value excerpt(SourceCache& sources, const Site& site) {
  const auto line = sources.line(site.file, site.line);
  if (!line) return false;
  const llvm::StringRef text = *line;
  const size_t begin = std::max(site.column, 1U) - 1;
  size_t end = site.endLine > site.line ? text.size() : begin;
  if (site.endLine == site.line && site.endColumn > site.column) end = site.endColumn - 1;
  return Object{{"before", validUtf8(text.take_front(begin).ltrim().take_back(kContextBytes))},
                {"marked", validUtf8(text.slice(begin, end).take_front(kContextBytes))},
                {"after", validUtf8(text.substr(end).take_front(kContextBytes))}};
}

/// The narrow step at the finding's own place, or else the last narrow one.
const TraceStep* wrappingStep(const Finding& finding) {
  const auto likeness = [&](const TraceStep& step) {
    const bool sameLine =
        step.site.file == finding.site.file && step.site.line == finding.site.line;
    return sameLine + (sameLine && step.site.column == finding.site.column);
  };
  const TraceStep* best = nullptr;
  for (const TraceStep& step : finding.trace)
    if (step.narrow && (!best || likeness(step) >= likeness(*best))) best = &step;
  return best;
}

/// The value in decimal, and its 64 bits split where a type of `bits` bits ends.
json::Value number(llvm::StringRef label, Int value, unsigned bits) {
  const std::string binary = std::bitset<64>(static_cast<uint64_t>(value)).to_string();
  const size_t split = binary.size() - std::min<size_t>(bits, binary.size());
  return Object{{"label", label},
                {"decimal", toString(value)},
                {"upper", binary.substr(0, split)},
                {"lower", binary.substr(split)}};
}

json::Value witnessOf(const Finding& finding, const TraceStep* wrapping) {
  if (!finding.witness) return false;
  Array inputs;
  const EssentialInputs essential = essentialInputs(finding);
  for (const auto* group : {&essential.sizes, &essential.coordinates})
    for (const auto& [name, value] : *group)
      inputs.push_back(Object{{"name", validUtf8(name)}, {"value", toString(value)}});
  const unsigned bits = wrapping ? wrapping->bits : 64;
  return Object{{"inputs", std::move(inputs)},
                {"numbers", Array{number("intended", finding.witness->intended, bits),
                                  number("actual", finding.witness->actual, bits)}}};
}

template <typename Strings>
Array textList(const Strings& strings) {
  Array list;
  for (const std::string& text : strings) list.push_back(validUtf8(text));
  return list;
}

Object findingView(const ReportedFinding& finding, SourceCache& sources, bool open) {
  const TraceStep* wrapping = wrappingStep(finding);
  Array steps;
  for (const TraceStep& step : finding.trace) {
    json::Value source = excerpt(sources, step.site);
    const std::string text = validUtf8(step.text);
    const bool isQuoted = source.getAsObject() && source.getAsObject()->getString("marked") == text;
    steps.push_back(Object{{"stage", std::string(toString(step.stage))},
                           {"bits", step.bits > 1 ? json::Value(std::to_string(step.bits)) : false},
                           {"narrow", step.narrow},
                           {"wraps", &step == wrapping && finding.witness.has_value()},
                           {"place", validUtf8(placeOf(step.site))},
                           {"text", isQuoted ? "" : text},
                           {"source", std::move(source)}});
  }
  const std::vector<std::string> details = detailsOf(finding);
  return Object{
      {"level", std::string(toString(finding.level))},
      {"check", validUtf8(finding.check)},
      {"file", validUtf8(finding.site.file)},
      {"place", validUtf8(placeOf(finding.site))},
      {"function", optionalText(finding.function)},
      {"message", validUtf8(firstSentenceOf(finding))},
      {"cause", finding.summary ? json::Value(validUtf8(finding.message)) : false},
      {"repair", optionalText(describeRepair(finding, sources))},
      {"hasSteps", !steps.empty()},
      {"open", open},
      {"source", excerpt(sources, finding.site)},
      {"steps", std::move(steps)},
      {"layout", finding.layouts ? json::Value(validUtf8(byteMap(*finding.layouts))) : false},
      {"witness", witnessOf(finding, wrapping)},
      {"details", textList(llvm::drop_begin(details, finding.summary ? 1 : 0))}};
}

Object pageView(const Report& report) {
  SourceCache sources(report.root);
  Array findings;
  for (const ReportedFinding& finding : report.findings)
    findings.push_back(findingView(finding, sources, findings.size() < kOpenAtFirst));
  std::vector<std::string> gaps;
  for (const FileStatus& file : report.files)
    if (file.status() != Coverage::Complete) gaps.push_back(file.path + ": " + describeGap(file));
  std::vector<std::string> remarks = report.remarks;
  for (const Notice& unused : report.unusedSuppressions)
    remarks.push_back(placeOf(unused.site) + ": " + describeUnused(unused));

  return Object{{"total", describeFindings(report)},
                {"coverage", describeCoverage(report)},
                {"remarks", textList(remarks)},
                {"gapCount", gaps.empty() ? json::Value(false) : counted(gaps.size(), "file")},
                {"gaps", textList(gaps)},
                {"findings", std::move(findings)}};
}

}  // namespace

void writeHtml(const Report& report, llvm::raw_ostream& out) {
  writePage("report", report.root, pageView(report), out);
}

}  // namespace widthlint
