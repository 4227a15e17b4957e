#pragma once

#include "checks/analysis/Demand.h"
#include "checks/analysis/Guards.h"
#include "checks/analysis/Interval.h"
#include "checks/analysis/Names.h"
#include "checks/analysis/Replay.h"

namespace widthlint {

/// What to ask of a value on its way to a sink.
enum class Question {
  Wraps,        ///< Can it leave its type, so that the sink is wrong?
  PassesLimit,  ///< Can it pass the sink's limit?
  IsZero,
};

enum class Verdict {
  Safe,
  Undecided,    ///< Neither a proof nor a witness was found.
  Implausible,  ///< No plausible witness. There is a witness if the settings ask for low findings.
  Plausible,
};

struct Answer {
  Verdict verdict = Verdict::Safe;
  std::string whyImplausible;
  bool isNearLimit = false;
  size_t work = 0;  ///< Steps of reasoning, by which callers budget repeated questions.
  Excerpt excerpt;
  std::optional<Witness> witness;
  /// The values between the subject's operands and the sink that can leave their types.
  std::vector<ValueId> narrow;
  ValueId firstWrapped = kNoValue;  ///< The first of those that does at the witness.
};

/// Decides questions about one program: by ranges, then symbolic bounds, then a witness search.
/// Every witness has been replayed in both arithmetics.
class Examiner {
 public:
  Examiner(const Program& program, const Settings& settings, NameTable& names);

  /// A quick test: false if the subject is safe whatever the guards.
  bool isOpen(Question question, const Sink& sink, ValueId subject) const;
  /// False if nothing that `value` is computed from can wrap.
  bool mayGoWrong(ValueId value) const { return mayGoWrong_[value]; }
  Answer ask(Question question, const Sink& sink, const Obligation& subject);

 private:
  const Program& program_;
  const Settings& settings_;
  NameTable& names_;
  std::vector<Interval> unguarded_;  ///< Each value's range, whatever the path.
  std::vector<bool> mayGoWrong_;
  GuardPicker guards_;
};

}  // namespace widthlint
