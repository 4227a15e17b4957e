#pragma once

// The analysis finds that a value can wrap, pass a limit or be zero. A rule says which check that
// is, and in what words: a product that wraps before it is converted to 64 bits is
// `width-late-widening`, and one that sizes an allocation is `width-alloc-size`. Each rule has a
// file of its own. A rule may record a doubt, but sets no level.

#include "checks/analysis/Examiner.h"
#include "checks/model/Finding.h"

namespace widthlint {

/// A question about a value that the analysis could not answer with "safe".
struct Fault {
  const Program& program;
  const OriginTable& origins;
  const Sink& sink;
  ValueId subject;
  const Answer& answer;
  std::vector<ValueId> positions;  ///< See `positionsUnder`.

  /// The step that a finding points at: the first that overflows.
  OriginId culprit() const;
  /// The culprit's source, in quotes.
  std::string quoted() const;
  /// "int32", for the subject.
  std::string typeName() const;
  /// The conversion that takes the wrapped result to 64 bits, if there is one.
  std::optional<ValueId> widening() const;
};

struct Diagnosis {
  std::string message;
  std::optional<Reason> doubt;
  std::optional<GuardId> weakGuard;
};

struct Rule {
  std::string_view check;
  Question question;
  /// Whether to ask the question of a sink at all. Rules that ask about wraps share one answer.
  bool (*concerns)(const Program&, const Sink&);
  /// Nothing if the fault is not this rule's.
  std::optional<Diagnosis> (*diagnose)(const Fault&);
};

inline std::optional<Reason> doubtIf(bool holds, ReasonKind kind, std::string text = "") {
  return holds ? std::optional(because(kind, std::move(text))) : std::nullopt;
}

/// In order of precedence: a fault goes to the first rule that takes it.
std::span<const Rule* const> allRules();

bool anySink(const Program& program, const Sink& sink);

/// The exception that the witness needs, if any; see `Builder::exception`.
std::optional<std::string> exceptionIn(const Program& program, const Answer& answer);

/// Source text in quotes, shortened if it is long.
std::string quote(std::string_view text);

}  // namespace widthlint
