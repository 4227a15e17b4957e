#include "checks/model/ChainJson.h"
#include "checks/model/LayoutJson.h"
#include "driver/report/Json.h"
#include "driver/report/JsonText.h"

namespace widthlint {
namespace {

namespace json = llvm::json;

/// Reads the members of one object. After a failure it does nothing, and the path has the cause.
class Members {
 public:
  Members(const json::Value& value, json::Path path) : object_(value.getAsObject()), path_(path) {
    if (!object_) path.report("expected an object");
  }

  explicit operator bool() const { return object_ != nullptr; }

  template <typename Target>
  Members& need(llvm::StringLiteral key, Target& target) {
    if (object_ && !find(key)) fail(key, "missing value");
    return take(key, target);
  }

  template <typename Target>
  Members& take(llvm::StringLiteral key, Target& target) {
    const json::Value* value = find(key);
    if (value && !read(*value, target, path_.field(key))) object_ = nullptr;
    return *this;
  }

  Members& site(Site& site) {
    return need("file", site.file)
        .need("line", site.line)
        .need("column", site.column)
        .take("end_line", site.endLine)
        .take("end_column", site.endColumn);
  }

 private:
  const json::Value* find(llvm::StringRef key) const {
    const json::Value* value = object_ ? object_->get(key) : nullptr;
    return value && !value->getAsNull() ? value : nullptr;
  }

  void fail(llvm::StringLiteral key, llvm::StringLiteral problem) {
    path_.field(key).report(problem);
    object_ = nullptr;
  }

  static bool refuse(json::Path path, llvm::StringLiteral problem) {
    path.report(problem);
    return false;
  }

  static bool read(const json::Value& value, bool& flag, json::Path path) {
    return fromJSON(value, flag, path);
  }

  static bool read(const json::Value& value, unsigned& number, json::Path path) {
    const std::optional<int64_t> read = value.getAsInteger();
    if (!read || !kUInt32.holds(*read)) return refuse(path, "expected a count");
    number = static_cast<unsigned>(*read);
    return true;
  }

  static bool read(const json::Value& value, std::string& text, json::Path path) {
    const std::optional<llvm::StringRef> read = value.getAsString();
    if (!read) return refuse(path, "expected a string");
    text = fromJsonText(*read);
    return true;
  }

  template <typename Enum>
  static bool readName(const json::Value& value, Enum& target, Enum last) {
    for (int i = 0; i <= static_cast<int>(last); ++i) {
      target = static_cast<Enum>(i);
      if (value.getAsString() == llvm::StringRef(toString(target))) return true;
    }
    return false;
  }

  static bool read(const json::Value& value, Level& level, json::Path path) {
    return readName(value, level, Level::High) || refuse(path, "unknown level");
  }

  static bool read(const json::Value& value, Stage& stage, json::Path path) {
    return readName(value, stage, Stage::Access) || refuse(path, "unknown stage");
  }

  static bool read(const json::Value& value, Coverage& status, json::Path path) {
    return readName(value, status, Coverage::Failed) || refuse(path, "unknown status");
  }

  template <typename Item>
  static bool read(const json::Value& value, std::vector<Item>& items, json::Path path) {
    const json::Array* array = value.getAsArray();
    if (!array) return refuse(path, "expected an array");
    for (unsigned i = 0; i < array->size(); ++i)
      if (!read((*array)[i], items.emplace_back(), path.index(i))) return false;
    return true;
  }

  template <typename Item>
  static bool read(const json::Value& value, std::optional<Item>& item, json::Path path) {
    return read(value, item.emplace(), path);
  }

  static bool read(const json::Value& value, std::map<std::string, std::string>& texts,
                   json::Path path) {
    const json::Object* object = value.getAsObject();
    if (!object) return refuse(path, "expected an object");
    for (const auto& [key, text] : *object)
      if (!read(text, texts[fromJsonText(key.str())], path.field(key))) return false;
    return true;
  }

  static bool read(const json::Value& value, LayoutPair& pair, json::Path path) {
    return fromJSON(value, pair, path);
  }

  static bool read(const json::Value& value, std::map<std::string, Boundaries>& byUnit,
                   json::Path path) {
    return fromJSON(value, byUnit, path);
  }

  static bool read(const json::Value& value, Site& site, json::Path path) {
    return bool(Members(value, path).site(site));
  }

  static bool read(const json::Value& value, Notice& notice, json::Path path) {
    return bool(Members(value, path).site(notice.site).need("text", notice.text));
  }

