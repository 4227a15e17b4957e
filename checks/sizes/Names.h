#pragma once

// What the name of a size says of it: by the user's patterns, and else by its words.

#include "checks/model/Settings.h"

#include "llvm/ADT/StringMap.h"

namespace widthlint {

/// How large the sizes of a call are, apart from the one that is grown.
enum class Scale { Small, Usual, Large };

/// The values that a size has in practice.
struct Magnitudes {
  std::array<Int, 3> byScale{};
  Int most = 0;

  Int at(Scale scale) const { return byScale[static_cast<size_t>(scale)]; }
};

/// See words.txt.
enum class Meaning { Stride, Count, Batch, Length, Grows, Heads, Worker, Ordinary };

constexpr bool isLimitedOnlyByMemory(Meaning meaning) {
  return meaning == Meaning::Stride || meaning == Meaning::Count;
}

struct WordFacts {
  Meaning meaning = Meaning::Ordinary;
  Magnitudes magnitudes;

  bool grows() const {
    return meaning != Meaning::Heads && meaning != Meaning::Worker && meaning != Meaning::Ordinary;
  }
};

struct NameFacts {
  std::optional<Int> typical;  ///< The user's bound, and likewise the next three.
  std::optional<Int> assumed;
  std::optional<Int> fixed;
  bool isOuterAxis = false;
  const WordFacts* words = nullptr;
  std::optional<unsigned> component;  ///< 1 for `size[1]` and for `size.y`.

  /// It names a count, a stride or an offset, not one dimension.
  bool mayBeLarge() const {
    return typical ? typical > kInt32.max() : words && isLimitedOnlyByMemory(words->meaning);
  }
};

class NameTable {
 public:
  explicit NameTable(const Settings& settings);

  /// Only the last part of a path such as `params.dims[0]` counts; it matches `dims` and `dims0`.
  /// `t.stride(1)` matches `stride` and `stride(1)`.
  const NameFacts& operator[](const std::string& name);

 private:
  std::vector<NamedBound> typical_;
  std::vector<NamedBound> assumed_;
  std::vector<FixedSize> shapes_;
  std::vector<std::string> outerAxes_;
  llvm::StringMap<NameFacts> known_;
};

/// Whether `pattern`, as under `shapes`, names the size. It may leave out the start of a path and
/// have `*` for any letters, and `q.size(1)` is `q.shape[1]`.
bool namesSize(std::string_view pattern, std::string_view name);

/// "q" for `q.size(1)`.
std::string_view ownerOf(std::string_view axisName);

/// Whether the pattern of a bound could match a variable that is written with this identifier.
bool mayMatch(const std::string& pattern, std::string_view identifier);

}  // namespace widthlint
