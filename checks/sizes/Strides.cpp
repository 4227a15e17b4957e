// The strides of a Call. In a valid tensor, each passes the span of the axes inside it: those that
// the tensor is known to have, or else those that the same address adds.

#include "checks/analysis/Interval.h"
#include "checks/sizes/Call.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

/// A fused projection holds the queries, the keys and the values.
constexpr Int kParentOfView = 3;
/// A position that gets this far is the one that was grown.
constexpr Int kLeastGrownPosition = powerOfTwo(17);

}  // namespace

Int Call::stride(ValueId input) {
  const std::optional<Int> inTensor = strideInTensor(input);
  if (program_[input].axis.measure == Measure::Gap) {
    const ValueId dense = structure_.denseStrideOf(input);
    return profile_.hasViews && inTensor && dense != kNoValue ? *inTensor - (*this)[dense] : 0;
  }
  std::optional<Int> least = inTensor;
  for (const unsigned index : roles_.buffers().scaledBy(input).take_front(4))
    least = std::max(least, strideInAddress(input, roles_.buffers().addresses()[index]));
  // A little more is the padding of the last tile, and no further axis.
  if (least) return inTensor && *least < 2 * *inTensor ? *inTensor : *least;
  const bool isInBytes = program_[input].axis.measure == Measure::ByteStride;
  const Scale scale =
      profile_.scale == Scale::Usual && !hidesAxes(input) ? Scale::Small : profile_.scale;
  return roles_[input].magnitudes.at(scale) * (isInBytes ? kUsualElementBytes : 1);
}

bool Call::hidesAxes(ValueId stride) {
  const Axis own = program_[stride].axis;
  const auto isNextInside = [&](ValueId other) {
    const Axis axis = program_[other].axis;
    return isExtent(axis.measure) && axis.depth() == own.depth() + 1;
  };
  const Buffers& buffers = roles_.buffers();
  const auto showsSpan = [&](unsigned index) {
    return strideInAddress(stride, buffers.addresses()[index]).has_value();
  };
  return own.measure != Measure::Gap &&
         (own.position == 0 || own.position < -2 || own.position == Axis::kAnywhere) &&
         llvm::none_of(structure_.tensorOf(stride), isNextInside) &&
         llvm::none_of(buffers.scaledBy(stride).take_front(4), showsSpan);
}

std::optional<Int> Call::strideInTensor(ValueId input) {
  const Axis own = program_[input].axis;
  if (own.position == Axis::kAnywhere) return std::nullopt;
  llvm::SmallVector<std::pair<int, Int>> sizes;
  for (const ValueId member : structure_.tensorOf(input))
    if (const Axis axis = program_[member].axis;
        isExtent(axis.measure) && axis.position != Axis::kAnywhere)
      sizes.emplace_back(axis.depth(), (*this)[member]);
  if (sizes.empty() || sizes.back().first <= own.depth()) return std::nullopt;
  int depth = own.depth();
  if (profile_.hasViews) {
    auto middle = llvm::make_filter_range(llvm::drop_end(sizes),
                                          [](const auto& size) { return size.first > 0; });
    if (const auto longest = llvm::max_element(middle, llvm::less_second());
        longest != middle.end()) {
      depth = longest->first == depth ? 1 : 2 * depth;
      for (auto& size : sizes) size.first = &size == &*longest ? 1 : 2 * size.first;
    }
  }
  Int span = own.measure == Measure::ByteStride ? kUsualElementBytes : 1;
  for (const auto& [inner, size] : sizes)
    if (inner > depth) span = saturatingProduct(span, size);
  return profile_.hasViews ? saturatingProduct(span, kParentOfView) : span;
}

bool Call::liesInside(const Addend& inner, const Addend& outer) {
  if (inner.scale == kNoValue || !roles_[inner.scale].is(Role::Kind::Stride)) return true;
  const Axis a = program_[inner.scale].axis;
  const Axis b = program_[outer.scale].axis;
  if (a.tensor != 0 && a.tensor == b.tensor) return a.depth() > b.depth();
  const auto rankOf = [&](const Addend& addend) {
    const Span span = structure_.spanOf(addend.position);
    return std::tuple(span == Span::Grid && llvm::is_contained(leading_, addend.scale),
                      (*this)[addend.position] >= kLeastGrownPosition, span);
  };
  return std::pair(rankOf(inner), &outer) < std::pair(rankOf(outer), &inner);
}

std::optional<Int> Call::strideInAddress(ValueId input, const Address& address) {
  const auto firstWith = [&](ValueId scale) {
    return &*std::ranges::find(address.addends, scale, &Addend::scale);
  };
  const Addend& own = *firstWith(input);
  std::optional<Int> span;
  bool hasInnerStride = false;
  bool hasOuterStride = false;
  for (const Addend& other : address.addends) {
    if (other.scale == input) continue;
    if (!liesInside(other.scale == kNoValue ? other : *firstWith(other.scale), own)) {
      hasOuterStride = true;
      continue;
    }
    const Int times = other.times == kNoValue ? 1 : (*this)[other.times];
    span = std::min(span.value_or(1) + saturatingProduct((*this)[other.value], times), kInfinity);
    hasInnerStride |= other.scale != kNoValue && (*this)[other.scale] > 1;
  }
  if (!span && hasOuterStride) span = 1;
  if (!span) return std::nullopt;
  if (profile_.hasViews && !hasInnerStride && span > 1) *span *= kParentOfView;
  return saturatingProduct(*span, static_cast<Int>(1 / own.ratio));
}

}  // namespace widthlint
