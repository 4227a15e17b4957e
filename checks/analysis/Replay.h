#pragma once

#include <span>
#include <unordered_map>

#include "checks/model/Chain.h"

namespace widthlint {

/// A value in both arithmetics. Either is absent after a division by zero, and the ideal one also
/// after a 64-bit overflow, which is assumed not to happen.
struct Evaluation {
  std::optional<Int> ideal;
  std::optional<Int> machine;
};

std::vector<Evaluation> evaluate(const Chain& chain, const std::map<std::string, Int>& inputs);
/// Computes the nodes from `first` on anew, from the inputs that `values` has.
void update(const Chain& chain, std::vector<Evaluation>& values, ValueId first = 0);

/// The part of a program that leads to one sink.
struct Excerpt {
  Chain chain;
  std::unordered_map<ValueId, ValueId> nodeOf;      ///< From the program's values to the chain's.
  std::vector<std::pair<ValueId, ValueId>> inputs;  ///< The same, for the inputs.
};

Excerpt excerptOf(const Program& program, const Sink& sink, std::span<const ValueId> guards);

}  // namespace widthlint
