#pragma once

#include "driver/report/Formats.h"
#include "llvm/Support/Error.h"

namespace widthlint {

constexpr int kReportSchema = 1;

void writeJson(const Report& report, llvm::raw_ostream& out);
std::string toCompactJson(const Report& report);

/// The inverse of `writeJson`. The caller sets the report's root.
llvm::Expected<Report> readJson(llvm::StringRef text);

}  // namespace widthlint
