#pragma once

// The intermediate representation that every front end produces and every analysis reads. It keeps
// only the integer behaviour of a function: values in SSA form with their width and sign, path
// conditions (guards), kernel launches, and the uses at which a wrong value does harm (sinks).
//
// In `if (row < rows) out[row * cols] = 0`, the three names are inputs, the product is a 32-bit
// value, the test is a guard and the subscript is a sink. Each value has two readings: the machine
// one, which wraps in its type, and the ideal one, in unbounded integers. A bug is a valid input
// for which they differ at a sink.

#include <array>
#include <map>
#include <string>
#include <vector>

#include "checks/model/Coverage.h"
#include "checks/model/Operation.h"
#include "checks/model/Origin.h"

namespace widthlint {

using ValueId = uint32_t;
using GuardId = uint32_t;
using LaunchId = uint32_t;
using SnapshotId = uint32_t;

constexpr ValueId kNoValue = UINT32_MAX;
constexpr SnapshotId kNoSnapshot = UINT32_MAX;
constexpr GuardId kAlways = 0;
constexpr GuardId kUnreachable = UINT32_MAX;
constexpr LaunchId kOnHost = UINT32_MAX;

/// Where an input comes from, which decides what values are plausible for it.
enum class InputKind {
  Parameter,  ///< A parameter, field or global that nothing visible sets.
  Dimension,  ///< One extent of a tensor.
  Stride,
  Count,      ///< An element or byte count.
  Table,      ///< Loaded from memory.
  Tunable,    ///< A compile-time constant whose value is not visible.
  Resource,   ///< Shared memory or registers as the driver reports them; may be 0.
  Occupancy,  ///< The blocks that one multiprocessor holds; 0 if a block is too large for it.
  Unknown,    ///< The result of code that could not be followed.
  Release,    ///< Whether the build drops assertions.
  /// Whether something unusual happens that no fact rules out; see Builder::exception().
  Exception,
  Alias,  ///< The exception that two pointer parameters lead to one object.
  GridSize,
  BlockSize,
  Iteration,  ///< How many iterations a loop has completed.
  BlockIndex,
  ThreadIndex,
};

/// CUDA's limit, on every device.
constexpr Int kMostThreadsPerBlock = 1024;
/// A block that asks for no more shared memory than this fits every multiprocessor.
constexpr Int kSharedBytesOfAnyDevice = 48 << 10;

constexpr bool isResource(InputKind kind) {
  return kind == InputKind::Resource || kind == InputKind::Occupancy;
}

constexpr bool isException(InputKind kind) {
  return kind == InputKind::Exception || kind == InputKind::Alias;
}

/// Whether it is a truth value that is false in every ordinary call.
constexpr bool isOrdinarilyFalse(InputKind kind) {
  return kind == InputKind::Release || isException(kind);
}

/// Whether the caller gives it: a parameter, or a size of a tensor.
constexpr bool isFromCaller(InputKind kind) {
  return kind == InputKind::Parameter || kind == InputKind::Dimension ||
         kind == InputKind::Stride || kind == InputKind::Count;
}

constexpr bool isGridIndex(InputKind kind) {
  return kind == InputKind::BlockIndex || kind == InputKind::ThreadIndex;
}

/// Whether the input picks one thread or iteration rather than describing the problem.
constexpr bool isCoordinate(InputKind kind) {
  return kind == InputKind::Iteration || isGridIndex(kind);
}

/// Whether the input differs between threads or iterations, as a table's entries do too.
constexpr bool isPosition(InputKind kind) { return isCoordinate(kind) || kind == InputKind::Table; }

/// Whether a value is a hash or a random number; see checks/analysis/Hashes.h.
enum class Mixing : uint8_t { None, Uniform, PerThread };

/// What a value measures of a tensor. `Sizes` is the product of axes that the code does not tell
/// apart, and a `Gap` is how far a stride passes that of a contiguous tensor.
enum class Measure : uint8_t { None, Size, Sizes, Count, Stride, ByteStride, Gap };

constexpr bool isStride(Measure measure) {
  return measure == Measure::Stride || measure == Measure::ByteStride || measure == Measure::Gap;
}

/// Neither a stride nor an element count. That includes a size which belongs to no tensor.
constexpr bool isExtent(Measure measure) { return measure != Measure::Count && !isStride(measure); }

struct Axis {
  /// More axes than a tensor has, and few enough for `depth` to stay within 8 bits.
  static constexpr int8_t kMost = 64;
  static constexpr int8_t kAnywhere = INT8_MAX;  ///< Picked at run time, or no single axis.

  uint32_t tensor = 0;  ///< From 1, and no more than the program has values.
  Measure measure = Measure::None;
  int8_t position = 0;        ///< 0 is the outermost axis, and -1 the innermost.
  bool isLastFactor = false;  ///< Of a loop's product; the earlier ones are one `Sizes`.

