#include "driver/report/Paths.h"

#include <filesystem>

#include "checks/config/SourceTree.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

void dropRoot(std::string& sentence, std::string_view root) {
  const std::string prefix = std::string(root) + "/";
  for (size_t at = sentence.find(prefix); at != std::string::npos;
       at = sentence.find(prefix, at + 1))
    if (at == 0 || std::string_view(" '`(").find(sentence[at - 1]) != std::string_view::npos)
      sentence.erase(at, prefix.size());
}

}  // namespace

std::string relativePath(std::string_view path, std::string_view root) {
  if (!path.starts_with('/')) return std::string(path);
  const bool isPlain = path.find("/.") == std::string_view::npos;
  if (isPlain && path.starts_with(root) && path.substr(root.size()).starts_with('/'))
    return std::string(path.substr(root.size() + 1));
  return std::filesystem::path(path).lexically_normal().lexically_relative(root).string();
}

std::string absolutePath(std::string_view path, std::string_view root) {
  std::string full = (std::filesystem::path(root) / path).lexically_normal().string();
  if (full.size() > 1 && full.ends_with('/')) full.pop_back();
  return full;
}

std::string realPath(const std::string& path) {
  const SourceTree& tree = SourceTree::current();
  if (!tree.isPlainDisk()) return tree.resolve(path).value_or(path);
  std::error_code error;
  const std::filesystem::path real = std::filesystem::canonical(path, error);
  return error ? path : real.string();
}

std::string withRealFolder(const std::string& path) {
  const std::filesystem::path given(path);
  if (!given.is_absolute()) return path;
  return realPath(given.parent_path()) / given.filename();
}

void RealPaths::resolve(std::string& path) {
  const auto [entry, isNew] = known_.try_emplace(path);
  if (isNew) entry->second = withRealFolder(path);
  path = entry->second;
}

bool isInside(llvm::StringRef path, llvm::StringRef folder) {
  return path.consume_front(folder.rtrim('/')) && path.starts_with("/");
}

void forEachPath(Finding& finding, llvm::function_ref<void(std::string& path)> visit) {
  visit(finding.site.file);
  visit(finding.entry.file);
  for (TraceStep& step : finding.trace) visit(step.site.file);
  for (Edit& edit : finding.guard) visit(edit.file);
  if (!finding.fix) return;
  for (std::string& file : finding.fix->awaited) visit(file);
  for (Edit& edit : finding.fix->edits) visit(edit.file);
}

void forEachSite(Boundaries& boundaries, llvm::function_ref<void(Site& site)> visit) {
  const auto visitLayout = [&](Layout& layout) {
    visit(layout.site);
    for (Leaf& leaf : layout.leaves) visit(leaf.site);
  };
  for (Signature& function : boundaries.linked) {
    visit(function.site);
    for (Layout& slot : function.slots) visitLayout(slot);
  }
  for (auto& [name, record] : boundaries.records) visitLayout(record);
}

void makeRelative(Finding& finding, std::string_view root) {
  forEachPath(finding, [root](std::string& path) { path = relativePath(path, root); });
  dropRoot(finding.message, root);
  if (finding.summary) dropRoot(*finding.summary, root);
  for (std::string& note : finding.notes) dropRoot(note, root);
  for (Reason& reason : finding.reasons) dropRoot(reason.text, root);
}

std::string percentEncoded(llvm::StringRef path) {
  std::string uri;
  for (const char c : path) {
    if (llvm::isAlnum(c) || llvm::StringRef("/-._~").contains(c))
      uri += c;
    else
      uri += "%" + llvm::toHex(llvm::StringRef(&c, 1));
  }
  return uri;
}

void makeRelative(FileStatus& file, std::string_view root) {
  file.path = relativePath(file.path, root);
  for (Gap gap : std::exchange(file.gaps, {})) {
    gap.file = relativePath(gap.file, root);
    dropRoot(gap.reason, root);
    file.addGap(std::move(gap));
  }
}

}  // namespace widthlint
