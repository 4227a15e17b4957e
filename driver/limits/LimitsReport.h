#pragma once

#include "checks/model/EntryLimit.h"
#include "driver/report/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace widthlint {

/// The result of `widthlint limits`. Its paths are relative to `root`.
struct LimitsReport {
  std::string root;
  /// Failures by their memory, then the rows with a gap, then those with no limit.
  std::vector<EntryLimit> rows;
  std::vector<FileStatus> failedFiles;  ///< Their entry points are not known.
  std::vector<std::string> remarks;
  Int largestBuffer = 0;
};

void sortRows(std::vector<EntryLimit>& rows);

/// "if layout == 'NHD' and is_causal". Empty if there are none.
std::string describeConditions(const EntryLimit& row);
/// "seq_len", or "any size" if none grows.
std::string describeGrowingSize(const EntryLimit& row);
/// The kernel, or else the host function.
const std::string& ownerOf(const LimitCause& cause);
/// "seq_len", or "seq_len, if layout == 'NHD'".
std::string describeGrowth(const EntryLimit& row);
/// "heads = 40, head_dim = 128", for a row with no failure.
std::string describeSizes(const EntryLimit& row);
/// "no limit", "undecided", or "right up to 65535, and refuses more"; for a row with no failure.
std::string describeLackOfFailure(const EntryLimit& row);
/// "scale_kernel, scale.cu:12: 'row * cols' wraps in int32 before it indexes 'x'".
std::string describeCause(const LimitCause& cause);
/// "scale.cu:3: REASON, and 2 more". Empty if there are none.
std::string describeGaps(const EntryLimit& row);
/// "5 entry points: 3 with a limit, 1 undecided, 1 never wrong".
std::string describeTotals(const LimitsReport& report);

void writeLimitsText(const LimitsReport& report, bool showsAll, llvm::raw_ostream& out);
void writeLimitsJson(const LimitsReport& report, llvm::raw_ostream& out);
void writeLimitsMarkdown(const LimitsReport& report, llvm::raw_ostream& out);
void writeLimitsHtml(const LimitsReport& report, llvm::raw_ostream& out);

}  // namespace widthlint
