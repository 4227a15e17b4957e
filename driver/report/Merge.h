#pragma once

#include "driver/report/Report.h"
#include "llvm/Support/Error.h"

namespace widthlint {

/// Combines the reports of single files, or of shards, into one with each bug once. If the result
/// is itself a `shard`, it keeps what a later merge needs to give the report of an unsplit run.
Report mergeReports(std::vector<Report> parts, std::optional<Shard> shard = std::nullopt);

/// Fails unless the shards among the reports are all the parts of one run, each once, and all
/// reports saw the same sources.
llvm::Error checkMergeable(const std::vector<Report>& parts);

}  // namespace widthlint
