#pragma once

#include "llvm/Support/ThreadPool.h"

namespace widthlint {

/// Calls `work` for each of the `items`. The threads have ended on return, so a fork may follow.
template <typename Range, typename Work>
void forEachInThreads(unsigned jobs, Range& items, Work work) {
  if (items.size() < 2) return static_cast<void>(llvm::for_each(items, work));
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(jobs));
  for (auto& item : items) pool.async([&] { work(item); });
}

}  // namespace widthlint
