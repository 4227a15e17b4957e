#include "driver/report/ByteMap.h"

#include <array>
#include <set>

#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

// About one screen. The displaced fields come after the first disagreement.
constexpr size_t kLinesBefore = 8;
constexpr size_t kLinesAfter = 24;

/// The bytes, what is written there, what is read there, and a remark.
using Line = std::array<std::string, 4>;

const Leaf* leafHolding(const Layout& layout, uint64_t byte) {
  const auto leaf = llvm::find_if(layout.leaves, [&](const Leaf& candidate) {
    return candidate.offset <= byte && byte < candidate.end();
  });
  return leaf == layout.leaves.end() ? nullptr : &*leaf;
}

std::string cellOf(const Layout& layout, uint64_t byte) {
  const Leaf* leaf = leafHolding(layout, byte);
  if (!leaf) return byte < layout.size ? "(padding)" : "(past the end)";
  if (leaf->offset != byte) return "  ... " + leaf->name;
  return leaf->type + (leaf->type.ends_with('*') ? "" : " ") + leaf->name;
}

uint64_t firstDifferingByte(const LayoutPair& pair) {
  uint64_t byte = UINT64_MAX;
  for (const Layout* side : {&pair.producer, &pair.consumer}) {
    if (pair.firstDifference < side->leaves.size())
      byte = std::min(byte, side->leaves[pair.firstDifference].offset);
  }
  return byte;
}

std::string remarkOn(const LayoutPair& pair, uint64_t byte) {
  if (byte == firstDifferingByte(pair)) return "<- first disagreement";
  const Leaf* read = leafHolding(pair.consumer, byte);
  if (!read || read->offset != byte || pair.producer.leaves.size() != pair.consumer.leaves.size())
    return "";
  const Leaf& written = pair.producer.leaves[read - pair.consumer.leaves.data()];
  if (written.offset != byte) return "<- displaced from " + std::to_string(written.offset);
  return written.size != read->size ? "<- another width" : "";
}

std::vector<uint64_t> edgesOf(const LayoutPair& pair) {
  std::set<uint64_t> edges = {0, pair.producer.size, pair.consumer.size};
  for (const Layout* side : {&pair.producer, &pair.consumer}) {
    for (const Leaf& leaf : side->leaves) edges.insert({leaf.offset, leaf.end()});
  }
  return {edges.begin(), edges.end()};
}

std::string align(const std::vector<Line>& lines) {
  std::array<size_t, 4> widths{};
  for (const Line& line : lines) {
    for (auto [width, cell] : llvm::zip(widths, line)) width = std::max(width, cell.size());
  }
  std::string table;
  for (const Line& line : lines) {
    for (auto [width, cell] : llvm::zip(widths, line))
      table += cell + std::string(width - cell.size() + 3, ' ');
    table.erase(table.find_last_not_of(' ') + 1) += '\n';
  }
  return table;
}

}  // namespace

std::string byteMap(const LayoutPair& pair) {
  const std::vector<uint64_t> edges = edgesOf(pair);
  const size_t centre = llvm::lower_bound(edges, firstDifferingByte(pair)) - edges.begin();
  const size_t first = centre - std::min(centre, kLinesBefore);
  const size_t last = std::min(centre + kLinesAfter, edges.size() - 1);

  std::vector<Line> lines = {{"bytes", "written", "read"}};
  if (first > 0) lines.push_back({"..."});
  for (size_t index = first; index < last; ++index) {
    const uint64_t byte = edges[index];
    lines.push_back({std::to_string(byte) + "-" + std::to_string(edges[index + 1] - 1),
                     cellOf(pair.producer, byte), cellOf(pair.consumer, byte),
                     remarkOn(pair, byte)});
  }
  if (last + 1 < edges.size()) lines.push_back({"..."});
  return align(lines);
}

}  // namespace widthlint
