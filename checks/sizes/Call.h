#pragma once

// One valid call, in numbers: every size has a value, strides and grids follow from the sizes, and
// each position stands at its last value. These are estimates; only a replay shows a fault.

#include <functional>

#include "checks/sizes/Roles.h"

namespace widthlint {

/// For an element whose type is open: a half, and a float.
constexpr Int kLeastElementBytes = 2;
constexpr Int kUsualElementBytes = 4;

/// The sizes of a call that are not grown, and how its tensors lie in memory.
struct Profile {
  Scale scale = Scale::Usual;
  /// Tensors with free strides are views into a parent several times as large, as those of a fused
  /// projection are, and their longest axis lies outside the others.
  bool hasViews = false;
  bool hasOpenSettings = false;  ///< Those that are picked out of sight may also be smaller.
  bool hasFewRows = false;       ///< The sizes that could grow are small, whatever the scale.
};

class Call {
 public:
  using Given = std::function<std::optional<Int>(ValueId input)>;

  /// The strides in `leading` are outermost where the code leaves their order open. `given` is
  /// asked for each input that was not set.
  Call(const Roles& roles, Profile profile, llvm::ArrayRef<ValueId> leading, Given given = {})
      : roles_(roles),
        structure_(roles.structure()),
        program_(structure_.program()),
        profile_(profile),
        leading_(leading),
        ask_(std::move(given)) {}

  const Roles& roles() const { return roles_; }

  void set(ValueId input, Int value);
  /// What it was set to, or else what its role gives.
  Int operator[](ValueId id);

  /// The memory of the buffers that every such call has once it reaches `sink`.
  Int bytes(const Sink& sink);
  /// The elements of the tensor with this size, as far as its axes are known.
  Int elementsOfTensor(ValueId size);

  /// How many elements one unit of the product of these axes has at least.
  Int elementsInside(llvm::ArrayRef<ValueId> sizes);

  /// Whether a stride may span axes that the code does not show.
  bool hidesAxes(ValueId stride);

  /// The values computed so far.
  size_t work() const { return work_; }

 private:
  Int compute(ValueId id);
  Int ofInput(ValueId input);
  Int lastPosition(ValueId input);
  Int lastIteration(ValueId iteration);
  Int lastBelow(const Bound& bound) { return (*this)[bound.size] - !bound.isInclusive; }
  Int coveringGrid(ValueId grid);
  Int atBlock(ValueId id, ValueId index, Int block, llvm::DenseMap<ValueId, Int>& known);

  Int stride(ValueId input);
  std::optional<Int> strideInTensor(ValueId input);
  std::optional<Int> strideInAddress(ValueId input, const Address& address);
  bool liesInside(const Addend& inner, const Addend& outer);
  bool isOptional(const Sink& access, const Sink& reached) const;

  const Roles& roles_;
  const Structure& structure_;
  const Program& program_;
  Profile profile_;
  llvm::ArrayRef<ValueId> leading_;
  Given ask_;
  llvm::DenseMap<ValueId, Int> given_;
  llvm::DenseMap<ValueId, Int> known_;
  size_t work_ = 0;
};

}  // namespace widthlint
