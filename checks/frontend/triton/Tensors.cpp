#include "checks/frontend/triton/Tensors.h"

#include "checks/model/TensorSizes.h"
#include "checks/model/Traversal.h"

namespace widthlint::triton {
namespace {

/// How Python would index the entry at `index`.
std::string indexText(const Extents& extents, size_t index) {
  if (!extents.rest || index < *extents.rest) return std::to_string(index);
  const auto fromBack = [&](size_t at) { return "-" + std::to_string(extents.sizes.size() - at); };
  if (index > *extents.rest) return fromBack(index);
  return (index == 0 ? "" : std::to_string(index)) + ":" +
         (index + 1 == extents.sizes.size() ? "" : fromBack(index + 1));
}

std::optional<size_t> positionOf(const Extents& extents, Int index) {
  const auto size = static_cast<Int>(extents.sizes.size());
  const Int position = index < 0 ? size + index : index;
  if (position < 0 || position >= size) return std::nullopt;
  if (extents.rest && (index < 0 ? position <= *extents.rest : position >= *extents.rest))
    return std::nullopt;
  return position;
}

}  // namespace

Extents& Tensors::extentsOf(Unknown& tensor) {
  tensor.isTensor = true;
  if (tensor.extents) return *tensor.extents;
  Inferences::Axes& axes = inferences_.tensors[{tensor.origin, tensor.name}];
  tensor.extents = std::make_shared<Extents>(Extents{tensor.name, &axes});
  Extents& extents = *tensor.extents;
  if (axes.rank == 0) extents.rest = axes.leading;
  extents.sizes.resize(axes.rank != 0 ? axes.rank : axes.leading + 1 + axes.trailing);
  const bool isFlat = extents.rest && extents.sizes.size() == 1;
  for (size_t index = 0; index < extents.sizes.size(); ++index) {
    extents.sizes[index] = builder_.input(
        isFlat ? InputKind::Count : InputKind::Dimension,
        tensor.name + (isFlat ? ".numel()" : ".shape[" + indexText(extents, index) + "]"), kInt64,
        tensor.origin, 1, kMostElements);
    builder_.markAxis(extents.sizes[index], extents.number,
                      extents.rest == index ? Measure::Sizes : Measure::Size, Axis::at(index));
  }
  return extents;
}

void Tensors::learn(Extents& extents, const Inferences::Axes& seen) {
  if (!extents.axes) return;
  Inferences::Axes& axes = *extents.axes;
  const Inferences::Axes before = axes;
  if (axes.rank == 0)
    axes = {seen.rank, std::max(axes.leading, seen.leading), std::max(axes.trailing, seen.trailing),
            axes.isPermuted};
  axes.isPermuted |= seen.isPermuted;
  inferences_.changed |= axes != before;
}

void Tensors::learnRank(Unknown& tensor, unsigned rank) {
  learn(extentsOf(tensor), {.rank = rank});
}

std::optional<size_t> Tensors::knownRank(Unknown& tensor) {
  const Extents& extents = extentsOf(tensor);
  return extents.rest ? std::nullopt : std::optional(extents.sizes.size());
}

ValueId Tensors::product(std::span<const ValueId> factors, OriginId origin) {
  if (factors.empty()) return arithmetic_.literal(1).id;
  if (factors.size() == 1) return factors[0];
  // From the back, so that the count and the strides share their terms.
  const ValueId inner = product(factors.subspan(1), origin);
  const auto [entry, isNew] = products_.try_emplace(
      {arithmetic_.withoutCopies(factors[0]), arithmetic_.withoutCopies(inner)});
  if (isNew) entry->second = builder_.binaryIn(kInt64, Op::Mul, factors[0], inner, origin);
  return entry->second;
}

ValueId Tensors::remainingSize(Unknown& viewed, std::vector<ValueId> others, OriginId origin) {
  std::vector<ValueId> factors = extentsOf(viewed).sizes;
  std::erase_if(others, [&](ValueId other) {
    const auto same = std::ranges::find(factors, arithmetic_.withoutCopies(other),
                                        [&](ValueId id) { return arithmetic_.withoutCopies(id); });
    if (same == factors.end()) return builder_.constantOf(other) == 1;
    factors.erase(same);
    return true;
  });
  if (others.empty()) return product(factors, origin);
  // The quotient is hard to reason about, and matters only if the code may have tested the count.
  if (viewed.extents->count == kNoValue)
    return builder_.input(InputKind::Dimension, "rows of " + viewed.name, kInt64, origin, 1,
                          kMostElements);
  return builder_.binaryIn(kInt64, Op::Div, product(factors, origin), product(others, origin),
                           origin);
}

UnknownRef Tensors::make(std::string name, OriginId origin, const Tuple& sizes, Unknown* viewed) {
  auto extents = std::make_shared<Extents>(Extents{name});
  std::optional<size_t> open;
  for (const Object& size : sizes) {
    const std::optional<Integer> value = arithmetic_.integer(size);
    if (!open && (!value || arithmetic_.constant(size) == -1))
      open = extents->sizes.size();
    else
      extents->sizes.push_back(builder_.convert(value.value_or(arithmetic_.literal(1)).id, kInt64));
  }
  if (open) {
    const ValueId size = viewed ? remainingSize(*viewed, extents->sizes, origin)
                                : builder_.input(InputKind::Dimension,
                                                 name + ".shape[" + std::to_string(*open) + "]",
                                                 kInt64, origin, 1, kMostElements);
    extents->sizes.insert(extents->sizes.begin() + static_cast<ptrdiff_t>(*open), size);
  }
  counts_.insert(arithmetic_.withoutCopies(product(extents->sizes, origin)));
  return std::make_shared<Unknown>(Unknown{.name = std::move(name),
                                           .origin = origin,
                                           .isTensor = true,
                                           .extents = std::move(extents),
                                           .contiguous = builder_.truth(true)});
}

UnknownRef Tensors::like(Unknown& model, bool contiguous) {
  extentsOf(model);
  auto copy = std::make_shared<Unknown>(Unknown{.name = model.name,
                                                .origin = model.origin,
                                                .isTensor = true,
                                                .type = typeOf(model),
                                                .extents = model.extents,
                                                .valuesBelow = model.valuesBelow});
  if (contiguous || arithmetic_.outcome(isContiguous(model).id) == true)
    copy->contiguous = builder_.truth(true);
  else
    for (size_t index = 0; index < model.extents->sizes.size(); ++index)
      copy->strides.push_back(stride(model, index));
  return copy;
}

UnknownRef Tensors::clone(Unknown& model) {
  const Extents& extents = extentsOf(model);
  return like(model,
              /*contiguous=*/extents.axes && !extents.axes->isPermuted && !extents.isReordered);
}

UnknownRef Tensors::narrow(Unknown& tensor, Int axis, ValueId most, std::string name,
                           OriginId origin) {
  element({Property::Kind::Shape, like(tensor, true)}, axis, origin);
  const std::optional<size_t> position = positionOf(*tensor.extents, axis);
  if (!position) return nullptr;
  UnknownRef view = like(tensor, /*contiguous=*/false);
  if (*position != 0 && view->strides.empty()) {
    view->contiguous = kNoValue;
    for (size_t index = 0; index < tensor.extents->sizes.size(); ++index)
      view->strides.push_back(stride(tensor, index));
  }
  view->name = std::move(name);
  view->extents = std::make_shared<Extents>(*tensor.extents);
  view->extents->count = kNoValue;
  ValueId& size = view->extents->sizes[*position];
  size = builder_.binaryIn(kInt64, Op::Min, size, most);
  return view;
}

UnknownRef Tensors::permute(Unknown& tensor, const std::vector<Int>& order, std::string name,
                            OriginId origin) {
  auto view = std::make_shared<Unknown>(
      Unknown{.name = std::move(name), .origin = origin, .isTensor = true, .type = typeOf(tensor)});
  if (order.empty() || knownRank(tensor) != order.size()) {
    learn(extentsOf(*view), {.isPermuted = true});
    return view;
  }
  view->extents = std::make_shared<Extents>(Extents{.name = view->name, .isReordered = true});
  for (const Int index : order) {
    const size_t position = positionOf(*tensor.extents, index).value_or(0);
    view->extents->sizes.push_back(tensor.extents->sizes[position]);
    view->strides.push_back(stride(tensor, position));
  }
  return view;
}

ValueId Tensors::denseStride(Extents& extents, size_t index) {
  return product(std::span(extents.sizes).subspan(index + 1), kNoOrigin);
}

ValueId Tensors::stride(Unknown& tensor, size_t index) {
  Extents& extents = extentsOf(tensor);
  if (tensor.contiguous != kNoValue && arithmetic_.outcome(tensor.contiguous) == true)
    return denseStride(extents, index);
  tensor.strides.resize(extents.sizes.size(), kNoValue);
  ValueId& stride = tensor.strides[index];
  if (stride != kNoValue) return stride;
  const bool isPermuted = extents.axes && extents.axes->isPermuted;
  const std::string name =
      tensor.name + (isPermuted ? ".stride(" : ".stride_gap(") + indexText(extents, index) + ")";
  stride = builder_.input(InputKind::Stride, name, kInt64, tensor.origin, 0, kMostElements);
  builder_.markAxis(stride, extents.number, isPermuted ? Measure::Stride : Measure::Gap,
                    isPermuted ? Axis::kAnywhere : Axis::at(index));
  if (!isPermuted) stride = builder_.binary(Op::Add, denseStride(extents, index), stride);
  if (index + 1 + (extents.rest == index + 1 ? 1 : 0) < extents.sizes.size())
    outerStrides_[stride] = tensor.extents;
  return stride;
}

ValueId Tensors::readStride(Unknown& tensor, size_t index) {
  const ValueId value = stride(tensor, index);
  tensor.extents->stridesRead = std::max(tensor.extents->stridesRead, index + 1);
  if (!builder_.constantOf(value)) stridesRead_[value] = tensor.extents;
  return value;
}

Object Tensors::element(const Property& property, Int index, OriginId origin) {
  Unknown& tensor = *property.tensor;
  Extents& extents = extentsOf(tensor);
  const bool isSize = property.kind == Property::Kind::Shape;
  if (const std::optional<size_t> position = positionOf(extents, index))
    return Integer{isSize ? extents.sizes[*position] : readStride(tensor, *position)};
  if (index >= -kMostDimensions && index < kMostDimensions)
    learn(extents, index < 0 ? Inferences::Axes{.trailing = static_cast<unsigned>(-index)}
                             : Inferences::Axes{.leading = static_cast<unsigned>(index + 1)});
  // The rank differs on this path, so the stride is an inner one, and typically small.
  const std::string member =
      isSize ? ".shape[" + toString(index) + "]" : ".stride_gap(" + toString(index) + ")";
  return tensor.members
      .try_emplace(member, makeUnknown(tensor.name + member, origin,
                                       isSize ? InputKind::Dimension : InputKind::Stride))
      .first->second;
}

Tuple Tensors::elements(const Property& property, unsigned leading, unsigned trailing) {
  Extents& extents = extentsOf(*property.tensor);
  learn(extents, {.leading = leading, .trailing = trailing});
  Tuple all;
  for (size_t index = 0; index < extents.sizes.size(); ++index)
    all.emplace_back(Integer{property.kind == Property::Kind::Shape
                                 ? extents.sizes[index]
                                 : readStride(*property.tensor, index)});
  return all;
}

Integer Tensors::count(Unknown& tensor, OriginId origin) {
  Extents& extents = extentsOf(tensor);
  if (extents.count == kNoValue) extents.count = product(extents.sizes, origin);
  counts_.insert(arithmetic_.withoutCopies(extents.count));
  return {extents.count};
}

ValueId Tensors::span(Unknown& tensor) {
  const Extents* extents = tensor.extents.get();
  if (!extents || extents->count == kNoValue || extents->sizes.empty() || extents->isReordered ||
      (extents->axes && extents->axes->isPermuted))
    return kNoValue;
  return builder_.binaryIn(kInt64, Op::Mul, extents->sizes[0], stride(tensor, 0));
}

Integer Tensors::rank(Unknown& tensor, OriginId origin) {
  Extents& extents = extentsOf(tensor);
  // Even a rank that was learnt stays open: the code that showed it may be on another path.
  if (extents.rank == kNoValue) {
    extents.rank = builder_.input(InputKind::Parameter, extents.name + ".ndim", kInt64, origin, 1,
                                  kMostDimensions);
    ranks_[extents.rank] = tensor.extents;
  }
  return {extents.rank};
}

Integer Tensors::isContiguous(Unknown& tensor) {
  Extents& extents = extentsOf(tensor);
  if (tensor.contiguous != kNoValue) return {tensor.contiguous};
  tensor.contiguous = arithmetic_.test(tensor, "is contiguous");
  for (size_t index = 0; index < tensor.strides.size(); ++index)
    if (tensor.strides[index] != kNoValue)
      tensor.contiguous = builder_.both(
          tensor.contiguous,
          builder_.binary(Op::Equal, tensor.strides[index], denseStride(extents, index)));
  return {tensor.contiguous};
}

DataType Tensors::typeOf(const Unknown& tensor) const {
  constexpr std::string_view kTypeTest = "is ";
  for (const auto& [question, answer] : tensor.tests)
    if (question.starts_with(kTypeTest))
      if (const auto type = dataTypeNamed(question.substr(kTypeTest.size()));
          type && arithmetic_.outcome(answer) == true)
        return *type;
  return tensor.type;
}

bool Tensors::isCount(ValueId id) const {
  id = arithmetic_.withoutCopies(id);
  const Value& value = builder_[id];
  if (value.op == Op::Input) return value.kind == InputKind::Count;
  if (value.op != Op::Mul) return false;
  return counts_.contains(id) || isCount(value.operands[0]) || isCount(value.operands[1]);
}

std::map<std::string, ValueId> Tensors::knownSizes(Unknown& tensor) {
  if (!tensor.extents) return {};
  Extents& extents = *tensor.extents;
  std::map<std::string, ValueId> sizes{{kCountPart, product(extents.sizes, kNoOrigin)}};
  const bool isDense =
      tensor.contiguous != kNoValue && arithmetic_.outcome(tensor.contiguous) == true;
  const auto rank = static_cast<Int>(extents.sizes.size());
  for (Int axis = -rank; axis < rank; ++axis) {
    const std::optional<size_t> position = positionOf(extents, axis);
    if (!position) continue;
    sizes[axisPart(InputKind::Dimension, axis)] = extents.sizes[*position];
    ValueId step = *position < tensor.strides.size() ? tensor.strides[*position] : kNoValue;
    // Another path, on which it is not contiguous, may ask for the same stride.
    if (isDense && step == kNoValue)
      step = builder_.select(
          tensor.contiguous, denseStride(extents, *position),
          builder_.input(InputKind::Stride, tensor.name + "." + axisPart(InputKind::Stride, axis),
                         kInt64, tensor.origin, 0, kMostElements));
    if (step != kNoValue) sizes[axisPart(InputKind::Stride, axis)] = step;
  }
  return sizes;
}

void Tensors::boundCountsIn(ValueId value) {
  std::set<ValueId> seen;
  for (std::vector<ValueId> pending{value}; !pending.empty();) {
    const ValueId id = pending.back();
    pending.pop_back();
    if (!seen.insert(id).second) continue;
    const Op op = builder_[id].op;
    if (op == Op::Mul && counts_.contains(id))
      builder_.assume(builder_.binary(Op::LessEqual, id, arithmetic_.literal(kMostElements).id),
                      kNoOrigin);
    else
      pending.insert(pending.end(), builder_[id].operands.begin(),
                     builder_[id].operands.begin() + operandCount(op));
  }
}

}  // namespace widthlint::triton
