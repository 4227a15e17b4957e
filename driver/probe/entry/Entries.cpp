#include "driver/probe/entry/Entries.h"

#include <set>

#include "checks/model/EmbeddedFile.h"
#include "driver/probe/chain/Evidence.h"
#include "driver/report/Json.h"
#include "driver/report/JsonText.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace widthlint {
std::span<const EmbeddedFile> entryPackageFiles();
std::span<const EmbeddedFile> entryAllocatorFiles();
}  // namespace widthlint

namespace widthlint::probing {
namespace {

namespace json = llvm::json;
namespace sys = llvm::sys;

// Started as a script, so that the working directory's modules cannot stand in for Python's own.
constexpr llvm::StringLiteral kScript = R"(import sys
if sys.version_info < (3, 9):
    sys.exit("widthlint: --entry needs Python 3.9 or later")
from widthlint._probe.main import main
main(*sys.argv[1:])
)";

llvm::Error writeAt(const std::string& path, std::string_view text) {
  return writeFile(sys::path::parent_path(path).str(), sys::path::filename(path).str(), text);
}

llvm::Error writePackage(const std::string& folder,
                         llvm::function_ref<bool(llvm::StringRef name)> isWanted) {
  for (const auto files : {entryPackageFiles(), entryAllocatorFiles()})
    for (const auto& [name, content] : files)
      if (isWanted(name))
        if (auto error = writeAt(folder + "/widthlint/" + std::string(name), content)) return error;
  return llvm::Error::success();
}

/// What the Python package needs and cannot work out, since it does not replay the chain.
json::Object factsOf(const Finding& finding) {
  if (!finding.chain || !finding.witness) return {};
  const Replay replay(*finding.chain);
  const Inputs witness = replay.arrange(finding.witness->inputs);
  return json::Object{{"limit", toString(replay.limitPassedBy(witness))},
                      {"undefined", isUndefined(finding, replay, witness)}};
}

json::Value textOrNull(const std::optional<std::string>& text) {
  return text ? json::Value(toJsonText(*text)) : nullptr;
}

json::Value requestFor(const Bundle& bundle, const EntryOptions& options, bool runs) {
  json::Array facts;
  for (const Finding& finding : bundle.report.findings) facts.push_back(factsOf(finding));
  json::Object settings;
  for (const auto& [name, value] : options.settings) settings[toJsonText(name)] = toString(value);
  json::Array flags;
  for (const std::string& flag : options.compilerFlags) flags.push_back(toJsonText(flag));
  return json::Object{{"report", llvm::cantFail(json::parse(toCompactJson(bundle.report)))},
                      {"facts", std::move(facts)},
                      {"plans", json::Array(bundle.entries)},
                      {"settings", std::move(settings)},
                      {"call", textOrNull(options.call)},
                      {"flags", std::move(flags)},
                      {"emit", textOrNull(options.emitFolder)},
                      {"runs", runs},
                      {"may_use_gpu", options.mayUseGpu},
                      {"seed", std::to_string(options.seed)},
                      {"seconds", options.seconds}};
}

llvm::Expected<json::Value> askPython(const std::string& python, const json::Value& request) {
  const llvm::ErrorOr<std::string> program = sys::findProgramByName(python);
  if (!program || !sys::fs::can_execute(*program))
    return llvm::createStringError("--entry needs Python, and " + python +
                                   " was not found; name it with --python");
  llvm::SmallString<256> scratch;
  if (const std::error_code error = sys::fs::createUniqueDirectory("widthlint", scratch))
    return llvm::createFileError(scratch, error);
  const std::string folder(scratch);
  const llvm::scope_exit cleanUp([&] { std::ignore = sys::fs::remove_directories(folder); });
  if (auto error = writePackage(folder, [](llvm::StringRef) { return true; })) return error;
  if (auto error = writeFile(folder, "start.py", kScript)) return error;
  if (auto error = writeFile(folder, "request.json", llvm::formatv("{0}", request).str()))
    return error;

  const std::string answer = folder + "/answer.json";
  const std::optional<llvm::StringRef> streams[] = {"", "", std::nullopt};
  if (sys::ExecuteAndWait(*program,
                          {*program, folder + "/start.py", folder + "/request.json", answer},
                          std::nullopt, streams) != 0)
    return llvm::createStringError("the entry points could not be probed: " + python + " failed");
  const auto text = llvm::MemoryBuffer::getFile(answer);
  if (!text) return llvm::createStringError(python + " gave no answer; is it Python?");
  return json::parse((*text)->getBuffer());
}

EntryResult resultFrom(json::Object& answer) {
  EntryResult result;
  if (const auto name = answer.getString("name")) result.name = name->str();
  const std::string reason = textAt(answer, "unavailable");
  json::Object* plan = answer.getObject("plan");
  json::Object* probe = answer.getObject("probe");
  result.plan = plan ? std::move(*plan) : json::Object{{"unavailable", reason}};
  result.probe = probe ? std::move(*probe) : skippedFor(reason);
  if (const json::Object* test = answer.getObject("test"))
    result.test = {textAt(*test, "name"), textAt(*test, "text")};
  return result;
}

llvm::Expected<EntryResults> ask(const Bundle& bundle, const EntryOptions& options, bool runs) {
  json::Value answer = nullptr;
  if (auto error = askPython(options.python, requestFor(bundle, options, runs)).moveInto(answer))
    return error;
  json::Object& fields = *answer.getAsObject();
  EntryResults entries{.isPackageInstalled = fields.getBoolean("installed") == true};
  for (json::Value& each : *fields.getArray("findings"))
    entries.results.push_back(resultFrom(*each.getAsObject()));
  return entries;
}

}  // namespace

llvm::Expected<EntryResults> planEntries(const Bundle& bundle, const EntryOptions& options) {
  return ask(bundle, options, /*runs=*/false);
}

llvm::Expected<EntryResults> runEntries(const Bundle& bundle, const EntryOptions& options) {
  return ask(bundle, options, /*runs=*/true);
}

llvm::Expected<size_t> writeEntryTests(const EntryResults& entries, const std::string& folder) {
  std::set<std::string> names;
  for (const EntryResult& result : entries.results) {
    if (!result.test) continue;
    const auto [stem, extension] = llvm::StringRef(result.test->name).rsplit('.');
    std::string name = result.test->name;
    for (int copy = 2; !names.insert(name).second; ++copy)
      name = llvm::formatv("{0}_{1}.{2}", stem, copy, extension);
    if (auto error = writeFile(folder, name, result.test->text)) return error;
  }
  const auto isPytest = [](llvm::StringRef name) { return name.ends_with(".py"); };
  if (llvm::any_of(names, isPytest) && !entries.isPackageInstalled)
    if (auto error =
            writePackage(folder, [](llvm::StringRef name) { return !name.starts_with("_probe/"); }))
      return error;
  if (llvm::all_of(names, isPytest)) return names.size();
  for (const auto& [name, content] : entryPackageFiles())
    if (name.ends_with("/slices.h") || name.ends_with("/sparse.h"))
      if (auto error = writeFile(folder + "/widthlint", sys::path::filename(name).str(), content))
        return error;
  return names.size();
}

}  // namespace widthlint::probing
