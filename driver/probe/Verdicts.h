#pragma once

#include "driver/probe/entry/Entries.h"

namespace widthlint::probing {

/// The finding's `probe` object, which is empty if it has none.
llvm::json::Object probeOf(const ReportedFinding& finding);
/// "real kernel" for the evidence "kernel".
std::string describeEvidence(std::string_view kind);

size_t countVerdicts(const Report& report, std::string_view verdict);

/// The text form of a probed report: each finding's verdict and evidence, then the totals.
void writeVerdicts(const Report& report, llvm::raw_ostream& out);

/// What a bundle will run for each finding, then the totals.
void writePlans(const Bundle& bundle, llvm::raw_ostream& out);
void writeEntryPlans(const Report& report, const EntryResults& entries, llvm::raw_ostream& out);

}  // namespace widthlint::probing
