// Reads words.txt, which is part of the program, and matches identifiers against it by whole words.

#include "checks/sizes/Words.h"

#include "checks/config/Quantity.h"
#include "checks/model/EmbeddedFile.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {

std::span<const EmbeddedFile> sizeWords();

namespace {

struct Entry {
  WordFacts facts;
  std::vector<std::string> runs;
  std::vector<std::string> wholeNames;
};

std::vector<Entry> readEntries() {
  constexpr std::array<llvm::StringRef, 7> kMeanings{"stride", "count", "batch",   "length",
                                                     "grows",  "heads", "ordinary"};
  std::vector<Entry> entries;
  for (const llvm::StringRef line : llvm::split(sizeWords().front().content, '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    llvm::SmallVector<llvm::StringRef> fields;
    llvm::SplitString(line, fields);
    const auto number = [&](size_t index) { return parseCount(fields[index]).value_or(0); };
    Entry& entry = entries.emplace_back(
        WordFacts{static_cast<Meaning>(llvm::find(kMeanings, fields[0]) - kMeanings.begin()),
                  {{number(1), number(2), number(3)}, number(4)}});
    for (llvm::StringRef pattern : llvm::drop_begin(fields, 5)) {
      std::vector<std::string>& list = pattern.consume_front("=") ? entry.wholeNames : entry.runs;
      list.push_back(("_" + pattern + "_").str());
    }
  }
  return entries;
}

/// "_num_kv_heads_2_" for `numKVHeads2`.
std::string inWords(std::string_view identifier) {
  std::string words = "_";
  for (size_t at = 0; at < identifier.size(); ++at) {
    const char letter = identifier[at];
    const char before = at > 0 ? identifier[at - 1] : '_';
    const bool goesOnLower = at + 1 < identifier.size() && llvm::isLower(identifier[at + 1]);
    const bool startsWord = !llvm::isAlnum(letter) ||
                            llvm::isDigit(letter) != llvm::isDigit(before) ||
                            (llvm::isUpper(letter) && (llvm::isLower(before) || goesOnLower));
    if (startsWord && words.back() != '_') words += '_';
    if (llvm::isAlnum(letter)) words += llvm::toLower(letter);
  }
  return words.back() == '_' ? words : words + '_';
}

}  // namespace

const WordFacts* factsOfWords(std::string_view identifier) {
  static const std::vector<Entry> kEntries = readEntries();
  const std::string words = inWords(identifier);
  const auto entry = llvm::find_if(kEntries, [&](const Entry& each) {
    return llvm::is_contained(each.wholeNames, words) ||
           llvm::any_of(each.runs, [&](const std::string& run) {
             return llvm::StringRef(words).contains(run);
           });
  });
  return entry == kEntries.end() ? nullptr : &entry->facts;
}

}  // namespace widthlint
