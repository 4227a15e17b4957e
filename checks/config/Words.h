#pragma once

#include <algorithm>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {

inline bool isWordLetter(char letter) { return llvm::isAlnum(letter) || letter == '_'; }

/// Visits the identifiers and numbers of source text, those in comments included.
inline void forEachWord(llvm::StringRef text,
                        llvm::function_ref<void(llvm::StringRef word)> visit) {
  for (const char* at = text.begin();
       (at = std::find_if(at, text.end(), isWordLetter)) != text.end();) {
    const char* start = std::exchange(at, std::find_if_not(at, text.end(), isWordLetter));
    visit(llvm::StringRef(start, at - start));
  }
}

/// "f" for "a::b::f".
inline llvm::StringRef unqualified(llvm::StringRef name) {
  return name.substr(name.rfind(':') + 1);
}

}  // namespace widthlint
