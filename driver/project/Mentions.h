#pragma once

#include <bitset>
#include <string>

#include "llvm/ADT/StringRef.h"

namespace widthlint {

/// How a file's text names a function.
struct Mentions {
  /// Not in comments, imports or declarations. Those in one Python function count once. In doubt,
  /// a mention is a use.
  unsigned uses = 0;
  bool isDefined = false;
};

/// The text of one file, to be asked about many names.
class MentionIndex {
 public:
  MentionIndex(std::string text, bool isPython);

  /// Lines from `firstSkipped` to `lastSkipped` are passed over.
  Mentions of(llvm::StringRef name, size_t firstSkipped = 0, size_t lastSkipped = 0) const;

 private:
  std::string text_;
  bool isPython_;
  /// One bit for each word, by its hash. It spares the search for nearly every absent name.
  std::bitset<1 << 16> words_;
};

}  // namespace widthlint
