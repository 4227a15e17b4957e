#pragma once

#include <set>

#include "checks/model/Candidate.h"

namespace widthlint {

/// Compares sibling kernels, such as a forward and a backward pass, across a file's programs.
class AsymmetricPaths {
 public:
  explicit AsymmetricPaths(const OriginTable& origins) : origins_(origins) {}

  void observe(const Program& program);

  /// A sibling over the same sizes that has a 64-bit path, if `kernel` has none.
  std::optional<Sibling> siblingOf(const std::string& kernel) const;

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