  static int8_t at(std::optional<Int> position) {
    return position > -kMost && position < kMost ? static_cast<int8_t>(*position) : kAnywhere;
  }
  /// Greater for an axis further inside.
  int depth() const { return position < 0 ? kMost + position : position; }
};

struct Value {
  Op op = Op::Constant;
  IntType type;
  std::array<ValueId, 3> operands{kNoValue, kNoValue, kNoValue};
  OriginId origin = kNoOrigin;
  InputKind kind = InputKind::Unknown;  ///< Inputs only.
  /// A comparison that has a sink of its own, so later code may rely on its ideal outcome.
  bool isBoundsTest = false;
  bool isWidthGuessed = false;  ///< Its type is unresolved, and taken to have 64 bits.
  /// An input that stands for code which could not be read. It is a gap if it reaches a sink.
  bool isUnread = false;
  bool isRelatedSize = false;  ///< A tensor's count or last offset, defined by its axes.
  bool isSettled = false;      ///< The sinks that its program has now need not ask about it.
  /// Triton passes an integer in 32 bits only if it fits: this is that test, or that conversion.
  bool isFit = false;
  Mixing mixing = Mixing::None;
  Int low = 0;  ///< An input's least value, or the constant.
  Int high = 0;
  std::string name;  ///< Inputs, copies and counters.
  Axis axis;
  /// A parameter's default. For the iteration of a `static_range`, which the compiler unrolls, the
  /// usual length of such a loop. Else 0.
  uint32_t usual = 0;
};

/// A path condition: `condition` and everything up the chain of parents hold.
struct Guard {
  GuardId parent = kAlways;
  ValueId condition = kNoValue;
  OriginId origin = kNoOrigin;
  unsigned depth = 0;
  bool negated = false;  ///< The source at `origin` is false here.
};

enum class SinkKind {
  Access,      ///< A subscript or pointer addition; the value counts elements.
  BoundsTest,  ///< One side of a comparison that guards an access.
  LoopStep,    ///< A counter after its step, as the loop's test sees it.
  Launch,      ///< A grid, block or shared-memory size.
  Allocation,  ///< An allocation, copy or fill size.
  Size,        ///< A size or offset that leaves the visible code.
  Divisor,     ///< A divisor in host code.
};

/// What is done at an address. A pointer that is only moved leaves it open.
enum class Direction : uint8_t { Unknown, Read, Write };

struct Sink {
  SinkKind kind = SinkKind::Access;
  ValueId value = kNoValue;
  OriginId origin = kNoOrigin;
  unsigned elementSize = 0;  ///< Bytes per unit of `value`; 0 if unknown.
  std::string target;        ///< The buffer, launch dimension ("grid.y") or callee.
  Int limit = 0;             ///< The most that a device or a contract accepts; 0 for no limit.
  /// Access: the offset that the pointer already has. BoundsTest, LoopStep: the comparison, true
  /// when in bounds. Divisor: the quotient or remainder.
  ValueId context = kNoValue;
  GuardId guard = kAlways;
  LaunchId launch = kOnHost;
  bool isArgument = false;    ///< Size: it goes to a function whose body is not visible.
  bool readsIndices = false;  ///< The buffer's elements are themselves used in addresses.
  unsigned callsBefore = 0;   ///< How many of the program's calls were made before it.
  bool isOpen = true;         ///< Not yet proved safe.
  /// It shows how a parameter or a call's result is used, so the link step may open it again.
  bool isUse = false;
  Direction direction = Direction::Unknown;
};

struct KernelArgument {
  std::string name;  ///< "rows", or "params.stride" for a field.
  ValueId value = kNoValue;
};

/// What code is written in. No rule reads it: it picks a sample, and says what the probe can run.
/// `Plain` is C, C++, CUDA, HIP, OpenCL and Triton in files of their own.
enum class SourceKind : uint8_t { Plain, Sycl, Kokkos, Metal, String, Cute };

struct Launch {
  std::string kernel;           ///< Qualified, with template arguments.
  OriginId origin = kNoOrigin;  ///< The launch, or the kernel if no launch is visible.
  bool visible = false;
  std::array<ValueId, 3> grid{kNoValue, kNoValue, kNoValue};
  std::array<ValueId, 3> block{kNoValue, kNoValue, kNoValue};
  std::vector<KernelArgument> arguments;  ///< The integer ones.
  SourceKind source = SourceKind::Plain;
};

/// A loop that a test on a counter ends.
struct CountedLoop {
  ValueId iteration = kNoValue;
  ValueId test = kNoValue;
  /// Whether the loop ends after this iteration. None if that cannot be told from the counters.
  ValueId isLast = kNoValue;
  GuardId outside = kAlways;
  GuardId inside = kAlways;
};

/// How a loop changes a variable that has no closed form, as in `x = x * a + b`.
struct Update {
  ValueId next = kNoValue;
  GuardId backEdge = kAlways;
};

inline constexpr const char* kPointeePart = "*";

/// What a call passes or gives: an integer, or the parts of something that holds integers. A part
/// is a field, an element ("0"), the array behind a pointer or a container (`kPointeePart`), or a
/// size of a tensor (TensorSizes.h). A part that is not listed is unknown.
struct Snapshot {
  std::string name;
  ValueId number = kNoValue;
  std::map<std::string, SnapshotId> parts;
  SnapshotId base = kNoSnapshot;  ///< It also has the parts of this object, which others may share.
};

/// How files know each other's functions.
struct Symbol {
  /// "ops::scale/3": the qualified name and the number of parameters. For a call from Python, the
  /// name under which a C++ function may be bound, with no slash.
  std::string name;
  std::string signature;  ///< Tells overloads and instantiations apart.

