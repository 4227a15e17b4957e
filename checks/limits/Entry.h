#pragma once

// One linked entry point, and what all its limits share: the questions that are still open, and
// the inputs behind them.

#include "checks/model/Traversal.h"
#include "checks/rules/Questions.h"
#include "checks/sizes/Roles.h"

namespace widthlint::limits {

struct OpenQuestion {
  Question question;
  const Sink* sink = nullptr;
  Obligation subject;
  ValueId unknown = kNoValue;  ///< An input of the subject whose value was not followed.
  bool isUpdate = false;       ///< Of a loop variable with no closed form, so it has no witness.
};

class Entry {
 public:
  Entry(Program program, const OriginTable& origins, const Settings& settings);
  Entry(const Entry&) = delete;

  /// Call it before asking about anything but names, which cost much less.
  void findQuestions();

  const Program& program() const { return program_; }
  const OriginTable& origins() const { return origins_; }
  const Structure& structure() const { return structure_; }
  const InputNames& inputNames() const { return inputNames_; }
  NameTable& names() { return names_; }

  const std::string& function() const { return function_; }

  const std::vector<OpenQuestion>& questions() const { return questions_; }
  /// Asks one of them about the calls of `bounds`, in all of which `isZero` holds.
  Answer findCall(const OpenQuestion& open, Bounds& bounds,
                  llvm::function_ref<bool(ValueId)> isZero, bool describes);
  /// Its inputs, but for positions.
  const std::vector<ValueId>& inputs() const { return inputs_; }
  /// A truth value, or a number that is only compared with constants.
  bool isSwitch(ValueId input) const;
  /// Whether some question's value depends on it.
  bool isRelevant(ValueId input) const { return homes_.contains(input); }
  /// The launch whose buffers show its role.
  LaunchId homeOf(ValueId input) const { return homes_.lookup_or(input, kOnHost); }
  /// The place in the parameter list of what it is, or is a size of. Past the end for any other.
  size_t parameterOf(ValueId input) const;
  bool isOfParameter(ValueId input) const {
    return parameterOf(input) < program_.parameters.size();
  }
  /// The sizes of the tensor, by position. Axes that the code does not tell apart count as one, or
  /// as none if it names two before them and another after.
  std::map<int, ValueId> axesOf(ValueId member) const;
  /// The size that a launch keeps this index below, if any.
  ValueId extentOf(ValueId index) const { return extents_.lookup_or(index, kNoValue); }

  /// Visits the inputs that decide how far the sink's value goes, and that `seen` has not met.
  void forEachInputBehind(const Sink& sink, Traversal& seen,
                          llvm::function_ref<void(ValueId)> visit) const;

  bool hasGaps = false;  ///< Code that it runs was not followed, so no row can be proved.
  size_t work = 0;       ///< Steps of reasoning so far.

 private:
  void addQuestions(const Sink& sink);
  void findHomes();

  Program program_;
  const OriginTable& origins_;
  std::string function_;
  NameTable names_;
  Structure structure_{program_};
  InputNames inputNames_{program_, names_};
  std::optional<Examiner> examiner_;
  std::vector<Sink> updates_;
  std::vector<OpenQuestion> questions_;
  std::set<std::tuple<ValueId, GuardId, SinkKind, Question>> asked_;
  std::vector<ValueId> inputs_;
  llvm::DenseMap<ValueId, LaunchId> homes_;
  llvm::DenseMap<ValueId, ValueId> extents_;
};

}  // namespace widthlint::limits
