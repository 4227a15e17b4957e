#include "checks/model/ChainJson.h"
#include "checks/model/LayoutJson.h"
#include "driver/report/Json.h"
#include "driver/report/JsonText.h"
#include "driver/report/Sources.h"

namespace widthlint {
namespace {

class Writer {
 public:
  Writer(llvm::raw_ostream& out, unsigned indent) : out_(out, indent) {}

  void write(const Report& report) {
    out_.object([&] {
      out_.attribute("schema", kReportSchema);
      list("files", report.files);
      if (report.accesses) {
        out_.attributeObject("accesses", [&] {
          out_.attribute("safe", report.accesses->safe);
          out_.attribute("unsafe", report.accesses->unsafe);
          out_.attribute("unknown", report.accesses->unknown);
        });
      }
      list("findings", report.findings);
      listUnlessEmpty("set_aside", report.setAside);
      listUnlessEmpty("unused_suppressions", report.unusedSuppressions);
      listUnlessEmpty("remarks", report.remarks);
      out_.attributeObject("sources", [&] { writeSources(report); });
      if (report.shard) {
        out_.attributeObject("shard", [&] {
          out_.attribute("index", report.shard->index);
          out_.attribute("count", report.shard->count);
        });
      }
      if (!report.accessPlaces.empty())
        out_.attributeObject("access_places", [&] { writePlaces(report.accessPlaces); });
      listUnlessEmpty("used_suppressions", report.usedSuppressions);
      if (!report.boundaries.empty()) {
        out_.attributeObject("boundaries", [&] {
          for (const auto& [unit, boundaries] : report.boundaries)
            out_.attribute(toJsonText(unit), boundaries);
        });
      }
    });
  }

 private:
  void text(llvm::StringRef key, std::string_view value) { out_.attribute(key, toJsonText(value)); }

  template <typename Item>
  void list(llvm::StringRef key, const std::vector<Item>& items) {
    out_.attributeArray(key, [&] {
      for (const Item& item : items) {
        if constexpr (std::is_same_v<Item, std::string>)
          out_.value(toJsonText(item));
        else
          out_.object([&] { fields(item); });
      }
    });
  }

  template <typename Item>
  void listUnlessEmpty(llvm::StringRef key, const std::vector<Item>& items) {
    if (!items.empty()) list(key, items);
  }

  void writeSources(const Report& report) {
    for (const std::string& path : filesNamedByFindings(report))
      if (const auto source = report.sources.find(path); source != report.sources.end())
        text(toJsonText(path), source->second);
  }

  /// Five numbers a place, since a shard has tens of thousands.
  void writePlaces(const AccessMap& places) {
    std::map<std::string, std::string> byFile;
    for (const auto& [site, safety] : places)
      for (const unsigned number :
           {site.line, site.column, site.endLine, site.endColumn, static_cast<unsigned>(safety)})
        byFile[site.file] += std::to_string(number) + " ";
    for (const auto& [file, numbers] : byFile) text(toJsonText(file), numbers);
  }

  void fields(const Reason& reason) {
    text("id", reason.id);
    text("text", reason.text);
  }

  void fields(const Site& site) {
    text("file", site.file);
    out_.attribute("line", site.line);
    out_.attribute("column", site.column);
    out_.attribute("end_line", site.endLine);
    out_.attribute("end_column", site.endColumn);
  }

  void fields(const Notice& notice) {
    fields(notice.site);
    text("text", notice.text);
  }

  void fields(const FileStatus& file) {
    text("path", file.path);
    text("status", toString(file.status()));
    if (file.status() != Coverage::Complete) text("reason", file.reason());
    out_.attribute("functions_seen", file.functionsSeen);
    out_.attribute("functions_analyzed", file.functionsAnalyzed);
    out_.attribute("kernels_seen", file.kernelsSeen);
    out_.attribute("kernels_analyzed", file.kernelsAnalyzed);
    if (file.compilerErrors != 0) out_.attribute("compiler_errors", file.compilerErrors);
    list("gaps", file.gaps);
  }

  void fields(const Gap& gap) {
    text("kind", toString(gap.kind));
    text("file", gap.file);
    out_.attribute("line", gap.line);
    text("reason", gap.reason);
  }

  void fields(const TraceStep& step) {
    text("stage", toString(step.stage));
    fields(step.site);
    out_.attribute("bits", step.bits);
    out_.attribute("narrow", step.narrow);
    text("text", step.text);
  }

  void fields(const Edit& edit) {
    text("file", edit.file);
    out_.attribute("offset", edit.offset);
    out_.attribute("length", edit.length);
    text("replacement", edit.replacement);
  }

  void fields(const BreakingSize& size) {
    if (size.grows) {
      text("grows", *size.grows);
      text("first_failing", toString(size.firstFailing));
    }
    out_.attributeObject("sizes", [&] {
      for (const auto& [name, value] : size.sizes) text(validUtf8(name), toString(value));
    });
    text("bytes", toString(size.bytes));
    if (size.effect) text("effect", toString(*size.effect));
  }

  void fields(const ReportedFinding& finding) {
    text("check", finding.check);
    text("level", toString(finding.level));
    list("reasons", finding.reasons);
    fields(finding.site);
    text("function", finding.function);
    text("message", finding.message);
    if (finding.summary) text("summary", *finding.summary);
    text("fingerprint", finding.fingerprint);
    text("unit", finding.unit);
    out_.attributeObject("entry", [&] { fields(finding.entry); });
    if (finding.changedAt) out_.attributeObject("changed_at", [&] { fields(*finding.changedAt); });
    list("trace", finding.trace);
    listUnlessEmpty("notes", finding.notes);
    if (finding.guardHint) text("guard_hint", *finding.guardHint);
    listUnlessEmpty("guard_edits", finding.guard);
    if (finding.noFixBecause) text("no_fix_because", *finding.noFixBecause);
    if (finding.fix) {
      out_.attributeObject("fix", [&] {
        list("edits", finding.fix->edits);
        if (finding.fix->unsafeBecause) text("unsafe_because", *finding.fix->unsafeBecause);
        listUnlessEmpty("awaits", finding.fix->awaited);
      });
    }
    if (finding.chain) out_.attribute("chain", toJson(*finding.chain));
    if (finding.layouts) out_.attribute("abi", *finding.layouts);
    if (finding.witness) out_.attribute("witness", toJson(*finding.witness));
    if (finding.breaksAt) out_.attributeObject("breaks_at", [&] { fields(*finding.breaksAt); });
    if (finding.probe)
      out_.attribute("probe", llvm::cantFail(llvm::json::parse(finding.probe->json)));
    listUnlessEmpty("duplicates", finding.duplicates);
  }

  llvm::json::OStream out_;
};

}  // namespace

void writeJson(const Report& report, llvm::raw_ostream& out) {
  Writer(out, 2).write(report);
  out << '\n';
}

std::string toCompactJson(const Report& report) {
  std::string text;
  llvm::raw_string_ostream out(text);
  Writer(out, 0).write(report);
  return text;
}

}  // namespace widthlint
