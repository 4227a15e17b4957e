#include "checks/sizes/Roles.h"

#include "checks/model/Traversal.h"
#include "checks/sizes/Words.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

using Kind = Role::Kind;

/// No axis is this long, though a count of elements may be.
constexpr Int kMostOfAxis = powerOfTwo(31) - powerOfTwo(25);

constexpr Magnitudes kOutermostAxis{{1, 256, powerOfTwo(15)}, kMostOfAxis};
constexpr Magnitudes kBatchAxis{{1, 2, 64}, kMostOfAxis};
constexpr Magnitudes kFlatCount{{1, powerOfTwo(20), powerOfTwo(24)}, kOnlyMemory};
constexpr Magnitudes kUnexplainedSize{{1, 256, powerOfTwo(15)}, powerOfTwo(28)};
constexpr Magnitudes kMiddleAxis{{16, 64, 2048}, powerOfTwo(22)};
constexpr Magnitudes kInnerAxis{{16, 256, 2048}, powerOfTwo(20)};
constexpr Int kMostOfThirdAxis = powerOfTwo(16);
/// The axes that the code never names, of which there may be none.
constexpr Magnitudes kFurtherAxes{{1, 1, 1}, powerOfTwo(12)};
constexpr Magnitudes kTableEntry{{0, 16, 256}, powerOfTwo(26)};
constexpr Magnitudes kSideInTable{{16, 256, 2048}, powerOfTwo(14)};
constexpr Magnitudes kSideOfVolume{{32, 512, 2048}, powerOfTwo(15)};
constexpr Magnitudes kTile{{32, 64, 256}, 256};
constexpr Magnitudes kStride{{1, 256, 4096}, kOnlyMemory};
constexpr Magnitudes kWindowStep{{1, 2, 2}, 4096};
constexpr Magnitudes kFreeGrid{{1, 8, 256}, powerOfTwo(26)};
constexpr Magnitudes kUnknown{{1, 1, 1}, powerOfTwo(14)};
constexpr Magnitudes kResource{{1, 1, 1}, powerOfTwo(18)};
/// How far users go past a default.
constexpr Int kSpreadOfDefault = 4;
/// A longer loop would take minutes to compile.
constexpr Int kMostUnrolled = 1024;
constexpr Int kMostOfSwitch = powerOfTwo(16);

}  // namespace

const Role& Roles::operator[](ValueId input) const {
  const auto [entry, isNew] = known_.try_emplace(input);
  if (isNew) entry->second = roleOf(input);
  return entry->second;
}

ValueId Roles::leadingTwinOf(ValueId input) const {
  const auto isFreeAxis = [&](ValueId id) {
    return program_[id].op == Op::Input && program_[id].axis.measure == Measure::Size;
  };
  // A name says more of a size than its place does.
  const auto rankOf = [&](ValueId id) {
    return std::tuple(!(*this)[id].meaning, !buffers_.endsWalk(id), id);
  };
  ValueId leader = input;
  for (const ValueId twin : buffers_.twinsOf(input))
    if (isFreeAxis(input) && isFreeAxis(twin) && buffers_.goTogether(input, twin) &&
        rankOf(twin) < rankOf(leader))
      leader = twin;
  return leader == input ? input : leadingTwinOf(leader);
}

bool Roles::isInLayout(const InputNames::Words& held) const {
  const auto isTaken = [&](std::pair<ValueId, bool> arm) {
    const auto taken = layout_.find(arm.first);
    return taken == layout_.end() || taken->second == arm.second;
  };
  return isTaken({held.test, held.outcome}) && llvm::all_of(held.outerTests, isTaken);
}

