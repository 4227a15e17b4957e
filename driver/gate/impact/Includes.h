#pragma once

// Which files a C or C++ file may see in any build: every `#include` is followed, whatever its
// conditions, to every file of that name that a search could find, and through links.

#include "driver/gate/impact/Scans.h"
#include "driver/parse/ProjectIndex.h"

namespace widthlint {

class Includes {
 public:
  Includes(Scans& scans, Side side, const std::string& top)
      : scans_(scans), side_(side), project_(top) {}

  /// The file, those that are `forced` on it, and what these include at any depth. Sorted.
  std::vector<const Scan*> visibleFrom(const Scan& file, llvm::ArrayRef<std::string> forced = {});

  /// What an `#include` in the file may mean.
  std::vector<const Scan*> targetsOf(const Declaration& include, const Scan& file);

 private:
  std::vector<const Scan*> named(llvm::StringRef header);
  const std::vector<const Scan*>& includedBy(const Scan& file);

  Scans& scans_;
  Side side_;
  ProjectIndex project_;
  std::map<const Scan*, std::vector<const Scan*>> edges_;
};

}  // namespace widthlint
