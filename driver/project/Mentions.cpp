#include "driver/project/Mentions.h"

#include "checks/config/Words.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

using Tokens = llvm::ArrayRef<SourceToken>;

/// Whether a kernel's or a launcher's name that follows these tokens is being declared.
bool endsInReturnType(Tokens head) {
  if (!head.empty() && head.back().text == ")") {
    const auto bounds = llvm::find_if(llvm::reverse(head), [](const SourceToken& token) {
      return llvm::is_contained({"__launch_bounds__", ";", "{", "}"}, token.text);
    });
    if (bounds == head.rend() || !bounds->isName) return false;
    head = head.drop_back(bounds - head.rbegin() + 1);
  }
  return !head.empty() && head.back().text == "void";
}

bool hasBody(Tokens rest) {
  rest = rest.drop_until(
      [](const SourceToken& token) { return token.text == "{" || token.text == ";"; });
  return !rest.empty() && rest.front().text == "{";
}

}  // namespace

MentionIndex::MentionIndex(const std::string& text, bool isPython) {
  isPython ? addPython(tokensOfPython(text)) : addC(tokensOfC(text));
}

void MentionIndex::add(const SourceToken& token, unsigned group, bool isDefinition) {
  forEachWord(token.text, [&](llvm::StringRef word) {
    places_[word].push_back({token.line, group, isDefinition});
  });
}

void MentionIndex::addC(const std::vector<SourceToken>& tokens) {
  for (const auto [at, token] : llvm::enumerate(tokens)) {
    const bool isDeclared = token.isName && endsInReturnType(Tokens(tokens).take_front(at));
    if (!isDeclared || hasBody(Tokens(tokens).drop_front(at))) add(token, at, isDeclared);
  }
}

/// A launcher also reads its kernel's attributes, such as the autotuner's choice, so each function
/// is one group.
void MentionIndex::addPython(const std::vector<SourceToken>& tokens) {
  unsigned group = 0;
  bool isImport = false;
  for (const auto [at, token] : llvm::enumerate(tokens)) {
    if (token.startsLine) isImport = token.text == "from";
    group += token.text == "def" || (token.startsLine && token.indent == 0);
    const bool isRenamed = at + 1 < tokens.size() && tokens[at + 1].text == "as";
    if (!isImport || isRenamed) add(token, group, at > 0 && tokens[at - 1].text == "def");
  }
}

Mentions MentionIndex::of(llvm::StringRef name, size_t firstSkipped, size_t lastSkipped) const {
  Mentions mentions;
  const auto found = places_.find(unqualified(name));
  if (found == places_.end()) return mentions;
  std::optional<unsigned> lastGroup;
  for (const auto [line, group, isDefinition] : found->second) {
    if (line >= firstSkipped && line <= lastSkipped) continue;
    if (isDefinition)
      mentions.isDefined = true;
    else
      mentions.uses += std::exchange(lastGroup, group) != group;
  }
  return mentions;
}

}  // namespace widthlint
