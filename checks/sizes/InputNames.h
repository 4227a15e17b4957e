#pragma once

// An input is often unnamed, as `x.size(1)` is. The variables that it is copied to say what it
// means.

#include "checks/model/Program.h"
#include "checks/sizes/Names.h"
#include "llvm/ADT/DenseSet.h"

namespace widthlint {

/// Which way each test goes that picks a tensor's layout, as in `heads = t.size(isNhd ? 2 : 1)`.
using AxisOrder = std::map<ValueId, bool>;

class InputNames {
 public:
  InputNames(const Program& program, NameTable& names);

  struct Words {
    const WordFacts* facts = nullptr;
    ValueId test = kNoValue;  ///< The name holds the input only where this test has `outcome`.
    bool outcome = false;
    std::optional<Int> fixed;  ///< The project's value for that name.
    /// The selections further out, which the name lies behind too.
    llvm::SmallVector<std::pair<ValueId, bool>, 2> outerTests;

    friend bool operator==(const Words&, const Words&) = default;
  };
  struct Facts {
    std::optional<Int> typical;
    bool isOuterAxis = false;
    std::optional<unsigned> component;
    ValueId variable = kNoValue;  ///< The first that it is copied to.
    /// Of the first name on each way from the input. A switch of layouts gives several.
    llvm::SmallVector<Words, 2> words;
  };
  const Facts& of(ValueId input) const;
  /// The tests by which one input has two meanings.
  llvm::ArrayRef<ValueId> layoutTests() const { return layoutTests_; }

 private:
  void add(ValueId id, Words words, const NameFacts* named, int selections);

  const Program& program_;
  NameTable& names_;
  std::vector<ValueId> layoutTests_;
  llvm::DenseSet<ValueId> inArms_;
  llvm::DenseMap<ValueId, Facts> facts_;
};

}  // namespace widthlint
