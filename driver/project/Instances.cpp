#include "driver/project/Instances.h"

#include <map>
#include <set>

#include "driver/parse/Language.h"
#include "driver/project/Skim.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace widthlint {
namespace {

using llvm::StringRef;
namespace path = llvm::sys::path;

constexpr uint64_t kLargestInstanceFile = 16'384;

/// A statement without those of its arguments that cannot choose an integer type.
std::string outlineOf(const std::vector<std::string>& tokens) {
  static const llvm::Regex kNamesWidth("int|long|short|signed|size_|index|idx|offset|^[isu][0-9]+$",
                                       llvm::Regex::IgnoreCase);
  std::string outline;
  int depth = 0;
  for (const std::string& token : tokens) {
    if (token == "(" || token == "<") ++depth;
    if (depth == 0 || token == "," || kNamesWidth.match(token)) outline.append(token).append(" ");
    if (token == ")" || token == ">") --depth;
  }
  return outline;
}

/// Equal for the members of a family, and empty for a file that can be in none.
std::string familyKeyOf(const std::string& file, const llvm::StringSet<>& headerNames) {
  uint64_t size = 0;
  if (isHeaderFile(file) || !isCFamilyFile(file) || llvm::sys::fs::file_size(file, size) ||
      size > kLargestInstanceFile)
    return "";
  const std::optional<Skimmed> skimmed =
      skim(llvm::expectedToOptional(readSource(file)).value_or(""));
  if (!skimmed || skimmed->statements.empty()) return "";

  std::set<std::string> parts;
  bool hasHeader = false;
  for (const StringRef directive : skimmed->directives) {
    if (directive.starts_with("ifndef") || directive.starts_with("endif")) continue;
    parts.insert(directive.str());
    if (!directive.starts_with("include") || !directive.ends_with("\"")) continue;
    // Code that only the other members reach is then still analyzed, from its header.
    if (!headerNames.contains(path::filename(directive.split('"').second.drop_back()))) return "";
    hasHeader = true;
  }
  for (const std::vector<std::string>& tokens : skimmed->statements)
    parts.insert(outlineOf(tokens));
  return hasHeader ? path::parent_path(file).str() + "\n" + llvm::join(parts, "\n") : "";
}

}  // namespace

std::vector<InstanceFamily> findInstanceFamilies(const std::vector<SourceFile>& sources) {
  llvm::StringSet<> headerNames;
  for (const SourceFile& source : sources)
    if (isHeaderFile(source.path)) headerNames.insert(path::filename(source.path));
  std::map<std::string, InstanceFamily> byKey;
  for (const SourceFile& source : sources)
    if (const std::string key = familyKeyOf(source.path, headerNames); !key.empty())
      byKey[key].push_back(source.path);
  std::vector<InstanceFamily> families;
  for (auto& [key, family] : byKey)
    if (family.size() > 2) families.push_back(std::move(family));
  return families;
}

}  // namespace widthlint
