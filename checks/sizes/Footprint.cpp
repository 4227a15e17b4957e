#include "checks/sizes/Footprint.h"

#include <algorithm>
#include <cmath>

namespace widthlint {
namespace {

/// For an element whose type is open: a half.
constexpr unsigned kLeastElementBytes = 2;
/// Code that counts groups of elements, such as quantized blocks, has them as floats in and halves
/// out.
constexpr double kBytesPerGroupedElement = 6;
/// An outer axis with at least this typical bound is a sequence's length.
constexpr Int kLeastBoundOfLength = powerOfTwo(24);
constexpr double kLeastInnerAxis = 32;
/// The accesses that are compared with each value.
constexpr size_t kMostAccesses = 200;

}  // namespace

Footprint::Footprint(const Program& program, NameTable& names)
    : program_(program), names_(names), extents_(program, names) {
  for (const Sink& sink : program.sinks)
    if (sink.kind == SinkKind::Access && accesses_[sink.launch].size() < kMostAccesses)
      accesses_[sink.launch].push_back(&sink);
  for (ValueId id = 0; id < program.values.size(); ++id) {
    if (program[id].name.empty() || !names[program[id].name].isOuterAxis) continue;
    Int& bound = outerAxes_[program.skipConversions(id)];
    bound = std::max(bound, names[program[id].name].typical.value_or(0));
  }
}

/// The buffers that grow with `wrapped`, when that is at `limit`.
double Footprint::bytesUnder(LaunchId launch, const Extent& wrapped, double limit) {
  const auto [known, isNew] = bytes_.try_emplace({launch, wrapped.powers, wrapped.factor, limit});
  if (!isNew) return known->second;
  std::map<std::string_view, double> buffers;
  double largest = 0;
  for (const Sink* access : accesses_[launch]) {
    Extents::Terms terms = extents_.of(access->value);
    const size_t own = terms.size();
    if (access->context != kNoValue)
      std::ranges::copy(extents_.of(access->context), std::back_inserter(terms));
    const auto isInnerAxis = [&](const auto& power) {
      const Value& input = program_[power.first];
      return input.op == Op::Input && input.kind <= InputKind::Dimension &&
             names_[input.name].typical.value_or(kLeastInnerAxis * 4) >= kLeastInnerAxis * 4 &&
             std::ranges::any_of(terms, [&](const Extent& term) {
               return term.powers.size() == 1 && term.powers.contains(power.first) &&
                      term.factor <= 1;
             });
    };
    for (size_t index = 0; index < terms.size(); ++index) {
      const Extent ratio = terms[index] / wrapped;
      if (!ratio.isWhole()) continue;
      // A further factor may be a position that stays at its start.
      const double times = ratio.powers.empty() ? ratio.factor : std::min(ratio.factor, 1.0);
      const double bytes = limit * times *
                           (access->elementSize != 0 ? access->elementSize : kLeastElementBytes) *
                           (std::ranges::any_of(ratio.powers, isInnerAxis) ? kLeastInnerAxis : 1);
      // A pointer into a buffer that was counted under another name adds nothing.
      double& most = index < own ? buffers[access->target] : largest;
      most = std::max(most, bytes);
    }
  }
  double total = 0;
  for (const auto& [name, bytes] : buffers) total += bytes;
  return known->second = std::max(total, largest);
}

/// `batch * heads * length`; but with two lengths, it is the size of a matrix of attention scores.
bool Footprint::countsRows(const Extent& term) const {
  int axes = 0;
  int lengths = 0;
  for (const auto& [input, power] : term.powers) {
    const auto axis = outerAxes_.find(input);
    if (axis == outerAxes_.end() || power < 0) return false;
    axes += power;
    lengths += axis->second >= kLeastBoundOfLength ? power : 0;
  }
  return axes > 1 && lengths <= 1;
}

double Footprint::toWrap(ValueId subject, const Sink& sink) {
  const std::optional<Extent> term = extents_.leadingTerm(subject);
  if (!term) return 0;
  const auto limit = static_cast<double>(program_[subject].type.max());
  double bytes = bytesUnder(sink.launch, *term, limit);
  if (sink.launch == kOnHost) {
    // Launches are mostly the arms of one dispatch, so the cheapest counts.
    std::optional<double> cheapest;
    for (LaunchId launch = 0; launch < program_.launches.size(); ++launch)
      if (const double used = bytesUnder(launch, *term, limit); used > 0)
        cheapest = std::min(used, cheapest.value_or(used));
    bytes = std::max(bytes, cheapest.value_or(0));
  }
  const bool indexesGroups =
      sink.kind == SinkKind::Access && term->factor < 1 &&
      std::ranges::any_of(
          extents_.of(sink.value), [&](const Extent& part) { return part.powers == term->powers; });
  if (indexesGroups) bytes = std::max(bytes, limit / term->factor * kBytesPerGroupedElement);
  if (countsRows(*term))
    bytes = std::max(bytes, limit / term->factor * kLeastInnerAxis * kLeastElementBytes);
  return bytes;
}

}  // namespace widthlint
