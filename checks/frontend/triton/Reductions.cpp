// Operations that combine or move lanes. A tensor is followed as one lane, so each result is that
// lane or a bound that still depends on it: a wrap in the argument must reach the address.

#include "checks/frontend/triton/Interpreter.h"
#include "checks/model/Lanes.h"
#include "checks/model/Traversal.h"

namespace widthlint::triton {
namespace {

/// Reductions widen a small type to 32 bits, and keep its sign.
IntType accumulatorFor(IntType type) { return type.bits < 32 ? IntType{32, type.isSigned} : type; }

}  // namespace

/// A bound on the lanes of the tensor `value`.
ValueId Interpreter::laneCount(ValueId value) {
  ValueId count = kNoValue;
  if (!isLoadedData(builder_.program(), value)) {
    std::vector<ValueId> counts;
    Traversal(builder_.program().values).visit(value, [&](ValueId id) {
      if (const auto range = kernel_.laneCounts.find(id); range != kernel_.laneCounts.end())
        counts.push_back(range->second);
    });
    for (const ValueId range : counts)
      count = count == kNoValue ? range : builder_.binaryIn(kInt64, Op::Mul, count, range);
  }
  return count == kNoValue ? arithmetic_.literal(kMostLanes).id : count;
}

/// `value` with new lanes in place of those that `moves` picks.
ValueId Interpreter::withOtherLanes(ValueId value, llvm::function_ref<bool(ValueId)> moves,
                                    const Node& node) {
  std::vector<ValueId> lanes;
  const auto first = static_cast<ValueId>(builder_.program().values.size());
  const GuardId before = builder_.guard();
  const ValueId other = inAnotherLane(builder_, value, [&](ValueId input) {
    const bool differs = kernel_.laneCounts.contains(input) && moves(input);
    if (differs) lanes.push_back(input);
    return differs;
  });
  if (other == kNoValue) {
    addGap(GapKind::Budget, at(node), "'" + spell(node) + "' is too large to follow");
    return value;
  }
  // The new lanes keep their ranges, also after the branch or loop that they are made in.
  std::vector<ValueId> ranges;
  for (GuardId id = builder_.guard(); id != before && builder_.reachable();
       id = builder_.program().guards[id].parent)
    ranges.push_back(builder_.program().guards[id].condition);
  builder_.setGuard(before);
  for (const ValueId range : ranges) arithmetic_.require(range);
  auto lane = lanes.begin();
  for (ValueId id = first; id <= other && lane != lanes.end(); ++id)
    if (builder_[id].op == Op::Input) kernel_.laneCounts[id] = kernel_.laneCounts.at(*lane++);
  return other;
}

/// What `tensor` holds in some other lane, to which a mask on this one's position does not apply.
Object Interpreter::ofAnotherLane(const Object& tensor, const Call& made) {
  const auto* own = tensor.as<Integer>();
  if (!own || own->isPython) return tensor;
  std::set<ValueId> lanes;
  const ValueId other = withOtherLanes(
      own->id,
      [&](ValueId lane) {
        lanes.insert(lane);
        return true;
      },
      made.node);
  if (lanes.size() < 2) return Integer{other, false, own->base};
  // The model has no axes, and masks mostly bound those along which nothing moves.
  const ValueId moves =
      builder_.exception("'" + spell(made.node) + "' moves the axis that a mask bounds");
  return Integer{builder_.select(moves, other, own->id), false, own->base};
}

/// Any number from 0 to the count of lanes in `value`.
Integer Interpreter::countOfLanes(ValueId value, IntType type, const Call& made) {
  const ValueId most = laneCount(value);
  const std::optional<Int> known = builder_.constantOf(most);
  const ValueId count = builder_.input(
      InputKind::ThreadIndex, "lanes in " + spell(made.node), type, made.origin, 0,
      std::clamp<Int>(known.value_or(kMostLanes), 0, std::min(kMostLanes, type.max())));
  if (!known) arithmetic_.require(builder_.binary(Op::LessEqual, count, most));
  return {count, false};
}

/// Any value of the lane's type, from the lane's own upwards.
Object Interpreter::anyTotal(const Object& lane, const Call& made) {
  const std::optional<Integer> value = arithmetic_.integer(lane);
  if (!value) return lane;
  const Integer own = arithmetic_.toTensor(*value);
  const IntType type = builder_.typeOf(own.id);
  const ValueId total = builder_.input(InputKind::Table, spell(made.node), type, made.origin);
  return Integer{type.isBool() ? total : builder_.binaryIn(type, Op::Max, total, own.id), false};
}

Object Interpreter::sum(std::string_view name, const Call& made) {
  Object input = *made.arguments.first();
  const Object* chosen = made.arguments.find(3, "dtype");
  if (chosen && chosen->as<None>()) chosen = nullptr;
  const std::optional<Integer> given = arithmetic_.integer(input);
  if (chosen) input = cast(input, *chosen, made);
  const std::optional<Integer> lane = arithmetic_.integer(input);
  if (!lane) return Real{};
  const IntType own = builder_.typeOf(arithmetic_.toTensor(*lane).id);
  const IntType type = chosen ? own : accumulatorFor(own);
  const Integer term{arithmetic_.fit(*lane, type), false};
  const ValueId source = builder_.program().skipConversions(given ? given->id : term.id);
  if (builder_.typeOf(source).isBool()) return countOfLanes(source, type, made);
  // `where(chosen, 1, 0)` counts too.
  if (const Value either = builder_[source];
      either.op == Op::Select && builder_.constantOf(either.operands[1]).value_or(0) == 1 &&
      builder_.constantOf(either.operands[2]) == 0)
    return countOfLanes(source, type, made);
  // Loaded terms have no bound, and of selected ones often only one counts.
  if (isLoadedData(builder_.program(), term.id) || builder_[source].op == Op::Select)
    return anyTotal(term, made);
  const Integer total = arithmetic_.binary(Op::Mul, *ofAnotherLane(term, made).as<Integer>(),
                                           countOfLanes(term.id, type, made), made.origin);
  return Integer{builder_.copy(total.id, std::string(name), made.origin), false};
}

/// A reduction or a scan with the project's own function.
Object Interpreter::reduce(const Call& made) {
  const Object& input = *made.arguments.first();
  const Object* combine = made.arguments.find(2, "combine_fn");
  if (!combine) return callUnknown(made);
  const Tuple lanes = input.as<Tuple>() ? *input.as<Tuple>() : Tuple{input};
  Tuple operands;
  for (const Object& lane : lanes) operands.push_back(anyTotal(lane, made));
  Tuple totals = operands;
  operands.insert(operands.end(), lanes.begin(), lanes.end());
  // For the accesses in it. Its result is one more of the totals.
  call(*combine, {made.node, made.origin, {std::move(operands)}});
  return input.as<Tuple>() ? share(std::move(totals)) : totals.front();
}

std::optional<Object> Interpreter::callAcrossLanes(std::string_view name, const Call& made) {
  const Arguments& arguments = made.arguments;
  const auto any = [&](IntType type) {
    return Integer{builder_.input(InputKind::Table, spell(made.node), type, made.origin), false};
  };
  if (name == "randint") return any(kUInt32);
  if (name == "randint4x")
    return share(Tuple{any(kUInt32), any(kUInt32), any(kUInt32), any(kUInt32)});
  const Object* first = arguments.first();
  if (!first) return std::nullopt;
  if (isOneOf(name, {"sum", "max", "min", "xor_sum", "reduce_or", "reduce", "split", "join"}))
    if (const auto* operand = first->as<Integer>();
        operand &&
        llvm::any_of(axesOf(operand->id), [](const auto& each) { return each.second > 0; }))
      loseAxes(*first);
  if (name == "sum" || name == "cumsum") return sum(name, made);
  if (isOneOf(name, {"cumprod", "xor_sum", "reduce_or"})) return anyTotal(*first, made);
  if (name == "reduce" || name == "associative_scan") return reduce(made);
  if (name == "split") return share(Tuple{*first, *first});

  const auto* integer = first->as<Integer>();
  const auto position = [&] {
    return countOfLanes(integer ? integer->id : builder_.truth(true), kInt32, made);
  };
  if (isOneOf(name, {"argmax", "argmin", "histogram"})) return position();
  if (name == "max" || name == "min") {
    // No lane is below the minimum, so this one bounds it.
    Object extreme = name == "max" ? ofAnotherLane(*first, made) : *first;
    if (const Object* indices = arguments.find(2, "return_indices");
        indices && arithmetic_.constant(*indices) != 0)
      return share(Tuple{extreme, position()});
    if (!integer || builder_.typeOf(integer->id).bits >= 32) return extreme;
    return Integer{builder_.convert(extreme.as<Integer>()->id, kInt32), false};
  }
  if (isOneOf(name, {"flip", "sort", "topk", "bitonic_merge", "gather"}))
    return ofAnotherLane(*first, made);
  if (name == "swizzle2d" && arguments.positional.size() >= 4) {
    // It permutes the cells of a matrix.
    Tuple cell;
    for (const size_t axis : {0, 1}) {
      const auto index = arithmetic_.integer(arguments.positional[axis]);
      const auto size = arithmetic_.integer(arguments.positional[axis + 2]);
      if (!index || !size) return std::nullopt;
      const ValueId moved = builder_.input(InputKind::Unknown, spell(made.node),
                                           arithmetic_.commonType(*index, *size), made.origin);
      arithmetic_.require(builder_.binary(Op::Less, moved, size->id));
      cell.emplace_back(Integer{moved, false});
    }
    return share(std::move(cell));
  }
  const Object* second = arguments.find(1, isOneOf(name, {"cat", "broadcast"}) ? "other" : "b");
  if (second && name == "broadcast") return share(Tuple{*first, *second});
  if (second && isOneOf(name, {"join", "cat", "interleave"}))
    return merge({arithmetic_.flag("side of " + spell(made.node), made.origin), false}, *first,
                 *second);
  return std::nullopt;
}

}  // namespace widthlint::triton
