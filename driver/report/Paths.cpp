#include "driver/report/Paths.h"

#include <filesystem>

namespace widthlint {

std::string relativePath(std::string_view path, std::string_view root) {
  const std::filesystem::path full(path);
  if (!full.is_absolute()) return std::string(path);
  return full.lexically_normal().lexically_relative(root).string();
}

std::string absolutePath(std::string_view path, std::string_view root) {
  std::string full = (std::filesystem::path(root) / path).lexically_normal().string();
  if (full.size() > 1 && full.ends_with('/')) full.pop_back();
  return full;
}

void makeRelative(Finding& finding, std::string_view root) {
  const auto shorten = [root](std::string& path) { path = relativePath(path, root); };
  shorten(finding.site.file);
  shorten(finding.entry.file);
  for (TraceStep& step : finding.trace) shorten(step.site.file);
  if (!finding.fix) return;
  for (Edit& edit : finding.fix->edits) shorten(edit.file);
}

}  // namespace widthlint
