#pragma once

// Which files of a checkout name which functions and headers, by their tokens alone. It only picks
// the files that the link step should look at: what they mean is decided by their analysis.

#include <map>
#include <set>
#include <string>
#include <vector>

#include "driver/parse/SourceTokens.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

namespace widthlint {

class SourceIndex {
 public:
  /// How a file has a word, outside its comments. In doubt, it is a use as well.
  struct Mention {
    unsigned file = 0;  ///< In the order of `add`.
    bool isUse = false;
    bool isPrototype = false;
    bool isDefinition = false;
  };

  void add(llvm::StringRef path, const std::string& text);

  /// By file. Whoever uses a macro that has the name in its body uses the name.
  std::vector<Mention> mentionsOf(llvm::StringRef name) const;
  /// The files that include one with this file's name, directly or not.
  std::set<unsigned> includersOf(llvm::StringRef path) const;

 private:
  /// What a macro's body does with a word.
  enum class Role {
    Uses,      ///< `if (!x) fail(x);`
    EndsWith,  ///< `f(int n)`: the code around the macro's use decides.
    MayDeclare,
  };

  void addC(const std::string& text);
  void addMacro(llvm::ArrayRef<SourceToken> definition);
  Mention& mention(llvm::StringRef word);

  std::vector<std::string> fileNames_;
  llvm::StringMap<std::vector<Mention>> mentions_;
  /// By a word of their bodies.
  llvm::StringMap<std::set<std::pair<std::string, Role>>> macrosWith_;
  llvm::StringMap<std::vector<unsigned>> includers_;  ///< By the included file's name.
};

}  // namespace widthlint
