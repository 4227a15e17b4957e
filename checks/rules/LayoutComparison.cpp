#include "checks/rules/LayoutComparison.h"

#include <set>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

namespace widthlint {
namespace {

using llvm::formatv;

/// One inserted field moves all that follow, and the first few show the pattern.
constexpr size_t kMostListedMoves = 4;

bool agree(const Leaf& written, const Leaf& read, Crossing crossing) {
  if (written.offset != read.offset || written.size != read.size) return false;
  if (written.kind == read.kind || crossing == Crossing::Link) return true;
  return crossing == Crossing::Launch && written.kind != LeafKind::Float &&
         read.kind != LeafKind::Float;
}

const Leaf* leafAt(const Layout& layout, size_t index) {
  return index < layout.leaves.size() ? &layout.leaves[index] : nullptr;
}

/// IR has no field names, so its leaves take those of their counterparts.
void nameLeaves(LayoutPair& pair) {
  for (Leaf& leaf : pair.producer.leaves) {
    if (leaf.name.empty()) leaf.name = pair.producer.name;
  }
  const bool parallel = pair.producer.leaves.size() == pair.consumer.leaves.size();
  for (auto [index, leaf] : llvm::enumerate(pair.consumer.leaves)) {
    if (!leaf.name.empty()) continue;
    leaf.name = parallel || index < pair.firstDifference ? pair.producer.leaves[index].name
                                                         : formatv("field {0}", index).str();
  }
}

std::string describeDifference(const Leaf* written, const Leaf* read) {
  if (!written)
    return formatv("{0} is read at offset {1}, where no field is written", read->type,
                   read->offset);
  if (!read) return formatv("'{0}' is written as {1} but never read", written->name, written->type);
  if (written->size != read->size)
    return formatv("'{0}' is written as {1} ({2} bits) but read as {3} ({4} bits)", written->name,
                   written->type, written->size * 8, read->type, read->size * 8);
  if (written->offset != read->offset)
    return formatv("'{0}' is written at offset {1} but read at offset {2}", written->name,
                   written->offset, read->offset);
  return formatv("'{0}' is written as {1} but read as {2}", written->name, written->type,
                 read->type);
}

void noteSizes(const LayoutPair& pair, std::vector<std::string>& notes) {
  if (pair.producer.size != pair.consumer.size) {
    notes.push_back(
        formatv("{0} bytes are written and {1} are read", pair.producer.size, pair.consumer.size));
  } else if (pair.producer.leaves.size() > 1) {
    notes.push_back(
        formatv("both sides take {0} bytes, so a test of their sizes passes", pair.producer.size));
  }
}

void noteMoves(const LayoutPair& pair, std::vector<std::string>& notes) {
  if (pair.producer.leaves.size() != pair.consumer.leaves.size()) {
    notes.push_back(formatv("scalars written: {0}; scalars read: {1}", pair.producer.leaves.size(),
                            pair.consumer.leaves.size()));
    return;
  }
  std::vector<std::string> moves;
  for (auto [written, read] : llvm::zip(pair.producer.leaves, pair.consumer.leaves)) {
    if (written.offset != read.offset)
      moves.push_back(
          formatv("'{0}' from offset {1} to {2}", written.name, written.offset, read.offset));
  }
  if (moves.empty()) return;
  if (moves.size() > kMostListedMoves + 1) {
    moves[kMostListedMoves] = formatv("and {0} more", moves.size() - kMostListedMoves);
    moves.resize(kMostListedMoves + 1);
  }
  notes.push_back("this displaces " + llvm::join(moves, ", "));
}

void noteMixedArrays(const LayoutPair& pair, std::vector<std::string>& notes) {
  if (pair.producer.leaves.size() != pair.consumer.leaves.size()) return;
  std::map<llvm::StringRef, std::set<std::string>> typesRead;
  std::map<llvm::StringRef, std::set<uint64_t>> sizesRead;
  for (auto [written, read] : llvm::zip(pair.producer.leaves, pair.consumer.leaves)) {
    if (!written.name.ends_with(']')) continue;
    const llvm::StringRef array = llvm::StringRef(written.name).rsplit('[').first;
    typesRead[array].insert(read.type);
    sizesRead[array].insert(read.size);
  }
  for (const auto& [array, sizes] : sizesRead) {
    if (sizes.size() > 1)
      notes.push_back(formatv("no single C array can describe '{0}': its elements are read as {1}",
                              array, llvm::join(typesRead[array], " and ")));
  }
}

/// Runs `values` across, and returns them if one of them does not arrive.
std::optional<Witness> tryValues(const LayoutPair& pair, std::map<std::string, Int> values) {
  const std::vector<uint8_t> image = writeImage(pair, values);
  for (auto [written, read] : llvm::zip(pair.producer.leaves, pair.consumer.leaves)) {
    const Int intended = values[written.name];
    const Int actual = readLeaf(image, read);
    if (intended != actual) return Witness{std::move(values), intended, actual};
  }
  return std::nullopt;
}

std::optional<Witness> findWitness(const LayoutPair& pair) {
  constexpr size_t kSmallValues = 100;  // These fit every leaf, and differ from unwritten bytes.
  std::map<std::string, Int> values;
  for (auto [index, leaf] : llvm::enumerate(pair.producer.leaves))
    values[leaf.name] = 1 + index % kSmallValues;
  if (auto witness = tryValues(pair, values)) return witness;

  // A narrower reader sees a small value's low bytes, so only a large value shows the truncation.
  const Leaf* written = leafAt(pair.producer, pair.firstDifference);
  const Leaf* read = leafAt(pair.consumer, pair.firstDifference);
  if (!written || !read || read->size >= written->size || read->size > 8) return std::nullopt;
  values[written->name] += powerOfTwo(read->size * 8);
  return tryValues(pair, values);
}

TraceStep stepOf(const Layout& layout, const Leaf* leaf, Stage stage, std::string text) {
  return {.stage = stage,
          .site = leaf && leaf->site.line != 0 ? leaf->site : layout.site,
          .bits = static_cast<unsigned>(leaf ? leaf->size * 8 : 0),
          .text = std::move(text)};
}

std::vector<TraceStep> traceOf(const LayoutPair& pair, const std::string& callee) {
  const Leaf* written = leafAt(pair.producer, pair.firstDifference);
  const Leaf* read = leafAt(pair.consumer, pair.firstDifference);
  const auto spell = [](const Leaf* leaf) -> std::string {
    if (!leaf) return "nothing more";
    return formatv("'{0}' as {1} at offset {2}", leaf->name, leaf->type, leaf->offset);
  };
  const bool isStride = written && llvm::StringRef(written->name).contains_insensitive("stride");
  TraceStep producer = stepOf(pair.producer, written, isStride ? Stage::Stride : Stage::Shape,
                              "the caller writes " + spell(written));
  TraceStep consumer =
      stepOf(pair.consumer, read, Stage::Access, formatv("'{0}' reads {1}", callee, spell(read)));
  consumer.narrow = written && read && read->size < written->size;
  producer.narrow = !consumer.narrow;
  return {std::move(producer), std::move(consumer)};
}

}  // namespace

std::optional<size_t> firstDifference(const Layout& producer, const Layout& consumer,
                                      Crossing crossing) {
  const size_t common = std::min(producer.leaves.size(), consumer.leaves.size());
  for (size_t index = 0; index < common; ++index) {
    const Leaf& written = producer.leaves[index];
    const Leaf& read = consumer.leaves[index];
    if (agree(written, read, crossing)) continue;
    const bool unrelated = crossing == Crossing::Link && written.name != read.name &&
                           producer.leaves.size() != consumer.leaves.size();
    return unrelated ? std::nullopt : std::optional(index);
  }
  if (producer.leaves.size() == consumer.leaves.size()) return std::nullopt;
  const bool readsPastEnd = consumer.leaves.size() > common && !producer.open;
  if (crossing == Crossing::Descriptor || (crossing == Crossing::Launch && readsPastEnd))
    return common;
  return std::nullopt;
}

Finding makeAbiFinding(const Site& site, const std::string& function, const std::string& identity) {
  const std::string key = llvm::join_items('\n', std::string(kAbiMismatch), function, identity);
  return {.check = std::string(kAbiMismatch),
          .reasons = {because(ReasonKind::LayoutsDiffer)},
          .site = site,
          .function = function,
          .fingerprint = llvm::utohexstr(llvm::xxh3_64bits(key), /*LowerCase=*/true, /*Width=*/16)};
}

Finding describeMismatch(LayoutPair pair, const std::string& subject, const std::string& caller,
                         const std::string& callee) {
  nameLeaves(pair);
  const std::string difference = describeDifference(leafAt(pair.producer, pair.firstDifference),
                                                    leafAt(pair.consumer, pair.firstDifference));
  Finding finding = makeAbiFinding(pair.producer.site, caller, pair.producer.name + difference);
  finding.message = subject + ": " + difference;
  finding.trace = traceOf(pair, callee);
  finding.witness = findWitness(pair);
  noteSizes(pair, finding.notes);
  noteMoves(pair, finding.notes);
  noteMixedArrays(pair, finding.notes);
  finding.layouts = std::move(pair);
  return finding;
}

}  // namespace widthlint
