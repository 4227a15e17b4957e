#pragma once

// How much of a file was analyzed. Whatever cuts an analysis short records a gap, so that code
// which was not read is never reported as clean.

#include <string>
#include <vector>

namespace widthlint {

enum class GapKind {
  Failed,       ///< The file gave no result: it is unreadable, or its analysis crashed or ran away.
  Syntax,       ///< The parser dropped code.
  Unresolved,   ///< A name or type that nothing declares reaches index arithmetic.
  Branch,       ///< A branch of an `#if` could not be switched on.
  Unsupported,  ///< A construct or a kind of source that no front end reads.
  Contract,     ///< A `widthlint: assume` comment could not be used.
  Budget,       ///< A limit on the work ended.
  Unspecified,  ///< From a report that gave only a reason.
};

/// Code that could hide a fault, and was not analyzed.
struct Gap {
  GapKind kind = GapKind::Failed;
  std::string file;  ///< Absolute, until a report is written.
  unsigned line = 1;
  std::string reason;

  friend auto operator<=>(const Gap&, const Gap&) = default;
};

enum class Coverage { Complete, Partial, Failed };

struct FileStatus {
  std::string path;
  std::vector<Gap> gaps;  ///< Sorted, each once. They may lie in headers that the file includes.
  unsigned functionsSeen = 0;
  unsigned functionsAnalyzed = 0;
  unsigned kernelsSeen = 0;
  unsigned kernelsAnalyzed = 0;
  unsigned compilerErrors = 0;  ///< In the file and its headers. A fix must not add to them.

  void addGap(Gap gap);
  Coverage status() const;
  /// The first gaps in one sentence. Empty for a complete file.
  std::string reason() const;
};

FileStatus failedFile(const std::string& path, std::string reason);

}  // namespace widthlint
