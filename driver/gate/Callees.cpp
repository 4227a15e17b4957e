#include "driver/gate/Callees.h"

#include "checks/config/Words.h"
#include "driver/parse/Language.h"
#include "driver/project/Discovery.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace widthlint {
namespace {

using llvm::StringRef;

/// Drops a leading pair of brackets with all that is between them.
bool skipBrackets(StringRef& text, char open, char close) {
  constexpr size_t kLongestList = 8192;
  text = text.ltrim();
  int depth = 0;
  for (size_t at = 0; text.starts_with(open) && at < std::min(text.size(), kLongestList); ++at) {
    depth += (text[at] == open) - (text[at] == close);
    if (depth != 0) continue;
    text = text.drop_front(at + 1).ltrim();
    return true;
  }
  return false;
}

/// Visits the words that parentheses follow, and says whether a body follows those.
void forEachFunctionName(const std::string& path,
                         llvm::function_ref<void(StringRef name, bool isDefinition)> visit) {
  const std::string text = llvm::expectedToOptional(readSource(path)).value_or("");
  forEachWord(text, [&](StringRef word) {
    StringRef rest(word.end(), text.data() + text.size() - word.end());
    skipBrackets(rest, '<', '>');
    if (llvm::none_of(word, llvm::isLower) || !skipBrackets(rest, '(', ')') ||
        llvm::is_contained({"if", "for", "while", "switch", "catch", "constexpr"}, word))
      return;
    for (const StringRef qualifier : {"const", "noexcept"})
      if (rest.consume_front(qualifier)) rest = rest.ltrim();
    visit(word, rest.starts_with('{'));
  });
}

}  // namespace

std::set<std::string> filesCalledBy(const std::set<std::string>& callers,
                                    const std::vector<std::string>& files) {
  llvm::StringSet<> called;
  for (const std::string& caller : callers) {
    // A header's declarations are no calls; the files that include it have those.
    if (!isCFamilyFile(caller) || isHeaderFile(caller)) continue;
    llvm::StringMap<bool> isDefined;
    forEachFunctionName(caller, [&](StringRef name, bool defines) { isDefined[name] |= defines; });
    for (const auto& [name, defined] : isDefined)
      if (!defined) called.insert(name);
  }
  std::set<std::string> callees;
  for (const std::string& file : files)
    if (!called.empty() && isCFamilyFile(file) && !isHeaderFile(file))
      forEachFunctionName(file, [&](StringRef name, bool defines) {
        if (defines && called.contains(name)) callees.insert(file);
      });
  return callees;
}

}  // namespace widthlint
