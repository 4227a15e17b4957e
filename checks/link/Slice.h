#pragma once

// Cuts out of a program what the link step has to carry. Most of a program is proved safe with free
// inputs, and no caller can change that.

#include "checks/link/Fragment.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace widthlint {

struct SliceOptions {
  bool openSinks = false;  ///< With some other accesses of their launches, which show their roles.
  bool uses = false;
  bool calls = false;
  bool names = false;  ///< Every size of the call, and one variable of each name that holds it.
  size_t mostValues = 40'000;
};

/// The interface, and what the options ask for. Nothing if that is too large.
std::optional<Body> slice(const Program& program, const OriginTable& origins,
                          const SliceOptions& options);

/// A callee's open sinks and its parameters. What it returns or writes cannot reach those sinks.
Body sliceQuestions(Body callee);

/// A caller's parameters and its calls of `callee`, with the accesses that show their roles.
Body sliceCalls(Body caller, std::string_view callee);

/// Marks one sink for each parameter, and for each output of a call, that reaches any.
void markUses(Program& program);

/// The integers in these snapshots and their parts.
std::vector<ValueId> numbersIn(const Program& program, std::span<const SnapshotId> roots);

/// The integers that a call gives or may write.
std::vector<ValueId> outputsOf(const Program& program, const CallSite& call);

/// Whether an argument is computed in fewer than 64 bits, so that the callee's use of it matters.
bool passesNarrowResult(const Program& program, const CallSite& call);

}  // namespace widthlint
