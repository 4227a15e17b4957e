#include "checks/frontend/triton/python/Loader.h"

#include <algorithm>
#include <array>

#include "checks/config/UnsavedFiles.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace widthlint::python {

namespace fs = llvm::sys::fs;
using llvm::sys::path::parent_path;

bool Loader::isModule(const std::string& location) {
  return std::ranges::any_of(std::array{"/__init__.py", ".py"}, [&](const char* suffix) {
    return isSourceFile(*consulted_.insert(location + suffix).first);
  });
}

std::optional<std::string> Loader::search(llvm::StringRef importer, std::string_view dotted) {
  const size_t dots = std::min(dotted.find_first_not_of('.'), dotted.size());
  std::string tail = dots == dotted.size() ? "" : "/" + std::string(dotted.substr(dots));
  std::ranges::replace(tail, '.', '/');
  llvm::StringRef folder = parent_path(importer);
  if (dots > 0) {
    for (size_t up = 1; up < dots; ++up) folder = parent_path(folder);
    const std::string location = folder.str() + tail;
    return exists(location) ? std::optional(location) : std::nullopt;
  }
  for (; !folder.empty(); folder = parent_path(folder)) {
    // Python looks for top-level names beside a package, never inside one.
    if (!isSourceFile(*consulted_.insert(folder.str() + "/__init__.py").first))
      for (const char* root : {"", "/src", "/python"})
        if (std::string location = folder.str() + root + tail; isModule(location)) return location;
    if (fs::exists(folder + "/.git")) break;
  }
  return std::nullopt;
}

llvm::Expected<const Module*> Loader::load(const std::string& path, std::string_view source) {
  std::unique_ptr<Module>& module = cache_.modules[path];
  if (!module || module->source() != source) {
    llvm::Expected<Node> tree = cache_.parser.parse(source);
    if (!tree) return tree.takeError();
    module = std::make_unique<Module>(path, std::string(source), std::move(*tree));
  }
  // Never read it again: a change on disk would free a tree that is in use.
  llvm::StringRef location = path;
  if (location.consume_back("/__init__.py") || location.consume_back(".py"))
    modules_[location.str()] = module.get();
  return module.get();
}

std::optional<std::string> Loader::locate(const Module& importer, std::string_view dotted) {
  const auto [entry, isNew] = locations_.try_emplace({&importer, std::string(dotted)});
  if (isNew) entry->second = search(importer.path(), dotted);
  return entry->second;
}

bool Loader::exists(const std::string& location) {
  return isModule(location) || isSourceFolder(location);
}

const Module* Loader::moduleAt(const std::string& location) {
  const auto [entry, isNew] = modules_.try_emplace(location);
  if (!isNew) return entry->second;
  for (const std::string& path : {location + "/__init__.py", location + ".py"}) {
    consulted_.insert(path);
    const auto buffer = sourceFileSystem()->getBufferForFile(path);
    if (!buffer) continue;
    return llvm::expectedToOptional(load(path, (*buffer)->getBuffer())).value_or(nullptr);
  }
  return nullptr;
}

}  // namespace widthlint::python
