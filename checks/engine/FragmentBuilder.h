#pragma once

// Makes a file's fragment out of the programs of its functions, whatever their language.

#include "checks/engine/Checker.h"
#include "checks/engine/JointRepairs.h"
#include "checks/rules/AsymmetricPaths.h"

namespace widthlint {

/// What a front end gives for one file.
struct UnitAnalysis {
  UnitReport
      report;  ///< Its findings are only those that need no link step, and have no level yet.
  Fragment fragment;
};

/// What a front end supplies so that guards, fixes and gaps can be written for its language.
struct FrontEndHooks {
  Checkpoints checkpoints;
  /// Sees each program with its faults, once it is decided.
  std::function<void(const Program&, std::span<Candidate>)> observe;
  /// Whether an unread value is the result of a visible function, which a budget kept out.
  std::function<bool(OriginId)> isCutOffCall = [](OriginId) { return false; };
};

class FragmentBuilder {
 public:
  FragmentBuilder(const Settings& settings, const OriginTable& origins, Effort& effort,
                  FrontEndHooks hooks)
      : isContext_(settings.isContext),
        keepsEntriesWhole_(settings.keepsEntriesWhole),
        origins_(origins),
        effort_(effort),
        checker_(settings, effort, std::move(hooks.checkpoints)),
        observe_(std::move(hooks.observe)),
        isCutOffCall_(std::move(hooks.isCutOffCall)),
        siblings_(origins) {
    unit_.fragment.largestBuffer = settings.largestBuffer;
  }

  /// Decides the program with free inputs, unless the function is one that its callers in the file
  /// will most likely cover. `doubt` holds for whatever is found in it.
  Function& add(Function function, Program program, const std::optional<Reason>& doubt = {});

  Fragment& fragment() { return unit_.fragment; }
  FileStatus& file() { return unit_.report.file; }

  /// `repairer` gets the findings of the whole file.
  UnitAnalysis finish(const Repairer& repairer = {}) &&;

 private:
  std::vector<Gap> gapsOf(const Program& program) const;
  void keepWhole(Function& function, Program& program);

  bool isContext_;
  bool keepsEntriesWhole_;
  const OriginTable& origins_;
  Effort& effort_;
  Checker checker_;
  decltype(FrontEndHooks::observe) observe_;
  decltype(FrontEndHooks::isCutOffCall) isCutOffCall_;
  AsymmetricPaths siblings_;
  UnitAnalysis unit_;
};

}  // namespace widthlint
