#pragma once

// What the analysis tells its user about one fault: the steps that lose the value, a call that
// breaks, and a repair. Every output format, the plugin and the editor read this.

#include <set>

#include "checks/model/Chain.h"
#include "checks/model/Coverage.h"
#include "checks/model/Effect.h"
#include "checks/model/Layout.h"
#include "checks/model/Reasons.h"

namespace widthlint {

/// An ordered scale: a greater level is more likely to be a real bug.
enum class Level { Low, Medium, High };

enum class Stage { Shape, Stride, Counter, Offset, Guard, Launch, Access };

struct TraceStep {
  Stage stage = Stage::Offset;
  Site site;
  unsigned bits = 0;
  bool narrow = false;  ///< This step must change.
  std::string text;
};

struct Edit {
  std::string file;
  unsigned offset = 0;  ///< In bytes.
  unsigned length = 0;
  std::string replacement;

  friend auto operator<=>(const Edit&, const Edit&) = default;
};

/// A function whose signature a fix changes.
struct SharedName {
  std::set<std::string> checked;  ///< The files whose uses of it the fix has checked.
  std::string header;             ///< That defines it, if only its includers can use it.
  bool widensOnlyInts = false;    ///< No more changes than `int` parameters, to `int64_t`.
};

struct Fix {
  std::vector<Edit> edits;
  std::optional<std::string> unsafeBecause;
  /// If all that is unsafe is that other files may use these names. Whoever knows the project
  /// clears that, or finds the files that are `awaited`.
  std::map<std::string, SharedName> sharedNames;
  std::vector<std::string> awaited;  ///< The fix is safe together with theirs.
};

struct Repair {
  std::optional<Fix> fix;
  std::optional<std::string> whyNot;
};

/// The cheapest ordinary call that was found to fail, in the entry point's names.
struct BreakingSize {
  std::optional<std::string> grows;  ///< None if the call fails at any size.
  Int firstFailing = 0;
  std::map<std::string, Int> sizes;  ///< The others that matter.
  Int bytes = 0;                     ///< Of all its buffers, as far as the code shows them.
  std::optional<Effect> effect;
};

struct Finding {
  std::string check;
  Level level{};  ///< Follows from the reasons; see checks/grade.
  std::vector<Reason> reasons;
  Site site;
  std::string function;
  std::string message;  ///< The cause: what wraps, and before what.
  /// Which call goes wrong, how, and from what size. None if no ordinary call was found.
  std::optional<std::string> summary;
  /// Hashes the narrow steps' tokens and the function's name, so it survives moved lines and
  /// renamed files. Two copies of one bug in one function may share it.
  std::string fingerprint;
  std::vector<TraceStep> trace;
  std::optional<Chain> chain;
  std::optional<Witness> witness;
  std::optional<BreakingSize> breaksAt;
  /// Sentences for people: the breaking size, where the wrap lands, why the level is low.
  std::vector<std::string> notes;
  std::optional<std::string> guardHint;  ///< A host condition under which the narrow code is right.
  std::vector<Edit> guard;  ///< The insertions that make the host check it, wherever it must.
  std::optional<Fix> fix;
  std::optional<std::string> noFixBecause;
  Site entry;  ///< The function from which the analysis started.
  /// The entry launches, uses tensors or loops over a buffer with axes.
  bool isNearCompute = true;
  bool sizesBuffer = false;  ///< The value goes to an allocation or a copy.
  /// Takes the place of `chain` in an ABI mismatch. The witness then fills the producer's leaves.
  std::optional<LayoutPair> layouts;
};

/// What the analysis of one source file gives.
struct UnitReport {
  FileStatus file;
  std::vector<Finding> findings;
  Boundaries boundaries;  ///< To be compared with those of other files.
};

}  // namespace widthlint
