#pragma once

// What the user has said about the project, in the form that the analysis reads.

#include <map>
#include <optional>
#include <set>

#include "checks/model/Finding.h"

namespace widthlint {

/// An upper bound for every variable, parameter or field whose name matches a glob. Names are
/// compared in lower case and without underscores, so `head_dim` also matches `kHeadDim`.
struct NamedBound {
  std::string pattern;
  Int most = 0;
};

/// The value of every size with this name: a variable, a field, or an axis such as `q.shape[1]`.
struct FixedSize {
  std::string name;
  Int value = 0;
};

/// Stands for `$this` among the positions of arguments.
constexpr unsigned kObjectPosition = UINT32_MAX;

/// What a function, method or unexpanded macro means. In expressions, `$0` is the first argument
/// and `$this` the object.
struct KnownFunction {
  std::string name;  ///< Matches the end of the qualified name; ".size" is a method of any class.
  std::string ensures;              ///< A condition that holds once it returns.
  std::string returns;              ///< Its result.
  std::optional<InputKind> size;    ///< It reports a size: Dimension, Stride, Count or Resource.
  std::vector<unsigned> allocates;  ///< Arguments that size an allocation, copy or fill.
  std::map<unsigned, std::string> assigns;  ///< What it writes to its reference arguments.
  /// It launches `$0` on grid `$1` and block `$2`, with the arguments from this position on.
  std::optional<unsigned> launches;
  std::string asserts;              ///< Like `ensures`, but release builds drop the check.
  std::vector<unsigned> arguments;  ///< How many a matching call has; empty for any number.
};

/// A field that lists a tensor's sizes or strides, one for each axis.
struct AxisList {
  Measure measure = Measure::Size;
  bool startsInside = false;
};

/// Everything that changes which findings there are. Its lists add to the built-in data.
struct Settings {
  std::set<std::string> disabledChecks;
  Level level = Level::Medium;
  /// The file is read only for its calls and summaries, so its questions wait for the link step.
  bool isContext = false;
  /// For `limits`: each function is lowered with all its calls and kept, and nothing is decided.
  bool keepsEntriesWhole = false;
  Int largestBuffer = 80 * powerOfTwo(30);  ///< In bytes.
  std::vector<NamedBound> typicalBounds;    ///< These lower a level, and prove nothing.
  std::vector<NamedBound> assumedBounds;    ///< These are facts.
  std::vector<FixedSize> shapes;            ///< The project's real sizes.
  std::vector<std::string> outerAxes;       ///< Patterns for sizes that count rows.
  std::map<std::string, AxisList, std::less<>> axisLists;
  std::vector<KnownFunction> functions;
};

}  // namespace widthlint
