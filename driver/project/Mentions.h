#pragma once

#include <string>

#include "driver/parse/SourceTokens.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"

namespace widthlint {

/// How a file names a function.
struct Mentions {
  /// Not in comments, imports or declarations. Those in one Python function count once. In doubt,
  /// a mention is a use, as one in a string is.
  unsigned uses = 0;
  bool isDefined = false;
};

/// The words of one file, to be asked about many names. Any language but Python is read as C++.
class MentionIndex {
 public:
  MentionIndex(const std::string& text, bool isPython);

  /// Lines from `firstSkipped` to `lastSkipped` are passed over.
  Mentions of(llvm::StringRef name, size_t firstSkipped = 0, size_t lastSkipped = 0) const;

 private:
  struct Place {
    unsigned line = 0;
    unsigned group = 0;  ///< Uses in one group count once.
    bool isDefinition = false;
  };

  void addC(const std::vector<SourceToken>& tokens);
  void addPython(const std::vector<SourceToken>& tokens);
  void add(const SourceToken& token, unsigned group, bool isDefinition);

  llvm::StringMap<llvm::SmallVector<Place, 2>> places_;
};

}  // namespace widthlint
