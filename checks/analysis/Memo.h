#pragma once

// Remembers answers by the structure of the question, so that an equal question costs little and a
// different one is never skipped. A dispatch on element types asks the same hundreds of times.

#include <map>

#include "checks/analysis/Bounds.h"
#include "checks/analysis/Prover.h"
#include "llvm/ADT/SmallVector.h"

namespace widthlint {

struct Memo {
  using Key = std::pair<uint64_t, uint64_t>;

  /// Of a question that no ordinary call was found for.
  struct Search {
    std::optional<std::vector<Int>> inputs;  ///< In the order of the terms. None if undecided.
    bool isSafeWithinBounds = false;
    bool wentBeyond = false;  ///< A witness past the bounds was looked for.
  };

  std::map<Key, std::vector<Interval>> unproved;  ///< The faulty values that no proof excludes.
  std::map<Key, Search> searches;
};

/// Hashes what an answer depends on.
class KeyBuilder {
 public:
  void add(Int number);
  void add(Interval range);
  void add(const Problem& problem);
  void add(std::span<const Limit> limits);

  Memo::Key key() const;

 private:
  llvm::SmallVector<uint64_t, 1024> words_;
};

}  // namespace widthlint
