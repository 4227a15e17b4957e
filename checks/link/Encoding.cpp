// Fragments as bytes, for the cache and for worker processes, and the positions that they hold.

#include "checks/link/Fragment.h"
#include "checks/model/EntryLimit.h"
#include "checks/model/GradedFile.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"

namespace widthlint {
namespace {

/// Each layout is listed once, and serves both directions.
template <typename Item>
void layout(auto& io, Item& item) {
  using std::is_same_v;
  if constexpr (is_same_v<Item, Site>) {
    io(item.file, item.line, item.column, item.endLine, item.endColumn);
  } else if constexpr (is_same_v<Item, Origin>) {
    io(item.site, item.text, item.function, item.thirdParty, item.definition, item.definitionText);
  } else if constexpr (is_same_v<Item, Value>) {
    io(item.op, item.type.bits, item.type.isSigned, item.operands, item.origin, item.kind,
       item.isBoundsTest, item.isWidthGuessed, item.isUnread, item.isRelatedSize, item.isSettled,
       item.isFit, item.low, item.high, item.name, item.axis.tensor, item.axis.measure,
       item.axis.position, item.axis.isLastFactor, item.usual);
  } else if constexpr (is_same_v<Item, Guard>) {
    io(item.parent, item.condition, item.origin, item.depth, item.negated);
  } else if constexpr (is_same_v<Item, Sink>) {
    io(item.kind, item.value, item.origin, item.elementSize, item.target, item.limit, item.context,
       item.guard, item.launch, item.isArgument, item.readsIndices, item.callsBefore, item.isOpen,
       item.isUse, item.direction);
  } else if constexpr (is_same_v<Item, KernelArgument>) {
    io(item.name, item.value);
  } else if constexpr (is_same_v<Item, Launch>) {
    io(item.kernel, item.origin, item.visible, item.grid, item.block, item.arguments, item.source);
  } else if constexpr (is_same_v<Item, CountedLoop>) {
    io(item.iteration, item.test, item.isLast, item.outside, item.inside);
  } else if constexpr (is_same_v<Item, Update>) {
    io(item.next, item.backEdge);
  } else if constexpr (is_same_v<Item, Assignment>) {
    io(item.copy, item.guard);
  } else if constexpr (is_same_v<Item, Snapshot>) {
    io(item.name, item.number, item.parts, item.base);
  } else if constexpr (is_same_v<Item, Symbol>) {
    io(item.name, item.signature);
  } else if constexpr (is_same_v<Item, CallSite>) {
    io(item.before, item.after, item.result, item.callee, item.origin, item.argumentOrigins,
       item.guard, item.launch, item.isLaunch, item.isPrivateRoute, item.keywords,
       item.hasHiddenArguments);
  } else if constexpr (is_same_v<Item, Interface>) {
    io(item.before, item.after, item.result, item.exit);
  } else if constexpr (is_same_v<Item, Body>) {
    Program& program = item.program;
    io(item.origins, program.entry, program.parameters, program.values, program.guards,
       program.sinks, program.launches, program.hasInferredWidths, program.loops, program.unsolved,
       program.assignments, program.snapshots, program.calls, program.interface, program.source);
  } else if constexpr (is_same_v<Item, Chain>) {
    io(item.nodes, item.guards, item.sink, item.launch);
  } else if constexpr (is_same_v<Item, Witness>) {
    io(item.inputs, item.intended, item.actual);
  } else if constexpr (is_same_v<Item, BreakingSize>) {
    io(item.grows, item.firstFailing, item.sizes, item.bytes, item.effect);
  } else if constexpr (is_same_v<Item, LimitCause>) {
    io(item.check, item.site, item.function, item.kernel, item.message);
  } else if constexpr (is_same_v<Item, EntryLimit::Failure>) {
    io(item.size, item.bytes, item.effect, item.call, item.summary, item.when, item.cause);
  } else if constexpr (is_same_v<Item, EntryLimit>) {
    io(item.entry, item.site, item.grows, item.growsWith, item.sizes, item.layout, item.gaps,
       item.failure, item.largestAccepted);
  } else if constexpr (is_same_v<Item, EntryLimits>) {
    io(item.rows, item.names, item.matched, item.growsNaturally);
  } else if constexpr (is_same_v<Item, TraceStep>) {
    io(item.stage, item.site, item.bits, item.narrow, item.text);
  } else if constexpr (is_same_v<Item, Edit>) {
    io(item.file, item.offset, item.length, item.replacement);
  } else if constexpr (is_same_v<Item, SharedName>) {
    io(item.checked, item.header, item.widensOnlyInts);
  } else if constexpr (is_same_v<Item, Fix>) {
    io(item.edits, item.unsafeBecause, item.sharedNames);
  } else if constexpr (is_same_v<Item, Reason>) {
    io(item.id, item.text);
  } else if constexpr (is_same_v<Item, Finding>) {
    io(item.check, item.reasons, item.site, item.function, item.message, item.summary, item.trace,
       item.chain, item.witness, item.breaksAt, item.notes, item.guard, item.fix, item.noFixBecause,
       item.entry, item.isNearCompute, item.sizesBuffer, item.level, item.fingerprint,
       item.guardHint);
  } else if constexpr (is_same_v<Item, GradedFile>) {
    io(item.findings, item.accesses, item.gaps);
  } else if constexpr (is_same_v<Item, Evidence>) {
    io(item.isReachable, item.wraps, item.hasWeakGuard, item.hasUsualSizes, item.cheapness,
       item.truncatesASize, item.directness);
  } else if constexpr (is_same_v<Item, Sibling>) {
    io(item.difference, item.wideOffset);
  } else if constexpr (is_same_v<Item, Candidate>) {
    io(item.finding, item.causes, item.evidence, item.kernel, item.sibling, item.subjectSite,
       item.conditions, item.packedChain);
  } else if constexpr (is_same_v<Item, Gap>) {
    io(item.kind, item.file, item.line, item.reason);
  } else if constexpr (is_same_v<Item, Outcome>) {
    io(item.faults, item.accesses, item.gaps, item.unsure);
  } else if constexpr (is_same_v<Item, Function>) {
    io(item.name, item.site, item.symbol, item.exposure, item.isKernel, item.isDeviceHelper,
       item.isInline, item.isSample, item.isCalledByName, item.isDeclaredInHeader,
       item.isFollowedHere, item.escapes, item.isInOtherBranch, item.boundAs, item.callees,
       item.outcome, item.body, item.isSafe, item.hasOpenSinks, item.carriesSinks,
       item.needsCallees, item.computes);
  } else if constexpr (is_same_v<Item, Binding>) {
    io(item.symbol, item.name);
  } else if constexpr (is_same_v<Item, PythonSignature::Parameter>) {
    io(item.name, item.defaultValue);
  } else if constexpr (is_same_v<Item, PythonSignature>) {
    io(item.name, item.parameters);
  } else if constexpr (is_same_v<Item, Fragment>) {
    io(item.path, item.functions, item.followed, item.escaped, item.escapedSymbols,
       item.undeclaredNames, item.indifferentCalls, item.kernelMacros, item.bindings,
       item.pythonSignatures, item.hasFailed, item.largestBuffer);
  } else {
    std::apply(io, item);
  }
}

using Bits = unsigned __int128;

template <typename Item>
concept Number = std::is_scalar_v<Item> || std::is_same_v<Item, Int>;
template <typename Item>
concept Collection = requires(Item items) { items.clear(); };
template <typename Item>
concept Optional = requires(Item item) { item.has_value(); };

/// Numbers take seven bits to a byte, and a string that was met before is a number.
class Writer {
 public:
  void operator()(const auto&... items) { (write(items), ...); }
  std::string take() { return {bytes_.begin(), bytes_.end()}; }

