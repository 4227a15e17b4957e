#pragma once

// One parse sees one side of each `#if`, but a bug under `#ifdef USE_ROCM` is a bug too. This picks
// the macro settings for further parses of a file, so that a few of them cover the branches that
// matter.

#include "checks/model/Coverage.h"
#include "checks/model/Origin.h"
#include "driver/parse/branches/Builds.h"
#include "driver/parse/branches/Contents.h"

namespace widthlint {

/// Chooses the builds under which a file is read, so that few passes show each branch that matters.
class Plan {
 public:
  /// The most passes after the first. Branches that they leave unread are gaps.
  static constexpr int kMostVariants = 12;

  /// What a pass shows that no earlier one did.
  struct News {
    Focus lines;
    bool reachesEverywhere = false;  ///< Those lines define a type, a macro or a constant.
  };

  /// Whether any branch that the pass skipped may matter.
  static bool isNeeded(llvm::ArrayRef<Inclusion> inclusions, const clang::LangOptions& language);

  /// `inclusions` come from a pass without switches, which need not outlive the plan. If there
  /// are `wanted` lines, only the branches that overlap them matter.
  Plan(std::vector<Inclusion> inclusions, const Environment& environment, const Focus& wanted);

  /// Whether another build should come first: the pass without switches shows no function, or an
  /// `#error` of the main file refuses it.
  bool lacksFirstCode();

  /// A build that shows the line. Empty if none is known, or none is needed.
  Switches showing(unsigned line);

  /// The build for the next pass. Empty at the end.
  Switches next();

  /// Takes note of what the preprocessor did with the main file under `switches`. Null if it
  /// failed.
  News record(const Switches& switches, const Inclusion* mainFile);

  /// One for each branch that matters, that some build may have, and that no pass showed.
  std::vector<Gap> gaps(const std::string& file) const;

 private:
  struct Target {
    int branch = 0;
    Builds::Solutions solutions;
    bool wasShown = false;
    bool isSettled = false;   ///< It was shown with nothing that could hide its faults.
    bool goesAlone = false;   ///< It did not show when its switches were joined with others.
    bool wasRefused = false;  ///< The preprocessor skipped it against expectation.
  };

  std::vector<int> readHeaderWidths(llvm::ArrayRef<Inclusion> inclusions,
                                    const clang::LangOptions& language);
  bool isPending(const Target& target) const;
  bool mayHide(int other, int branch) const;
  bool serves(const Switches& switches, const Target& target);
  std::vector<Target*> servedBy(const Switches& switches);
  std::optional<Switches> join(const Switches& one, const Switches& other);
  void extend(Switches& switches, const Target& target);

  std::deque<std::string> texts_;
  Directives directives_;
  std::vector<Content> contents_;
  std::vector<int> headerWidths_;  ///< The skipped branches of headers that pick a width.
  Builds builds_;
  std::vector<Target> targets_;
  bool showsCode_ = false;
  int variants_ = 0;
};

}  // namespace widthlint
