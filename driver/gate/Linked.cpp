#include "driver/gate/Linked.h"

#include "checks/config/Lines.h"
#include "driver/parse/Language.h"
#include "driver/project/Discovery.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral kNotExported[] = {"static", "inline", "typedef", "return",
                                                "else",   "main",   "operator"};

/// The name in a line such as `extern "C" float* name(`, or nothing.
StringRef declaredName(StringRef line) {
  const size_t parenthesis = line.find('(');
  if (parenthesis == StringRef::npos) return "";
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(line.take_front(parenthesis), words, " \t*&\"");
  const auto fits = [](StringRef word) {
    return llvm::all_of(word, [](char c) { return llvm::isAlnum(c) || c == '_'; }) &&
           !llvm::is_contained(kNotExported, word);
  };
  if (words.empty() || !llvm::all_of(words, fits)) return "";
  // A name alone is a call, unless it starts the line: then its type is on the line before.
  return words.size() > 1 || llvm::isLower(line.front()) ? words.back() : "";
}

std::set<std::string> cFunctionsOf(const std::string& top, const std::string& file) {
  std::set<std::string> names;
  if (!isCFamilyFile(file)) return names;
  const std::string text = llvm::expectedToOptional(readSource(top + "/" + file)).value_or("");
  const bool isC = file.ends_with(".c") || file.ends_with(".h");
  if (!isC && !StringRef(text).contains("extern \"C\"")) return names;
  for (const StringRef line : splitLines(text)) {
    // In a C++ body, `dim3 grid(` looks like a declaration too.
    if (!isC && !isHeaderFile(file) && line != line.ltrim() && !line.rtrim().ends_with('{') &&
        !line.contains("extern"))
      continue;
    if (const StringRef name = declaredName(line); !name.empty()) names.emplace(name);
  }
  return names;
}

}  // namespace

std::set<std::string> linkedFiles(const std::string& top, const std::vector<std::string>& files,
                                  const std::set<std::string>& changed) {
  std::set<std::string> names;
  for (const std::string& file : changed) names.merge(cFunctionsOf(top, file));
  std::set<std::string> linked;
  if (names.empty()) return linked;
  for (const std::string& file : files)
    if (llvm::any_of(cFunctionsOf(top, file),
                     [&](const std::string& name) { return names.contains(name); }))
      linked.insert(file);
  return linked;
}

}  // namespace widthlint
