#include "driver/probe/generated/Accesses.h"

#include <algorithm>

#include "llvm/Support/xxhash.h"

namespace widthlint::probing {
namespace {

/// In bytes. Wider than any one store of a thread.
constexpr uint64_t kRedZone = 64;
using Window = std::array<std::byte, kRedZone + sizeof(uint64_t) + kRedZone>;

struct Place {
  Variant variant;
  uint64_t base;
  uint64_t address;
  Touch touch;
};

class Experiment {
 public:
  Experiment(Runner& runner, SparseBuffer& buffer, const Inputs& inputs, unsigned elementSize)
      : runner_(runner),
        buffer_(buffer),
        inputs_(inputs),
        touchedBytes_(std::min<uint64_t>(elementSize, sizeof(uint64_t))) {}

  Accesses perform(Variant narrow, uint64_t seed) {
    places_ = {locate(narrow), locate(Variant::Wide)};
    bringWithinReach();
    seed_ = seed;
    while (places_[0].address != places_[1].address &&
           seededByte(places_[0].address) == seededByte(places_[1].address))
      ++seed_;
    for (Place& place : places_) {
      initialize();
      if (!holdsSeededBytes(std::nullopt))
        return {.flaw = "the buffer did not keep its seeded values; its pages may share memory"};
      const Outcome outcome = runner_.runOne({place.variant, place.base, true}, inputs_);
      place.touch.loaded = outcome.loaded;
      if (outcome.loaded != seededElement(place.address))
        return {.flaw = "a load did not return the value of its element"};
      if (!holdsSeededBytes(place.address))
        return {.flaw = "a store missed its element, or changed a red zone"};
    }
    return {places_[0].touch, places_[1].touch};
  }

 private:
  Place locate(Variant variant) {
    const uint64_t address = runner_.runOne({variant, buffer_.base(), false}, inputs_).address;
    return {variant, buffer_.base(), address, {static_cast<int64_t>(address - buffer_.base())}};
  }

  /// An element that no reservation can hold goes to one of the buffer's ends.
  void bringWithinReach() {
    const int64_t end = buffer_.reach() - static_cast<int64_t>(sizeof(Window));
    const int64_t near = end - static_cast<int64_t>(sizeof(Window));
    const bool same = places_[0].address == places_[1].address;
    for (Place& place : places_) {
      if (place.touch.byteOffset >= -near && place.touch.byteOffset <= near) continue;
      place.address = buffer_.base() + (same || place.variant == Variant::Wide ? end : -end);
      place.base = place.address - place.touch.byteOffset;
      place.touch.rebased = true;
    }
  }

  std::byte seededByte(uint64_t address) const {
    const uint64_t key[] = {seed_, address - buffer_.base()};
    return static_cast<std::byte>(
        llvm::xxh3_64bits({reinterpret_cast<const uint8_t*>(key), sizeof key}));
  }

  uint64_t seededElement(uint64_t address) const {
    uint64_t value = 0;
    for (uint64_t i = 0; i < touchedBytes_; ++i)
      value |= std::to_integer<uint64_t>(seededByte(address + i)) << 8 * i;
    return value;
  }

  Window windowAround(const Place& place, std::optional<uint64_t> flipped) const {
    Window window;
    for (uint64_t i = 0; i < window.size(); ++i) {
      const uint64_t address = place.address - kRedZone + i;
      const bool isFlipped = flipped && address - *flipped < touchedBytes_;
      window[i] = isFlipped ? ~seededByte(address) : seededByte(address);
    }
    return window;
  }

  void initialize() {
    for (const Place& place : places_)
      buffer_.write(place.address - kRedZone, windowAround(place, std::nullopt));
  }

  bool holdsSeededBytes(std::optional<uint64_t> flipped) {
    return std::ranges::all_of(places_, [&](const Place& place) {
      Window found{};
      buffer_.read(place.address - kRedZone, found);
      return found == windowAround(place, flipped);
    });
  }

  Runner& runner_;
  SparseBuffer& buffer_;
  const Inputs& inputs_;
  uint64_t touchedBytes_;
  uint64_t seed_ = 0;
  std::array<Place, 2> places_{};
};

}  // namespace

Accesses performAccesses(Runner& runner, SparseBuffer& buffer, Variant narrow, const Inputs& inputs,
                         unsigned elementSize, uint64_t seed) {
  return Experiment(runner, buffer, inputs, elementSize).perform(narrow, seed);
}

}  // namespace widthlint::probing
