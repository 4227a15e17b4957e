#pragma once

#include "driver/cli/GateOptions.h"
#include "driver/report/Formats.h"
#include "llvm/Support/CommandLine.h"

namespace widthlint {

class ColorFlag {
 public:
  explicit ColorFlag(llvm::cl::SubCommand& command);

  /// Switches the colours of standard output on or off.
  void apply() const;

 private:
  enum class Color { Auto, Always, Never };

  llvm::cl::opt<Color> color_;
};

/// The options of every command that ends in a report.
class ReportOptions {
 public:
  explicit ReportOptions(llvm::cl::SubCommand& command);

  /// Finds the mistakes that `keepNew` would, for a command that has long work to do first.
  llvm::Error validate(bool withDiff) const { return gate_.load(withDiff).takeError(); }

  bool writesBaseline() const { return gate_.writesBaseline(); }
  void assumeBaseline(const std::string& path) { gate_.assumeBaseline(path); }
  bool usesBaseline() const { return gate_.usesBaseline(); }

  /// Writes a baseline if asked, and leaves out the findings that are not new.
  llvm::Error keepNew(Report& report, const std::optional<Comparison>& diff) const {
    return gate_.apply(report, diff);
  }

  /// Writes the report to standard output, and returns the exit status.
  int print(Report& report, const std::optional<Comparison>& diff) const;
  /// Also names the files that were not analyzed, on standard error.
  int exitStatusOf(const Report& report, const std::optional<Comparison>& diff) const;

  /// `keepNew`, then `print`.
  int finish(Report report) const;

 private:
  llvm::cl::opt<const Format*> format_;
  ColorFlag color_;
  llvm::cl::opt<bool> trace_;
  llvm::cl::opt<bool> strict_;
  GateOptions gate_;
};

/// The absolute working directory, without symbolic links: the root of the commands' reports.
std::string workingDirectory();

}  // namespace widthlint
