#pragma once

// Parses the kernels that a file holds in strings, and adds them to the file's own analysis.

#include "checks/frontend/strings/EmbeddedKernels.h"
#include "driver/parse/FileAnalyzer.h"
#include "driver/parse/Parse.h"

namespace widthlint {

/// `host` is the request that would read the file itself.
void addEmbeddedKernels(const strings::EmbeddedKernels& kernels, const ParseRequest& host,
                        const Settings& settings, UnitAnalysis& unit);

/// All the kernels of the Python file at the absolute `path`, in whichever language.
AnalyzedFile analyzePython(const std::string& path, const Settings& settings);

}  // namespace widthlint
