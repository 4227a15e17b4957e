#include "driver/report/Sarif.h"

#include <algorithm>

#include "checks/config/UnsavedFiles.h"
#include "checks/model/Catalog.h"
#include "driver/report/Describe.h"
#include "driver/report/LineHash.h"
#include "driver/report/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

namespace widthlint {
namespace {

namespace json = llvm::json;
using json::Array;
using json::Object;

constexpr llvm::StringLiteral kSchema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
constexpr llvm::StringLiteral kRootId = "SRCROOT";

/// SARIF reads braces as placeholders, and `[text](target)` as a link.
Object message(std::string_view text) {
  std::string escaped;
  for (const char c : validUtf8(text)) {
    if (c == '{' || c == '}') escaped += c;
    if (c == '(' && escaped.ends_with(']')) escaped += ' ';
    escaped += c;
  }
  return Object{{"text", std::move(escaped)}};
}

llvm::StringRef sarifLevel(Level level) {
  if (level == Level::High) return "error";
  return level == Level::Medium ? "warning" : "note";
}

/// A source file in SARIF's terms, where columns count characters rather than bytes.
class Artifact {
 public:
  explicit Artifact(const std::string& path) {
    if (isSourceFile(path))
      if (const auto buffer = sourceFileSystem()->getBufferForFile(path))
        text_ = (*buffer)->getBuffer();
    for (size_t at = 0; at < text_.size(); ++at)
      if (text_[at] == '\n' || (text_[at] == '\r' && text_[at + 1] != '\n'))
        lineStarts_.push_back(at + 1);
  }

  Object region(const Site& site) const {
    Object region{{"startLine", site.line}};
    if (site.column == 0) return region;
    region["startColumn"] = column(site.line, site.column);
    if (std::pair(site.endLine, site.endColumn) > std::pair(site.line, site.column)) {
      region["endLine"] = site.endLine;
      region["endColumn"] = column(site.endLine, std::max(site.endColumn, 1U));
    }
    return region;
  }

  bool holds(const Edit& edit) const { return size_t{edit.offset} + edit.length <= text_.size(); }

  Object region(const Edit& edit) const {
    const auto [line, first] = position(edit.offset);
    const auto [endLine, last] = position(edit.offset + edit.length);
    return Object{{"startLine", line},
                  {"startColumn", column(line, first)},
                  {"endLine", endLine},
                  {"endColumn", column(endLine, last)}};
  }

  std::optional<std::string> lineHash(unsigned line) {
    if (text_.empty() || line == 0 || line > lineStarts_.size()) return std::nullopt;
    if (lineHashes_.empty()) lineHashes_ = gitHubLineHashes(text_);
    return lineHashes_[line - 1];
  }

 private:
  std::pair<unsigned, unsigned> position(size_t offset) const {
    const auto next = std::ranges::upper_bound(lineStarts_, offset);
    return {next - lineStarts_.begin(), offset - next[-1] + 1};
  }

  unsigned column(unsigned line, unsigned byteColumn) const {
    if (text_.empty() || line > lineStarts_.size()) return byteColumn;
    llvm::StringRef before = llvm::StringRef(text_).substr(lineStarts_[line - 1], byteColumn - 1);
    if (line == 1) before.consume_front("\xEF\xBB\xBF");
    const auto startsCharacter = [](unsigned char byte) { return (byte & 0xC0) != 0x80; };
    return 1 + std::ranges::count_if(validUtf8(before), startsCharacter);
  }

  std::string text_;
  std::vector<size_t> lineStarts_{0};
  std::vector<std::string> lineHashes_;
};

class SarifWriter {
 public:
  explicit SarifWriter(const Report& report) : report_(report), root_(hostRoot(report)) {}

  Object run() {
    Array results;
    for (const ReportedFinding& finding : report_.findings) results.push_back(result(finding));
    const std::string rootUri = "file://" + percentEncoded(llvm::StringRef(root_).rtrim('/')) + "/";
    return Object{{"tool", Object{{"driver", driver()}}},
                  {"originalUriBaseIds", Object{{kRootId, Object{{"uri", rootUri}}}}},
                  {"columnKind", "unicodeCodePoints"},
                  {"invocations", Array{json::Value(invocation())}},
                  {"results", std::move(results)}};
  }

 private:
  static Object driver() {
    Array rules;
    for (const CheckInfo& check : kChecks) {
      const std::string name(check.name);
      rules.push_back(Object{
          {"id", name},
          {"shortDescription", message(check.summary)},
          {"fullDescription", message(check.summary)},
          {"help", message("`widthlint explain " + name + "` gives an example and its repair.")},
          {"properties", Object{{"tags", Array{"correctness", "integer-overflow"}}}}});
    }
    return Object{
        {"name", "widthlint"}, {"semanticVersion", WIDTHLINT_VERSION}, {"rules", std::move(rules)}};
  }

