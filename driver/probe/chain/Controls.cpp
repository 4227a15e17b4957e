#include "driver/probe/chain/Controls.h"

#include <algorithm>

namespace widthlint::probing {
namespace {

/// The least, an odd one, and those around a warp.
constexpr int kSmallSizes[] = {1, 7, 31, 32, 33};
constexpr Int kLargestSetting = 1024;  // Up to here, a value may be a block size or a mode.

Int magnitude(Int value) { return value < 0 ? -value : value; }

/// The greatest distance up to `most` at which `holds` is true, given that it is at 0.
template <typename Test>
Int furthest(Int most, Test holds) {
  Int good = 0;
  Int bad = 1;
  for (; bad <= most && holds(bad); bad *= 2) good = bad;
  for (bad = std::min(bad, most + 1); bad - good > 1;) {
    const Int middle = good + (bad - good) / 2;
    (holds(middle) ? good : bad) = middle;
  }
  return good;
}

/// Moves between inputs. Coordinates and table entries pick an element; the rest give the shape.
class Search {
 public:
  Search(const Replay& replay, const Inputs& witness) : replay_(replay), witness_(witness) {
    const Int origin = wideOffset(witness);
    std::vector<Int> weight(witness.size());
    for (size_t i = 0; i < witness.size(); ++i) {
      const InputKind kind = replay.input(i).kind;
      if (kind == InputKind::Tunable) continue;
      (isCoordinate(kind) || kind == InputKind::Table ? pickers_ : sizes_).push_back(i);
      // Several steps, since an index is often divided before it is used.
      weight[i] = magnitude(wideOffset(with(witness, i, witness[i] + kLargestSetting)) - origin);
    }
    std::ranges::sort(pickers_, {}, [&](size_t i) { return std::pair(-weight[i], i); });
    weighty_ = std::ranges::count_if(pickers_, [&](size_t i) { return weight[i] != 0; });
  }

  std::optional<Inputs> lastBeforeBoundary() const {
    const auto isSound = [&](const Inputs& at) { return replay_.judge(at) == Standing::Sound; };
    std::optional<Inputs> best;
    const auto consider = [&](std::optional<Inputs> candidate) {
      if (!candidate || !isSound(*candidate)) return;
      if (!best || magnitude(wideOffset(*candidate)) >= magnitude(wideOffset(*best)))
        best = std::move(candidate);
    };
    consider(climb(witness_, kInt64.max(), isSound));
    for (size_t i = 0; i < witness_.size(); ++i) {
      const std::optional<Inputs> stepped = stepOutOfFault(i);
      consider(stepped);
      if (stepped) consider(climb(*stepped, kInt64.max(), isSound));
    }
    return best;
  }

  Control smallSize(Int size) const {
    Control control{"size " + toString(size), std::nullopt, "the guards do not allow it"};
    for (const Int keptUpTo : {Int{-1}, Int{1}, kLargestSetting}) {
      Inputs shape = witness_;
      for (const size_t i : sizes_)
        if (witness_[i] > keptUpTo) shape[i] = clamped(i, size);
      const std::optional<Inputs> last = lastElement(shape, size);
      if (!last) continue;
      if (replay_.judge(*last) == Standing::Sound) return {control.name, last};
      control.absentBecause = "the fault needs no large size";
    }
    return control;
  }

  std::optional<Inputs> collision() const {
    const Int target = replay_.offset(replay_.run(Width::Narrow, witness_));
    std::optional<Inputs> found = climb(witness_, kInt64.max(), [&](const Inputs& at) {
      return replay_.judge(at) == Standing::Sound && wideOffset(at) <= target;
    });
    return found && wideOffset(*found) == target ? found : std::nullopt;
  }

  std::optional<Inputs> scaledDown(Int mostElements) const {
    Inputs shape = witness_;
    for (;;) {
      const auto halved = [&](size_t i) { return clamped(i, shape[i] / 2); };
      const auto gain = [&](size_t i) { return shape[i] - halved(i); };
      std::optional<Inputs> last = lastElement(shape, kInt64.max(), /*keepTables=*/true);
      if (last && replay_.judge(*last) == Standing::Sound &&
          magnitude(wideOffset(*last)) <= mostElements)
        return last;
      std::vector<size_t> shrinkable = sizes_;
      for (const size_t i : pickers_)
        if (replay_.input(i).kind == InputKind::Table) shrinkable.push_back(i);
      const auto largest = std::ranges::max_element(shrinkable, {}, gain);
      if (largest == shrinkable.end() || gain(*largest) <= 0) return std::nullopt;
      shape[*largest] = halved(*largest);
    }
  }

