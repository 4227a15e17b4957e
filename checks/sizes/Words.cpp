// Reads words.txt, which is part of the program, and matches identifiers against it by whole words.

#include "checks/sizes/Words.h"

#include "checks/config/Quantity.h"
#include "checks/model/EmbeddedFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace widthlint {

std::span<const EmbeddedFile> sizeWords();

namespace {

/// In the form that `inWords` gives.
struct Patterns {
  std::vector<std::string> runs;
  std::vector<std::string> wholeNames;

  explicit Patterns(llvm::ArrayRef<llvm::StringRef> written = {}) {
    for (llvm::StringRef pattern : written) {
      std::vector<std::string>& list = pattern.consume_front("=") ? wholeNames : runs;
      list.push_back(("_" + pattern + "_").str());
    }
  }

  bool match(llvm::StringRef words) const {
    return llvm::is_contained(wholeNames, words) ||
           llvm::any_of(runs, [&](const std::string& run) { return words.contains(run); });
  }
};

struct Table {
  std::vector<std::pair<WordFacts, Patterns>> sizes;
  Patterns weights;
};

Meaning meaningNamed(llvm::StringRef name) {
  return llvm::StringSwitch<Meaning>(name)
      .Case("stride", Meaning::Stride)
      .Case("count", Meaning::Count)
      .Case("batch", Meaning::Batch)
      .Case("length", Meaning::Length)
      .Case("grows", Meaning::Grows)
      .Case("heads", Meaning::Heads)
      .Case("worker", Meaning::Worker)
      .Case("ordinary", Meaning::Ordinary);
}

Table readTable() {
  Table table;
  for (const llvm::StringRef line : llvm::split(sizeWords().front().content, '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    llvm::SmallVector<llvm::StringRef> fields;
    llvm::SplitString(line, fields);
    const auto number = [&](size_t index) { return parseCount(fields[index]).value_or(0); };
    if (fields[0] == "weights")
      table.weights = Patterns(llvm::ArrayRef(fields).drop_front());
    else
      table.sizes.emplace_back(
          WordFacts{meaningNamed(fields[0]), {{number(1), number(2), number(3)}, number(4)}},
          Patterns(llvm::ArrayRef(fields).drop_front(5)));
  }
  return table;
}

const Table& table() {
  static const Table kTable = readTable();
  return kTable;
}

/// "_num_kv_heads_2_" for `numKVHeads2`.
std::string inWords(std::string_view identifier) {
  std::string words = "_";
  for (size_t at = 0; at < identifier.size(); ++at) {
    const char letter = identifier[at];
    const char before = at > 0 ? identifier[at - 1] : '_';
    const llvm::StringRef lower =
        llvm::StringRef(identifier).substr(at + 1).take_while(llvm::isLower);
    // `SMs` is the plural of one word.
    const bool goesOnLower = !lower.empty() && lower != "s";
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
  const std::string words = inWords(identifier);
  for (const auto& [facts, patterns] : table().sizes)
    if (patterns.match(words)) return &facts;
  return nullptr;
}

bool namesWeights(std::string_view buffer) { return table().weights.match(inWords(buffer)); }

}  // namespace widthlint
