#pragma once

#include "llvm/Support/ThreadPool.h"

namespace widthlint {

/// The threads have ended on return, so a fork may follow.
inline void forEachIndexInThreads(unsigned jobs, size_t count,
                                  llvm::function_ref<void(size_t)> work) {
  if (count == 1) return work(0);
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(jobs));
  for (size_t index = 0; index < count; ++index) pool.async(work, index);
}

template <typename Range, typename Work>
void forEachInThreads(unsigned jobs, Range& items, Work work) {
  forEachIndexInThreads(jobs, items.size(), [&](size_t index) { work(items[index]); });
}

}  // namespace widthlint