 private:
  template <typename Item>
  void write(const Item& item) {
    if constexpr (std::is_same_v<Item, uint32_t>) {
      writeBits(static_cast<uint32_t>(item + 1));  // "None" is the largest id.
    } else if constexpr (Number<Item>) {
      writeBits(static_cast<Bits>(item));
    } else if constexpr (std::is_same_v<Item, std::string>) {
      const auto [entry, isNew] = strings_.try_emplace(item, strings_.size());
      writeBits(entry->second);
      if (isNew) writeBits(item.size());
      if (isNew) bytes_.append(item.begin(), item.end());
    } else if constexpr (Collection<Item>) {
      writeBits(item.size());
      for (const auto& each : item) write(each);
    } else if constexpr (Optional<Item>) {
      writeBits(item.has_value());
      if (item) write(*item);
    } else {
      layout(*this, const_cast<Item&>(item));
    }
  }

  void writeBits(Bits bits) {
    for (; bits >= 0x80; bits >>= 7) bytes_.push_back(static_cast<char>(bits | 0x80));
    bytes_.push_back(static_cast<char>(bits));
  }

  llvm::SmallVector<char, 0> bytes_;
  llvm::StringMap<size_t> strings_;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : bytes_(bytes) {}

  void operator()(auto&... items) { (read(items), ...); }

 private:
  template <typename Item>
  void read(Item& item) {
    if constexpr (std::is_same_v<Item, uint32_t>) {
      item = static_cast<uint32_t>(readBits() - 1);
    } else if constexpr (Number<Item>) {
      item = static_cast<Item>(readBits());
    } else if constexpr (std::is_same_v<Item, std::string>) {
      const auto index = std::min<size_t>(readBits(), strings_.size());
      if (index == strings_.size()) {
        const size_t size = readCount();
        strings_.push_back(bytes_.substr(0, size));
        bytes_.remove_prefix(size);
      }
      item = strings_[index];
    } else if constexpr (Collection<Item>) {
      item.clear();
      size_t count = readCount();
      if constexpr (requires { item.reserve(count); }) item.reserve(count);
      for (; count > 0; --count) readInto(item);
    } else if constexpr (Optional<Item>) {
      // Clang does not let `emplace()` make a nested struct that has default values.
      if (readBits() != 0) read(item.emplace(std::remove_cvref_t<decltype(*item)>{}));
    } else {
      layout(*this, item);
    }
  }

