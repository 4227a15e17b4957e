#include "checks/sizes/Buffers.h"

#include "checks/model/Traversal.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SetVector.h"

namespace widthlint {
namespace {

/// An offset is a graph that is walked as a tree. These bound the walk, and can only lose evidence.
constexpr int kMostDepthOfSum = 48;
constexpr size_t kMostAddends = 24;
constexpr size_t kMostValuesBehind = 2000;

}  // namespace

Buffers::Buffers(const Structure& structure, LaunchId launch)
    : structure_(structure), program_(structure.program()) {
  if (launch != kOnHost)
    for (const ValueId size : llvm::concat<const ValueId>(program_.launches[launch].grid,
                                                          program_.launches[launch].block))
      if (size != kNoValue && program_[program_.skipConversions(size)].op != Op::Input)
        grid_.insert(size);
  llvm::DenseSet<std::pair<ValueId, ValueId>> seen;
  for (const Sink* access : structure.accessesOf(launch)) {
    Address& address = addresses_.emplace_back(access);
    for (const ValueId part : {access->context, access->value})
      if (part != kNoValue) addAddends(part, kNoValue, address.addends, kMostDepthOfSum);
    if (!seen.insert({access->value, access->context}).second) continue;
    classifyAxes(address);
    for (const Addend& addend : address.addends)
      if (addend.scale != kNoValue) scaled_[addend.scale].push_back(addresses_.size() - 1);
  }
  if (structure.hasTensors()) tieAxes();
}

void Buffers::addAddends(ValueId id, ValueId times, std::vector<Addend>& addends, int depth) const {
  id = program_.skipConversions(id);
  if ((times == kNoValue && !structure_.varies(id)) || addends.size() >= kMostAddends) return;
  const Op op = depth > 0 ? program_[id].op : Op::Input;
  auto [a, b, c] = program_[id].operands;
  if (op == Op::Add || op == Op::Sub || op == Op::Counter) {
    addAddends(a, times, addends, depth - 1);
    if (op != Op::Sub) addAddends(b, op == Op::Counter ? c : times, addends, depth - 1);
    return;
  }
  if (op == Op::Select) return addAddends(structure_.varies(b) ? b : c, times, addends, depth - 1);
  Addend addend{id, times, times == kNoValue ? id : times};
  if (times != kNoValue) {
    findScale(id, addend);
  } else if (op == Op::Mul) {
    if (!structure_.varies(a)) std::swap(a, b);
    // A sum that is scaled to bytes as a whole.
    if (program_.constantOf(b) && program_[program_.skipConversions(a)].op == Op::Add)
      return addAddends(a, times, addends, depth - 1);
    addend.position = a;
    if (!structure_.varies(b)) findScale(b, addend);
  }
  addends.push_back(addend);
}

void Buffers::findScale(ValueId factor, Addend& addend) const {
  factor = program_.skipConversions(factor);
  const Value& value = program_[factor];
  auto [a, b, unused] = value.operands;
  if (value.op == Op::Input) addend.scale = factor;
  if (value.op != Op::Mul && value.op != Op::Div) return;
  const auto isTile = [&](ValueId id) {
    const Value& source = program_[program_.skipConversions(id)];
    return source.op == Op::Constant ||
           (source.op == Op::Input && source.kind == InputKind::Tunable);
  };
  if (value.op == Op::Mul && isTile(a)) std::swap(a, b);
  // `stride / sizeof(float)`, or a step of several rows.
  if (value.op == Op::Div)
    addend.ratio /= static_cast<double>(std::max<Int>(program_.constantOf(b).value_or(4), 1));
  if (value.op == Op::Div || isTile(b)) findScale(a, addend);
}

std::vector<ValueId> Buffers::inputsBehind(ValueId root) const {
  std::vector<ValueId> inputs;
  Traversal traversal(program_.values);
  size_t visited = 0;
  for (std::vector<ValueId> open{root}; !open.empty();) {
    const ValueId next = open.back();
    open.pop_back();
    traversal.visit(
        next,
        [&](ValueId id) { return !program_[id].type.isBool() && ++visited < kMostValuesBehind; },
        [&](ValueId id) {
          if (program_[id].op == Op::Input && !isCoordinate(program_[id].kind))
            inputs.push_back(id);
          for (const Bound& bound : structure_.boundsOf(id)) open.push_back(bound.size);
          for (const Bound& test : structure_.testsOfGrid(id)) open.push_back(test.size);
        });
  }
  return inputs;
}

void Buffers::classifyAxes(const Address& address) {
  llvm::DenseSet<ValueId> inner;
  const auto sizesIn = [&](ValueId factor) {
    llvm::SmallVector<ValueId> sizes;
    Traversal(program_.values)
        .visit(
            factor, [&](ValueId id) { return !grid_.contains(id); },
            [&](ValueId id) {
              if (program_[id].op == Op::Input) sizes.push_back(id);
            });
    return sizes;
  };
  // In `x[k * n + i]` with three values of `k`, it is `n` that grows.
  const auto followsSize = [&](ValueId position) {
    return structure_.spanOf(position) == Span::Grid || !inputsBehind(position).empty();
  };
  Traversal traversal(program_.values);
  std::vector<ValueId> unscaled;
  for (const Addend& addend : address.addends) {
    bool isScaled = false;
    const auto scale = [&](ValueId position, ValueId factor) {
      if (structure_.varies(factor) || !structure_.varies(position)) return;
      const llvm::SmallVector<ValueId> sizes = sizesIn(factor);
      if (llvm::none_of(sizes, [&](ValueId id) { return structure_.isProblemSize(id); }) ||
          !followsSize(position))
        return;
      inner.insert_range(sizes);
      isScaled = true;
    };
    if (addend.times != kNoValue) scale(addend.times, addend.value);
    traversal.visit(
        addend.value, [&](ValueId id) { return structure_.varies(id); },
        [&](ValueId id) {
          const Op op = program_[id].op;
          const auto [a, b, unused] = program_[id].operands;
          if (op == Op::Mul || op == Op::Div || op == Op::Rem) scale(a, b);
          if (op == Op::Mul) scale(b, a);
        });
    if (!isScaled && addend.value == addend.position) unscaled.push_back(addend.position);
    if (!isScaled && addend.times != kNoValue) unscaled.push_back(addend.times);
  }
  llvm::DenseSet<ValueId> outer;
  for (const Addend& addend : address.addends)
    if (!llvm::is_contained(unscaled, addend.position))
      outer.insert_range(inputsBehind(addend.position));
  // A position that is added to a row's start stays within the row.
  const bool hasRows = !inner.empty();
  for (const ValueId position : unscaled)
    for (const ValueId input : inputsBehind(position))
      (hasRows && !outer.contains(input) ? inner : outer).insert(input);
  for (const ValueId input : outer)
    if (!inner.contains(input)) outermost_.insert(input);
  for (const Addend& addend : address.addends)
    if (address.access->launch != kOnHost && structure_.spanOf(addend.value) == Span::Grid)
      spanningGrid_.insert_range(inputsBehind(addend.value));
  inner_.insert_range(inner);
}

/// The axis of a tensor that has this stride. With `out = given or torch.empty(...)` there are two.
void Buffers::addAxesOf(ValueId stride, llvm::SmallVectorImpl<ValueId>& axes) const {
  stride = program_.skipConversions(stride);
  const Value& value = program_[stride];
  if (value.op == Op::Select) {
    llvm::SmallVector<ValueId> both;
    for (const ValueId arm : operandsOf(value).subspan(1))
      if (program_[program_.skipConversions(arm)].op != Op::Select) addAxesOf(arm, both);
    // Two axes of one tensor are those of a layout switch, and only one of them is walked.
    if (both.size() == 2 && program_[both[0]].axis.tensor != program_[both[1]].axis.tensor)
      axes.append(both);
    return;
  }
  // A gap names its axis, and a dense stride is the product of the sizes from the next axis on.
  if (value.op == Op::Add || value.op == Op::Mul)
    stride = program_.skipConversions(value.operands[value.op == Op::Add ? 1 : 0]);
  const Axis own = program_[stride].axis;
  for (const ValueId member : structure_.tensorOf(stride))
    if (const Axis axis = program_[member].axis;
        isExtent(axis.measure) && own.measure != Measure::Count &&
        axis.depth() == own.depth() - (isStride(own.measure) ? 0 : 1))
      return axes.push_back(member);
}

ValueId Buffers::axisInside(ValueId axis) const {
  for (const ValueId member : structure_.tensorOf(axis))
    if (const Axis each = program_[member].axis;
        isExtent(each.measure) && each.depth() == program_[axis].axis.depth() + 1)
      return member;
  return kNoValue;
}

void Buffers::tieAxes() {
  llvm::MapVector<ValueId, llvm::SmallSetVector<ValueId, 4>> byPosition;
  for (const Address& address : addresses_) {
    ValueId deepest = kNoValue;
    for (const Addend& addend : address.addends) {
      const Value& product = program_[addend.value];
      if (product.op != Op::Mul || addend.times != kNoValue) continue;
      llvm::SmallVector<ValueId> axes;
      addAxesOf(product.operands[product.operands[0] == addend.position ? 1 : 0], axes);
      for (const ValueId axis : axes) {
        byPosition[program_.skipConversions(addend.position)].insert(axis);
        if (deepest == kNoValue || program_[axis].axis.depth() > program_[deepest].axis.depth())
          deepest = axis;
      }
    }
    // What no stride scales walks the next axis.
    if (const ValueId inner = deepest == kNoValue ? kNoValue : axisInside(deepest);
        inner != kNoValue)
      for (const Addend& addend : address.addends)
        if (addend.value == addend.position) byPosition[addend.position].insert(inner);
  }
  for (auto& [position, axes] : byPosition) {
    const auto addEnd = [&](ValueId size) {
      size = program_.skipConversions(size);
      if (program_[size].axis.measure != Measure::Size) return;
      axes.insert(size);
      ended_[size].insert(position);
    };
    if (program_[position].op == Op::Rem) addEnd(program_[position].operands[1]);
    for (const Bound& bound : structure_.boundsOf(position)) addEnd(bound.size);
    // `block / heads`, on a grid of `batch * heads` blocks.
    if (const Value& quotient = program_[position]; quotient.op == Op::Div)
      for (const Bound& bound : structure_.boundsOf(program_.skipConversions(quotient.operands[0])))
        if (const Value& count = program_[program_.skipConversions(bound.size)];
            count.op == Op::Mul)
          for (const unsigned side : {0, 1})
            if (program_.skipConversions(count.operands[side]) ==
                program_.skipConversions(quotient.operands[1]))
              addEnd(count.operands[1 - side]);
    for (const ValueId axis : axes) positions_[axis].insert(position);
    for (const ValueId axis : axes)
      for (const ValueId other : axes)
        if (program_[other].axis.tensor != program_[axis].axis.tensor &&
            !llvm::is_contained(twins_[axis], other))
          twins_[axis].push_back(other);
  }
}

llvm::ArrayRef<ValueId> Buffers::twinsOf(ValueId axis) const {
  const auto found = twins_.find(axis);
  if (found == twins_.end()) return {};
  return found->second;
}

bool Buffers::goTogether(ValueId axis, ValueId twin) const {
  const auto ends = [&](ValueId end, ValueId other) {
    return endsWalk(end) && !endsWalk(other) &&
           llvm::set_is_subset(positions_.at(other), ended_.at(end));
  };
  return ends(axis, twin) || ends(twin, axis) ||
         (program_[axis].axis.position == program_[twin].axis.position &&
          positions_.at(axis) == positions_.at(twin));
}

llvm::ArrayRef<unsigned> Buffers::scaledBy(ValueId input) const {
  const auto found = scaled_.find(input);
  if (found == scaled_.end()) return {};
  return found->second;
}

}  // namespace widthlint
