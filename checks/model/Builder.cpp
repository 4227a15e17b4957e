#include "checks/model/Builder.h"

#include <algorithm>

#include "checks/model/BoundsTests.h"
#include "checks/model/Differences.h"
#include "checks/model/LoneProducts.h"
#include "checks/model/Sentinels.h"
#include "checks/model/SuspectOffsets.h"

namespace widthlint {
namespace {

constexpr std::array<Int, 3> kMostBlocks{kInt32.max(), 65535, 65535};
constexpr std::array<Int, 3> kMostThreads{1024, 1024, 64};
constexpr std::array<const char*, 3> kAxes{".x", ".y", ".z"};

/// Constants that overflow this way are mistakes; others, such as `0u - 1`, are idioms.
bool keepsOverflow(Op op) { return op == Op::Mul || op == Op::Add; }

}  // namespace

std::optional<Int> Builder::constantOf(ValueId id) const { return program_.constantOf(id); }

ValueId Builder::add(Value value) {
  program_.values.push_back(std::move(value));
  return static_cast<ValueId>(program_.values.size() - 1);
}

ValueId Builder::constant(Int value, IntType type) {
  value = type.wrap(value);
  const auto [entry, isNew] = constants_.try_emplace({value, type.bits, type.isSigned});
  if (isNew) entry->second = add({.op = Op::Constant, .type = type, .low = value, .high = value});
  return entry->second;
}

ValueId Builder::input(InputKind kind, std::string name, IntType type, OriginId origin) {
  return input(kind, std::move(name), type, origin, 0, std::min(type.max(), kInt64.max()));
}

ValueId Builder::input(InputKind kind, std::string name, IntType type, OriginId origin, Int low,
                       Int high) {
  return add({.op = Op::Input,
              .type = type,
              .origin = origin,
              .kind = kind,
              .low = low,
              .high = high,
              .name = std::move(name)});
}

ValueId Builder::copy(ValueId value, std::string name, OriginId origin) {
  if (reachable() && !name.empty())
    program_.assignments.push_back({static_cast<ValueId>(program_.values.size()), guard_});
  return add({.op = Op::Copy,
              .type = typeOf(value),
              .operands = {value, kNoValue, kNoValue},
              .origin = origin,
              .name = std::move(name)});
}

void Builder::define(ValueId input, ValueId value) {
  value = convert(value, typeOf(input));
  program_.values[input].op = Op::Copy;
  program_.values[input].operands[0] = value;
}

ValueId Builder::convert(ValueId value, IntType type, OriginId origin) {
  if (typeOf(value) == type) return value;
  if (type.isBool()) return binary(Op::NotEqual, value, constant(0, typeOf(value)), origin);
  // A known size that is truncated is a fault like any other. Larger constants are bit patterns,
  // and so is a byte or a short that only loses its sign.
  const auto isTruncatedSize = [&](Int size) {
    if (origin == kNoOrigin || type.bits >= typeOf(value).bits || size >= powerOfTwo(48))
      return false;
    if (type.bits == 32) return size > type.max() && size != kUInt32.max();
    return size >= powerOfTwo(type.bits);
  };
  if (const auto known = constantOf(value); known && !isTruncatedSize(*known))
    return constant(*known, type);
  return add(
      {.op = Op::Convert, .type = type, .operands = {value, kNoValue, kNoValue}, .origin = origin});
}

ValueId Builder::negate(ValueId value, OriginId origin) {
  const IntType type = promoted(typeOf(value));
  // `-1u` is an idiom, but in `p[-halo]` an unsigned variable wraps.
  const bool mayWrap = !type.isSigned && type.isNarrow() && program_[value].op == Op::Copy;
  if (const auto known = constantOf(value); known && !mayWrap) return constant(-*known, type);
  return add({.op = Op::Negate,
              .type = type,
              .operands = {convert(value, type), kNoValue, kNoValue},
              .origin = origin});
}

ValueId Builder::binary(Op op, ValueId a, ValueId b, OriginId origin) {
  const bool isShift = op == Op::Shl || op == Op::Shr;
  return binaryIn(isShift ? promoted(typeOf(a)) : commonType(typeOf(a), typeOf(b)), op, a, b,
                  origin);
}

ValueId Builder::binaryIn(IntType type, Op op, ValueId a, ValueId b, OriginId origin) {
  if ((op == Op::And || op == Op::Or) && typeOf(a).isBool() && typeOf(b).isBool())
    return logic(op, a, b);
  if (op == Op::NotEqual && constantOf(b) == 0) {
    if (typeOf(a).isBool()) return a;
    const Value& tested = program_[a];
    if (tested.op == Op::Convert && typeOf(tested.operands[0]).isBool()) return tested.operands[0];
  }
  // `size + axis` with an axis of -1 is a difference, and no overflow of 64 bits.
  if (op == Op::Add && type == kUInt64 && !(constantOf(a) && constantOf(b)))
    for (const auto [term, other] : {std::pair(b, a), std::pair(a, b)}) {
      const Int known = constantOf(term).value_or(0);
      const Int less = known > kInt64.max() ? powerOfTwo(64) - known : -known;
      if (less > 0 && less <= kInt32.max())
        return binaryIn(type, Op::Sub, other, constant(less, type), origin);
    }
  const auto operand = [&](ValueId value) {
    // In `x & -alignment`, the negation is a mask.
    if (op == Op::And && program_[value].op == Op::Negate)
      if (const auto known = constantOf(program_[value].operands[0]))
        value = constant(-*known, typeOf(value));
    // In `u + -1` the constant means minus one, not the unsigned number that it converts to.
    if (!keepsOverflow(op) || type.isSigned || constantOf(value).value_or(0) >= 0)
      return convert(value, type);
    return add({.op = Op::Convert, .type = type, .operands = {value, kNoValue, kNoValue}});
  };
  a = operand(a);
  if (op != Op::Shl && op != Op::Shr) b = operand(b);
  const IntType resultType = isComparison(op) ? kBool : type;
  if (const auto x = constantOf(a), y = constantOf(b); x && y) {
    const auto result = applyMachine(op, resultType, *x, *y);
    // `t - 1` is a difference even where `t` is known to be 0.
    const bool subtractsFromVariable =
        op == Op::Sub && program_[a].op == Op::Copy && !type.isSigned && type.isNarrow();
    if (result &&
        (!(keepsOverflow(op) || subtractsFromVariable) || result == applyIdeal(op, *x, *y)))
      return constant(*result, resultType);
  }
  // `u & ~3` rounds down. It is no mask that drops the high bits on purpose.
  if (const Int unit = powerOfTwo(32) - constantOf(b).value_or(0);
      op == Op::And && type == kUInt32 && unit > 1 && unit <= powerOfTwo(16) &&
      (unit & (unit - 1)) == 0) {
    const ValueId size = constant(unit, type);
    return binaryIn(type, Op::Mul, binaryIn(type, Op::Div, a, size, origin), size, origin);
  }
  const ValueId result = addWithNegativeCase(
      *this, {.op = op, .type = resultType, .operands = {a, b, kNoValue}, .origin = origin});
  if ((op == Op::Div || op == Op::Rem) && !inKernel() && !constantOf(b))
    addSink({.kind = SinkKind::Divisor, .value = b, .origin = origin, .context = result});
  // `n < 0` looks for the overflow, and a test against the limit is judged as a guard.
  const auto isLimit = [&](ValueId side) { return constantOf(side) >= kInt32.max(); };
  if (isComparison(op) && !(op == Op::Less && constantOf(b) == 0) && !isLimit(a) && !isLimit(b))
    for (const ValueId side : {a, b}) addSinkForProduct(*this, side, kComparison, origin);
  return result;
}

ValueId Builder::select(ValueId condition, ValueId a, ValueId b, OriginId origin) {
  if (typeOf(a) != typeOf(b)) {
    const IntType type = commonType(typeOf(a), typeOf(b));
    a = convert(a, type);
    b = convert(b, type);
  }
  condition = convert(condition, kBool);
  if (const auto known = constantOf(condition)) return *known != 0 ? a : b;
  if (a == b) return a;
  if (typeOf(a).isBool()) {
    if (const auto known = constantOf(a))
      return *known != 0 ? either(condition, b) : both(logicalNot(condition), b);
    if (const auto known = constantOf(b))
      return *known != 0 ? either(logicalNot(condition), a) : both(condition, a);
  }
  return add(
      {.op = Op::Select, .type = typeOf(a), .operands = {condition, a, b}, .origin = origin});
}

ValueId Builder::logicalNot(ValueId condition) {
  condition = convert(condition, kBool);
  if (const auto known = constantOf(condition)) return truth(*known == 0);
  if (program_[condition].op == Op::Not) return program_[condition].operands[0];
  return addLogic(Op::Not, condition, kNoValue);
}

ValueId Builder::addLogic(Op op, ValueId a, ValueId b) {
  const auto [entry, isNew] = logic_.try_emplace({op, a, b});
  if (isNew) entry->second = add({.op = op, .type = kBool, .operands = {a, b, kNoValue}});
  return entry->second;
}

ValueId Builder::both(ValueId a, ValueId b) { return logic(Op::And, a, b); }
ValueId Builder::either(ValueId a, ValueId b) { return logic(Op::Or, a, b); }

ValueId Builder::logic(Op op, ValueId a, ValueId b) {
  a = convert(a, kBool);
  b = convert(b, kBool);
  const bool decisive = op == Op::Or;
  if (const auto known = constantOf(a)) return (*known != 0) == decisive ? truth(decisive) : b;
  if (const auto known = constantOf(b)) return (*known != 0) == decisive ? truth(decisive) : a;
  if (a == b) return a;
  if (areOpposite(a, b)) return truth(decisive);
  return addLogic(op, a, b);
}

bool Builder::areOpposite(ValueId a, ValueId b) const {
  const auto negates = [&](ValueId x, ValueId y) {
    return program_[x].op == Op::Not && program_[x].operands[0] == y;
  };
  return negates(a, b) || negates(b, a);
}

void Builder::assume(ValueId condition, OriginId origin) {
  if (!reachable()) return;
  condition = convert(condition, kBool);
  if (const auto known = constantOf(condition)) {
    if (*known == 0) guard_ = kUnreachable;
    return;
  }
  program_.guards.push_back({guard_, condition, origin, program_.guards[guard_].depth + 1});
  guard_ = static_cast<GuardId>(program_.guards.size() - 1);
  launchOfGuard_.push_back(launch_);
}

void Builder::assumeNot(ValueId condition, OriginId origin) {
  const GuardId before = guard_;
  assume(logicalNot(condition), origin);
  if (reachable() && guard_ != before) program_.guards[guard_].negated = true;
}

ValueId Builder::asserted(ValueId condition) {
  if (isRelease_ == kNoValue) isRelease_ = input(InputKind::Release, "NDEBUG", kBool, kNoOrigin);
  return either(isRelease_, condition);
}

ValueId Builder::exception(const std::string& what, InputKind kind) {
  const auto [entry, isNew] = exceptions_.try_emplace(what);
  if (isNew) entry->second = input(kind, what, kBool, kNoOrigin);
  return entry->second;
}

void Builder::addSinkIf(const std::string& what, Sink sink) {
  const GuardId before = guard_;
  assume(exception(what), kNoOrigin);
  addSink(std::move(sink));
  guard_ = before;
}

/// Skew-binary jump pointers: a dispatch of a thousand `else if` makes paths that deep, and each
/// read of a variable compares its path with those of all its writes.
GuardId Builder::shortcutFrom(GuardId id) {
  const std::vector<Guard>& guards = program_.guards;
  while (shortcuts_.size() <= id) {
    const GuardId parent = guards[shortcuts_.size()].parent;
    const GuardId first = shortcuts_[parent];
    const GuardId second = shortcuts_[first];
    const bool areEqualJumps =
        guards[parent].depth - guards[first].depth == guards[first].depth - guards[second].depth;
    shortcuts_.push_back(areEqualJumps ? second : parent);
  }
  return shortcuts_[id];
}

GuardId Builder::ancestorAt(GuardId id, unsigned depth) {
  while (program_.guards[id].depth > depth) {
    const GuardId far = shortcutFrom(id);
    id = program_.guards[far].depth >= depth ? far : program_.guards[id].parent;
  }
  return id;
}

GuardId Builder::commonAncestor(GuardId a, GuardId b) {
  a = ancestorAt(a, program_.guards[b].depth);
  b = ancestorAt(b, program_.guards[a].depth);
  while (a != b) {
    const bool mayJump = shortcutFrom(a) != shortcutFrom(b);
    for (GuardId* id : {&a, &b}) *id = mayJump ? shortcuts_[*id] : program_.guards[*id].parent;
  }
  return a;
}

ValueId Builder::conditionBetween(GuardId ancestor, GuardId descendant) {
  if (ancestor == descendant) return truth(true);
  if (const auto known = paths_.find({ancestor, descendant}); known != paths_.end())
    return known->second;
  const Guard last = program_.guards[descendant];
  const ValueId all = both(conditionBetween(ancestor, last.parent), last.condition);
  return paths_[{ancestor, descendant}] = all;
}

GuardId Builder::join(std::span<const GuardId> paths) {
  // Later paths lie deeper, so joining from the back lets opposite arms cancel.
  const GuardId current = guard_;
  GuardId joined = kUnreachable;
  for (auto path = paths.rbegin(); path != paths.rend(); ++path) {
    if (*path == kUnreachable) continue;
    if (joined == kUnreachable) {
      joined = *path;
      continue;
    }
    const GuardId ancestor = commonAncestor(joined, *path);
    const ValueId any =
        either(conditionBetween(ancestor, *path), conditionBetween(ancestor, joined));
    guard_ = ancestor;
    assume(any, kNoOrigin);
    joined = guard_;
  }
  guard_ = current;
  return joined;
}

ValueId Builder::conditionFor(GuardId other) {
  if (other == kUnreachable) return truth(false);
  if (!reachable()) return truth(true);
  const GuardId ancestor = commonAncestor(guard_, other);
  if (ancestor == other) return truth(true);
  const auto firstTurn = [&](GuardId id) {
    return program_.guards[ancestorAt(id, program_.guards[ancestor].depth + 1)].condition;
  };
  if (ancestor != guard_ && areOpposite(firstTurn(guard_), firstTurn(other))) return truth(false);
  return conditionBetween(ancestor, other);
}

void Builder::addSink(Sink sink) {
  if (!reachable()) return;
  // An access at a constant offset cannot wrap, but the test that guards it can.
  if (const auto known = constantOf(sink.value);
      known && sink.kind != SinkKind::Access && (sink.limit == 0 || *known <= sink.limit))
    return;
  sink.guard = guard_;
  sink.launch = launch_;
  sink.callsBefore = static_cast<unsigned>(program_.calls.size());
  program_.sinks.push_back(std::move(sink));
}

void Builder::assumeOrder(Op op, ValueId a, ValueId b) {
  const ValueId holds = binary(op, a, b);
  if (program_[holds].op == op) program_.values[holds].isBoundsTest = true;
  assume(holds, kNoOrigin);
}

ValueId Builder::launchSize(ValueId given, InputKind kind, unsigned axis, OriginId origin) {
  const bool isGrid = kind == InputKind::GridSize;
  const Int limit = (isGrid ? kMostBlocks : kMostThreads)[axis];
  if (given == kNoValue)
    return input(kind, std::string(isGrid ? "gridDim" : "blockDim") + kAxes[axis], kUInt32,
                 kNoOrigin, 1, limit);
  const ValueId size = convert(given, kUInt32, origin);
  addSink({.kind = SinkKind::Launch,
           .value = size,
           .origin = origin,
           .target = std::string(isGrid ? "grid" : "block") + kAxes[axis],
           .limit = limit});
  return size;
}

Builder::Coordinates Builder::enterKernel(Launch launch) {
  Coordinates at;
  for (unsigned axis = 0; axis < 3; ++axis) {
    at.gridSize[axis] = launchSize(launch.grid[axis], InputKind::GridSize, axis, launch.origin);
    at.blockSize[axis] = launchSize(launch.block[axis], InputKind::BlockSize, axis, launch.origin);
  }
  const auto indexBelow = [&](ValueId size, Int limit, InputKind kind, std::string name) {
    if (constantOf(size) == 1) return constant(0, kUInt32);
    const ValueId index = input(kind, std::move(name), kUInt32, kNoOrigin, 0, limit - 1);
    assumeOrder(Op::LessEqual, size, constant(limit, kUInt32));
    assumeOrder(Op::Less, index, size);
    return index;
  };
  ValueId threads = constant(1, kInt64);
  for (unsigned axis = 0; axis < 3; ++axis) {
    at.blockIndex[axis] = indexBelow(at.gridSize[axis], kMostBlocks[axis], InputKind::BlockIndex,
                                     std::string("blockIdx") + kAxes[axis]);
    at.threadIndex[axis] =
        indexBelow(at.blockSize[axis], kMostThreads[axis], InputKind::ThreadIndex,
                   std::string("threadIdx") + kAxes[axis]);
    threads = binary(Op::Mul, threads, at.blockSize[axis]);
  }
  assumeOrder(Op::LessEqual, threads, constant(kMostThreadsPerBlock, kInt64));
  launch.grid = at.gridSize;
  launch.block = at.blockSize;
  launch_ = static_cast<LaunchId>(program_.launches.size());
  program_.launches.push_back(std::move(launch));
  return at;
}

void Builder::addKernelArgument(std::string name, ValueId value) {
  program_.launches[launch_].arguments.push_back({std::move(name), value});
}

SnapshotId Builder::addSnapshot(Snapshot snapshot) {
  program_.snapshots.push_back(std::move(snapshot));
  return static_cast<SnapshotId>(program_.snapshots.size() - 1);
}

void Builder::setPart(SnapshotId whole, const std::string& key, SnapshotId part) {
  program_.snapshots[whole].parts[key] = part;
}

void Builder::addCall(CallSite call) {
  if (!call.isLaunch) call.launch = launch_;
  program_.calls.push_back(std::move(call));
}

void Builder::addGap(GapKind kind, OriginId origin, std::string reason) {
  if (reachable()) program_.gaps.push_back({kind, origin, std::move(reason)});
}

Program Builder::finish() && {
  admitSentinels(program_);
  addBoundsTests(program_, launchOfGuard_);
  dropSinksOfUsedProducts(program_);
  addSinksForSuspectOffsets(*this);
  return std::move(program_);
}

}  // namespace widthlint
