#pragma once

#include "checks/engine/FragmentBuilder.h"
#include "checks/frontend/strings/EmbeddedKernels.h"

namespace widthlint {

/// Whether Python source may define or launch a kernel. This only searches the text, so
/// that the other files of a project are read only when the link step asks for them.
bool mayHoldPythonKernels(std::string_view source);

struct TritonAnalysis {
  UnitAnalysis unit;
  /// The other files whose content, or absence, decided the result, as absolute paths.
  std::vector<std::string> dependencies;
  strings::EmbeddedKernels embedded;  ///< Left to whoever can parse them.
  std::string source;
};

/// Lowers and decides the kernels and their callers of the Python file at the absolute `path`. The
/// file is parsed, never imported or run. If it cannot be, the status is `Failed` and says why.
///
/// Each calling thread starts one Python process at its first file with kernels and keeps it,
/// with the modules parsed so far, so give one thread many files.
TritonAnalysis analyzeTriton(const std::string& path, const Settings& settings);

}  // namespace widthlint
