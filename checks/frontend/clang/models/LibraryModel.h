#pragma once

// Some libraries are too indirect to follow, or are absent from a checkout. A model executes their
// calls by what they mean, on the program and the memory of a Lowering. Simpler functions need no
// code: checks/frontend/library describes them with formulas.

#include "checks/frontend/clang/Call.h"
#include "checks/frontend/clang/Unit.h"

namespace widthlint {

class Lowering;

class LibraryModel {
 public:
  explicit LibraryModel(Lowering& lowering);

 protected:
  Lowering& lowering_;
  Unit& unit_;
  Builder& builder_;
  Variables& variables_;
  Types& types_;
  Memory& memory_;
};

}  // namespace widthlint
