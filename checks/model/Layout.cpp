#include "checks/model/Layout.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace widthlint {
namespace {

template <typename T>
bool holds(const Leaf& leaf) {
  return leaf.kind == LeafKind::Float && leaf.size == sizeof(T);
}

template <typename T>
void store(uint8_t* target, T value, uint64_t size = sizeof(T)) {
  std::memcpy(target, &value, std::min<uint64_t>(size, sizeof(T)));
}

template <typename T>
T load(const uint8_t* source, uint64_t size = sizeof(T)) {
  T value{};
  std::memcpy(&value, source, std::min<uint64_t>(size, sizeof(T)));
  return value;
}

Int truncate(double value) {
  return std::isnan(value) ? 0 : static_cast<Int>(std::clamp(value, -0x1p100, 0x1p100));
}

}  // namespace

std::vector<uint8_t> writeImage(const LayoutPair& pair, const std::map<std::string, Int>& values) {
  std::vector<uint8_t> image(std::max(pair.producer.size, pair.consumer.size), kUnwrittenByte);
  for (const Leaf& leaf : pair.producer.leaves) {
    const auto value = values.find(leaf.name);
    if (value == values.end()) continue;
    uint8_t* target = image.data() + leaf.offset;
    if (holds<float>(leaf)) {
      store(target, static_cast<float>(value->second));
    } else if (holds<double>(leaf)) {
      store(target, static_cast<double>(value->second));
    } else {
      store(target, value->second, leaf.size);
    }
  }
  return image;
}

Int readLeaf(std::span<const uint8_t> image, const Leaf& leaf) {
  const uint8_t* source = image.data() + leaf.offset;
  if (holds<float>(leaf)) return truncate(load<float>(source));
  if (holds<double>(leaf)) return truncate(load<double>(source));
  return load<Int>(source, leaf.size);
}

}  // namespace widthlint
