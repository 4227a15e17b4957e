#pragma once

// What the solver is told about sizes beyond what the program says. It never learns where a bound
// comes from: names, memory sizes and devices are the business of checks/sizes.

#include "checks/analysis/Ranges.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace widthlint {

/// What to ask of a value on its way to a sink.
enum class Question {
  Wraps,        ///< Can it leave its type, so that the sink is wrong?
  PassesLimit,  ///< Can it pass the sink's limit?
  IsZero,
};

struct Limit {
  TermId term = 0;
  Int most = 0;
  unsigned cause = 0;        ///< For whoever set it.
  ValueId value = kNoValue;  ///< What is limited, if it has a name.
};

/// A valid call that fails.
struct BreakingCall {
  ValueId grows = kNoValue;  ///< None if it fails at any size.
  Int firstFailing = 0;
  std::map<ValueId, Int> sizes;
  std::map<ValueId, Int> otherAxes;  ///< Of their tensors; they play no part in the fault.
  Int bytes = 0;
  bool hasUsualSizes = true;  ///< No guard pushes one of the others past its large value.
  bool growsSeveral = false;
  bool hasViews = false;
  std::map<ValueId, bool> layout;  ///< The outcomes of the tests that pick one.
};

/// The bounds for one question. Its methods are called in the order in which they stand here.
/// `Examiner::findCall` needs only the first and the last.
class Bounds {
 public:
  struct Query {
    Question question;
    const Sink& sink;
    TermId sinkTerm;
    std::span<const ValueId> roots;  ///< The subject, the sink's value and the guards.
    bool wantsCheapest = true;       ///< Or any call that fits.
    bool wantsAny = true;            ///< Also one that does not fit.
  };
  /// Callbacks into the solver, which test the inputs that the current ranges allow.
  struct Trial {
    using Settle = llvm::function_ref<void(bool isStrict)>;
    using ValueOf = llvm::function_ref<std::optional<Int>(ValueId)>;

    /// Calls back with the ranges narrowed to each kind of fault that they allow.
    llvm::function_ref<void(llvm::function_ref<void()>)> inEachWindow;
    /// The intended value of the sink at a witness. `Settle` may fix further inputs once the fault
    /// is assumed, and `ValueOf` gives those that the question does not use.
    llvm::function_ref<std::optional<Int>(Settle, ValueOf)> findWitness;
    /// What an input is in the last witness, if the question uses it.
    ValueOf inWitness;
    /// Whether symbolic bounds rule every fault out.
    llvm::function_ref<bool()> proves;
  };
  struct Result {
    std::optional<BreakingCall> call;
    bool fits = false;
    bool isRuledOut = false;  ///< By ranges, and not just for lack of a witness.
  };

  virtual ~Bounds() = default;

  /// The limits that every input keeps. This may add terms to the problem.
  virtual std::vector<Limit> facts(const Query& query, Problem& problem) = 0;
  /// The limits that ordinary inputs keep.
  virtual std::vector<Limit> ordinary(const Query& /*query*/, const Problem& /*problem*/,
                                      const Ranges& /*ranges*/) {
    return {};
  }
  /// What else decides whether an ordinary call fails.
  virtual std::vector<Int> signature() { return {}; }
  /// Looks for a failing call among the inputs that `ranges` leave.
  virtual Result findFailure(Ranges& ranges, const Trial& trial) = 0;
};

}  // namespace widthlint
