#pragma once

#include "checks/frontend/triton/Arithmetic.h"
#include "checks/frontend/triton/Inferences.h"

namespace widthlint::triton {

constexpr Int kMostDimensions = 8;

/// A tensor's sizes. If its rank is not visible, one entry stands for the product of all the
/// dimensions that the code never names.
struct Extents {
  std::string name;
  Inferences::Axes* axes = nullptr;  ///< Null if the code gave the sizes.
  std::vector<ValueId> sizes;
  std::optional<size_t> rest;
  ValueId count = kNoValue;
  ValueId rank = kNoValue;
  bool isReordered = false;  ///< A view whose first dimension need not be the outermost.
  uint32_t number = 0;       ///< See `Axis::tensor`.
  size_t stridesRead = 0;    ///< One past the innermost stride that the code asks for.
};

/// The shapes and strides of host tensors.
///
/// A stride that nothing fixes is the row-major stride plus an input, its gap. A view has gaps.
class Tensors {
 public:
  Tensors(Builder& builder, Arithmetic& arithmetic, Inferences& inferences)
      : builder_(builder), arithmetic_(arithmetic), inferences_(inferences) {}

  /// A contiguous tensor. A size of -1 is what remains of `viewed`, if that is given.
  UnknownRef make(std::string name, OriginId origin, const Tuple& sizes, Unknown* viewed = nullptr);
  /// A tensor of the same shape and type. Its strides are those of `model`, unless `contiguous`.
  UnknownRef like(Unknown& model, bool contiguous);
  /// A copy. It keeps the order of a permuted view's strides, and is otherwise contiguous.
  UnknownRef clone(Unknown& model);
  /// A view with at most `most` entries along `axis`; null if that axis is not known yet.
  UnknownRef narrow(Unknown& tensor, Int axis, ValueId most, std::string name, OriginId origin);
  /// A view that swaps or reorders the dimensions; `order` is empty if it is not known.
  UnknownRef permute(Unknown& tensor, const std::vector<Int>& order, std::string name,
                     OriginId origin);

  /// The size or stride at `index`, which counts from the back if it is negative.
  Object element(const Property& property, Int index, OriginId origin);
  /// All sizes or strides, once at least `leading` and `trailing` of them stand alone.
  Tuple elements(const Property& property, unsigned leading = 0, unsigned trailing = 0);
  std::optional<size_t> knownRank(Unknown& tensor);
  void learnRank(Unknown& tensor, unsigned rank);

  Integer count(Unknown& tensor, OriginId origin);
  /// One past the offset of the last element, if the code has asked for the count.
  ValueId span(Unknown& tensor);
  Integer rank(Unknown& tensor, OriginId origin);
  Integer isContiguous(Unknown& tensor);
  /// The element type, which an assertion on the current path may have fixed.
  DataType typeOf(const Unknown& tensor) const;
  /// Whether `id` counts all the elements of some tensor.
  bool isCount(ValueId id) const;

  /// The sizes that the code has given or read, by their keys in TensorSizes.h.
  std::map<std::string, ValueId> knownSizes(Unknown& tensor);

  /// Learns from the current path's assertions about ranks and strides.
  void learnFromPath();
  /// Makes one of two equal sizes a name for the other, if nothing else defines it.
  void equate(ValueId a, ValueId b);
  void equateShapes(Unknown& a, Unknown& b);
  /// Records how an access at `offset` uses the strides of tensors whose rank is open.
  void noteAccess(ValueId offset) { accesses_.insert(offset); }
  /// A tensor has no more dimensions than the strides that are passed for it, unless some access
  /// adds a term that none of them scales.
  void learnFromAccesses();
  /// Assumes that the element counts from which `value` derives can be allocated.
  void boundCountsIn(ValueId value);

 private:
  Extents& extentsOf(Unknown& tensor);
  void learn(Extents& extents, const Inferences::Axes& seen);
  ValueId product(std::span<const ValueId> factors, OriginId origin);
  ValueId remainingSize(Unknown& viewed, std::vector<ValueId> others, OriginId origin);
  ValueId denseStride(Extents& extents, size_t index);
  ValueId stride(Unknown& tensor, size_t index);
  ValueId readStride(Unknown& tensor, size_t index);
  /// The tensor whose stride scales each term of the sum `offset`; null for a term without one.
  void findScales(ValueId offset, bool isTerm, std::set<Extents*>& scales, unsigned& budget) const;

  Builder& builder_;
  Arithmetic& arithmetic_;
  Inferences& inferences_;
  std::set<ValueId> counts_;
  std::map<std::pair<ValueId, ValueId>, ValueId> products_;
  std::map<ValueId, std::shared_ptr<Extents>> ranks_;
  std::map<ValueId, std::shared_ptr<Extents>> outerStrides_;
  std::map<ValueId, std::shared_ptr<Extents>> stridesRead_;
  std::set<ValueId> accesses_;
};

}  // namespace widthlint::triton
