#include "driver/gate/Widening.h"

#include "checks/config/Words.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

using llvm::StringRef;

bool isWide(StringRef word) {
  return word.ends_with("64") || word.ends_with("64_t") || word.ends_with("size_t") ||
         word.ends_with("ptr_t") ||
         llvm::is_contained({"long", "ulong", "ptrdiff_t", "sizeof"}, word);
}

/// A narrow type, or a part of the spelling of any cast or declaration.
bool saysNothingWide(StringRef word) {
  return word.ends_with("32") || word.ends_with("32_t") || word.ends_with("16_t") ||
         llvm::is_contained({"int", "uint", "unsigned", "signed", "short", "auto", "const", "std",
                             "static_cast", "tl", "torch", "to", "cast", "dtype"},
                            word);
}

/// As in `(T) x`, `cast<T>(x)`, `T x` and `x.to(T)`.
bool standsAsType(llvm::ArrayRef<StringRef> tokens, size_t at) {
  const auto token = [&](size_t index) { return index < tokens.size() ? tokens[index] : ""; };
  const auto startsValue = [](StringRef text) {
    return !text.empty() && isWordLetter(text.front());
  };
  if (token(at - 1) == "<" && token(at + 1) == ">") return token(at + 2) == "(";
  if (token(at - 1) == "(" && token(at + 1) == ")")
    return token(at - 2) == "to" ||
           (!startsValue(token(at - 2)) && (startsValue(token(at + 2)) || token(at + 2) == "("));
  return startsValue(token(at + 1)) && !llvm::isDigit(token(at + 1).front());
}

struct Words {
  std::vector<StringRef> values;
  std::vector<StringRef> otherTypes;
  int wide = 0;
};

Words wordsOf(StringRef code) {
  llvm::SmallVector<StringRef> tokens;
  llvm::SplitString(code, tokens);
  Words words;
  for (const auto [at, token] : llvm::enumerate(tokens)) {
    if (!isWordLetter(token.front())) continue;
    if (llvm::isDigit(token.front())) {
      words.values.push_back(token.rtrim("uUlLzZ"));
      words.wide += token.rtrim("uU").size() != words.values.back().size();
    } else if (isWide(token)) {
      words.wide += at == 0 || tokens[at - 1] != token;  // `long long` is one type.
    } else if (!saysNothingWide(token)) {
      (standsAsType(tokens, at) ? words.otherTypes : words.values).push_back(token);
    }
  }
  std::erase(words.values, "1");  // As in `1LL * rows`.
  std::ranges::sort(words.values);
  return words;
}

}  // namespace

bool isAtDifference(StringRef step, StringRef before, StringRef after) {
  llvm::SmallVector<StringRef> old;
  llvm::SmallVector<StringRef> now;
  llvm::SplitString(before, old);
  llvm::SplitString(after, now);
  const auto isValue = [](StringRef token) {
    return isWordLetter(token.front()) && !isWide(token) && !saysNothingWide(token);
  };
  auto* first = std::ranges::mismatch(now, old).in1;
  auto* end = std::mismatch(now.rbegin(), now.rend(), old.rbegin(), old.rend()).first.base();
  if (end < first) std::swap(first, end);
  // A cast stands before its operand, or after it.
  const auto earlier = std::find_if(std::make_reverse_iterator(first), now.rend(), isValue);
  first = earlier == now.rend() ? now.begin() : &*earlier;
  end = std::find_if(end, now.end(), isValue);
  if (end != now.end()) ++end;
  bool isNamed = step.contains("...");  // A long step is shortened.
  forEachWord(step, [&](StringRef word) {
    isNamed |= isValue(word) && std::find(first, end, word) != end;
  });
  return isNamed;
}

bool dropsWidening(StringRef before, StringRef after) {
  const Words old = wordsOf(before);
  const Words now = wordsOf(after);
  return old.values == now.values &&
         (now.wide < old.wide ||
          (now.wide == old.wide && now.otherTypes.size() < old.otherTypes.size()));
}

}  // namespace widthlint