  Object invocation() {
    Array notifications;
    const auto notify = [&](llvm::StringRef level, std::string_view text, const Site& site) {
      Object notification{{"level", level}, {"message", message(text)}};
      if (!site.file.empty()) notification["locations"] = Array{json::Value(location(site))};
      notifications.push_back(std::move(notification));
    };
    for (const FileStatus& file : report_.files)
      if (file.status() != Coverage::Complete)
        notify(file.status() == Coverage::Failed ? "error" : "warning", describeGap(file),
               {file.path});
    for (const Notice& unused : report_.unusedSuppressions)
      notify("warning", describeUnused(unused), unused.site);
    notify("note", describeCoverage(report_), {});
    for (const std::string& remark : report_.remarks) notify("note", remark, {});
    return Object{{"executionSuccessful", totalsOf(report_).failedFiles == 0},
                  {"toolExecutionNotifications", std::move(notifications)}};
  }

  Object result(const ReportedFinding& finding) {
    std::string text = firstSentenceOf(finding);
    for (const std::string& detail : detailsOf(finding)) text += "\n" + detail;
    Object place = location(finding.site);
    if (!finding.function.empty())
      place["logicalLocations"] = Array{json::Value(
          Object{{"fullyQualifiedName", validUtf8(finding.function)}, {"kind", "function"}})};
    const std::string identity =
        validUtf8(finding.fingerprint) + ":" +
        std::to_string(++copies_[{finding.site.file, finding.fingerprint}]);
    const auto lineHash = artifact(finding.site.file).lineHash(finding.site.line);
    Object result{
        {"ruleId", validUtf8(finding.check)},
        {"level", sarifLevel(annotatedSeverity(finding))},
        {"message", message(text)},
        {"locations", Array{json::Value(std::move(place))}},
        {"partialFingerprints", Object{{"primaryLocationLineHash", lineHash.value_or(identity)},
                                       {"widthlint/v1", identity}}}};
    if (finding.changedAt) {
      Object change = location(*finding.changedAt);
      change["message"] = message("the change that bears on it");
      result["relatedLocations"] = Array{json::Value(std::move(change))};
    }
    if (!finding.trace.empty()) result["codeFlows"] = Array{json::Value(codeFlow(finding.trace))};
    if (finding.fix && isApplicable(*finding.fix))
      result["fixes"] = Array{json::Value(fix(*finding.fix))};
    return result;
  }

  Object codeFlow(const std::vector<TraceStep>& trace) {
    Array steps;
    for (const TraceStep& step : trace) {
      Object place = location(step.site);
      place["message"] = message(describeStep(step));
      steps.push_back(Object{{"location", std::move(place)},
                             {"importance", step.narrow ? "essential" : "important"}});
    }
    return Object{{"threadFlows", Array{json::Value(Object{{"locations", std::move(steps)}})}}};
  }

  bool isApplicable(const Fix& fix) {
    return !fix.edits.empty() && std::ranges::all_of(fix.edits, [this](const Edit& edit) {
      return artifact(edit.file).holds(edit);
    });
  }

  Object fix(const Fix& fix) {
    std::map<std::string, Array> replacements;
    for (const Edit& edit : fix.edits)
      replacements[edit.file].push_back(
          Object{{"deletedRegion", artifact(edit.file).region(edit)},
                 {"insertedContent", Object{{"text", validUtf8(edit.replacement)}}}});
    Array changes;
    for (auto& [file, inFile] : replacements)
      changes.push_back(Object{{"artifactLocation", artifactLocation(file)},
                               {"replacements", std::move(inFile)}});
    std::string description = "widen the chain to 64 bits";
    if (fix.unsafeBecause) description += " (unsafe: " + *fix.unsafeBecause + ")";
    return Object{{"description", message(description)}, {"artifactChanges", std::move(changes)}};
  }

  Object location(const Site& site) {
    if (site.file.empty()) return {};
    Object physical{{"artifactLocation", artifactLocation(site.file)}};
    if (site.line > 0) physical["region"] = artifact(site.file).region(site);
    return Object{{"physicalLocation", std::move(physical)}};
  }

  Object artifactLocation(const std::string& file) const {
    const std::string path = pathFrom(root_, report_, file);
    if (path.starts_with("../"))
      return Object{{"uri", "file://" + percentEncoded(absolutePath(path, root_))}};
    return Object{{"uri", percentEncoded(path)}, {"uriBaseId", kRootId}};
  }

  Artifact& artifact(const std::string& file) {
    return artifacts_.try_emplace(file, absolutePath(file, report_.root)).first->second;
  }

  const Report& report_;
  std::string root_;
  std::map<std::string, Artifact> artifacts_;
  std::map<std::pair<std::string, std::string>, unsigned> copies_;
};

}  // namespace

void writeSarif(const Report& report, llvm::raw_ostream& out) {
  llvm::json::OStream(out, 2).value(
      Object{{"$schema", kSchema},
             {"version", "2.1.0"},
             {"runs", Array{json::Value(SarifWriter(report).run())}}});
  out << '\n';
}

}  // namespace widthlint
