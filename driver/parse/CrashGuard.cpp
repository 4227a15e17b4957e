#include "driver/parse/CrashGuard.h"

#include <array>
#include <csetjmp>
#include <csignal>
#include <vector>

namespace widthlint {
namespace {

constexpr std::array kFaults{SIGSEGV, SIGBUS, SIGILL, SIGTRAP};
/// The handler only jumps, but the kernel first saves every vector register there.
constexpr size_t kHandlerStackBytes = 65536;

thread_local sigjmp_buf* escape = nullptr;

void onFault(int fault) {
  if (escape) siglongjmp(*escape, 1);
  std::signal(fault, SIG_DFL);
  std::raise(fault);
}

}  // namespace

bool runGuarded(llvm::function_ref<void()> work) {
  std::vector<char> memory(kHandlerStackBytes);
  const stack_t stack{.ss_sp = memory.data(), .ss_size = memory.size()};
  stack_t outerStack{};
  sigaltstack(&stack, &outerStack);
  struct sigaction action{};
  action.sa_handler = onFault;
  action.sa_flags = SA_ONSTACK;
  std::array<struct sigaction, kFaults.size()> outerActions{};
  for (size_t at = 0; at < kFaults.size(); ++at) sigaction(kFaults[at], &action, &outerActions[at]);

  sigjmp_buf here;
  volatile bool finished = false;
  if (sigsetjmp(here, /*savemask=*/1) == 0) {
    escape = &here;
    work();
    finished = true;
  }
  escape = nullptr;
  for (size_t at = 0; at < kFaults.size(); ++at) sigaction(kFaults[at], &outerActions[at], nullptr);
  sigaltstack(&outerStack, nullptr);
  return finished;
}

}  // namespace widthlint