  Inputs failingOfShape() const {
    Inputs shape = witness_;
    for (const size_t i : pickers_)
      if (replay_.input(i).kind == InputKind::Iteration) shape[i] = clamped(i, kInt32.max());
    Inputs last = lastElement(shape, kInt64.max(), /*keepTables=*/true).value_or(witness_);
    if (replay_.judge(last) == Standing::Faulty) return last;
    // A size that was truncated hides the elements beyond it, so those are sought in 64 bits.
    const std::optional<Inputs> beyond = climb(shape, kInt64.max(), [&](const Inputs& at) {
      return !replay_.outOfRange(at) && replay_.guardsHold(replay_.run(Width::Wide, at)) &&
             !growsTable(at, shape);
    });
    for (const Inputs& other : {beyond.value_or(last), witness_})
      if (replay_.judge(other) == Standing::Faulty || replay_.losesWork(other)) return other;
    return last;
  }

 private:
  static Inputs with(Inputs inputs, size_t position, Int value) {
    inputs[position] = value;
    return inputs;
  }

  Int clamped(size_t position, Int value) const {
    const Value& input = replay_.input(position);
    return std::max(input.low, std::min(value, input.high));
  }

  Int wideOffset(const Inputs& inputs) const {
    return replay_.offset(replay_.run(Width::Wide, inputs));
  }

  /// The witness with one input moved just far enough: down, or up if it is a zero divisor's.
  std::optional<Inputs> stepOutOfFault(size_t position) const {
    if (replay_.input(position).kind == InputKind::Tunable) return std::nullopt;
    const bool upwards = replay_.sink().kind == SinkKind::Divisor;
    const Int start = witness_[position];
    const Int room = magnitude(clamped(position, upwards ? kInt32.max() : 0) - start);
    const auto moved = [&](Int distance) {
      return with(witness_, position, upwards ? start + distance : start - distance);
    };
    const Int faulty = furthest(
        room, [&](Int distance) { return replay_.judge(moved(distance)) == Standing::Faulty; });
    return faulty < room ? std::optional(moved(faulty + 1)) : std::nullopt;
  }

  bool growsTable(const Inputs& at, const Inputs& shape) const {
    return std::ranges::any_of(pickers_, [&](size_t i) {
      return replay_.input(i).kind == InputKind::Table && at[i] > shape[i];
    });
  }

  std::optional<Inputs> lastElement(const Inputs& shape, Int most, bool keepTables = false) const {
    return climb(shape, most, [&](const Inputs& at) {
      return replay_.judge(at) != Standing::Invalid &&
             replay_.guardsHold(replay_.run(Width::Wide, at)) &&
             !(keepTables && growsTable(at, shape));
    });
  }

  /// Starts from the first element, and raises the pickers, the weightiest first, while `holds`.
  template <typename Test>
  std::optional<Inputs> climb(const Inputs& shape, Int most, Test holds) const {
    for (const size_t resetCount : {pickers_.size(), weighty_}) {
      Inputs at = shape;
      for (size_t rank = 0; rank < resetCount; ++rank)
        at[pickers_[rank]] = clamped(pickers_[rank], 0);
      if (!holds(at)) continue;
      for (size_t rank = 0; rank < weighty_; ++rank) {
        const size_t i = pickers_[rank];
        // A real kernel has to sit through every iteration.
        const bool isIteration = replay_.input(i).kind == InputKind::Iteration;
        const Int top = clamped(i, isIteration ? std::min(most, shape[i]) : most);
        at[i] += furthest(top - at[i], [&](Int up) { return holds(with(at, i, at[i] + up)); });
      }
      return at;
    }
    return std::nullopt;
  }

  const Replay& replay_;
  const Inputs& witness_;
  std::vector<size_t> sizes_;
  std::vector<size_t> pickers_;
  size_t weighty_ = 0;  ///< How many of the pickers move the offset.
};

}  // namespace

std::vector<Control> controlsFor(const Replay& replay, const Inputs& witness) {
  const Search search(replay, witness);
  std::vector<Control> controls{
      {"last before the boundary", search.lastBeforeBoundary(), "no nearby input is right"}};
  for (const int size : kSmallSizes) controls.push_back(search.smallSize(size));
  return controls;
}

Inputs failingElementOf(const Replay& replay, const Inputs& shape) {
  return Search(replay, shape).failingOfShape();
}

std::optional<Inputs> findCollision(const Replay& replay, const Inputs& witness) {
  return Search(replay, witness).collision();
}

std::optional<Inputs> scaledDown(const Replay& replay, const Inputs& witness, Int mostElements) {
  return Search(replay, witness).scaledDown(mostElements);
}

}  // namespace widthlint::probing
