#pragma once

#include <bitset>

#include "checks/model/Traversal.h"

namespace widthlint {

/// Picks the path conditions that a question about a sink has to respect.
class GuardPicker {
 public:
  explicit GuardPicker(const Program& program)
      : program_(program), traversal_(program.values), summaries_(program.values.size()) {}

  /// Outermost first. Two kinds are left out, which can cost a proof but never makes one: tests of
  /// unknown values that have nothing to do with the sink, and huge summaries of earlier branches.
  std::vector<ValueId> guardsOf(const Sink& sink);

 private:
  /// Inputs share a bit when there are many, which only keeps a guard more.
  using Inputs = std::bitset<256>;
  struct Summary {
    Inputs inputs;
    uint16_t tests = 0;  ///< How many comparisons it combines.
    bool usesUnknown = false;
  };

  const Summary& summaryOf(ValueId root);

  const Program& program_;
  Traversal traversal_;
  std::vector<Summary> summaries_;
  size_t inputCount_ = 0;
};

}  // namespace widthlint
