#include "checks/config/Configuration.h"

#include "checks/config/TextFile.h"
#include "checks/config/UnsavedFiles.h"
#include "llvm/Support/Path.h"

namespace widthlint {

std::vector<std::string> Configuration::compilerFlags() const {
  std::vector<std::string> flags;
  flags.reserve(includeFolders.size() + defines.size());
  for (const std::string& folder : includeFolders) flags.push_back("-I" + folder);
  for (const std::string& define : defines) flags.push_back("-D" + define);
  if (targetsWindows) flags.emplace_back("--target=x86_64-pc-windows-msvc");
  return flags;
}

bool Configuration::isExcluded(llvm::StringRef file) const {
  if (!path) return false;
  const llvm::StringRef folder = llvm::sys::path::parent_path(*path).rtrim('/');
  return file.consume_front(folder) && file.consume_front("/") && excludes.ignoresFile(file);
}

llvm::Expected<Configuration> readConfiguration(llvm::StringRef path) {
  auto bytes = readFile(path.str(), /*mostMebibytes=*/1);
  if (!bytes) return inFile(path, bytes.takeError());
  return parseConfiguration(*bytes, path);
}

llvm::Expected<const Configuration&> ConfigurationFinder::forFile(llvm::StringRef file) {
  return forFolder(llvm::sys::path::parent_path(file));
}

llvm::Expected<const Configuration&> ConfigurationFinder::forFolder(llvm::StringRef folder) {
  static const Configuration kDefaults;
  if (folder.empty()) return kDefaults;  // Above the root.
  if (const auto known = byFolder_.find(folder); known != byFolder_.end()) return *known->second;

  llvm::SmallString<256> path(folder);
  llvm::sys::path::append(path, kConfigurationName);
  if (sourceFileSystem()->exists(path)) {
    auto read = readConfiguration(path);
    if (!read) return read.takeError();
    return *(byFolder_[folder.str()] = &(byPath_[path.str().str()] = *read));
  }
  llvm::sys::path::replace_extension(path, "yml");
  if (sourceFileSystem()->exists(path))
    return llvm::createStringError(path + ": rename this file to " + kConfigurationName);

  auto inherited = forFolder(llvm::sys::path::parent_path(folder));
  if (inherited) byFolder_[folder.str()] = &*inherited;
  return inherited;
}

}  // namespace widthlint
