#include "checks/sizes/Names.h"

#include <fnmatch.h>

#include <algorithm>
#include <cctype>

#include "checks/sizes/Words.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

std::string folded(std::string_view name) {
  std::string result;
  for (const char letter : name)
    if (letter != '_')
      result += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

std::string_view lastPart(std::string_view name) {
  if (name.ends_with(']') || name.ends_with(')')) name = name.substr(0, name.find_last_of("[("));
  name.remove_prefix(name.find_last_of(".>:") + 1);
  const auto isUpper = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  if (name.starts_with("m_") || (name.size() > 1 && name[0] == 'k' && isUpper(name[1])))
    name.remove_prefix(1);
  return name;
}

std::vector<NamedBound> withFoldedPatterns(std::vector<NamedBound> bounds) {
  for (NamedBound& bound : bounds) bound.pattern = folded(bound.pattern);
  return bounds;
}

/// "2" for `dims[2]`, and "(2)" for `stride(2)`.
std::string subscriptOf(std::string_view name) {
  if (const size_t open = name.rfind('('); name.ends_with(')') && open != std::string_view::npos)
    return std::string(name.substr(open));
  const size_t open = name.rfind('[');
  if (!name.ends_with(']') || open == std::string_view::npos) return {};
  return std::string(name.substr(open + 1, name.size() - open - 2));
}

std::optional<unsigned> componentOf(llvm::StringRef name) {
  const size_t size = name.size();
  if (size > 3 && name[size - 3] == '[' && llvm::isDigit(name[size - 2]) && name.back() == ']')
    return name[size - 2] - '0';
  const size_t field = llvm::StringRef("xyzw").find(name.take_back());
  if (size > 2 && name[size - 2] == '.' && field != llvm::StringRef::npos) return field;
  return std::nullopt;
}

std::optional<Int> firstMatch(const std::vector<NamedBound>& bounds, const std::string& name,
                              const std::string& subscript) {
  for (const NamedBound& bound : bounds)
    if (bound.pattern == name + subscript || fnmatch(bound.pattern.c_str(), name.c_str(), 0) == 0)
      return bound.most;
  return std::nullopt;
}

/// One spelling for an axis, with no bracket that a glob would read as a class.
std::string plainSpelling(llvm::StringRef name) {
  std::string text;
  while (!name.empty()) {
    if (name.consume_front("size(") || name.consume_front("shape[") ||
        name.consume_front("sizes()["))
      text += "size(";
    else if (name.consume_front("->"))
      text += '.';
    else if (const char letter = std::exchange(name, name.drop_front()).front(); letter != ' ')
      text += letter == '[' ? '(' : letter == ']' ? ')' : letter;
  }
  return text;
}

}  // namespace

bool namesSize(std::string_view pattern, std::string_view name) {
  const std::string glob = plainSpelling(pattern);
  const std::string text = plainSpelling(name);
  return fnmatch(glob.c_str(), text.c_str(), FNM_NOESCAPE) == 0 ||
         fnmatch(("*." + glob).c_str(), text.c_str(), FNM_NOESCAPE) == 0;
}

std::string_view ownerOf(std::string_view axisName) {
  return axisName.substr(0, axisName.rfind('.', axisName.find_last_of("[(")));
}

NameTable::NameTable(const Settings& settings)
    : typical_(withFoldedPatterns(settings.typicalBounds)),
      assumed_(withFoldedPatterns(settings.assumedBounds)),
      shapes_(settings.shapes) {
  std::ranges::transform(settings.outerAxes, std::back_inserter(outerAxes_), folded);
}

bool mayMatch(const std::string& pattern, std::string_view identifier) {
  const std::string glob = folded(pattern);
  const std::string word = folded(lastPart(identifier));
  return fnmatch(glob.c_str(), word.c_str(), 0) == 0 ||
         llvm::StringRef(glob).rtrim("0123456789()-") == word;
}

const NameFacts& NameTable::operator[](const std::string& name) {
  const auto [entry, isNew] = known_.try_emplace(name);
  if (isNew) {
    const std::string word = folded(lastPart(name));
    NameFacts& facts = entry->second;
    facts.typical = firstMatch(typical_, word, subscriptOf(name));
    facts.assumed = firstMatch(assumed_, word, subscriptOf(name));
    for (const FixedSize& size : shapes_)
      if (!facts.fixed && namesSize(size.name, name)) facts.fixed = size.value;
    facts.words = factsOfWords(std::string(lastPart(name)));
    facts.component = componentOf(name);
    // Each of several sizes is one side, and no count of elements.
    if (facts.component && facts.words && facts.words->meaning == Meaning::Count)
      facts.words = nullptr;
    facts.isOuterAxis = std::ranges::any_of(outerAxes_, [&](const std::string& pattern) {
      return fnmatch(pattern.c_str(), word.c_str(), 0) == 0;
    });
  }
  return entry->second;
}

}  // namespace widthlint
