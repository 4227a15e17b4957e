#pragma once

// Only the user's own entry point shows whether a finding can happen: it runs the real guards,
// dispatch and launch. The Python package beside this file works out the call and runs it. This is
// the driver's side of that.

#include "driver/probe/kernel/Bundle.h"

namespace widthlint::probing {

struct EntryOptions {
  std::string python;
  std::optional<std::string> call;  ///< What `--call` gave, if anything.
  std::map<std::string, Int> settings;
  std::vector<std::string> compilerFlags;
  std::optional<std::string> emitFolder;
  bool mayUseGpu = true;
  uint64_t seed = 0;
  double seconds = 0;
};

struct EmittedTest {
  std::string name;
  std::string text;
};

struct EntryResult {
  llvm::json::Object plan;          ///< For a bundle.
  llvm::json::Object probe;         ///< After a run; skipped if there was none.
  std::optional<std::string> name;  ///< Of the entry point. None if it cannot be called.
  std::optional<EmittedTest> test;
};

struct EntryResults {
  std::vector<EntryResult> results;  ///< One for each finding.
  bool isPackageInstalled = false;
};

/// Reads the entry points' signatures, and runs nothing.
llvm::Expected<EntryResults> planEntries(const Bundle& bundle, const EntryOptions& options);
/// Runs the user's code.
llvm::Expected<EntryResults> runEntries(const Bundle& bundle, const EntryOptions& options);

/// Writes the tests, with what they include or import, and returns how many there are.
llvm::Expected<size_t> writeEntryTests(const EntryResults& entries, const std::string& folder);

}  // namespace widthlint::probing
