#include "driver/project/Mentions.h"

#include "checks/config/Words.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

/// Whether a function's name that follows this text is being declared.
bool endsInReturnType(llvm::StringRef head) {
  head = head.rtrim();
  const llvm::StringRef statement = head.substr(head.find_last_of(";{}") + 1);
  if (const llvm::StringRef bounds = statement.substr(statement.find("__launch_bounds__"));
      bounds.ends_with(")"))
    head = head.drop_back(bounds.size()).rtrim();
  const llvm::StringRef line = head.substr(head.find_last_of("\r\n") + 1);
  return line.ends_with("void") && !line.contains("//");
}

bool staysInOnePythonFunction(llvm::StringRef between) {
  return llvm::all_of(llvm::drop_begin(llvm::split(between, '\n')), [](llvm::StringRef line) {
    const bool isIndented = line.starts_with(' ') || line.starts_with('\t');
    return (isIndented || line.trim().empty()) && !line.contains("def ");
  });
}

}  // namespace

MentionIndex::MentionIndex(std::string text, bool isPython)
    : text_(std::move(text)), isPython_(isPython) {
  forEachWord(text_, [&](llvm::StringRef word) { words_.set(hash_value(word) % words_.size()); });
}

Mentions MentionIndex::of(llvm::StringRef name, size_t firstSkipped, size_t lastSkipped) const {
  bool mayOccur = true;
  forEachWord(name,
              [&](llvm::StringRef word) { mayOccur &= words_[hash_value(word) % words_.size()]; });
  if (!mayOccur) return {};

  const llvm::StringRef text = text_;
  Mentions mentions;
  size_t lastUse = 0;
  for (size_t at = 0; (at = text.find(name, at)) != llvm::StringRef::npos; at += name.size()) {
    const llvm::StringRef head = text.take_front(at);
    const llvm::StringRef after = text.drop_front(at + name.size());
    if ((!head.empty() && isWordLetter(head.back())) || (!after.empty() && isWordLetter(after[0])))
      continue;
    if (const size_t line = lastSkipped != 0 ? head.count('\n') + 1 : 0;
        line != 0 && line >= firstSkipped && line <= lastSkipped)
      continue;
    const llvm::StringRef before = head.substr(head.find_last_of("\r\n") + 1).trim();
    if (before.contains(isPython_ ? "#" : "//")) continue;
    if (isPython_ ? before == "def" : endsInReturnType(head)) {
      mentions.isDefined |= isPython_ || after.find('{') < after.find(';');
    } else if (!isPython_ || !before.starts_with("from ") || after.starts_with(" as ")) {
      // A launcher also reads its kernel's attributes, such as the autotuner's choice.
      mentions.uses += !isPython_ || mentions.uses == 0 ||
                       !staysInOnePythonFunction(text.slice(lastUse, at + name.size()));
      lastUse = at;
    }
  }
  return mentions;
}

}  // namespace widthlint