Role Roles::roleOf(ValueId input) const {
  const Value& value = program_[input];
  if (value.type.isBool() || value.kind == InputKind::Release || isCoordinate(value.kind))
    return {.magnitudes = {{}, value.high}};
  if (structure_.isSwitch(input) && value.axis.measure == Measure::None)
    return {.magnitudes = {{}, kMostOfSwitch}};
  if (value.axis.isLastFactor) return {Kind::Ordinary, {{1, 1, 1}, 1}, true};
  Role role = byWords(input, byPlace(input));
  if (role.is(Kind::Ordinary) && !structure_.testsOfGrid(input).empty())
    role = {Kind::Grid, {{1, 1, 1}, value.high}};
  if (const Int usual = structure_.unrolledTo(input); usual != 0 && !role.meaning)
    role = {Kind::Ordinary, {{usual, usual, usual * usual}, kMostUnrolled}, true};
  // Whoever compares a product with a 32-bit limit expects it to get there.
  if (role.is(Kind::Ordinary) && structure_.meetsWidthLimit(input) &&
      buffers_.isOutermostAxis(input) && !buffers_.isInnerAxis(input) &&
      (value.kind == InputKind::Parameter || value.kind == InputKind::Dimension))
    role = {Kind::Grows, {role.magnitudes.byScale, kMostOfAxis}};
  if (const Int usual = value.usual; usual != 0 && !role.is(Kind::Stride)) {
    const bool isSetting = !role.meaning && !role.hasEvidence;
    if (isSetting) role = {Kind::Ordinary, {{}, usual * kSpreadOfDefault * kSpreadOfDefault}};
    role.magnitudes.byScale = {usual, usual, usual * kSpreadOfDefault};
  }
  const InputNames::Facts& facts = inputNames_.of(input);
  if (facts.isOuterAxis && role.meaning != Meaning::Length) role.meaning = Meaning::Batch;
  if (facts.typical && value.axis.measure != Measure::Gap) {
    if (facts.typical > kInt32.max() && !role.is(Kind::Stride)) role.kind = Kind::Grows;
    // The project's largest model may be larger than the usual ones.
    if (role.is(Kind::Ordinary)) role.magnitudes.byScale.back() = *facts.typical;
    role.magnitudes.most = *facts.typical;
    role.hasEvidence = true;
  }
  for (const InputNames::Words& held : facts.words)
    if (const std::optional<Int> size = held.fixed; size && isInLayout(held))
      role = {Kind::Ordinary, {{*size, *size, *size}, *size}, true, true, role.meaning};
  role.magnitudes.most = std::min(role.magnitudes.most, value.high);
  for (Int& size : role.magnitudes.byScale)
    size = std::max(std::min(size, role.magnitudes.most), value.low);
  return role;
}

Role Roles::byWords(ValueId input, Role role) const {
  const Value& value = program_[input];
  if (role.is(Kind::Stride) || value.kind == InputKind::GridSize ||
      value.kind == InputKind::BlockSize || value.kind == InputKind::Count)
    return role;
  const WordFacts* growing = nullptr;
  const WordFacts* ordinary = nullptr;
  for (const InputNames::Words& held : inputNames_.of(input).words) {
    const WordFacts* words = held.facts;
    if (!words || !isInLayout(held)) continue;
    // One axis is no count or stride, whatever a helper calls it.
    if (isLimitedOnlyByMemory(words->meaning) && value.kind == InputKind::Dimension) continue;
    // In `dim_stride = inner`, the size that bounds a position stays a size.
    if (words->meaning == Meaning::Stride && structure_.boundedSpanOf(input) != Span::Fixed)
      continue;
    const WordFacts*& best = words->grows() ? growing : ordinary;
    if (!best || best->magnitudes.most < words->magnitudes.most) best = words;
  }
  const WordFacts* words = growing ? growing : ordinary;
  if (!words || (value.kind == InputKind::Tunable && growing && !structure_.isProblemSize(input)))
    return role;
  if (words->meaning == Meaning::Stride) {
    // `h * stride_h - pad` is a coordinate of the input, and is tested as one.
    if (structure_.isTested(input)) return {Kind::Ordinary, kWindowStep};
    return {Kind::Stride, kStride, true};
  }
  if (words->meaning == Meaning::Count && buffers_.isInnerAxis(input) &&
      !buffers_.isOutermostAxis(input))
    return {Kind::Ordinary, {kInnerAxis.byScale, kOnlyMemory}};
  Role named{growing ? Kind::Grows : Kind::Ordinary, words->magnitudes,
             value.kind != InputKind::Unknown, !growing, words->meaning};
  named.magnitudes.most =
      std::min(named.magnitudes.most, words->meaning == Meaning::Count ? kOnlyMemory : kMostOfAxis);
  if (growing && ordinary) named.magnitudes.byScale = ordinary->magnitudes.byScale;
  if (value.kind == InputKind::Table && growing) named.magnitudes.byScale = kTableEntry.byScale;
  if (isResource(value.kind)) named.kind = Kind::Free;
  return named;
}

