#pragma once

#include "driver/report/Report.h"

namespace widthlint {

/// The first failing size of a call of `entry`.
struct KnownLimit {
  std::string entry;
  std::string grows;
  Int firstFailing = 0;
  std::map<std::string, Int> sizes;

  friend auto operator<=>(const KnownLimit&, const KnownLimit&) = default;
};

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
  std::vector<std::string> steps;  ///< The text of the narrow ones.
  std::optional<KnownLimit> limit;

  friend auto operator<=>(const KnownFinding&, const KnownFinding&) = default;
};

/// One entry for each of the report's findings, in their order.
std::vector<KnownFinding> rememberFindings(const Report& report);

struct Recognition {
  std::vector<bool> isKnown;  ///< For each of the report's findings.
  /// For those that are known faults, but new all the same: the size at which they failed before.
  std::map<size_t, Int> fallenFrom;
  size_t repaired = 0;  ///< Known findings that the run looked for and did not find.
};

/// Tells which of the report's findings are no worse than known ones, whose paths start from the
/// report's root. Each known step accounts for one at most, so a second copy of a bug is new. So is
/// a finding that was `low`, and one whose limit has fallen. An entry of another release also
/// stands for a finding with a narrow step on its line. `touched` are the steps that a change has
/// edited, if that is known.
Recognition recognizeFindings(const Report& report, const std::vector<KnownFinding>& known,
                              const std::set<Site>* touched = nullptr);

/// Whether the run would have seen a finding that was once in `file`: it analyzed the file, or the
/// file is gone.
bool wasLookedFor(const Report& report, const std::string& file);

}  // namespace widthlint
