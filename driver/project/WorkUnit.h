#pragma once

#include "driver/parse/FileAnalyzer.h"
#include "driver/project/FileResult.h"

namespace widthlint {

/// One source file with all that its analysis needs.
struct WorkUnit {
  std::string path;  ///< Absolute.
  Settings settings;
  FileAnalyzer* analyzer = nullptr;  ///< Null for Python.
  FilePart part;

  /// Runs the front end for the file's language, in this process. The paths in the result are
  /// absolute, so that it serves from any working directory.
  FileResult analyze(Dependencies& dependencies) const;

  /// See `Cache::Fingerprint`.
  std::string fingerprint(const std::vector<std::string>& searched) const;
};

}  // namespace widthlint
