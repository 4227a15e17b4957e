#pragma once

#include "checks/sizes/Extents.h"

namespace widthlint {

/// Estimates the memory that a call takes once one of its values wraps. The buffer that the value
/// indexes is seldom alone: an output may be as large, and a tensor with one more axis far larger.
class Footprint {
 public:
  Footprint(const Program& program, NameTable& names);

  /// In bytes; 0 if the code does not show it.
  double toWrap(ValueId subject, const Sink& sink);

 private:
  double bytesUnder(LaunchId launch, const Extent& wrapped, double limit);
  bool countsRows(const Extent& term) const;

  const Program& program_;
  NameTable& names_;
  Extents extents_;
  std::map<LaunchId, std::vector<const Sink*>> accesses_;
  std::map<ValueId, Int> outerAxes_;  ///< With their typical bounds.
  std::map<std::tuple<LaunchId, std::map<ValueId, int>, double, double>, double> bytes_;
};

}  // namespace widthlint
