#include "checks/engine/Findings.h"

#include "checks/frontend/library/Library.h"
#include "checks/grade/Grader.h"
#include "checks/grade/Levels.h"
#include "checks/link/Slice.h"
#include "llvm/Support/thread.h"

namespace widthlint {
namespace {

/// A project of one file.
class Alone : public Project {
 public:
  explicit Alone(const Settings& settings) : settings_(settings) {}

  Files callersOf(const Function& /*function*/, const Fragment& /*home*/) override { return {}; }
  Files definersOf(const std::string& /*name*/, const Fragment& /*user*/,
                   bool /*mayLeave*/) override {
    return {};
  }
  Files pythonUsersOf(const std::string& /*name*/, const Fragment& /*home*/) override { return {}; }
  Files includersOf(const std::string& /*name*/, const Fragment& /*home*/,
                    llvm::function_ref<bool(const Fragment&)> /*isEnough*/) override {
    return {};
  }
  void decide(std::span<Task> tasks) override {
    decideTasks(llvm::to_vector(llvm::make_pointer_range(tasks)), settings_);
  }

 private:
  const Settings& settings_;
};

}  // namespace

void onDeepStack(llvm::function_ref<void()> work) {
  constexpr unsigned kStackBytes = 512 << 20;  // Only the pages used are committed.
  llvm::thread(std::optional(kStackBytes), work).join();
}

void decideTasks(llvm::ArrayRef<Project::Task*> tasks, const Settings& settings) {
  if (tasks.empty()) return;
  onDeepStack([&] {
    Effort effort;
    Settings bounds = withBuiltInBounds(settings);
    bounds.largestBuffer = tasks.front()->home->largestBuffer;
    // The tasks of one function share their answers.
    std::map<Site, Checker> checkers;
    for (Project::Task* task : tasks) {
      Checker& checker = checkers.try_emplace(task->origin, bounds, effort).first->second;
      Body body = decodeBody(task->body);
      task->outcome = checker.check(body.program, body, std::nullopt, task->goal);
      std::ranges::for_each(task->outcome->faults, packChain);
      if (task->goal == CheckGoal::FinalFaults) continue;
      if (const std::optional<Body> rest = slice(body.program, body, {.openSinks = true}))
        task->rest = encode(*rest);
    }
  });
}

GradedFile gradeOutcome(Outcome linked) {
  return {gradeFaults(std::move(linked.faults), unpackChain), std::move(linked.accesses),
          std::move(linked.gaps)};
}

void addFindings(UnitReport& report, GradedFile& file, const Settings& settings) {
  for (Gap& gap : file.gaps) report.file.addGap(std::move(gap));
  std::ranges::for_each(report.findings, grade);
  report.findings.insert(report.findings.begin(), std::make_move_iterator(file.findings.begin()),
                         std::make_move_iterator(file.findings.end()));
  std::erase_if(report.findings, [&](const Finding& finding) {
    return settings.disabledChecks.contains(finding.check);
  });
}

UnitReport linkAlone(UnitAnalysis unit, const Settings& settings) {
  Alone project(settings);
  const std::array<Fragment*, 1> files{&unit.fragment};
  GradedFile file = gradeOutcome(std::move(link(files, project).front().outcome));
  addFindings(unit.report, file, settings);
  std::erase_if(unit.report.findings,
                [&](const Finding& finding) { return finding.level < settings.level; });
  return std::move(unit.report);
}

}  // namespace widthlint