  friend auto operator<=>(const Symbol&, const Symbol&) = default;
};

/// The state that crosses a call. Lists go by parameter; the last item is a method's object.
struct Exchange {
  std::vector<SnapshotId> before;
  std::vector<SnapshotId> after;  ///< Only where the caller sees what is written.
  SnapshotId result = kNoSnapshot;
};

/// A call or a launch of a project function whose body is in another file. Until it is linked, its
/// result and what it may write are inputs.
struct CallSite : Exchange {
  Symbol callee;
  OriginId origin = kNoOrigin;
  std::vector<OriginId> argumentOrigins;
  GuardId guard = kAlways;
  LaunchId launch = kOnHost;  ///< The launch that it runs in, or that it is.
  bool isLaunch = false;
  bool isPrivateRoute = false;  ///< Through a module that is private by convention: `_C.scale`.
  /// From Python: the names of the last arguments, which go by keyword.
  std::vector<std::string> keywords;
  bool hasHiddenArguments = false;  ///< By `*args` or `**options` of unknown content.

  bool isFromPython() const { return callee.name.find('/') == std::string::npos; }
};

/// The callee's side of a CallSite.
struct Interface : Exchange {
  GuardId exit = kAlways;  ///< What holds once it returns.
};

/// A Gap whose place is still an origin.
struct ProgramGap {
  GapKind kind = GapKind::Unsupported;
  OriginId origin = kNoOrigin;
  std::string reason;
};

/// A variable, and the path on which it holds that value.
struct Assignment {
  ValueId copy = kNoValue;
  GuardId guard = kAlways;
};

/// The integer behaviour of one entry function, with its calls and launches expanded in place.
/// Values form an acyclic graph, but a counter may refer to a step with a higher id.
struct Program {
  OriginId entry = kNoOrigin;
  std::vector<std::string> parameters;  ///< The entry's, by name.
  std::vector<Value> values;
  std::vector<Guard> guards{Guard{}};
  std::vector<Sink> sinks;
  std::vector<Launch> launches;
  /// The source declares no widths, as in Python: a 64-bit size says nothing of what its author
  /// expects, and one cast repairs every chain that starts there.
  bool hasInferredWidths = false;
  SourceKind source = SourceKind::Plain;  ///< Of its sinks.
  std::vector<CountedLoop> loops;
  std::map<ValueId, Update> unsolved;   ///< By the variable's value at the top of an iteration.
  std::vector<Assignment> assignments;  ///< So that users can name sizes by their variables.
  std::vector<Snapshot> snapshots;
  std::vector<CallSite> calls;
  Interface interface;
  std::vector<ProgramGap> gaps;

  const Value& operator[](ValueId id) const { return values[id]; }

  ValueId skipCopies(ValueId id) const {
    while (values[id].op == Op::Copy) id = values[id].operands[0];
    return id;
  }

  /// Also skips truncations, where `sourceOf` stops.
  ValueId skipConversions(ValueId id) const {
    while (values[id].op == Op::Copy || values[id].op == Op::Convert) id = values[id].operands[0];
    return id;
  }

  ValueId skipNots(ValueId id) const {
    while (values[id].op == Op::Not) id = values[id].operands[0];
    return id;
  }

  /// The value behind the variables and widenings that pass it on.
  ValueId sourceOf(ValueId id) const {
    while (values[id].op == Op::Copy || (values[id].op == Op::Convert && !isTruncation(id)))
      id = values[id].operands[0];
    return id;
  }

  std::optional<Int> constantOf(ValueId id) const {
    const Value& value = values[skipCopies(id)];
    return value.op == Op::Constant ? std::optional(value.low) : std::nullopt;
  }

  /// Whether every path that meets `inner` has met `outer`.
  bool isUnder(GuardId inner, GuardId outer) const {
    while (guards[inner].depth > guards[outer].depth) inner = guards[inner].parent;
    return inner == outer;
  }

  /// The innermost guard that both are under. Builder has a quicker way, for its many questions.
  GuardId commonAncestor(GuardId a, GuardId b) const {
    while (a != b) {
      GuardId& deeper = guards[a].depth > guards[b].depth ? a : b;
      deeper = guards[deeper].parent;
    }
    return a;
  }

  /// A conversion to fewer bits.
  bool isTruncation(ValueId id) const {
    const Value& value = values[id];
    return value.op == Op::Convert && value.type.bits < values[value.operands[0]].type.bits;
  }
};

}  // namespace widthlint