  template <typename Item>
  void readInto(std::vector<Item>& items) {
    read(items.emplace_back());
  }
  template <typename Item>
  void readInto(std::set<Item>& items) {
    Item item;
    read(item);
    items.insert(items.end(), std::move(item));
  }
  template <typename Key, typename Item>
  void readInto(std::map<Key, Item>& items) {
    Key key{};
    read(key);
    read(items.try_emplace(items.end(), std::move(key))->second);
  }

  size_t readCount() {
    const auto count = static_cast<size_t>(readBits());
    return std::min(count, bytes_.size());
  }

  Bits readBits() {
    // Most numbers take one byte.
    if (bytes_.empty() || (bytes_.front() & 0x80) != 0) return readLongBits();
    return std::exchange(bytes_, bytes_.substr(1)).front();
  }

  Bits readLongBits() {
    Bits bits = 0;
    for (unsigned shift = 0; !bytes_.empty() && shift < 128; shift += 7) {
      const auto byte = static_cast<unsigned char>(bytes_.front());
      bytes_.remove_prefix(1);
      bits |= Bits{byte & 0x7FU} << shift;
      if (byte < 0x80) break;
    }
    return bits;
  }

  std::string_view bytes_;
  std::vector<std::string_view> strings_;
};

/// Visits all that is stored, so that no position is forgotten.
class Relocator {
 public:
  explicit Relocator(Relocation& relocation) : relocation_(relocation) {}

  void operator()(auto&... items) { (visit(items), ...); }

 private:
  template <typename Item>
  void visit(Item& item) {
    if constexpr (Number<Item>) {
    } else if constexpr (requires { relocation_.move(item); }) {
      relocation_.move(item);
    } else if constexpr (std::is_same_v<Item, Function>) {
      const std::optional<std::string> bytes = std::exchange(item.body, {});
      layout(*this, item);
      if (!bytes) return;
      Body body = decodeBody(*bytes);
      visit(body);
      item.body = encode(body);
    } else if constexpr (std::is_same_v<Item, Candidate>) {
      // A chain names no place.
      std::optional<std::string> bytes = std::exchange(item.packedChain, {});
      layout(*this, item);
      item.packedChain = std::move(bytes);
    } else if constexpr (requires { item.extract(item.begin()); }) {
      for (Item old = std::exchange(item, {}); !old.empty();) {
        auto node = old.extract(old.begin());
        if constexpr (requires { node.key(); })
          (*this)(node.key(), node.mapped());
        else
          visit(node.value());
        item.insert(item.end(), std::move(node));
      }
    } else if constexpr (Collection<Item>) {
      for (auto& each : item) visit(each);
    } else if constexpr (Optional<Item>) {
      if (item) visit(*item);
    } else {
      layout(*this, item);
    }
  }

  Relocation& relocation_;
};

std::string write(const auto& item) {
  Writer writer;
  writer(item);
  return writer.take();
}

template <typename Item>
Item read(std::string_view bytes) {
  Item item;
  Reader{bytes}(item);
  return item;
}

}  // namespace

void relocate(Fragment& fragment, Relocation& relocation) { Relocator{relocation}(fragment); }

std::string encode(const Body& body) { return write(body); }
std::string encode(const Outcome& outcome) { return write(outcome); }
std::string encode(const Fragment& fragment) { return write(fragment); }
std::string encode(const EntryLimits& limits) { return write(limits); }
std::string encode(const GradedFile& file) { return write(file); }

void packChain(Candidate& fault) {
  if (const std::optional<Chain> chain = std::exchange(fault.finding.chain, {}))
    fault.packedChain = write(*chain);
}

void unpackChain(Candidate& fault) {
  if (const std::optional<std::string> bytes = std::exchange(fault.packedChain, {}))
    fault.finding.chain = read<Chain>(*bytes);
}

EntryLimits decodeLimits(std::string_view bytes) { return read<EntryLimits>(bytes); }
GradedFile decodeGradedFile(std::string_view bytes) { return read<GradedFile>(bytes); }
Body decodeBody(std::string_view bytes) { return read<Body>(bytes); }
Outcome decodeOutcome(std::string_view bytes) { return read<Outcome>(bytes); }
Fragment decodeFragment(std::string_view bytes) { return read<Fragment>(bytes); }

}  // namespace widthlint
