// Both arms of a branch are walked, and their variables merged.

#include <utility>

#include "checks/frontend/triton/Interpreter.h"
#include "checks/model/Traversal.h"

namespace widthlint::triton {
namespace {

/// Each doubles the specializations of a kernel. A further one is a gap.
constexpr size_t kMostDecisions = 4;
/// A use of a choice visits both arms, so each level doubles its cost.
constexpr unsigned kDeepestChoice = 3;

unsigned depthOf(const Object& object) {
  return object.as<Choice>() ? object.as<Choice>()->depth : 0;
}

template <typename T>
bool mayBe(const Object& object) {
  const auto* choice = object.as<Choice>();
  return choice ? mayBe<T>(choice->ifTrue) || mayBe<T>(choice->ifFalse) : object.as<T>() != nullptr;
}

/// All the returns of a Triton function give one type.
void requireSameType(const Object& a, const Object& b, WidthRules& rules) {
  if (a.as<Integer>() && b.as<Integer>())
    rules.same.emplace_back(a.as<Integer>()->id, b.as<Integer>()->id);
  if (a.as<Tuple>() && b.as<Tuple>())
    for (const auto [x, y] : llvm::zip(*a.as<Tuple>(), *b.as<Tuple>()))
      requireSameType(x, y, rules);
}

}  // namespace

/// Fixes a compile-time condition for this expansion of the kernel; another takes the other side.
std::optional<bool> Interpreter::decide(ValueId condition) {
  if (const std::optional<bool> known = arithmetic_.outcome(condition)) return known;
  if (decisions_.used == kMostDecisions) {
    addGap(GapKind::Budget, at(*frame().function),
           "'" + frame().function->text + "' has too many compile-time choices of a width");
    return std::nullopt;
  }
  if (decisions_.used == decisions_.taken.size()) decisions_.taken.push_back(true);
  const bool side = decisions_.taken[decisions_.used++];
  arithmetic_.require(side ? condition : builder_.logicalNot(condition));
  return side;
}

Object Interpreter::branch(const Node* where, Integer condition, OriginId origin, Action ifTrue,
                           Action ifFalse) {
  const bool onDevice = arithmetic_.onDevice();
  std::optional<bool> side = arithmetic_.outcome(condition.id);
  if (!side && onDevice && inferences_.specializations.contains(where)) {
    side = decide(condition.id);
    // Once more with its origin, so that a finding can point at the dispatch.
    if (side == true) builder_.assume(condition.id, origin);
    if (side == false) builder_.assumeNot(condition.id, origin);
  }
  if (side) return *side ? ifTrue() : ifFalse();

  const GuardId before = builder_.guard();
  const size_t requirements = arithmetic_.requirementCount();
  const unsigned jumps = jumps_;
  const bool testsSizes =
      !onDevice && dependsOn(builder_.program().values, condition.id,
                             [&](ValueId id) { return isComparison(builder_[id].op); });
  branchesOnSizes_ += testsSizes;
  ++openBranches_;
  Names otherNames = names();
  builder_.assume(condition.id, origin);
  Object trueValue = ifTrue();
  const GuardId trueEnd = builder_.guard();
  std::swap(names(), otherNames);
  builder_.setGuard(before);
  builder_.assumeNot(condition.id, origin);
  Object falseValue = ifFalse();
  branchesOnSizes_ -= testsSizes;
  --openBranches_;
  const GuardId falseEnd = builder_.guard();

  if (trueEnd == kUnreachable) return falseValue;
  if (falseEnd == kUnreachable) {
    names() = std::move(otherNames);
    builder_.setGuard(trueEnd);
    return trueValue;
  }
  if (!cells_.empty()) {
    const Names falseNames = names();
    refreshRebound(names(), otherNames, falseEnd);
    refreshRebound(otherNames, falseNames, trueEnd);
  }
  if (!onDevice) {
    revealNone(names(), otherNames, falseEnd);
    revealNone(otherNames, names(), trueEnd);
  }
  // Only on the host can an arm assert something that later code relies on.
  builder_.setGuard(onDevice && jumps == jumps_ ? before
                                                : builder_.join(std::array{trueEnd, falseEnd}));
  arithmetic_.requireAgain(requirements);
  mixedWidths_ = false;
  mergeNames(condition, otherNames);
  Object value = merge(condition, trueValue, falseValue);
  // One inference a pass: it may settle the later branches too.
  if (mixedWidths_ && onDevice && condition.isPython && where && !inferences_.changed)
    inferences_.changed = inferences_.specializations.insert(where).second;
  return value;
}

/// Two objects that are about to be merged must include their changes in place.
void Interpreter::refreshRebound(Names& arm, const Names& other, GuardId end) {
  builder_.setGuard(end);
  for (auto& [name, value] : arm)
    if (const auto found = other.find(name);
        found != other.end() && !identical(value, found->second))
      value = current(value);
}

/// After `if x is not None: x = x.view(-1)`, `x` is the view or None, and never the old tensor.
void Interpreter::revealNone(Names& arm, const Names& other, GuardId end) {
  builder_.setGuard(end);
  for (auto& [name, value] : arm) {
    const Unknown* optional = value.unknown();
    if (!optional) continue;
    const auto test = optional->tests.find("is None");
    if (test == optional->tests.end()) continue;
    if (const auto found = other.find(name); found != other.end() &&
                                             !identical(value, found->second) &&
                                             arithmetic_.outcome(test->second) == true)
      value = None{};
  }
}

void Interpreter::mergeNames(Integer condition, const Names& ifTrue) {
  for (const auto& [name, value] : ifTrue) {
    const auto [entry, isNew] = names().try_emplace(name, value);
    if (!isNew) entry->second = merge(condition, value, entry->second);
  }
}

Object Interpreter::mergeIntegers(Integer condition, Integer ifTrue, Integer ifFalse) {
  const auto isWide = [&](Integer value) {
    return !value.isPython && builder_.typeOf(value.id).isWide();
  };
  mixedWidths_ |= isWide(ifTrue) != isWide(ifFalse) && !ifTrue.isPython && !ifFalse.isPython;
  if (!condition.isPython) result_.rules.same.emplace_back(ifTrue.id, ifFalse.id);
  return arithmetic_.select(condition, ifTrue, ifFalse, kNoOrigin);
}

Object Interpreter::merge(Integer condition, const Object& ifTrue, const Object& ifFalse) {
  if (identical(ifTrue, ifFalse)) return ifTrue;
  if (const auto known = builder_.constantOf(condition.id)) return *known != 0 ? ifTrue : ifFalse;
  if (ifTrue.as<Integer>() && ifFalse.as<Integer>())
    return mergeIntegers(condition, *ifTrue.as<Integer>(), *ifFalse.as<Integer>());
  if (ifTrue.as<Pointer>() && ifFalse.as<Pointer>())
    return share(memory_.merge(condition.id, *ifTrue.as<Pointer>(), *ifFalse.as<Pointer>()));
  if ((ifTrue.as<Real>() || ifFalse.as<Real>()) && !ifTrue.as<None>() && !ifFalse.as<None>())
    return Real{};
  if (const auto *a = ifTrue.as<Tuple>(), *b = ifFalse.as<Tuple>();
      a && b && a->size() == b->size()) {
    Tuple merged;
    for (size_t index = 0; index < a->size(); ++index)
      merged.push_back(merge(condition, (*a)[index], (*b)[index]));
    return share(std::move(merged));
  }
  if (const auto *a = ifTrue.as<Dict>(), *b = ifFalse.as<Dict>(); a && b) {
    Dict merged = *b;
    for (const auto& [key, value] : *a)
      merged.insert_or_assign(key, b->contains(key) ? merge(condition, value, b->at(key)) : value);
    return share(std::move(merged));
  }
  // A tensor and its contiguous copy have one shape.
  if (const auto *a = ifTrue.as<Property>(), *b = ifFalse.as<Property>();
      a && b && a->kind == Property::Kind::Shape && b->kind == a->kind && a->tensor->extents &&
      a->tensor->extents == b->tensor->extents)
    return ifTrue;
  if (const auto *a = ifTrue.as<DataType>(), *b = ifFalse.as<DataType>(); a && b)
    mixedWidths_ |= a->integer && b->integer;
  const unsigned depth = std::max(depthOf(ifTrue), depthOf(ifFalse)) + 1;
  Object choice = share(Choice{condition.id, ifTrue, ifFalse, depth});
  if (depth <= kDeepestChoice) return choice;
  // Without None among them, the alternatives may merge, as pointers do.
  if (mayBe<None>(choice)) {
    const Object present = unlessNone(choice);
    return share(
        Choice{equal(choice, None{}, kNoOrigin).id, None{}, present, depthOf(present) + 1});
  }
  // A parameter that stands in for a pointer is one too, and the next pass merges them.
  if (mayBe<Pointer>(choice)) address(choice);
  escape(choice);
  Object any = makeUnknown("one of many values", builder_[condition.id].origin);
  any.unknown()->isUnread = arithmetic_.onDevice();
  return any;
}

/// What `object` is where it is not None; None if it always is.
Object Interpreter::unlessNone(const Object& object) {
  const auto* choice = object.as<Choice>();
  if (!choice) return object;
  const Object ifTrue = unlessNone(choice->ifTrue);
  const Object ifFalse = unlessNone(choice->ifFalse);
  if (ifTrue.as<None>() || ifFalse.as<None>()) return ifTrue.as<None>() ? ifFalse : ifTrue;
  return merge({choice->condition}, ifTrue, ifFalse);
}

/// Applies `use` to each alternative of `object` on its own path. None would raise, so it has none.
Object Interpreter::onEach(const Object& object, Use use) {
  const auto* choice = object.as<Choice>();
  if (!choice) return use(object);
  if (choice->ifTrue.as<None>()) return onEach(choice->ifFalse, use);
  if (choice->ifFalse.as<None>()) return onEach(choice->ifTrue, use);
  return branch(
      nullptr, {choice->condition}, kNoOrigin, [&] { return onEach(choice->ifTrue, use); },
      [&] { return onEach(choice->ifFalse, use); });
}

/// Picks between element types, or between tensors of different integer types, by specializing.
Object Interpreter::settle(const Object& object) {
  const auto* choice = object.as<Choice>();
  if (!choice) return object;
  const auto integerType = [&](const Object& arm) {
    return arm.unknown()        ? tensors_.typeOf(*arm.unknown()).integer
           : arm.as<DataType>() ? arm.as<DataType>()->integer
                                : std::nullopt;
  };
  const auto a = integerType(choice->ifTrue);
  const auto b = integerType(choice->ifFalse);
  const std::optional<bool> side =
      a && b && a != b ? decide(choice->condition) : arithmetic_.outcome(choice->condition);
  return side ? settle(*side ? choice->ifTrue : choice->ifFalse) : object;
}

/// Joins the paths that leave the current function, and gives its result.
Object Interpreter::finishCall() {
  auto returns = std::move(frame().returns);
  returns.emplace_back(builder_.guard(), None{});
  std::erase_if(returns, [](const auto& exit) { return exit.first == kUnreachable; });
  std::vector<GuardId> paths(returns.size());
  std::ranges::transform(returns, paths.begin(), [](const auto& exit) { return exit.first; });
  builder_.setGuard(builder_.join(paths));
  if (returns.empty()) return None{};
  Object result = returns.back().second;
  for (size_t index = returns.size() - 1; index-- > 0;) {
    if (arithmetic_.onDevice())
      requireSameType(returns[index].second, returns.back().second, result_.rules);
    result = merge({builder_.conditionFor(returns[index].first)}, returns[index].second, result);
  }
  return result;
}

}  // namespace widthlint::triton
