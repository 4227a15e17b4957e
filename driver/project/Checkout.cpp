#include "driver/project/Checkout.h"

#include "checks/config/Lines.h"
#include "checks/config/TextFile.h"
#include "driver/git/Tracked.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

void addRules(const std::string& path, IgnoreRules& rules) {
  const auto bytes = llvm::expectedToOptional(readFile(path, /*mostMebibytes=*/16));
  const auto text = bytes ? llvm::expectedToOptional(decodeText(*bytes)) : std::nullopt;
  if (!text) return;
  for (const std::string_view line : splitLines(*text)) rules.add(line);
}

}  // namespace

bool isCheckout(const std::string& folder) { return llvm::sys::fs::exists(folder + "/.git"); }

const std::optional<std::string>& Checkouts::topOf(const std::string& folder) {
  if (const auto known = tops_.find(folder); known != tops_.end()) return known->second;
  if (isCheckout(folder)) return tops_[folder] = folder;
  if (!llvm::sys::path::has_parent_path(folder)) return tops_[folder] = std::nullopt;
  const std::optional<std::string>& top = topOf(llvm::sys::path::parent_path(folder).str());
  const bool isLeftOut = top && isIgnoredBelow(*top, folder, true) && !isTracked(*top, folder);
  return tops_[folder] = isLeftOut ? std::nullopt : top;
}

bool Checkouts::tracks(const std::string& folder, llvm::StringRef path) {
  const std::optional<std::string>& top = topOf(folder);
  return top && isTracked(*top, path);
}

bool Checkouts::isIgnored(const std::string& path, bool isFolder, const std::string& fallbackTop) {
  const std::optional<std::string>& top = topOf(llvm::sys::path::parent_path(path).str());
  return isIgnoredBelow(top ? *top : fallbackTop, path, isFolder);
}

bool Checkouts::isIgnoredBelow(const std::string& top, llvm::StringRef path, bool isFolder) {
  for (llvm::StringRef folder = llvm::sys::path::parent_path(path); folder.size() >= top.size();
       folder = llvm::sys::path::parent_path(folder)) {
    const llvm::StringRef inside = path.drop_front(folder.size());
    if (const std::optional<bool> verdict = rulesOf(folder.str()).verdict(inside, isFolder))
      return *verdict;
  }
  return false;
}

const IgnoreRules& Checkouts::rulesOf(const std::string& folder) {
  const auto [entry, isNew] = rules_.try_emplace(folder);
  if (isNew) {
    addRules(folder + "/.git/info/exclude", entry->second);
    addRules(folder + "/.gitignore", entry->second);
  }
  return entry->second;
}

}  // namespace widthlint
