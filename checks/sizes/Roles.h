#pragma once

#include "checks/model/Program.h"
#include "checks/sizes/Names.h"

namespace widthlint {

/// What the uses of a value, anywhere in its program, say about how large it is meant to be.
class Roles {
 public:
  Roles(const Program& program, NameTable& names);

  /// It is a row's number, or the bound of one: an offset multiplies it by a row's length.
  bool countsRows(ValueId id) const { return countsRows_[id]; }
  /// It is made of one tensor's outer dimensions, and the program also reads an inner one.
  bool leavesOutInnerAxis(ValueId id) const;
  /// It is the outer stride of a tensor whose sizes the program reads as those of a matrix.
  bool isRowStride(ValueId id) const;
  /// It is a position that is compared with a size of 64 bits, or with a narrower one.
  bool hasWideBound(ValueId id) const { return hasWideBound_[id]; }
  bool hasNarrowBound(ValueId id) const { return hasNarrowBound_[id]; }

 private:
  const Program& program_;
  std::map<std::string_view, int> innermostAxes_;  ///< By tensor.
  std::vector<bool> countsRows_;
  std::vector<bool> hasWideBound_;
  std::vector<bool> hasNarrowBound_;
};

}  // namespace widthlint
