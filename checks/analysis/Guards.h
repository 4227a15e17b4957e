#pragma once

#include <bitset>
#include <unordered_map>

#include "checks/model/Traversal.h"

namespace widthlint {

/// Picks the path conditions that a question about a sink has to respect.
class GuardPicker {
 public:
  explicit GuardPicker(const Program& program)
      : program_(program), traversal_(program.values), summaries_(program.values.size()) {}

  /// Outermost first. Two kinds are left out, which can cost a proof but never makes one: tests of
  /// unknown values that have nothing to do with `root`, and huge conditions.
  std::vector<ValueId> guardsOf(ValueId root, GuardId last);
  /// Also the exits of the loops that the sink comes after.
  std::vector<ValueId> guardsOf(const Sink& sink);
  /// The tests of a thread or an iteration that `guardsOf` leaves out for their size.
  std::vector<ValueId> hugeBoundsOf(const Sink& sink);
  /// Those of `guards` that share an input with `root`, or with another of them that does.
  std::vector<ValueId> relatedTo(ValueId root, std::vector<ValueId> guards);
  /// A hash of the expression. Inputs count by name, so it is the same in each expansion of a call.
  size_t shapeOf(ValueId root) { return root == kNoValue ? 0 : summaryOf(root).shape; }

 private:
  /// Inputs share a bit when there are many, which only keeps a guard more.
  using Inputs = std::bitset<256>;
  struct Summary {
    Inputs inputs;
    size_t shape = 0;
    uint16_t tests = 0;  ///< How many comparisons it combines.
    bool usesUnknown = false;
    bool usesCoordinate = false;
  };

  /// What a value is computed from, as far as a guard may reach.
  struct Cone {
    std::vector<ValueId> inputs;
    size_t size = 0;
  };

  const Summary& summaryOf(ValueId root);
  const Cone& coneOf(ValueId root);

  const Program& program_;
  Traversal traversal_;
  std::vector<Summary> summaries_;
  std::unordered_map<ValueId, Cone> cones_;
  size_t inputCount_ = 0;
};

}  // namespace widthlint
