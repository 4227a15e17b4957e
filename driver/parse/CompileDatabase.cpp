#include "driver/parse/CompileDatabase.h"

#include "checks/config/SourceTree.h"
#include "checks/config/UnsavedFiles.h"
#include "driver/parse/PathNames.h"
#include "driver/report/JsonText.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

namespace paths = llvm::sys::path;

struct Entry {
  std::string directory;
  std::string file;
  std::vector<std::string> arguments;
};

// NOLINTNEXTLINE(readability-identifier-naming): llvm::json looks this name up.
bool fromJSON(const llvm::json::Value& value, Entry& entry, llvm::json::Path path) {
  llvm::json::ObjectMapper object(value, path);
  if (!object || !object.map("file", entry.file) ||
      !object.mapOptional("directory", entry.directory))
    return false;
  if (value.getAsObject()->get("arguments")) return object.map("arguments", entry.arguments);
  std::string command;
  if (!object.map("command", command)) return false;
  entry.arguments = splitCommand(command);
  return true;
}

bool isGpuFile(llvm::StringRef path) { return detectLanguage(path, "") != Language::Cxx; }

}  // namespace

llvm::Expected<CompileDatabase> CompileDatabase::load(const std::string& path) {
  std::string file = isSourceFolder(path) ? joinPath(path, "compile_commands.json") : path;
  auto text = sourceFileSystem()->getBufferForFile(file);
  if (!text) return llvm::createFileError(file, text.getError());
  auto document = parseJsonFile((*text)->getBuffer());
  if (!document) return llvm::createFileError(file, document.takeError());
  std::vector<Entry> entries;
  llvm::json::Path::Root root("commands");
  if (!fromJSON(*document, entries, root)) return llvm::createFileError(file, root.getError());

  CompileDatabase database;
  std::string home = paths::parent_path(realPath(file)).str();
  for (Entry& entry : entries) {
    std::string folder = joinPath(home, entry.directory);
    std::string source = realPath(joinPath(folder, entry.file));
    if (SourceTree::current().exists(source))
      database.commands_.try_emplace(source, Command{folder, std::move(entry.arguments)});
  }
  return database;
}

Flags CompileDatabase::flagsFor(const std::string& file) const {
  Flags flags;
  std::string real = realPath(file);
  if (auto own = commands_.find(real); own != commands_.end()) {
    flags.read(own->second.arguments, own->second.folder);
    return flags;
  }
  auto likeness = [&](const std::string& other) {
    return std::tuple(sharedSteps(real, other), paths::stem(real) == paths::stem(other),
                      isGpuFile(real) == isGpuFile(other));
  };
  auto nearest = std::ranges::max_element(commands_, {},
                                          [&](const auto& entry) { return likeness(entry.first); });
  if (nearest != commands_.end()) flags.read(nearest->second.arguments, nearest->second.folder);
  flags.language.reset();
  return flags;
}

}  // namespace widthlint