  static bool read(const json::Value& value, Shard& shard, json::Path path) {
    if (!Members(value, path).need("index", shard.index).need("count", shard.count)) return false;
    return (shard.index >= 1 && shard.index <= shard.count) || refuse(path, "no such shard");
  }

  static bool read(const json::Value& value, Reason& reason, json::Path path) {
    return bool(Members(value, path).need("id", reason.id).need("text", reason.text));
  }

  static bool read(const json::Value& value, AccessTotals& totals, json::Path path) {
    return bool(Members(value, path)
                    .need("safe", totals.safe)
                    .need("unsafe", totals.unsafe)
                    .need("unknown", totals.unknown));
  }

  static bool read(const json::Value& value, AccessMap& places, json::Path path) {
    std::map<std::string, std::string> byFile;
    if (!read(value, byFile, path)) return false;
    for (const auto& [file, numbers] : byFile)
      for (llvm::StringRef rest = numbers; !rest.empty();) {
        Site site{file};
        unsigned safety = 0;
        for (unsigned* number : {&site.line, &site.column, &site.endLine, &site.endColumn, &safety})
          if (rest.consumeInteger(10, *number) || !rest.consume_front(" "))
            return refuse(path, "expected five numbers for each place");
        if (safety > static_cast<unsigned>(Safety::Unsafe)) return refuse(path, "unknown safety");
        addAccess(places, site, static_cast<Safety>(safety));
      }
    return true;
  }

  static bool read(const json::Value& value, GapKind& kind, json::Path path) {
    return readName(value, kind, GapKind::Unspecified) || refuse(path, "unknown kind of gap");
  }

  static bool read(const json::Value& value, Gap& gap, json::Path path) {
    return bool(Members(value, path)
                    .need("kind", gap.kind)
                    .need("file", gap.file)
                    .need("line", gap.line)
                    .need("reason", gap.reason));
  }

  static bool read(const json::Value& value, FileStatus& file, json::Path path) {
    Coverage status = Coverage::Complete;
    std::string reason;
    bool wasPassedOver = false;
    std::vector<Gap> gaps;
    if (!Members(value, path)
             .need("path", file.path)
             .need("status", status)
             .take("reason", reason)
             .take("gaps", gaps)
             .need("functions_seen", file.functionsSeen)
             .need("functions_analyzed", file.functionsAnalyzed)
             .take("compiler_errors", file.compilerErrors)
             .take("repeats_instances", wasPassedOver)
             .take("kernels_seen", file.kernelsSeen)
             .take("kernels_analyzed", file.kernelsAnalyzed))
      return false;
    for (Gap& gap : gaps) file.addGap(std::move(gap));
    // Reports of version 0.1 have no list of gaps.
    if (file.status() != status && status != Coverage::Complete)
      file.addGap({status == Coverage::Failed ? GapKind::Failed : GapKind::Unspecified, file.path,
                   1, reason});
    if (wasPassedOver)
      file.addGap({GapKind::Budget, file.path, 1,
                   "it was passed over as a repeat of other files' instantiations"});
    return true;
  }

  static bool read(const json::Value& value, TraceStep& step, json::Path path) {
    return bool(Members(value, path)
                    .need("stage", step.stage)
                    .site(step.site)
                    .need("bits", step.bits)
                    .take("narrow", step.narrow)
                    .take("text", step.text));
  }

  static bool read(const json::Value& value, Edit& edit, json::Path path) {
    return bool(Members(value, path)
                    .need("file", edit.file)
                    .need("offset", edit.offset)
                    .need("length", edit.length)
                    .need("replacement", edit.replacement));
  }

  static bool read(const json::Value& value, Int& number, json::Path path) {
    const std::optional<Int> parsed = parseInt(value.getAsString().value_or(""));
    if (!parsed) path.report("expected a decimal string");
    number = parsed.value_or(0);
    return parsed.has_value();
  }

  static bool read(const json::Value& value, std::map<std::string, Int>& numbers, json::Path path) {
    const json::Object* object = value.getAsObject();
    if (!object) path.report("expected object");
    return object && llvm::all_of(*object, [&](const auto& entry) {
             return read(entry.second, numbers[entry.first.str()], path.field(entry.first));
           });
  }

  static bool read(const json::Value& value, BreakingSize& size, json::Path path) {
    std::optional<std::string> effect;
    const bool isRead = bool(Members(value, path)
                                 .take("grows", size.grows)
                                 .take("first_failing", size.firstFailing)
                                 .need("sizes", size.sizes)
                                 .need("bytes", size.bytes)
                                 .take("effect", effect));
    if (effect) size.effect = effectNamed(*effect);
    return isRead;
  }

