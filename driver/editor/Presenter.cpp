#include "driver/editor/Presenter.h"

#include "checks/config/FileKinds.h"
#include "checks/config/UnsavedFiles.h"
#include "checks/model/Wording.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace widthlint {
namespace {

namespace json = llvm::json;

/// LSP's `DiagnosticSeverity`.
constexpr int kWarning = 2;
constexpr int kInformation = 3;

json::Value gapOf(const FileStatus& file) {
  return json::Object{{"range", rangeOf("", 0, 0, Encoding::Utf8)},
                      {"severity", file.status() == Coverage::Failed ? kWarning : kInformation},
                      {"source", "widthlint"},
                      {"code", std::string(kNotAnalyzed)},
                      {"message", validUtf8(describeGap(file))}};
}

}  // namespace

Presentation presentFailure(const std::string& reason) {
  return {.diagnostics = json::Array{gapOf(failedFile("", reason))}};
}

Presenter::Presenter(const Job& job, std::string path)
    : job_(job), path_(std::move(path)), encoding_(encodingNamed(job.encoding)) {}

bool Presenter::isDocument(const std::string& file) const {
  return file == path_ || llvm::sys::fs::equivalent(file, path_);
}

const std::string& Presenter::textOf(const std::string& file) {
  if (isDocument(file)) return job_.text;
  const auto [entry, isNew] = texts_.try_emplace(file);
  if (isNew) {
    if (const auto buffer = sourceFileSystem()->getBufferForFile(file))
      entry->second = (*buffer)->getBuffer();
  }
  return entry->second;
}

std::string Presenter::uriOf(const std::string& file) const {
  return isDocument(file) ? job_.uri : uriOfPath(file);
}

json::Value Presenter::rangeOf(const Site& site) {
  const std::string& text = textOf(site.file);
  const auto offset = [&](unsigned line, unsigned column) {
    return offsetOf(text, std::max(line, 1U) - 1, std::max(column, 1U) - 1);
  };
  return widthlint::rangeOf(text, offset(site.line, site.column),
                            offset(site.endLine, site.endColumn), encoding_);
}

json::Value Presenter::relatedLocation(const Site& site, const std::string& message) {
  return json::Object{
      {"location", json::Object{{"uri", uriOf(site.file)}, {"range", rangeOf(site)}}},
      {"message", validUtf8(message)}};
}

/// A finding in a header is shown where its chain passes through the document.
const Site* Presenter::placeInDocument(const Finding& finding) const {
  if (isDocument(finding.site.file)) return &finding.site;
  for (const TraceStep& step : finding.trace) {
    if (isDocument(step.site.file)) return &step.site;
  }
  return isDocument(finding.entry.file) ? &finding.entry : nullptr;
}

json::Value Presenter::diagnosticOf(const Finding& finding, const Site& place) {
  std::string message = describeHeadline(finding);
  json::Array related;
  if (&place != &finding.site) {
    message =
        (isHeaderFile(finding.site.file) ? "in an included file: " : "in another file: ") + message;
    related.push_back(relatedLocation(finding.site, finding.message));
  }
  for (const std::string& detail : describeDetails(finding)) message += "\n" + detail;
  for (const TraceStep& step : finding.trace) {
    if (step.site.line != 0) related.push_back(relatedLocation(step.site, describeStep(step)));
  }
  return json::Object{{"range", rangeOf(place)},
                      {"severity", finding.level == Level::Low ? kInformation : kWarning},
                      {"source", "widthlint"},
                      {"code", finding.check},
                      {"message", validUtf8(message)},
                      {"relatedInformation", std::move(related)}};
}

json::Value Presenter::actionOf(const std::string& title, const Fix& fix, bool isPreferred,
                                const json::Value& diagnostic) {
  json::Object changes;
  for (const Edit& edit : fix.edits) {
    json::Value& edits = changes.try_emplace(uriOf(edit.file), json::Array()).first->second;
    edits.getAsArray()->push_back(json::Object{
        {"range",
         widthlint::rangeOf(textOf(edit.file), edit.offset, edit.offset + edit.length, encoding_)},
        {"newText", validUtf8(edit.replacement)}});
  }
  const bool safe = !fix.unsafeBecause;
  const std::string caveat = safe ? "" : " (unsafe: " + *fix.unsafeBecause + ")";
  return json::Object{{"title", validUtf8(title + caveat)},
                      {"kind", "quickfix"},
                      {"isPreferred", isPreferred && safe},
                      {"diagnostics", json::Array{diagnostic}},
                      {"edit", json::Object{{"changes", std::move(changes)}}}};
}

Presentation Presenter::present(const UnitReport& report) {
  Presentation shown;
  if (report.file.status() != Coverage::Complete) shown.diagnostics.push_back(gapOf(report.file));
  for (const Finding& finding : report.findings) {
    const Site* place = placeInDocument(finding);
    if (!place) continue;
    shown.diagnostics.push_back(diagnosticOf(finding, *place));
    const json::Value& diagnostic = shown.diagnostics.back();
    if (finding.fix)
      shown.actions.push_back(
          actionOf("Widen the chain to 64 bits", *finding.fix, true, diagnostic));
    if (!finding.guard.empty())
      shown.actions.push_back(
          actionOf("Check the sizes on the host", {finding.guard}, false, diagnostic));
  }
  return shown;
}

}  // namespace widthlint
