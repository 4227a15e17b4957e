#pragma once

// A chain is a finding's index arithmetic as a small program that needs no source. This folder
// prepares one for a probe: it evaluates the chain on the host, picks the control inputs at which
// it must still be right (Controls.h), and writes it out as CUDA source (ChainSource.h), to be
// joined with the device code in ../runtime.

#include "checks/model/Chain.h"

namespace widthlint::probing {

/// One value for each of a chain's inputs, in the chain's order.
using Inputs = std::vector<Int>;

enum class Width { Narrow, Wide };

enum class Standing {
  Invalid,  ///< A guard or an input's range rules it out.
  Sound,
  Faulty,
};

/// A chain in its original types beside the same chain in 64 bits, both run on the host. It
/// chooses inputs and predicts outcomes; a verdict on the GPU never rests on it.
class Replay {
 public:
  explicit Replay(Chain chain);

  /// Both have the same nodes at the same positions.
  const Chain& chain(Width width = Width::Narrow) const {
    return width == Width::Narrow ? narrow_ : wide_;
  }
  const Sink& sink() const { return narrow_.sink; }
  const Value& node(ValueId id) const { return narrow_.nodes[id]; }

  size_t inputCount() const { return inputs_.size(); }
  const Value& input(size_t position) const { return node(inputs_[position]); }
  /// `named` must give every input.
  Inputs arrange(const std::map<std::string, Int>& named) const;

  /// The value of every node. A division by zero or a shift out of range gives 0.
  std::vector<Int> run(Width width, const Inputs& inputs) const;
  /// Of the values that `run` gave: the sink's, plus the offset that its pointer already had.
  Int offset(const std::vector<Int>& values) const;
  bool guardsHold(const std::vector<Int>& values) const;
  Standing judge(const Inputs& inputs) const;

  /// Whether these two results at the sink are the bug.
  bool isFault(Int narrow, Int wide) const;
  /// Whether 64 bits reach this element, while a test of its position turns the original types
  /// away.
  bool losesWork(const Inputs& inputs) const;
  /// Whether values go wrong, and each first does so by signed arithmetic.
  bool failsOnlyBySignedOverflow(const Inputs& inputs) const;
  /// The least value that goes wrong: a power of two, or one past the sink's own limit.
  Int limitPassedBy(const Inputs& inputs) const;
  /// The position of an input that lies outside its range.
  std::optional<size_t> outOfRange(const Inputs& inputs) const;

  /// Bytes per unit of the sink's value, at least 1.
  unsigned elementSize() const { return sink().elementSize == 0 ? 1 : sink().elementSize; }
  /// The position of the input that counts the iterations of a Counter node.
  std::optional<size_t> iterationOf(ValueId counter) const;

 private:
  /// The nodes behind the sink whose operands are right, and whose own value is not.
  std::vector<ValueId> firstWrong(const Inputs& inputs) const;

  Chain narrow_;
  Chain wide_;
  std::vector<ValueId> inputs_;
};

}  // namespace widthlint::probing
