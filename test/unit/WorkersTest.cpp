#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>

#include "driver/project/Workers.h"

namespace widthlint {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> resultsOf(size_t tasks, const WorkerLimits& limits,
                                   llvm::function_ref<std::string(size_t)> work) {
  std::vector<std::string> results(tasks);
  runInWorkers(tasks, limits, work, [&](size_t task, llvm::Expected<std::string> result) {
    results[task] += result ? *result : llvm::toString(result.takeError());
  });
  return results;
}

TEST(Workers, RunEachTaskOnceWhateverTheJobCount) {
  for (const unsigned jobs : {1, 2, 7, 100})
    EXPECT_THAT(resultsOf(23, {jobs}, [](size_t) { return "x"; }), Each("x")) << jobs;
}

TEST(Workers, CarryLargeAndEmptyResults) {
  const auto results = resultsOf(2, {1}, [](size_t task) { return std::string(task << 22, 'x'); });
  EXPECT_EQ(results[0].size(), 0U);
  EXPECT_EQ(results[1].size(), 1U << 22);
}

TEST(Workers, KeepTheirStateBetweenTasks) {
  int count = 0;
  EXPECT_THAT(resultsOf(3, {1}, [&](size_t) { return std::to_string(++count); }),
              ElementsAre("1", "2", "3"));
}

TEST(Workers, ACrashCostsOneTask) {
  const auto work = [](size_t task) {
    if (task == 1) abort();
    if (task == 2) _exit(3);
    return "ok";
  };
  EXPECT_THAT(resultsOf(4, {1}, work),
              ElementsAre("ok", HasSubstr("crashed"), HasSubstr("exit status 3"), "ok"));
}

TEST(Workers, ATaskIsNotBlamedForItsPredecessors) {
  bool isDamaged = false;
  const auto work = [&](size_t) {
    if (std::exchange(isDamaged, true)) raise(SIGKILL);
    return "ok";
  };
  EXPECT_THAT(resultsOf(3, {1}, work), Each("ok"));
}

TEST(Workers, AHangCostsOneTask) {
  const auto work = [](size_t task) {
    if (task == 0) pause();
    return "ok";
  };
  EXPECT_THAT(resultsOf(2, {1, 1}, work), ElementsAre(HasSubstr("no result within 1 s"), "ok"));
}

TEST(Workers, AMemoryBlowUpCostsOneTask) {
  std::string hoard;
  const auto work = [&](size_t task) {
    if (task == 0) {
      hoard.assign(size_t{600} << 20, 'x');
      pause();
    }
    return "ok";
  };
  EXPECT_THAT(resultsOf(2, {1, 0, uint64_t{512} << 20}, work),
              ElementsAre(HasSubstr("more than 512 MiB"), "ok"));
}

TEST(Workers, WhatTheParentHoldsIsNoTasksMemory) {
  const std::string results(size_t{600} << 20, 'x');
  const auto work = [&](size_t /*task*/) {
    usleep(300'000);  // The limits are checked while a task runs.
    return results.substr(0, 2);
  };
  EXPECT_THAT(resultsOf(1, {1, 0, uint64_t{512} << 20}, work), ElementsAre("xx"));
}

}  // namespace
}  // namespace widthlint