Role Roles::byPlace(ValueId input) const {
  const Value& value = program_[input];
  if (value.axis.measure != Measure::None) return ofAxis(input);
  switch (value.kind) {
    case InputKind::Stride:
      if (structure_.isTested(input)) return {Kind::Ordinary, kWindowStep};
      return {Kind::Stride, kStride, true};
    case InputKind::Count: return {Kind::Grows, kFlatCount, true};
    case InputKind::Table:
      if (inputNames_.of(input).component == 0U && structure_.scalesEntry(input))
        return {Kind::Grows, kOutermostAxis};
      if (structure_.scalesEntry(input) ||
          (buffers_.isInnerAxis(input) && !buffers_.isOutermostAxis(input)))
        return {Kind::Ordinary, kSideInTable};
      return {Kind::Grows,
              {kTableEntry.byScale, value.type.isWide() ? kMostOfAxis : kTableEntry.most}};
    case InputKind::Tunable:
      if (!structure_.isProblemSize(input)) return {Kind::Ordinary, kTile};
      // Each value costs a compilation, so only a name can show that an inner one grows.
      return buffers_.isInnerAxis(input) ? Role{Kind::Ordinary, kInnerAxis} : ofParameter(input);
    case InputKind::Resource:
    case InputKind::Occupancy: return {Kind::Free, kResource};
    case InputKind::Unknown: return {Kind::Free, kUnknown};
    case InputKind::BlockSize: return ofBlockSize(input);
    case InputKind::GridSize:
      if (!structure_.testsOfGrid(input).empty()) return {Kind::Grid, {{1, 1, 1}, value.high}};
      return {Kind::Grows, {kFreeGrid.byScale, value.type.isWide() ? kMostOfAxis : kFreeGrid.most}};
    default: return ofParameter(input);
  }
}

