#include "driver/project/UnmatchedBounds.h"

#include "checks/sizes/Names.h"
#include "driver/parse/Language.h"
#include "driver/parse/ProjectIndex.h"
#include "driver/project/Discovery.h"
#include "driver/report/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace widthlint {
namespace {

/// A key of the configuration, and a pattern under it.
using Patterns = std::vector<std::pair<std::string, std::string>>;

void eraseMatched(Patterns& patterns, llvm::ArrayRef<std::string> paths, llvm::StringSet<>& seen) {
  const auto isLetter = [](char letter) {
    return llvm::isAlnum(letter) || letter == '_' || !llvm::isASCII(letter);
  };
  for (const std::string& path : paths) {
    if (patterns.empty()) return;
    if (!isCFamilyFile(path) && !isPythonFile(path)) continue;
    const std::string text = llvm::expectedToOptional(readSource(path)).value_or("");
    for (llvm::StringRef rest = text; !(rest = rest.drop_until(isLetter)).empty();) {
      const llvm::StringRef word = rest.take_while(isLetter);
      rest = rest.drop_front(word.size());
      if (seen.insert(word).second)
        std::erase_if(patterns, [&](const auto& entry) {
          // Of `q.shape[1]` and `params.rows`, only the start is sure to be written.
          const std::string start = entry.second.substr(
              0, entry.first == "shapes" ? entry.second.find_first_of(".[") : std::string::npos);
          return mayMatch(start, word);
        });
    }
  }
}

}  // namespace

std::vector<std::string> unmatchedBounds(const Configuration& configuration,
                                         llvm::ArrayRef<std::string> sources,
                                         const std::string& projectTop) {
  const Settings& settings = configuration.settings;
  Patterns patterns;
  for (const NamedBound& bound : settings.typicalBounds)
    patterns.emplace_back("typical-bounds", bound.pattern);
  for (const NamedBound& bound : settings.assumedBounds)
    patterns.emplace_back("assumed-bounds", bound.pattern);
  for (const FixedSize& size : settings.shapes) patterns.emplace_back("shapes", size.name);
  for (const std::string& pattern : settings.outerAxes)
    patterns.emplace_back("outer-axes", pattern);
  llvm::StringSet<> seen;
  eraseMatched(patterns, sources, seen);
  if (!patterns.empty()) eraseMatched(patterns, ProjectIndex(projectTop).allFiles(), seen);
  std::vector<std::string> remarks;
  for (const auto& [key, pattern] : patterns)
    remarks.push_back("'" + pattern + "' under " + key + " matches no name in the project");
  return remarks;
}

}  // namespace widthlint
