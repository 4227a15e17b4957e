#pragma once

#include "driver/report/Report.h"

namespace widthlint {

/// What is kept of a finding in order to recognize it later. It has no line number, so that edits
/// elsewhere in the file do not touch it.
struct KnownFinding {
  std::string file;
  std::string function;
  std::string check;
  std::string code;  ///< The source line, for readers and to tell two copies of a bug apart.
  std::string fingerprint;
  Level level = Level::Low;
  /// Another release may have given the same bug another line, check, level and fingerprint.
  bool isFromOtherRelease = false;

  friend auto operator<=>(const KnownFinding&, const KnownFinding&) = default;
};

/// One entry for each of the report's findings, in their order.
std::vector<KnownFinding> rememberFindings(const Report& report);

struct Recognition {
  std::vector<bool> isKnown;  ///< For each of the report's findings.
  size_t repaired = 0;        ///< Known findings that the run looked for and did not find.
};

/// Pairs the report's findings with known ones, whose paths start from the report's root. Each
/// known finding accounts for one finding at most, so a second copy of a bug is new. So is a
/// finding whose level has risen, unless another release gave the earlier level. An entry of
/// another release also stands for a finding with a narrow step on its line.
Recognition recognizeFindings(const Report& report, const std::vector<KnownFinding>& known);

/// Whether the run would have seen a finding that was once in `file`: it analyzed the file, or the
/// file is gone.
bool wasLookedFor(const Report& report, const std::string& file);

}  // namespace widthlint
