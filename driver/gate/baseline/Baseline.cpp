#include "driver/gate/baseline/Baseline.h"

#include <algorithm>
#include <set>

#include "checks/config/TextFile.h"
#include "checks/config/UnsavedFiles.h"
#include "driver/report/JsonText.h"
#include "driver/report/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

namespace json = llvm::json;

constexpr llvm::StringLiteral kVersionKey = "widthlint_baseline";
constexpr llvm::StringLiteral kReleaseKey = "written_by";
constexpr llvm::StringLiteral kRelease = "widthlint " WIDTHLINT_VERSION;
/// About half a million findings. A larger file is no baseline.
constexpr uint64_t kMostMebibytes = 256;

bool readLimit(const json::Value& value, KnownLimit& limit, json::Path path) {
  json::ObjectMapper object(value, path);
  std::string firstFailing;
  std::map<std::string, std::string> sizes;
  if (!object || !object.map("entry", limit.entry) || !object.map("grows", limit.grows) ||
      !object.map("first_failing", firstFailing) || !object.map("sizes", sizes))
    return false;
  limit.firstFailing = parseInt(firstFailing).value_or(0);
  for (const auto& [name, size] : sizes) limit.sizes[name] = parseInt(size).value_or(0);
  return true;
}

json::Value toJson(const KnownLimit& limit) {
  json::Object sizes;
  for (const auto& [name, size] : limit.sizes) sizes[validUtf8(name)] = toString(size);
  return json::Object{{"entry", validUtf8(limit.entry)},
                      {"grows", validUtf8(limit.grows)},
                      {"first_failing", toString(limit.firstFailing)},
                      {"sizes", std::move(sizes)}};
}

bool readEntry(const json::Value& value, KnownFinding& entry, json::Path path) {
  json::ObjectMapper object(value, path);
  std::string level;
  if (!object || !object.map("file", entry.file) || !object.map("check", entry.check) ||
      !object.map("level", level) || !object.map("fingerprint", entry.fingerprint) ||
      !object.mapOptional("function", entry.function) || !object.mapOptional("code", entry.code) ||
      !object.mapOptional("steps", entry.steps))
    return false;
  if (const json::Value* limit = value.getAsObject()->get("limit");
      limit && !readLimit(*limit, entry.limit.emplace(), path.field("limit")))
    return false;
  for (std::string& step : entry.steps) step = fromJsonText(step);
  for (std::string* text : {&entry.file, &entry.function, &entry.code}) *text = fromJsonText(*text);
  if (const std::optional<Level> named = levelNamed(level)) {
    entry.level = *named;
    return true;
  }
  path.field("level").report("expected high, medium or low");
  return false;
}

void writeEntry(const KnownFinding& entry, llvm::raw_ostream& out) {
  const std::pair<llvm::StringRef, std::string_view> fields[] = {
      {"file", entry.file},   {"function", entry.function},
      {"check", entry.check}, {"level", toString(entry.level)},
      {"code", entry.code},   {"fingerprint", entry.fingerprint}};
  llvm::StringRef separator = "{";
  for (const auto& [name, value] : fields)
    out << std::exchange(separator, ", ") << '"' << name
        << "\": " << json::Value(toJsonText(value));
  if (!entry.steps.empty())
    out << ", \"steps\": "
        << json::Value(json::Array(llvm::map_range(
               entry.steps, [](const std::string& step) { return toJsonText(step); })));
  if (entry.limit) out << ", \"limit\": " << toJson(*entry.limit);
  out << '}';
}

std::string folderOf(const std::string& path, const std::string& root) {
  return realPath(llvm::sys::path::parent_path(absolutePath(path, root)).str());
}

void rebase(std::vector<KnownFinding>& findings, const std::string& from, const std::string& to) {
  for (KnownFinding& entry : findings)
    entry.file = relativePath(absolutePath(entry.file, from), to);
}

}  // namespace