Role Roles::ofAxis(ValueId input) const {
  const Axis axis = program_[input].axis;
  if (isStride(axis.measure)) return {Kind::Stride, kStride, true};
  if (axis.measure == Measure::Count) return {Kind::Grows, kFlatCount, true};
  const auto others = llvm::make_filter_range(structure_.tensorOf(input), [&](ValueId other) {
    return other != input && program_[other].axis.measure != Measure::Count;
  });
  if (axis.measure == Measure::Sizes && axis.position == Axis::kAnywhere) {
    const bool knowsOutermost = llvm::any_of(others, [&](ValueId other) {
      return program_[other].axis.position == 0 && !isStride(program_[other].axis.measure);
    });
    if (program_[input].kind == InputKind::Dimension) return {Kind::Grows, kOutermostAxis, true};
    return {Kind::Grows, {{1, 1, 1}, kOnlyMemory}, !knowsOutermost};
  }
  // A layer's weight has a row for each feature of the data that it is applied to.
  if (axis.position == 0 && buffers_.isInnerAxis(input) &&
      namesWeights(ownerOf(program_[input].name)))
    return {Kind::Ordinary, {kOutermostAxis.byScale, kInnerAxis.most}, true};
  if (axis.position == 0) {
    const bool isBatch = llvm::any_of(others, [&](ValueId other) {
      const Axis inner = program_[other].axis;
      return inner.position >= 2 && inner.position != Axis::kAnywhere &&
             inner.measure != Measure::Sizes;
    });
    const bool isFlat = program_[input].kind == InputKind::Count;
    return {Kind::Grows, isFlat ? kFlatCount : isBatch ? kBatchAxis : kOutermostAxis, true};
  }
  if (axis.measure == Measure::Sizes && axis.position > 1)
    return {Kind::Ordinary,
            {kFurtherAxes.byScale, axis.position > 2 ? kFurtherAxes.most : kInnerAxis.most}};
  const auto hasAxis = [&](bool isInner) {
    return llvm::any_of(others, [&](ValueId other) {
      const Axis each = program_[other].axis;
      return each.position != Axis::kAnywhere &&
             (isInner ? each.depth() > axis.depth() && each.measure != Measure::Sizes
                      : each.depth() < axis.depth() && each.measure == Measure::Size);
    });
  };
  // In `[..., N, 3]` there may be no axis outside `N`.
  if (axis.position < -1 && !hasAxis(false))
    return {Kind::Grows, {kMiddleAxis.byScale, kMostOfAxis}};
  const bool isMiddle = axis.position == Axis::kAnywhere || axis.position < -1 || hasAxis(true);
  // Only a matrix has rows as long as a vocabulary.
  const bool isOfMatrix = axis.position == 1 || llvm::none_of(others, [&](ValueId other) {
                            return program_[other].axis.position >= 2 &&
                                   program_[other].axis.position != Axis::kAnywhere;
                          });
  const Magnitudes inner{kInnerAxis.byScale,
                         axis.position < 2 && isOfMatrix ? kInnerAxis.most : kMostOfThirdAxis};
  return {.kind = Kind::Ordinary,
          .magnitudes = isMiddle ? kMiddleAxis : inner,
          .hasEvidence = true,
          .mayBeLength = isMiddle};
}

Role Roles::ofParameter(ValueId input) const {
  const bool isInner = buffers_.isInnerAxis(input);
  const bool isOutermost = buffers_.isOutermostAxis(input);
  // Of a list of sizes, only the first can be a batch.
  if (const std::optional<unsigned> component = inputNames_.of(input).component;
      component && (component > 0 || isInner))
    return {Kind::Ordinary, kSideOfVolume};
  if (isInner)
    return {Kind::Ordinary,
            isOutermost ? Magnitudes{kInnerAxis.byScale, powerOfTwo(24)} : kInnerAxis,
            !isOutermost};
  if (!isOutermost) return {Kind::Grows, kUnexplainedSize};
  const bool isAxis =
      program_[input].kind == InputKind::Dimension || inputNames_.of(input).component;
  // Every short list has a length too, so a loop over it shows little.
  if (!isAxis && !buffers_.spansGrid(input) && program_[input].type.isNarrow())
    return {Kind::Grows, kUnexplainedSize};
  return {Kind::Grows, {kOutermostAxis.byScale, isAxis ? kMostOfAxis : kOnlyMemory}, true};
}

Role Roles::ofBlockSize(ValueId input) const {
  // The commonest blocks: 256 threads in a row, or 16 by 16.
  constexpr Int kUsualThreads = 256;
  constexpr Int kUsualSide = 16;
  Int size = kUsualThreads;
  for (const Launch& launch : program_.launches) {
    const auto axis = llvm::find(launch.block, input) - launch.block.begin();
    if (axis == 3) continue;
    const bool isSquare = structure_.isAddressing(structure_.indexBelow(launch.block[1]));
    size = axis == 2 ? 1 : isSquare ? kUsualSide : axis == 0 ? kUsualThreads : 1;
  }
  return {Kind::Ordinary, {{size, size, size}, size}, true};
}

}  // namespace widthlint
