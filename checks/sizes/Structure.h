#pragma once

// What a program's own arithmetic says of its sizes, before any name is read: which values are
// positions, what bounds them, and which sizes are axes of one tensor.

#include "checks/model/Program.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

namespace widthlint {

/// `position < size`, on some path.
struct Bound {
  ValueId position = kNoValue;
  ValueId size = kNoValue;
  bool isInclusive = false;
  bool isOfLaunch = false;  ///< The device keeps it. Any other is a test in the code.
};

/// How far a value moves between the threads and iterations of a call. An ordered scale.
enum class Span : uint8_t { Fixed, Tile, Loop, Grid };

class Structure {
 public:
  explicit Structure(const Program& program);

  const Program& program() const { return program_; }
  Span spanOf(ValueId id) const { return traits_[id].span; }
  bool varies(ValueId id) const { return spanOf(id) != Span::Fixed; }
  /// It is computed from a switch, or from whether an optional argument is there.
  bool usesSwitch(ValueId id) const { return traits_[id].usesSwitch; }
  /// An input that is only tested for constants or bits, such as a layout or a mode.
  bool isSwitch(ValueId input) const { return !traits_[input].isCounted; }
  /// A bounded position is computed from it.
  bool isTested(ValueId id) const { return traits_[id].isTested; }
  /// How far the positions move that are tested against it; `Fixed` if there are none.
  Span boundedSpanOf(ValueId id) const { return traits_[id].bounded; }
  /// It is part of a size that is compared with a 32-bit limit.
  bool meetsWidthLimit(ValueId id) const { return traits_[id].meetsWidthLimit; }
  /// The offset of an access is computed from it.
  bool isAddressing(ValueId id) const { return id != kNoValue && traits_[id].isAddressing; }
  /// A table's entry that is multiplied by another, as the sides of an image are.
  bool scalesEntry(ValueId id) const { return traits_[id].scalesEntry; }

  /// It bounds a loop that deals tasks out to Triton's programs: `for t in range(pid, n, ...)`.
  bool countsTasks(ValueId id) const { return traits_[program_.skipConversions(id)].countsTasks; }
  /// How often a loop up to this size usually runs, if the compiler unrolls it; else 0.
  uint32_t unrolledTo(ValueId id) const { return unrolled_.lookup(id); }
  /// A size of the problem. Triton takes those as compile-time constants too, as it does tiles,
  /// but no tile bounds a position in the whole grid.
  bool isProblemSize(ValueId input) const;

  /// Those of an iteration are the bounds of its counters.
  llvm::ArrayRef<Bound> boundsOf(ValueId id) const;
  /// All the bounds that are tests in the code.
  llvm::ArrayRef<Bound> tests() const { return tests_; }
  /// Those whose position starts at `input`: a table's entry, or a number added to a block index.
  const std::vector<Bound>& testsMovedBy(ValueId input) const;
  /// The tests in the code that a block index must pass, if its grid is free or is an inner axis
  /// of a table with an entry for each tile.
  llvm::ArrayRef<Bound> testsOfGrid(ValueId grid) const;
  /// The coordinate that runs up to a free size of a grid or a block.
  ValueId indexBelow(ValueId size) const { return indices_.lookup_or(size, kNoValue); }

  bool hasTensors() const { return !tensors_.empty(); }
  /// The sizes and strides of the tensor that `member` belongs to, outermost first.
  llvm::ArrayRef<ValueId> tensorOf(ValueId member) const;
  /// The stride that a gap is added to.
  ValueId denseStrideOf(ValueId gap) const { return denseStrides_.lookup_or(gap, kNoValue); }

  llvm::ArrayRef<const Sink*> accessesOf(LaunchId launch) const;
  llvm::ArrayRef<const Sink*> sharedMemorySizes() const { return sharedMemorySizes_; }
  /// The launch that a sink sizes or runs in; for other host code, the first that uses its value.
  LaunchId launchOf(const Sink& sink) const;

 private:
  struct Traits {
    Span span = Span::Fixed;
    bool usesSwitch = false;
    bool usesTable = false;
    bool isCounted = false;
    bool isTested = false;
    bool meetsWidthLimit = false;
    Span bounded = Span::Fixed;
    bool isAddressing = false;
    bool scalesEntry = false;
    bool countsTasks = false;
  };

  void findTraits();
  bool mayTurnOff(ValueId selection) const;
  void markUses(const std::vector<ValueId>& order);
  void addBounds(ValueId condition, bool holds, bool isOfLaunch);
  void addBound(Bound bound);
  void noteLoop(const Value& counter, ValueId size);
  bool picksTile(ValueId index, ValueId position) const;
  void findTestsOfGrids();

  const Program& program_;
  std::vector<Traits> traits_;
  std::vector<Bound> tests_;
  llvm::DenseMap<ValueId, llvm::SmallVector<Bound, 2>> bounds_;
  llvm::DenseMap<ValueId, ValueId> indices_;
  llvm::DenseMap<ValueId, uint32_t> unrolled_;
  llvm::DenseMap<ValueId, std::vector<Bound>> testsOfGrids_;
  llvm::DenseMap<uint32_t, std::vector<ValueId>> tensors_;
  llvm::DenseMap<ValueId, ValueId> denseStrides_;
  std::map<LaunchId, std::vector<const Sink*>> accesses_;
  std::vector<const Sink*> sharedMemorySizes_;
  mutable std::map<ValueId, std::vector<Bound>> movedTests_;
};

}  // namespace widthlint