std::string formatBaseline(std::vector<KnownFinding> findings) {
  std::ranges::sort(findings);
  std::string text;
  llvm::raw_string_ostream out(text);
  out << '{';
  // Entries that a run on a part of the project kept may still be those of another release.
  if (std::ranges::none_of(findings, &KnownFinding::isFromOtherRelease))
    out << "\n  \"" << kReleaseKey << "\": \"" << kRelease << "\",";
  out << "\n  \"" << kVersionKey << "\": " << kBaselineVersion << ",\n  \"findings\": [";
  llvm::StringRef separator = "\n    ";
  for (const KnownFinding& entry : findings) {
    out << std::exchange(separator, ",\n    ");
    writeEntry(entry, out);
  }
  out << "\n  ]\n}\n";
  return text;
}

llvm::Expected<std::vector<KnownFinding>> parseBaseline(llvm::StringRef text) {
  if (text.contains("\n<<<<<<< "))
    return llvm::createStringError("it has an unresolved merge conflict");
  auto parsed = parseJsonFile(text);
  if (!parsed) return parsed.takeError();

  const json::Object* object = parsed->getAsObject();
  const auto version = object ? object->getInteger(kVersionKey) : std::nullopt;
  if (!version) return llvm::createStringError("it was not written by --write-baseline");
  if (*version != kBaselineVersion)
    return llvm::createStringError("it has version " + llvm::Twine(*version) +
                                   ", and this widthlint reads version " +
                                   llvm::Twine(kBaselineVersion));
  const json::Array* entries = object->getArray("findings");
  if (!entries) return llvm::createStringError("it has no \"findings\" list");

  std::vector<KnownFinding> findings(entries->size());
  json::Path::Root root("findings");
  for (size_t index = 0; index < findings.size(); ++index)
    if (!readEntry((*entries)[index], findings[index], json::Path(root).index(index)))
      return root.getError();
  const bool isFromOtherRelease = object->getString(kReleaseKey) != kRelease;
  for (KnownFinding& entry : findings) entry.isFromOtherRelease = isFromOtherRelease;
  return findings;
}

llvm::Expected<std::vector<KnownFinding>> readBaseline(const std::string& path,
                                                       const std::string& root) {
  const std::string refusal = "cannot read the baseline " + path + ": ";
  const std::string full = absolutePath(path, root);
  if (!sourceFileSystem()->exists(full))
    return llvm::createStringError(refusal + "no such file; --write-baseline creates one");
  auto text = readFile(full, kMostMebibytes);
  auto findings = text ? parseBaseline(*text) : text.takeError();
  if (!findings) return llvm::createStringError(refusal + toString(findings.takeError()));
  rebase(*findings, folderOf(path, root), root);
  return findings;
}

llvm::Expected<std::vector<KnownFinding>> readBaselineToReplace(const std::string& path,
                                                                const std::string& root) {
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(absolutePath(path, root), status) ||
      (is_regular_file(status) && status.getSize() == 0))
    return std::vector<KnownFinding>();
  auto findings = readBaseline(path, root);
  if (findings) return findings;
  return llvm::createStringError(toString(findings.takeError()) + "; delete it to write a new one");
}

llvm::Expected<size_t> writeBaseline(const std::string& path, const Report& report,
                                     const std::vector<KnownFinding>& previous) {
  std::vector<KnownFinding> findings = rememberFindings(report);
  // A header can have findings without having been analyzed by itself.
  std::multiset<KnownFinding> seenAgain(findings.begin(), findings.end());
  for (const KnownFinding& entry : previous) {
    KnownFinding own = entry;
    own.isFromOtherRelease = false;
    if (const auto same = seenAgain.find(own); same != seenAgain.end())
      seenAgain.erase(same);
    else if (!wasLookedFor(report, entry.file))
      findings.push_back(entry);
  }
  rebase(findings, report.root, folderOf(path, report.root));
  if (auto error =
          writeAtomically(realPath(absolutePath(path, report.root)), formatBaseline(findings)))
    return llvm::createStringError("cannot write the baseline " + path + ": " +
                                   toString(std::move(error)));
  return findings.size();
}

}  // namespace widthlint
