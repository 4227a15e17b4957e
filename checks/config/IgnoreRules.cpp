#include "checks/config/IgnoreRules.h"

#include <fnmatch.h>

#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

std::vector<std::string> partsOf(llvm::StringRef path) {
  std::vector<std::string> parts;
  for (const llvm::StringRef part : llvm::split(path, '/'))
    if (!part.empty() && part != ".") parts.push_back(part.str());
  return parts;
}

/// Only the latest `**` ever needs to take more names, which keeps this quadratic.
bool matches(const std::vector<std::string>& pattern, const std::vector<std::string>& names) {
  size_t part = 0;
  size_t name = 0;
  std::optional<std::pair<size_t, size_t>> retry;
  while (name < names.size()) {
    if (part < pattern.size() && pattern[part] == "**") {
      retry = {++part, name};
    } else if (part < pattern.size() &&
               fnmatch(pattern[part].c_str(), names[name].c_str(), 0) == 0) {
      ++part;
      ++name;
    } else if (retry) {
      part = retry->first;
      name = ++retry->second;
    } else {
      return false;
    }
  }
  return part == pattern.size();
}

}  // namespace

void IgnoreRules::add(llvm::StringRef line) {
  while (line.ends_with(" ") && !line.ends_with("\\ ")) line = line.drop_back();
  if (line.starts_with("#")) return;
  Rule rule;
  rule.negated = line.consume_front("!");
  rule.foldersOnly = line.consume_back("/");
  rule.parts = partsOf(line);
  if (rule.parts.empty()) return;
  if (!line.contains('/')) rule.parts.insert(rule.parts.begin(), "**");
  if (rule.parts.back() == "**") rule.parts.emplace_back("*");
  rules_.push_back(std::move(rule));
}

std::optional<bool> IgnoreRules::verdict(llvm::StringRef path, bool isFolder) const {
  if (rules_.empty()) return std::nullopt;
  const std::vector<std::string> names = partsOf(path);
  for (const Rule& rule : llvm::reverse(rules_))
    if ((isFolder || !rule.foldersOnly) && matches(rule.parts, names)) return !rule.negated;
  return std::nullopt;
}

bool IgnoreRules::ignoresFile(llvm::StringRef path) const {
  for (size_t end = path.find('/'); end != llvm::StringRef::npos; end = path.find('/', end + 1))
    if (verdict(path.take_front(end), true).value_or(false)) return true;
  return verdict(path, false).value_or(false);
}

}  // namespace widthlint
