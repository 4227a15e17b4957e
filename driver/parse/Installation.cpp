#include "driver/parse/Installation.h"

#include "checks/config/Confinement.h"
#include "checks/config/Folder.h"
#include "checks/config/UnsavedFiles.h"
#include "driver/parse/Compiler.h"
#include "driver/parse/PathNames.h"
#include "driver/report/OptionalText.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

namespace widthlint {
namespace {

using llvm::StringRef;
using llvm::sys::Process;
using Folders = std::vector<std::string>;

bool holds(StringRef folder, StringRef name) {
  return llvm::sys::fs::exists(joinPath(folder, name));
}

bool isToolkitInclude(StringRef folder) { return holds(folder, "cuda_runtime_api.h"); }
bool isTorchInclude(StringRef folder) { return holds(folder, "ATen/ATen.h"); }

/// The folder above the `bin` that holds `program`.
std::optional<std::string> prefixOf(StringRef program, bool followLinks) {
  auto found = llvm::sys::findProgramByName(program);
  if (!found) return std::nullopt;
  llvm::SmallString<256> path(*found);
  if (followLinks && llvm::sys::fs::real_path(*found, path)) return std::nullopt;
  return joinPath(path, "../..");
}

/// The entries of `folder` named like a Python 3 version, newest name first.
Folders pythonFolders(StringRef folder) {
  Folders found = entriesOf(folder.str(), "python3");
  std::ranges::sort(found, [](StringRef a, StringRef b) { return a.compare_numeric(b) > 0; });
  return found;
}

std::string findResourceDir() {
  static int anchor = 0;
  std::string program = llvm::sys::fs::getMainExecutable("widthlint", &anchor);
  std::string bundled = joinPath(program, "../../share/widthlint/clang");
  return holds(bundled, "include") ? bundled : WIDTHLINT_RESOURCE_DIR;
}

std::optional<std::string> toolkitIncludeIn(StringRef prefix) {
  for (StringRef folder : {"include", "targets/x86_64-linux/include", "targets/sbsa-linux/include"})
    if (isToolkitInclude(joinPath(prefix, folder))) return joinPath(prefix, folder);
  return std::nullopt;
}

/// Where a library may be installed, best first.
using Prefixes = std::vector<std::optional<std::string>>;

/// A variable that is set but empty names none.
std::optional<std::string> prefixIn(StringRef variable) {
  return unlessEmpty(Process::GetEnv(variable).value_or(""));
}

std::optional<std::string> findToolkit() {
  Prefixes prefixes;
  // A variable ends the search, even if it leads to no toolkit.
  if (Process::GetEnv("CUDA_HOME"))
    prefixes = {prefixIn("CUDA_HOME")};
  else if (Process::GetEnv("CUDA_PATH"))
    prefixes = {prefixIn("CUDA_PATH")};
  else
    prefixes = {prefixOf("nvcc", true), "/usr/local/cuda", "/opt/cuda"};
  for (const std::optional<std::string>& prefix : prefixes)
    if (auto folder = prefix ? toolkitIncludeIn(*prefix) : std::nullopt) return folder;
  return std::nullopt;
}

Folders torchDirsAt(StringRef include) {
  return {include.str(), joinPath(include, "torch/csrc/api/include")};
}

Folders torchDirsIn(StringRef prefix) {
  Folders candidates{joinPath(prefix, "include")};
  for (const std::string& python : pythonFolders(joinPath(prefix, "lib")))
    for (StringRef packages : {"site-packages", "dist-packages"})
      candidates.push_back(joinPath(joinPath(python, packages), "torch/include"));
  auto include = llvm::find_if(candidates, isTorchInclude);
  if (include == candidates.end()) return {};

  Folders folders = torchDirsAt(*include);
  // torch/extension.h needs Python.h, which a virtual environment leaves with its interpreter.
  llvm::SmallString<256> python;
  if (!llvm::sys::fs::real_path(joinPath(prefix, "bin/python3"), python))
    llvm::append_range(folders, pythonFolders(joinPath(python, "../../include")));
  return folders;
}

Folders findTorch(StringRef projectRoot) {
  const auto home = Process::GetEnv("HOME");
  const Prefixes prefixes =
      Process::GetEnv("LIBTORCH")
          ? Prefixes{prefixIn("LIBTORCH")}
          : Prefixes{prefixIn("VIRTUAL_ENV"),
                     prefixIn("CONDA_PREFIX"),
                     joinPath(projectRoot, ".venv"),
                     joinPath(projectRoot, "venv"),
                     prefixOf("python3", false),
                     home ? std::optional(joinPath(*home, ".local")) : std::nullopt,
                     "/usr/local"};
  for (const std::optional<std::string>& prefix : prefixes)
    if (Folders folders = prefix ? torchDirsIn(*prefix) : Folders(); !folders.empty())
      return folders;
  return {};
}

bool holdsCxxLibrary(StringRef folder) { return folder.contains("/c++/"); }

}  // namespace

Installation Installation::ofCompiler() {
  const std::string resourceDir = findResourceDir();
  return {.resourceDir = resourceDir, .systemDirs = findSystemIncludeDirs(resourceDir)};
}

Installation Installation::find(StringRef projectRoot) {
  Installation found = ofCompiler();
  found.toolkitInclude = findToolkit();
  found.torchDirs = findTorch(projectRoot);
  // When the project is PyTorch's include folder, its headers are the code under analysis.
  if (isTorchInclude(projectRoot)) found.torchDirs.clear();
  return found;
}

void Installation::adopt(Flags& flags, StringRef projectRoot) {
  if (flags.toolkit) toolkitInclude = toolkitIncludeIn(*flags.toolkit);
  auto adopted = [&](const std::string& folder) {
    if (llvm::is_contained(systemDirs, folder)) return true;
    if (folder == projectRoot) return false;
    if (isToolkitInclude(folder) && holds(folder, "crt")) toolkitInclude = folder;
    if (isTorchInclude(folder) && !llvm::is_contained(torchDirs, folder))
      torchDirs = torchDirsAt(folder);
    return folder == toolkitInclude || (toolkitInclude && isInside(folder, *toolkitInclude)) ||
           llvm::is_contained(torchDirs, folder);
  };
  std::erase_if(flags.includeDirs, adopted);
  std::erase_if(flags.systemDirs, adopted);
}

std::optional<unsigned> Installation::toolkitVersion() const {
  if (!toolkitInclude) return std::nullopt;
  // Asked for in each pass over each file.
  thread_local llvm::StringMap<std::optional<unsigned>> versions;
  const auto [entry, isNew] = versions.try_emplace(*toolkitInclude);
  if (!isNew) return entry->second;
  const auto header =
      sourceFileSystem()->getBufferForFile(joinPath(*toolkitInclude, "cuda_runtime_api.h"));
  StringRef text =
      header ? (*header)->getBuffer().split("#define CUDART_VERSION").second.ltrim() : "";
  if (unsigned version = 0; !text.consumeInteger(10, version)) entry->second = version;
  return entry->second;
}

void Installation::trust() const {
  trustInstalled(joinPath(resourceDir, "include"));
  for (const std::string& folder : systemDirs) trustInstalled(folder);
  // A checkout can point to these, so each must show what it is.
  if (toolkitInclude && isToolkitInclude(*toolkitInclude)) trustInstalled(*toolkitInclude);
  for (const std::string& folder : torchDirs)
    if (isTorchInclude(folder) || holds(folder, "Python.h")) trustInstalled(folder);
}

Folders Installation::includeDirs(Language language) const {
  if (language == Language::OpenCl || language == Language::Metal)
    return {joinPath(resourceDir, "include")};
  Folders folders = torchDirs;
  if (toolkitInclude) folders.push_back(*toolkitInclude);
  // A toolkit from a distribution lies in /usr/include, which must come after the C++ library.
  std::erase_if(folders, [&](StringRef folder) { return llvm::is_contained(systemDirs, folder); });
  for (const std::string& folder : systemDirs)
    if (language != Language::C || !holdsCxxLibrary(folder)) folders.push_back(folder);
  return folders;
}

Folders Installation::cxxLibraryDirs(Language language) const {
  Folders folders = includeDirs(language);
  std::erase_if(folders, std::not_fn(holdsCxxLibrary));
  return folders;
}

}  // namespace widthlint
