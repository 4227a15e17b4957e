#pragma once

// The words that reports, the plugin and the editor share.

#include "checks/model/Finding.h"

namespace widthlint {

/// Stands where a check's name would, on a message about code that no check could look at.
inline constexpr std::string_view kNotAnalyzed = "width-not-analyzed";

std::string_view toString(Level level);
std::string_view toString(Stage stage);
std::string_view toString(Coverage coverage);
std::string_view toString(GapKind kind);
std::string_view toString(Effect effect);

std::optional<Level> levelNamed(std::string_view name);
std::optional<Effect> effectNamed(std::string_view name);

/// "silent corruption".
std::string describeEffect(Effect effect);

/// "16 GiB", "4.1 GiB".
std::string roughBytes(Int bytes);

/// "from rows = 524289, with cols = 4096 (8 GiB)".
std::string describeBreakingSize(const BreakingSize& size);

/// What every format says first: the summary, or the message if there is none.
const std::string& firstSentenceOf(const Finding& finding);

/// "high: FIRST SENTENCE".
std::string describeHeadline(const Finding& finding);

/// "stride, 32 bits, must widen: rows * cols".
std::string describeStep(const TraceStep& step);

/// The sentences after the first: the cause, the notes, and the guard that would do without
/// widening.
std::vector<std::string> describeDetails(const Finding& finding);

/// Why the finding has no safe fix, if it is about width.
std::optional<std::string> describeLackOfFix(const Finding& finding);

/// "partly analyzed: REASON" or "not analyzed: REASON", for a file that is not complete.
std::string describeGap(const FileStatus& file);

/// At most `mostBytes` of the text, with "..." at its end if it was longer.
std::string shortened(std::string_view text, size_t mostBytes);

/// `bytes` with U+FFFD for whatever is not UTF-8.
std::string validUtf8(std::string_view bytes);

}  // namespace widthlint
