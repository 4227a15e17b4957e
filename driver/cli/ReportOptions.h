#pragma once

#include "driver/report/Formats.h"
#include "llvm/Support/CommandLine.h"

namespace widthlint {

/// The options of every command that ends in a report.
class ReportOptions {
 public:
  explicit ReportOptions(llvm::cl::SubCommand& command);

  /// Writes the report to standard output, and returns the exit status.
  int finish(const Report& report) const;

 private:
  enum class Color { Auto, Always, Never };

  bool wantsColor() const;

  llvm::cl::opt<const Format*> format_;
  llvm::cl::opt<Color> color_;
  llvm::cl::opt<bool> strict_;
};

/// The absolute working directory, without symbolic links: the root of the commands' reports.
std::string workingDirectory();

}  // namespace widthlint
