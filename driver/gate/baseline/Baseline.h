#pragma once

// A baseline lists the findings that a project already knows of, so that a run fails only for new
// ones. This reads and writes the file. KnownFindings.h recognizes its entries after the code has
// moved.

#include "driver/gate/baseline/KnownFindings.h"
#include "llvm/Support/Error.h"

namespace widthlint {

constexpr int kBaselineVersion = 1;
/// At the top of a checkout, the hook finds it by itself.
inline constexpr llvm::StringLiteral kUsualBaseline = ".widthlint-baseline.json";

/// JSON with one finding on each line, sorted, so that a change to it reads well in review.
std::string formatBaseline(std::vector<KnownFinding> findings);
llvm::Expected<std::vector<KnownFinding>> parseBaseline(llvm::StringRef text);

/// Paths start from the baseline's own folder in the file, and from `root` in the result.
llvm::Expected<std::vector<KnownFinding>> readBaseline(const std::string& path,
                                                       const std::string& root);

/// What `path` holds before it is rewritten: nothing if it is absent or empty. Any other file that
/// is not a baseline is an error, so that it is not overwritten.
llvm::Expected<std::vector<KnownFinding>> readBaselineToReplace(const std::string& path,
                                                                const std::string& root);

/// Atomically writes the report's findings, and those of `previous` in files that the run did not
/// cover. Returns how many that makes.
llvm::Expected<size_t> writeBaseline(const std::string& path, const Report& report,
                                     const std::vector<KnownFinding>& previous);

}  // namespace widthlint
