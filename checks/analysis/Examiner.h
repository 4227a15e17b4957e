#pragma once

// Decides whether a narrow value can overflow on its way to a sink: for `out[row * cols + col]`,
// whether some input passes the guards and takes the offset out of its type. The answer is a proof
// that none does, a concrete input that does (a witness), or "undecided".
//
// It uses interval propagation (Ranges.h), symbolic bounds (Prover.h) and a search (Search.h), and
// no SMT solver. It knows neither the names of sizes nor the levels of findings; see Bounds.h.

#include "checks/analysis/Demand.h"
#include "checks/analysis/Guards.h"
#include "checks/analysis/Interval.h"
#include "checks/analysis/Memo.h"
#include "checks/analysis/NarrowSteps.h"
#include "checks/analysis/Replay.h"

namespace widthlint {

enum class Verdict {
  Safe,
  Undecided,     ///< Neither a proof nor a witness was found.
  BeyondBounds,  ///< There is a witness, but none was found that keeps the ordinary bounds.
  WithinBounds,
  NotAsked,  ///< Not proved safe, and no witness was found that keeps the ordinary bounds.
};

struct Answer {
  Verdict verdict = Verdict::Safe;
  std::optional<Limit> passed;      ///< The first ordinary bound that the witness passes.
  bool needsReleaseBuild = false;   ///< An assertion stops the witness, unless the build drops it.
  bool isSafeWithinBounds = false;  ///< Proved, and not just for lack of a witness.
  bool isRepeat = false;            ///< It was not asked, since `Request::failed` has it.
  size_t work = 0;                  ///< Steps of reasoning, for budgets.
  Excerpt excerpt;
  std::optional<Witness> witness;
  std::optional<BreakingCall> call;  ///< The witness as a call, if its sizes are ordinary.
  /// The values between the subject's operands and the sink that can leave their types.
  std::vector<ValueId> narrow;
  ValueId firstWrapped = kNoValue;  ///< The first of those that does at the witness.
};

struct Request {
  bool wantsAnyWitness = true;  ///< Or only one that keeps the ordinary bounds.
  Attempt last = Attempt::Thorough;
  /// Hashes of the questions that had no ordinary witness, whatever their other guards. Unless any
  /// witness is wanted, these are not asked again. They stay open, so a collision proves nothing.
  llvm::DenseSet<size_t>* failed = nullptr;
};

/// Decides questions about one program: by ranges, then symbolic bounds, then a witness search.
/// Every witness has been replayed in both arithmetics.
class Examiner {
 public:
  explicit Examiner(const Program& program);

  /// A quick test: false if the subject is safe whatever the guards.
  bool isOpen(Question question, const Sink& sink, ValueId subject) const;
  /// False if nothing that `value` is computed from can wrap.
  bool mayGoWrong(ValueId value) const { return mayGoWrong_[value]; }
  /// Those under `root` that may be open. The values visited are added to `work`.
  std::vector<Obligation> obligationsOf(ValueId root, size_t& work) const {
    return widthlint::obligationsOf(program_, root, &work, &mayGoWrong_);
  }
  Answer ask(Question question, const Sink& sink, const Obligation& subject, Bounds& bounds,
             Memo& memo, Request request = {});
  /// Tries the proofs of `ask`, and no search.
  Answer prove(Question question, const Sink& sink, const Obligation& subject, Bounds& bounds,
               Memo& memo, Attempt last);
  /// Whether the sink is also wrong if the subject is below its type, and not only above.
  bool needsLowerEnd(const Sink& sink, ValueId subject) const;
  /// A quick proof that the subject does not wrap under `guard`, whichever sink it serves.
  Answer proveUnder(GuardId guard, const Obligation& subject, bool hasLowerEnd, Bounds& bounds,
                    Memo& memo);
  /// Looks only among the calls that `bounds` propose: `Safe` says that none of those fails. Unless
  /// it `describes`, the answer has no excerpt and no narrow steps.
  Answer findCall(Question question, const Sink& sink, const Obligation& subject, Bounds& bounds,
                  bool describes);

  /// Whether the answer's witness fails a bounds test that was too large for its search.
  bool failsHugeBound(const Sink& sink, const Answer& answer);

 private:
  /// A sink's questions come one after another, and share this.
  struct Path {
    ValueId value = kNoValue;
    GuardId last = kAlways;
    std::vector<ValueId> guards;
    /// Without the tests that only choose a variant, the variants of a dispatch ask one question.
    std::vector<ValueId> related;
  };
  const Path& pathOf(const Sink& sink);
  size_t hashOf(Question question, const Sink& sink, const Obligation& subject);

  const Program& program_;
  std::vector<Interval> unguarded_;  ///< Each value's range, whatever the path.
  llvm::BitVector mayGoWrong_;
  GuardPicker guards_;
  Path path_;
  NarrowSteps narrowSteps_;
};

}  // namespace widthlint
