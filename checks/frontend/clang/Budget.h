#pragma once

#include <map>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace clang {
class FunctionDecl;
}

namespace widthlint {

/// Limits how often one function is expanded in a file. Dispatch on element types repeats a
/// function hundreds of times with the same index arithmetic, so a repeat gets less than a call in
/// a new context. A function that is refused is analyzed once more, with free inputs.
class Budget {
 public:
  /// Even the largest function is seen in this many calls before any is cut off.
  static constexpr unsigned kLeastExpansions = 3;
  /// At this many times `mostValues()`, calls are cut off even if they are no repeats.
  static constexpr size_t kFactorForNewCalls = 4;
  struct Account {
    unsigned expansions = 0;
    size_t steps = 0;  ///< Expressions of the function's own body.
    llvm::DenseSet<size_t> contexts;
    /// It can stop its caller, as a guard does, or set a number that the caller owns.
    bool hasEffects = false;
    bool launches = false;
  };

  /// Instantiations for other integer widths or other functions, `widths`, are counted apart.
  Account& accountOf(const clang::FunctionDecl* pattern, std::string widths) {
    return accounts_[{pattern, std::move(widths)}];
  }

  void reopenAccounts() { accounts_.clear(); }

  /// `context` hashes the calls that lead here and their constants.
  bool admits(const Account& account, size_t context) const {
    constexpr size_t kMostStepsInRepeats = 5000;
    constexpr size_t kMostSteps = 10'000;
    return keepsEntriesWhole || account.expansions < kLeastExpansions ||
           account.steps <= (account.contexts.contains(context) ? kMostStepsInRepeats : kMostSteps);
  }

  /// The values that a program may have before its repeated calls are cut off. A file whose
  /// programs have had many gets less.
  size_t mostValues() const {
    constexpr size_t kMostValuesInFile = 1'000'000;
    constexpr size_t kMostValuesInFullFile = 3000;
    return scale() *
           (valuesInFile < scale() * kMostValuesInFile ? kMostValues : kMostValuesInFullFile);
  }
  /// The same for the expressions that one program evaluates, which cost time even if they fold.
  size_t mostSteps() const { return scale() * 250'000; }

  /// A body runs to its end once it is entered, so one that overfills a program by itself has to be
  /// known before the next call. `values` leaves out its callees, but not its lambdas.
  void noteExpansion(const clang::FunctionDecl* pattern, size_t values) {
    if (values > kFactorForNewCalls * kMostValues) ++overruns_[pattern];
  }
  bool keepsOverrunning(const clang::FunctionDecl* pattern) const {
    return overruns_.lookup(pattern) >= kLeastExpansions;
  }

  size_t valuesInFile = 0;
  bool keepsEntriesWhole = false;

 private:
  static constexpr size_t kMostValues = 60'000;

  /// With nothing to decide, there is time for the 32 variants of an attention kernel.
  size_t scale() const { return keepsEntriesWhole ? 5 : 1; }

  std::map<std::pair<const clang::FunctionDecl*, std::string>, Account> accounts_;
  llvm::DenseMap<const clang::FunctionDecl*, unsigned> overruns_;
};

}  // namespace widthlint
