#pragma once

#include "checks/model/Finding.h"
#include "llvm/Support/raw_ostream.h"

namespace widthlint {

/// Bold text, in a colour, on streams that have colours enabled.
struct Styled {
  std::string text;
  llvm::raw_ostream::Colors color = llvm::raw_ostream::SAVEDCOLOR;
};

inline llvm::raw_ostream& operator<<(llvm::raw_ostream& out, const Styled& styled) {
  return (out.changeColor(styled.color, /*Bold=*/true) << styled.text).resetColor();
}

inline llvm::raw_ostream::Colors colorOf(Level level) {
  if (level == Level::High) return llvm::raw_ostream::RED;
  return level == Level::Medium ? llvm::raw_ostream::YELLOW : llvm::raw_ostream::CYAN;
}

}  // namespace widthlint
