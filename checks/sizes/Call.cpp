#include "checks/sizes/Call.h"

#include "checks/analysis/Interval.h"
#include "checks/model/Traversal.h"
#include "checks/sizes/Arguments.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

/// A kernel that steps by its grid is launched with no more blocks than this.
constexpr Int kMostBlocksOfStridedGrid = 65535;

Int apply(Op op, Int a, Int b, Int c) {
  if (op == Op::Mul) return saturatingProduct(a, b);
  return std::clamp(applyIdeal(op, a, b, c).value_or(0), -kInfinity, kInfinity);
}

}  // namespace

void Call::set(ValueId input, Int value) {
  given_[input] = value;
  if (const auto old = known_.find(input); old != known_.end() && old->second != value)
    known_.clear();
}

Int Call::operator[](ValueId id) {
  // A bound may depend on its own position, which then stands at its start.
  if (const auto [entry, isNew] = known_.try_emplace(id, 0); !isNew) return entry->second;
  ++work_;
  Int value = compute(id);
  if (program_[id].op != Op::Input) {
    std::optional<Int> most;
    for (const Bound& bound : structure_.boundsOf(id))
      most = std::max(most, std::optional(lastBelow(bound)));
    value = std::min(value, std::max<Int>(most.value_or(value), 0));
  }
  return known_[id] = value;
}

Int Call::compute(ValueId id) {
  const Value& value = program_[id];
  const auto [a, b, c] = value.operands;
  if (const auto test = roles_.layout().find(id); test != roles_.layout().end())
    return test->second;
  if (value.op == Op::Constant) return value.low;
  if (value.op == Op::Input) return ofInput(id);
  if (value.op == Op::Select) return (*this)[(*this)[a] != 0 ? b : c];
  std::array<Int, 3> operands{};
  for (unsigned index = 0; index < operandCount(value.op); ++index)
    operands[index] = (*this)[value.operands[index]];
  if (value.op == Op::Rem && structure_.varies(a)) return std::min(operands[0], operands[1] - 1);
  const Int result = apply(value.op, operands[0], operands[1], operands[2]);
  // A size that is divided by another is a multiple of it.
  return value.op == Op::Div && !structure_.varies(id) && operands[0] > 0 ? std::max<Int>(result, 1)
                                                                          : result;
}

Int Call::ofInput(ValueId input) {
  if (const auto given = given_.find(input); given != given_.end()) return given->second;
  if (const std::optional<Int> given = ask_ ? ask_(input) : std::nullopt) return *given;
  const Value& value = program_[input];
  if (isException(value.kind)) return 0;
  if (value.kind == InputKind::Iteration) return lastIteration(input);
  if (isCoordinate(value.kind)) return lastPosition(input);
  if (const ValueId twin = roles_.leadingTwinOf(input); twin != input)
    return std::clamp((*this)[twin], value.low, value.high);
  const Role& role = roles_[input];
  if (role.is(Role::Kind::Stride)) return std::clamp(stride(input), value.low, value.high);
  if (role.is(Role::Kind::Grid)) return std::clamp(coveringGrid(input), value.low, value.high);
  if (profile_.hasFewRows && role.is(Role::Kind::Grows))
    return std::clamp<Int>(2, role.magnitudes.at(Scale::Small),
                           std::max(value.high, role.magnitudes.at(Scale::Small)));
  return role.magnitudes.at(profile_.scale);
}

Int Call::lastPosition(ValueId input) {
  Int last = program_[input].high;
  std::optional<Int> tested;
  for (const Bound& bound : structure_.boundsOf(input)) {
    if (bound.isOfLaunch)
      last = std::min(last, lastBelow(bound));
    else
      tested = std::max(tested, std::optional(lastBelow(bound)));
  }
  last = std::min(last, tested.value_or(last));
  return last < kInt32.max() || !structure_.boundsOf(input).empty() ? std::max<Int>(last, 0) : 0;
}

Int Call::lastIteration(ValueId iteration) {
  Int last = 0;
  for (const Bound& bound : structure_.boundsOf(iteration)) {
    const auto [start, step, unused] = program_[bound.position].operands;
    if (const Int by = (*this)[step]; by > 0)
      last = std::max(last, (lastBelow(bound) - (*this)[start]) / by);
  }
  return last;
}

