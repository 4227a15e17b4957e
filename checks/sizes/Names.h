#pragma once

#include <unordered_map>

#include "checks/model/Settings.h"

namespace widthlint {

/// What the settings say about the variables of one name.
struct NameFacts {
  std::optional<Int> typical;
  std::optional<Int> assumed;
  bool mayBeLarge = false;  ///< It names a count, a stride or an offset, not one dimension.
  bool isOuterAxis = false;
};

class NameTable {
 public:
  explicit NameTable(const Settings& settings);

  /// Only the last part of a path such as `params.dims[0]` counts; it matches `dims` and `dims0`.
  /// `t.stride(1)` matches `stride` and `stride(1)`.
  const NameFacts& operator[](const std::string& name);

 private:
  std::vector<NamedBound> typical_;
  std::vector<NamedBound> assumed_;
  std::vector<std::string> outerAxes_;
  std::unordered_map<std::string, NameFacts> known_;
};

}  // namespace widthlint
