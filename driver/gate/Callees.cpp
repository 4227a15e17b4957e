#include "driver/gate/Callees.h"

#include "checks/config/FileKinds.h"
#include "driver/project/Discovery.h"
#include "driver/project/SourceIndex.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {

std::set<std::string> filesCalledBy(const std::set<std::string>& callers,
                                    const std::vector<std::string>& files) {
  // A header's declarations are no calls; the files that include it have those.
  std::set<std::string> all = callers;
  all.insert(files.begin(), files.end());
  std::vector<std::string> units;
  llvm::copy_if(all, std::back_inserter(units), isUnitFile);
  SourceIndex index;
  for (const std::string& unit : units)
    index.add(unit, llvm::expectedToOptional(readSource(unit)).value_or(""));

  std::set<std::string> callees;
  index.forEachName([&](llvm::StringRef word, llvm::ArrayRef<SourceIndex::Mention> mentions) {
    const auto isCall = [&](const SourceIndex::Mention& mention) {
      return mention.isUse && !mention.isDefinition && callers.contains(units[mention.file]);
    };
    if (llvm::none_of(word, llvm::isLower) ||
        llvm::is_contained({"if", "for", "while", "switch", "catch", "constexpr"}, word) ||
        llvm::none_of(mentions, isCall))
      return;
    for (const SourceIndex::Mention& mention : mentions)
      if (mention.isDefinition) callees.insert(units[mention.file]);
  });
  return callees;
}

}  // namespace widthlint