/// The value in the first thread of one block.
Int Call::atBlock(ValueId id, ValueId index, Int block, llvm::DenseMap<ValueId, Int>& known) {
  if (!structure_.varies(id)) return (*this)[id];
  const Value& value = program_[id];
  if (value.op == Op::Input) return id == index ? block : 0;
  if (const auto found = known.find(id); found != known.end()) return found->second;
  std::array<Int, 3> operands{};
  for (unsigned at = 0; at < (value.op == Op::Counter ? 1 : operandCount(value.op)); ++at)
    operands[at] = atBlock(value.operands[at], index, block, known);
  return known[id] = apply(value.op, operands[0], operands[1], operands[2]);
}

Int Call::coveringGrid(ValueId grid) {
  // The slope is measured over this many blocks, so that rounding does not hide it.
  constexpr Int kFar = powerOfTwo(24);
  Int blocks = 1;
  for (const Bound& test : structure_.testsOfGrid(grid)) {
    const auto at = [&](Int block) {
      llvm::DenseMap<ValueId, Int> known;
      return atBlock(test.position, structure_.indexBelow(grid), block, known);
    };
    const Int first = at(0);
    if (const Int moved = at(kFar) - first; moved > 0)
      blocks = std::max(blocks, saturatingProduct(lastBelow(test) - first, kFar) / moved + 1);
  }
  return structure_.isAddressing(grid) ? std::min(blocks, kMostBlocksOfStridedGrid) : blocks;
}

Int Call::elementsOfTensor(ValueId size) {
  return widthlint::elementsOfTensor(structure_, size, [&](ValueId axis) { return (*this)[axis]; });
}

Int Call::elementsInside(llvm::ArrayRef<ValueId> sizes) {
  constexpr Int kLeastAxis = 4;
  std::optional<Int> least;
  for (const ValueId size : sizes) {
    const Axis own = program_[size].axis;
    if (own.measure == Measure::None || !isExtent(own.measure) || own.position == Axis::kAnywhere)
      return 1;
    Int inside = 1;
    int unnamed = own.position < 0 ? -1 - own.position : own.measure == Measure::Sizes;
    for (const ValueId member : structure_.tensorOf(size)) {
      const Axis axis = program_[member].axis;
      if (axis.measure != Measure::Size || axis.position == Axis::kAnywhere ||
          axis.depth() <= own.depth())
        continue;
      if (!llvm::is_contained(sizes, member)) inside = saturatingProduct(inside, (*this)[member]);
      --unnamed;
    }
    for (; unnamed > 0; --unnamed) inside = saturatingProduct(inside, kLeastAxis);
    if (own.position != 0 || sizes.size() == 1) least = std::min(least.value_or(inside), inside);
  }
  return least.value_or(1);
}

/// Whether it needs a switch or an optional argument that the way to `reached` does not.
bool Call::isOptional(const Sink& access, const Sink& reached) const {
  for (GuardId id = access.guard; id != kAlways && !program_.isUnder(reached.guard, id);
       id = program_.guards[id].parent) {
    const Guard& guard = program_.guards[id];
    if (reached.launch != access.launch && guard.origin == kNoOrigin &&
        program_[guard.condition].isBoundsTest)
      break;
    if (guard.origin != kNoOrigin && structure_.usesSwitch(guard.condition)) return true;
  }
  return false;
}

Int Call::bytes(const Sink& sink) {
  std::map<std::string_view, Int> buffers;
  Int largest = 0;
  for (const Address& address : roles_.buffers().addresses()) {
    const Sink& access = *address.access;
    if (isOptional(access, sink)) continue;
    const Int width = access.elementSize != 0 ? access.elementSize : kLeastElementBytes;
    const Int offset = (*this)[access.value];
    Int& buffer = buffers[access.target];
    buffer = std::max(buffer, saturatingProduct(offset + 1, width));
    // A pointer into a buffer that was counted under another name adds nothing.
    if (access.context != kNoValue && access.elementSize == 0)
      largest = std::max(largest, offset + (*this)[access.context]);
  }
  Int total = 0;
  for (const auto& [name, size] : buffers) total = std::min(total + size, kInfinity);
  return std::max(total, largest);
}

}  // namespace widthlint
