#pragma once

#include "driver/report/Report.h"
#include "llvm/Support/Error.h"

namespace widthlint {

struct AbiOptions {
  std::string root;  ///< Absolute; the other paths may be relative to it.
  std::string header;
  std::string consumer;
  std::vector<std::string> compilerFlags;
};

/// Compares what the header's wrappers pack with what the consumer's functions read. An input that
/// cannot be read, or in which nothing pairs up, is a failed file of the report.
llvm::Expected<Report> compareAbi(const AbiOptions& options);

}  // namespace widthlint
