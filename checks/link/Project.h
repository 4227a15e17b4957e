#pragma once

// The link step needs other files, but must not know how they are found, parsed or cached.

#include "checks/link/Fragment.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace widthlint {

/// What the link step asks of whoever has the files. An answer must not depend on which files were
/// analyzed before, or the shards of a run would not merge to the report of the whole.
class Project {
 public:
  struct Files {
    std::vector<const Fragment*> fragments;  ///< By path.
    bool isComplete = true;                  ///< No file that may belong here was left out.
  };

  /// A linked program to decide, under the settings of `home`.
  struct Task {
    const Fragment* home = nullptr;
    Site origin;  ///< Of the function of `home` whose questions it holds.
    std::string body;
    CheckGoal goal = CheckGoal::Faults;
    std::optional<Outcome> outcome;  ///< None if the work failed.
    /// The body with only its open sinks, unless those are final or it is too large.
    std::optional<std::string> rest;
  };

  virtual ~Project() = default;

  /// The C and C++ files that may call or bind a function of `home`.
  virtual Files callersOf(const Function& function, const Fragment& home) = 0;
  /// Those that may define one for `user`. Files outside the run's paths count only if it
  /// `mayLeave` them.
  virtual Files definersOf(const std::string& name, const Fragment& user, bool mayLeave) = 0;
  /// The Python files that may use the name.
  virtual Files pythonUsersOf(const std::string& name, const Fragment& home) = 0;
  /// The files that may expand a function of the header `home`. Once one of the run's own files
  /// `isEnough`, all others may be left out. With no such test, only those outside the run count.
  virtual Files includersOf(const std::string& name, const Fragment& home,
                            llvm::function_ref<bool(const Fragment&)> isEnough) = 0;

  /// Whether most files are read only when they are asked for, so that each question costs time.
  virtual bool readsOnDemand() const { return false; }

  virtual void decide(std::span<Task> tasks) = 0;
};

/// A function and its file.
struct Definition {
  const Fragment* file = nullptr;
  const Function* function = nullptr;
};

}  // namespace widthlint
