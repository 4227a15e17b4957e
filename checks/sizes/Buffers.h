#pragma once

// The axes of a launch's buffers, recovered from its offsets. In `(n * C + c) * HW + p`, the sizes
// C and HW scale a position and so are inner axes, and the bound of `n` is the outermost.

#include "checks/sizes/Structure.h"
#include "llvm/ADT/DenseSet.h"

namespace widthlint {

/// One addend of an offset: `value * times`.
struct Addend {
  ValueId value = kNoValue;
  ValueId times = kNoValue;     ///< The iterations of a counter's step; else none.
  ValueId position = kNoValue;  ///< The factor that varies.
  ValueId scale = kNoValue;     ///< The input that it is multiplied by, if that is all.
  double ratio = 1;             ///< The constant that `scale` is multiplied by.
};

struct Address {
  const Sink* access = nullptr;
  std::vector<Addend> addends;  ///< With those of the pointer, in the order of the source.
};

class Buffers {
 public:
  Buffers(const Structure& structure, LaunchId launch);

  const std::vector<Address>& addresses() const { return addresses_; }
  /// Those of them with an addend that the input scales.
  llvm::ArrayRef<unsigned> scaledBy(ValueId input) const;

  bool hasInnerAxes() const { return !inner_.empty(); }
  bool isInnerAxis(ValueId input) const { return inner_.contains(input); }
  /// In some address, it bounds a position and scales none.
  bool isOutermostAxis(ValueId input) const { return outermost_.contains(input); }

  /// It is an outermost axis along which the blocks of a launch move.
  bool spansGrid(ValueId input) const { return spanningGrid_.contains(input); }

  /// The axes of other tensors that one position walks with this one, or that bound it. With
  /// `a + h * a.stride(2)` and `h < k.size(2)`, the two tensors have as many heads.
  llvm::ArrayRef<ValueId> twinsOf(ValueId axis) const;
  /// Whether two twins have the same place and neither is walked alone, or one ends every walk
  /// along the other. Else they may differ: the rows of a new `[a.size(0), b.size(1)]` have the
  /// same stride as those of `b`.
  bool goTogether(ValueId axis, ValueId twin) const;
  /// Whether some position stays below this axis.
  bool endsWalk(ValueId axis) const { return ended_.contains(axis); }

  /// The inputs that decide how far `root` goes: its own, and those of its positions' bounds.
  std::vector<ValueId> inputsBehind(ValueId root) const;

 private:
  void addAddends(ValueId id, ValueId times, std::vector<Addend>& addends, int depth) const;
  void findScale(ValueId factor, Addend& addend) const;
  void addAxesOf(ValueId stride, llvm::SmallVectorImpl<ValueId>& axes) const;
  ValueId axisInside(ValueId axis) const;
  void tieAxes();
  void classifyAxes(const Address& address);

  const Structure& structure_;
  const Program& program_;
  std::vector<Address> addresses_;
  llvm::DenseMap<ValueId, std::vector<unsigned>> scaled_;
  llvm::DenseSet<ValueId> grid_;  ///< The sizes of the launch, which are no axes.
  llvm::DenseSet<ValueId> inner_;
  llvm::DenseSet<ValueId> outermost_;
  llvm::DenseSet<ValueId> spanningGrid_;
  llvm::DenseMap<ValueId, llvm::SmallVector<ValueId>> twins_;
  llvm::DenseMap<ValueId, llvm::SmallDenseSet<ValueId, 4>> positions_;  ///< That walk each axis.
  llvm::DenseMap<ValueId, llvm::SmallDenseSet<ValueId, 4>> ended_;      ///< Those that it bounds.
};

}  // namespace widthlint
