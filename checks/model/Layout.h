#pragma once

// Types as flat lists of scalars with offsets, so that two sides of a boundary can be compared even
// if one is C and the other is IR.

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "checks/model/Integer.h"
#include "checks/model/Origin.h"

namespace widthlint {

/// `Bytes` is storage that can hold anything: a union, a bit-field or a character buffer.
enum class LeafKind { Integer, Float, Pointer, Bytes };

/// One scalar of a flattened type. Offsets and sizes are in bytes.
struct Leaf {
  std::string name;  ///< Its path from the top, such as `shape[1]`. Empty in IR, which has none.
  std::string type;  ///< As its side spells it.
  LeafKind kind = LeafKind::Integer;
  uint64_t offset = 0;
  uint64_t size = 0;
  Site site;
  std::optional<std::string> record;  ///< The project's struct that it points to.

  uint64_t end() const { return offset + size; }
};

/// Larger types are not flattened.
constexpr size_t kMostLeaves = 4096;
constexpr uint64_t kLargestLayout = 1 << 20;

/// How one side of a boundary lays out one value.
struct Layout {
  std::string name;
  std::string type;
  uint64_t size = 0;
  Site site;
  std::vector<Leaf> leaves;  ///< By offset.
  bool open = false;         ///< Part of a larger object, which may go on after it.
  std::optional<std::string> unknownBecause;
};

/// Two layouts of one value that disagree.
struct LayoutPair {
  Layout producer;
  Layout consumer;
  size_t firstDifference = 0;  ///< A leaf index. One of the two may end before it.
};

/// One side's view of a function.
struct Signature {
  std::string symbol;  ///< Equal for functions that the linker joins.
  std::string name;
  Site site;
  std::vector<Layout> slots;  ///< The arguments, then the result unless there is none.
  bool hasResult = false;
  bool defined = false;
  bool slotsUnknown = false;  ///< For a call whose packing could not be followed.
};

/// Part of the name of every function that MLIR exports to C.
inline constexpr std::string_view kCInterfaceMarker = "_mlir_ciface_";

/// What a translation unit shares with code that is compiled apart from it.
struct Boundaries {
  std::vector<Signature> linked;       ///< Functions that it exports or imports.
  std::vector<Signature> packedCalls;  ///< Calls that pack `void *args[]` for compiled code.
  std::map<std::string, Layout> records;
};

/// The memory that a consumer reads, after a producer stored `values` (by leaf name) in it. Padding
/// and whatever follows the producer's object hold kUnwrittenByte.
constexpr uint8_t kUnwrittenByte = 0xAA;
std::vector<uint8_t> writeImage(const LayoutPair& pair, const std::map<std::string, Int>& values);

/// The leaf's value in the image. A float is rounded towards zero.
Int readLeaf(std::span<const uint8_t> image, const Leaf& leaf);

}  // namespace widthlint
