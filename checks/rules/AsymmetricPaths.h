#pragma once

#include <set>

#include "checks/model/Finding.h"

namespace widthlint {

/// Compares sibling kernels, such as a forward and a backward pass, across a file's programs.
class AsymmetricPaths {
 public:
  explicit AsymmetricPaths(const OriginTable& origins) : origins_(origins) {}

  void observe(const Program& program);

  /// If `kernel` has no 64-bit path and a sibling over the same sizes has, says so in `finding`.
  /// The sibling shows that large sizes are expected, so a finding that was low only by a typical
  /// bound becomes one of this check.
  void enrich(Finding& finding, const std::string& kernel, bool lowByTypicalBound) const;

 private:
  struct Kernel {
    std::set<std::string> sizes;
    OriginId wideOffset = kNoOrigin;
  };

  const OriginTable& origins_;
  std::map<std::string, Kernel> kernels_;
  std::map<std::string, std::set<std::string>> wideByFamily_;
};

}  // namespace widthlint
