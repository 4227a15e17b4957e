// Ranges with equal bounds share a lane, so that a mask made from one bounds the other. In a square
// tile that lane lies along two axes, and would stand only for the diagonal. So each `x[:, None]`
// is marked, and an access that has one lane on two axes gets a lane for each.

#include "checks/frontend/triton/Interpreter.h"
#include "checks/model/Substitution.h"
#include "checks/model/Traversal.h"
#include "llvm/ADT/SetOperations.h"

namespace widthlint::triton {
namespace {

constexpr AxisMap kInPlace{0, 1, 2, 3};
constexpr uint8_t kOutermost = kInPlace.back();
/// Stands for an axis that is not known.
constexpr uint8_t kAnyAxis = kOutermost + 1;

AxisMap swappedWithLast(unsigned axis) {
  AxisMap map = kInPlace;
  std::swap(map[0], map[axis]);
  return map;
}

/// After a new axis is put in at `position`.
AxisMap withAxisAt(AxisMap map, size_t position) {
  for (uint8_t& axis : map)
    if (axis >= position && axis < kOutermost) ++axis;
  return map;
}

/// For `permute(x, 2, 0, 1)`, whose numbers count from the first axis. Nothing unless all are
/// known.
std::optional<AxisMap> permutationOf(llvm::ArrayRef<Object> order, Arithmetic& arithmetic) {
  if (order.size() == 1 && order[0].as<Tuple>()) order = *order[0].as<Tuple>();
  if (order.empty() || order.size() > kInPlace.size()) return std::nullopt;
  AxisMap map = kInPlace;
  const auto last = static_cast<Int>(order.size() - 1);
  for (const auto [to, given] : llvm::enumerate(order)) {
    const Int from = arithmetic.constant(given).value_or(-1);
    if (from < 0 || from > last) return std::nullopt;
    map[last - from] = last - to;
  }
  return map;
}

}  // namespace

const LaneAxes& Interpreter::axesOf(ValueId value) {
  Traversal(builder_.program().values)
      .visit(
          value, [&](ValueId id) { return !kernel_.axes.contains(id); },
          [&](ValueId id) {
            LaneAxes& axes = kernel_.axes[id];
            if (kernel_.laneCounts.contains(id)) axes.emplace(id, 0);
            const auto move = kernel_.moves.find(id);
            const AxisMap& map = move == kernel_.moves.end() ? kInPlace : move->second;
            for (const ValueId operand : operandsOf(builder_[id]))
              for (const auto [lane, axis] : kernel_.axes[operand]) axes.emplace(lane, map[axis]);
          });
  return kernel_.axes[value];
}

/// Until its loop ends, the variable is a placeholder that hides its lanes. It is listed beside
/// them.
void Interpreter::noteCarried(ValueId variable, ValueId start) {
  LaneAxes axes = axesOf(start);
  if (axes.empty()) return;
  for (const unsigned axis : llvm::make_second_range(axesOf(start))) axes.emplace(variable, axis);
  kernel_.axes[variable] = std::move(axes);
  kernel_.carried.insert(variable);
}

ValueId Interpreter::moveAxes(ValueId value, const AxisMap& map) {
  if (llvm::all_of(axesOf(value),
                   [&](const auto& each) { return map[each.second] == each.second; }))
    return value;
  const auto [entry, isNew] = kernel_.moved.try_emplace({value, map});
  if (isNew) {
    entry->second = builder_.copy(value, "", kNoOrigin);
    kernel_.moves[entry->second] = map;
  }
  return entry->second;
}

Object Interpreter::moveAxes(const Object& tensor, const AxisMap& map) {
  if (const auto* integer = tensor.as<Integer>())
    return Integer{moveAxes(integer->id, map), integer->isPython, integer->base};
  if (!tensor.as<Pointer>()) return tensor;
  Pointer pointer = *tensor.as<Pointer>();
  pointer.total = moveAxes(pointer.total, map);
  for (Pointer::Step& step : pointer.steps)
    for (ValueId* part : {&step.offset, &step.before, &step.taken}) *part = moveAxes(*part, map);
  return share(std::move(pointer));
}

void Interpreter::loseAxes(const Object& tensor) {
  if (const auto* integer = tensor.as<Integer>())
    kernel_.hasLostAxes |= !axesOf(integer->id).empty();
  if (const auto* pointer = tensor.as<Pointer>())
    kernel_.hasLostAxes |= !axesOf(pointer->total).empty();
}

Object Interpreter::broadcast(const Object& tensor, const Node& index) {
  if (!index.is(Syntax::Tuple) || index[0].children.empty()) return tensor;
  const std::vector<Node>& parts = index[0].children;
  if (const auto* integer = tensor.as<Integer>()) {
    std::set<ValueId>& seen = parts.back().is(Syntax::None) ? kernel_.inRows : kernel_.inColumns;
    Traversal(builder_.program().values)
        .visit(integer->id, [&](ValueId id) { return seen.insert(id).second; }, [](ValueId) {});
  }
  AxisMap map = kInPlace;
  for (const auto [position, part] : llvm::enumerate(llvm::reverse(parts)))
    if (part.is(Syntax::None)) map = withAxisAt(map, position);
  return moveAxes(tensor, map);
}

Object Interpreter::reshape(std::string_view name, const Call& made) {
  const Object& tensor = *made.arguments.first();
  if (isOneOf(name, {"trans", "T"}) && made.arguments.positional.size() == 1)
    return moveAxes(tensor, swappedWithLast(1));
  if (isOneOf(name, {"trans", "permute"}) && !made.arguments.positional.empty())
    if (const std::optional<AxisMap> map =
            permutationOf(llvm::ArrayRef(made.arguments.positional).drop_front(), arithmetic_))
      return moveAxes(tensor, *map);
  if (isOneOf(name, {"expand_dims", "unsqueeze"})) {
    const Object* given = made.arguments.find(1, "axis");
    const std::optional<Int> axis = given ? arithmetic_.constant(*given) : std::nullopt;
    const auto* integer = tensor.as<Integer>();
    const bool isFlat = integer && llvm::all_of(axesOf(integer->id),
                                                [](const auto& each) { return each.second == 0; });
    if (axis == 0) return tensor;
    if (axis == -1 || (axis == 1 && isFlat)) return moveAxes(tensor, withAxisAt(kInPlace, 0));
  }
  if (isOneOf(name, {"expand_dims", "unsqueeze", "squeeze", "reshape", "view", "ravel", "trans",
                     "permute"}))
    loseAxes(tensor);
  return tensor;
}

ValueId Interpreter::laneOnAxis(ValueId lane, unsigned axis) {
  const auto [entry, isNew] = kernel_.ownLanes.try_emplace({lane, axis});
  if (!isNew) return entry->second;
  Value twin = builder_[lane];
  twin.name += " along another axis";
  const ValueId own = builder_.add(std::move(twin));
  if (const ValueId count = kernel_.laneCounts.at(lane); !builder_.constantOf(count))
    arithmetic_.require(builder_.binary(Op::Less, own, count));
  if (axis != kAnyAxis) return entry->second = own;
  return entry->second = builder_.select(
             builder_.exception("the mask of a square tile bounds the other axis"), own, lane);
}

ValueId Interpreter::withOwnLanes(ValueId value, const AxisMap& map) {
  const auto resultOf = [&](ValueId id) {
    const auto found = kernel_.separated.find({id, map});
    return found == kernel_.separated.end() ? id : found->second;
  };
  const auto enter = [&](ValueId id) {
    if (axesOf(id).empty() || kernel_.carried.contains(id) || kernel_.separated.contains({id, map}))
      return false;
    const auto move = kernel_.moves.find(id);
    if (move == kernel_.moves.end()) return true;
    AxisMap both = move->second;
    for (uint8_t& axis : both) axis = map[axis];
    const ValueId result = withOwnLanes(builder_[id].operands[0], both);
    kernel_.separated[{id, map}] = result;
    return false;
  };
  Traversal(builder_.program().values).visit(value, enter, [&](ValueId id) {
    ValueId result = withOperands(builder_, id, resultOf);
    if (map[0] != 0 && kernel_.laneCounts.contains(id)) result = laneOnAxis(id, map[0]);
    kernel_.separated[{id, map}] = result;
  });
  return resultOf(value);
}

void Interpreter::separateAxes(Pointer& pointer, ValueId& mask) {
  if (kernel_.moves.empty()) return;
  LaneAxes axes = axesOf(mask);
  llvm::set_union(axes, axesOf(pointer.total));
  if (std::ranges::adjacent_find(axes, {}, &LaneAxes::value_type::first) == axes.end()) return;
  // A loop's variable cannot be computed again, so its axis keeps the shared lane.
  std::set<unsigned> kept;
  for (const auto [lane, axis] : axes)
    if (kernel_.carried.contains(lane)) kept.insert(axis);
  if (kernel_.hasLostAxes || kept.size() > 1) {
    mask = withOwnLanes(mask, {kAnyAxis, kAnyAxis, kAnyAxis, kAnyAxis});
    return;
  }
  const AxisMap map = swappedWithLast(kept.empty() ? 0 : *kept.begin());
  mask = withOwnLanes(mask, map);
  for (Pointer::Step& step : pointer.steps)
    for (ValueId* part : {&step.offset, &step.before, &step.taken})
      *part = withOwnLanes(*part, map);
}

/// In `i[:, None] > i[None, :]` one lane stands on both sides, which would make the mask false
/// everywhere. This gives `right` a lane of its own.
Object Interpreter::offDiagonal(const Object& left, const Object& right, const Node& node) {
  const auto* a = left.as<Integer>();
  const auto* b = right.as<Integer>();
  if (!a || !b || a->isPython || b->isPython || kernel_.inRows.empty()) return right;
  const auto isOnBothAxes = [&](ValueId lane) {
    return kernel_.inRows.contains(lane) && kernel_.inColumns.contains(lane) &&
           dependsOn(builder_.program().values, a->id, [&](ValueId id) { return id == lane; });
  };
  const bool crosses = dependsOn(builder_.program().values, b->id, [&](ValueId id) {
    return kernel_.laneCounts.contains(id) && isOnBothAxes(id);
  });
  return crosses ? Integer{withOtherLanes(b->id, isOnBothAxes, node), false} : right;
}

}  // namespace widthlint::triton
