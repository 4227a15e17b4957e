#pragma once

#include <span>

#include "driver/report/Report.h"

namespace llvm {
class raw_ostream;
}

namespace widthlint {

struct Format {
  std::string_view name;
  std::string_view summary;
  void (*write)(const Report& report, llvm::raw_ostream& out);
  bool carriesVerdict = false;  ///< Its reader takes any status but 0 for a crash.
};

/// Every value of `--format`; the first is the default.
std::span<const Format> formats();

}  // namespace widthlint
