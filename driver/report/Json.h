#pragma once

#include "driver/report/Formats.h"
#include "llvm/Support/Error.h"

namespace widthlint {

void writeJson(const Report& report, llvm::raw_ostream& out);

/// The inverse of `writeJson`. The caller sets the report's root.
llvm::Expected<Report> readJson(llvm::StringRef text);

}  // namespace widthlint
