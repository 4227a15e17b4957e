#include "driver/project/Workers.h"

#include <poll.h>

#include <algorithm>
#include <chrono>
#include <vector>

#include "driver/project/WorkerProcess.h"

namespace widthlint {
namespace {

using Clock = std::chrono::steady_clock;

/// How long a worker may be past its limits before that is seen.
constexpr int kPollMilliseconds = 50;
/// The time limit counts processor time, so that no result depends on the machine's load. A task
/// that only waits is stopped after this many times as long on the clock.
constexpr unsigned kClockPerProcessorTime = 10;

/// One job: the tasks it has left, the first of which is running if `busy`.
struct Slot {
  size_t next = 0;
  size_t end = 0;
  std::unique_ptr<WorkerProcess> process;
  bool busy = false;
  bool isFresh = true;  ///< The process has done nothing before this task.
  Clock::duration spent{};
  std::chrono::nanoseconds processorTimeBefore{};

  size_t waiting() const { return end - next - busy; }
};

class Pool {
 public:
  Pool(size_t tasks, const WorkerLimits& limits, llvm::function_ref<std::string(size_t)> work,
       llvm::function_ref<void(size_t, llvm::Expected<std::string>)> done)
      : limits_(limits),
        work_(work),
        done_(done),
        slots_(std::min<size_t>(tasks, std::max(limits.jobs, 1U))) {
    for (size_t i = 0; i < slots_.size(); ++i) {
      slots_[i].next = tasks * i / slots_.size();
      slots_[i].end = tasks * (i + 1) / slots_.size();
    }
  }

  void run(llvm::function_ref<void()> meanwhile) {
    while (true) {
      for (Slot& slot : slots_) feed(slot);
      if (meanwhile) std::exchange(meanwhile, nullptr)();
      if (std::ranges::none_of(slots_, &Slot::busy)) return;
      wait();
    }
  }

 private:
  void feed(Slot& slot) {
    while (!slot.busy && (slot.waiting() > 0 || steal(slot))) {
      if (!slot.process) {
        if (llvm::Error error = WorkerProcess::start(work_).moveInto(slot.process)) {
          done_(slot.next++, std::move(error));
          continue;
        }
        slot.isFresh = true;
      }
      slot.processorTimeBefore = slot.process->processorTime();
      slot.process->send(slot.next);
      slot.busy = true;
      slot.spent = {};
    }
    if (!slot.busy) slot.process.reset();
  }

  /// Takes the far half of the longest queue, so that both jobs still see neighbouring files.
  bool steal(Slot& thief) {
    Slot& victim = *std::ranges::max_element(slots_, {}, &Slot::waiting);
    const size_t taken = (victim.waiting() + 1) / 2;
    if (taken == 0) return false;
    thief.end = victim.end;
    thief.next = victim.end -= taken;
    return true;
  }

  void wait() {
    std::vector<pollfd> sockets;
    sockets.reserve(slots_.size());
    for (const Slot& slot : slots_)
      sockets.push_back({slot.busy ? slot.process->socket() : -1, POLLIN, 0});
    poll(sockets.data(), sockets.size(), kPollMilliseconds);
    // A long gap means that the run was suspended, which is not the tasks' fault.
    const Clock::time_point before = std::exchange(lastPoll_, Clock::now());
    const auto elapsed = std::min<Clock::duration>(lastPoll_ - before, std::chrono::seconds(1));
    for (size_t i = 0; i < slots_.size(); ++i) {
      slots_[i].spent += elapsed;
      if (sockets[i].revents != 0)
        collect(slots_[i]);
      else if (slots_[i].busy)
        enforceLimits(slots_[i]);
    }
  }

  void collect(Slot& slot) {
    auto answer = slot.process->receive();
    if (!answer) return abandon(slot, answer.takeError(), /*mayRetry=*/true);
    if (!*answer) return;
    slot.busy = false;
    slot.isFresh = false;
    done_(slot.next++, std::move(**answer));
  }

  void enforceLimits(Slot& slot) {
    const std::chrono::seconds limit(limits_.secondsPerTask);
    if (limits_.secondsPerTask &&
        (slot.process->processorTime() - slot.processorTimeBefore > limit ||
         slot.spent > kClockPerProcessorTime * limit))
      abandon(slot,
              llvm::createStringError("no result within " + llvm::Twine(limits_.secondsPerTask) +
                                      " s; raise --timeout"),
              /*mayRetry=*/false);
    else if (limits_.residentBytes && slot.process->residentBytes() > limits_.residentBytes)
      abandon(
          slot,
          llvm::createStringError("needs more than " + llvm::Twine(limits_.residentBytes >> 20) +
                                  " MiB of memory; raise --memory-limit"),
          /*mayRetry=*/true);
  }

  /// What earlier tasks left in a process may be the cause, so a task fails only in a fresh one.
  void abandon(Slot& slot, llvm::Error why, bool mayRetry) {
    slot.process.reset();
    slot.busy = false;
    if (mayRetry && !slot.isFresh)
      llvm::consumeError(std::move(why));
    else
      done_(slot.next++, std::move(why));
  }

  const WorkerLimits& limits_;
  llvm::function_ref<std::string(size_t)> work_;
  llvm::function_ref<void(size_t, llvm::Expected<std::string>)> done_;
  std::vector<Slot> slots_;
  Clock::time_point lastPoll_ = Clock::now();
};

}  // namespace

void runInWorkers(size_t tasks, const WorkerLimits& limits,
                  llvm::function_ref<std::string(size_t)> work,
                  llvm::function_ref<void(size_t, llvm::Expected<std::string>)> done,
                  llvm::function_ref<void()> meanwhile) {
  Pool(tasks, limits, work, done).run(meanwhile);
}

}  // namespace widthlint
