#pragma once

#include <vector>

#include "checks/model/Recurrence.h"

namespace widthlint {

using VariableId = uint32_t;

/// Puts mutable integer variables into SSA form in one pass over the source.
///
/// Each write remembers its guard, so a read after a branch selects among the writes and no state
/// is ever forked. A read in a loop gets a placeholder, which leaveLoop() turns into a counter, a
/// plain copy or an unknown value once it has seen what the body did.
class Variables {
 public:
  explicit Variables(Builder& builder) : builder_(builder) {}

  /// A variable that starts its life here.
  VariableId declare(ValueId initial);
  /// One that existed before every open loop, such as a field first met inside one.
  VariableId declareOutside(ValueId initial, unsigned loopDepth);
  void write(VariableId variable, ValueId value);
  ValueId read(VariableId variable);

  /// The order is: enterLoop, lower the test, assumeLoopTest, lower the body and the step,
  /// leaveLoop with the guard at the back edge. leaveLoop restores the guard from before the loop.
  void enterLoop(OriginId origin);
  void assumeLoopTest(ValueId condition, OriginId origin);
  void leaveLoop();
  unsigned loopDepth() const { return static_cast<unsigned>(loops_.size()); }

  /// The iteration inputs of the open loops, outermost first. A loop's values have higher ids.
  std::vector<ValueId> openLoops() const;
  /// Whether an open loop that began after the variable did has used it.
  bool isCarried(VariableId variable) const;
  /// Whether the value stands for a variable at the top of an open loop.
  bool isPlaceholder(ValueId id) const;
  /// `twin` is what `original` was in another iteration, so it has the same update, if any.
  void shareUpdate(ValueId original, ValueId twin);

 private:
  struct Write {
    GuardId guard;
    ValueId value;
    bool isChange = true;
  };
  struct Variable {
    std::vector<Write> writes;
    unsigned loopDepth;  ///< The innermost open loop that knows of it.
  };
  struct Carried : LoopVariable {
    VariableId variable;
    size_t firstWrite;
  };
  struct Loop {
    GuardId outside;
    ValueId iteration;
    ValueId test = kNoValue;
    bool hasTest = false;  ///< One that is no constant.
    OriginId testOrigin = kNoOrigin;
    GuardId beforeTest = kAlways;
    GuardId afterTest = kUnreachable;
    std::vector<Carried> carried;
  };

  void carryIntoOpenLoops(VariableId id);
  ValueId merge(const Variable& variable);
  void nameIteration(const Loop& loop, GuardId backEdge);
  bool solve(const Loop& loop, const std::set<ValueId>& changing, GuardId backEdge);
  CountedLoop describe(const Loop& loop, GuardId backEdge);
  void addLoopTests(const Loop& loop, ValueId test, GuardId backEdge,
                    std::vector<ValueId> passed = {});
  ValueId substitute(const Loop& loop, ValueId id, ValueId LoopVariable::* replacement,
                     std::map<ValueId, ValueId>& done);

  Builder& builder_;
  std::vector<Variable> variables_;
  std::vector<Loop> loops_;
};

}  // namespace widthlint