  static bool read(const json::Value& value, Fix& fix, json::Path path) {
    return bool(Members(value, path)
                    .need("edits", fix.edits)
                    .take("unsafe_because", fix.unsafeBecause)
                    .take("awaits", fix.awaited));
  }

  static bool read(const json::Value& value, ProbeOutcome& probe, json::Path path) {
    llvm::raw_string_ostream(probe.json) << value;
    return bool(Members(value, path)
                    .need("verdict", probe.verdict)
                    .take("reason", probe.summary)
                    .take("summary", probe.summary));
  }

  static bool read(const json::Value& value, ReportedFinding& finding, json::Path path) {
    const bool isRead = bool(Members(value, path)
                                 .need("check", finding.check)
                                 .need("level", finding.level)
                                 .take("reasons", finding.reasons)
                                 .site(finding.site)
                                 .take("function", finding.function)
                                 .need("message", finding.message)
                                 .take("summary", finding.summary)
                                 .need("fingerprint", finding.fingerprint)
                                 .take("unit", finding.unit)
                                 .take("entry", finding.entry)
                                 .take("changed_at", finding.changedAt)
                                 .need("trace", finding.trace)
                                 .take("notes", finding.notes)
                                 .take("guard_hint", finding.guardHint)
                                 .take("guard_edits", finding.guard)
                                 .take("no_fix_because", finding.noFixBecause)
                                 .take("fix", finding.fix)
                                 .take("abi", finding.layouts)
                                 .take("breaks_at", finding.breaksAt)
                                 .take("probe", finding.probe)
                                 .take("duplicates", finding.duplicates));
    if (finding.reasons.empty()) finding.reasons = {because(ReasonKind::EarlierRelease)};
    return isRead;
  }

  const json::Object* object_;
  json::Path path_;
};

llvm::Error readEvidence(const json::Object& object, Finding& finding) {
  if (const json::Value* chain = object.get("chain"))
    if (auto error = chainFromJson(*chain).moveInto(finding.chain)) return error;
  const json::Value* witness = object.get("witness");
  if (!witness) return llvm::Error::success();
  if (auto error =
          witnessFromJson(*witness, finding.chain.value_or(Chain{})).moveInto(finding.witness))
    return error;
  json::Path::Root root("witness");
  if (finding.layouts && !readLeafValues(*witness, *finding.layouts, finding.witness->inputs, root))
    return llvm::createStringError("witness: " + llvm::toString(root.getError()));
  return llvm::Error::success();
}

/// Chains have their own reader, whose errors say more than a `json::Path` can hold. `Members` has
/// already read `findings` from `key`.
llvm::Error readEvidence(const json::Object& owner, llvm::StringRef key,
                         std::vector<ReportedFinding>& findings) {
  const json::Array* array = owner.getArray(key);
  for (size_t i = 0; i < findings.size(); ++i) {
    const json::Object& object = *(*array)[i].getAsObject();
    llvm::Error error = readEvidence(object, findings[i]);
    if (!error) error = readEvidence(object, "duplicates", findings[i].duplicates);
    if (error)
      return llvm::createStringError(key + "[" + llvm::Twine(i) + "]." +
                                     llvm::toString(std::move(error)));
  }
  return llvm::Error::success();
}

}  // namespace

llvm::Expected<Report> readJson(llvm::StringRef text) {
  auto document = parseJsonFile(text);
  if (!document) return document.takeError();
  const json::Object* top = document->getAsObject();
  const std::optional<int64_t> schema = top ? top->getInteger("schema") : std::nullopt;
  if (!schema) return llvm::createStringError("not a widthlint report: it has no 'schema' number");
  if (*schema != kReportSchema)
    return llvm::createStringError("this widthlint reads schema " + llvm::Twine(kReportSchema) +
                                   ", not " + llvm::Twine(*schema));
  Report report{.accesses = std::nullopt};
  json::Path::Root root("report");
  if (!Members(*document, root)
           .need("files", report.files)
           .need("findings", report.findings)
           .take("accesses", report.accesses)
           .take("access_places", report.accessPlaces)
           .take("set_aside", report.setAside)
           .take("unused_suppressions", report.unusedSuppressions)
           .take("remarks", report.remarks)
           .take("sources", report.sources)
           .take("shard", report.shard)
           .take("judged_in_context", report.judgedInContext)
           .take("boundaries", report.boundaries)
           .take("used_suppressions", report.usedSuppressions))
    return root.getError();
  if (auto error = readEvidence(*top, "findings", report.findings)) return error;
  if (auto error = readEvidence(*top, "set_aside", report.setAside)) return error;
  return report;
}

}  // namespace widthlint
