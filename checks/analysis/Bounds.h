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

/// The bounds for one question.
class Bounds {
 public:
  struct Query {
    Question question;
    const Sink& sink;
    TermId sinkTerm;
    std::span<const ValueId> roots;  ///< The subject, the sink's value and the guards.
  };
  using Impose = llvm::function_ref<void(std::span<const Limit>)>;

  virtual ~Bounds() = default;

  /// The limits that every input keeps. This comes first, and may add terms to the problem.
  virtual std::vector<Limit> facts(const Query& query, Problem& problem) = 0;
  /// The limits that ordinary inputs keep, in groups: `ranges` show the effect of earlier ones.
  virtual void ordinary(const Query& query, const Problem& problem, const Ranges& ranges,
                        Impose impose) = 0;
  /// The most for a size that a bounds test does not compare with.
  virtual Int unrelatedSize() const = 0;
};

}  // namespace widthlint
