#pragma once

// A dispatch reaches one step of the source, such as `row * cols`, in hundreds of contexts, and
// the report has one finding for it. So the search stops when further answers could add nothing.

#include <map>

#include "checks/analysis/Bounds.h"
#include "checks/model/Candidate.h"

namespace widthlint {

/// The subject's place and width, the sink's kind, and the question.
using StepKey = std::tuple<std::string, SinkKind, Question>;

/// What is known of one step, over all the calls and instantiations that reach it.
struct SourceStep {
  StepKey key;
  std::string site;
  unsigned answers = 0;
  bool hasFullFault = false;  ///< One at ordinary sizes, and with no doubt.
  bool hasDoubtedFault = false;
  bool hasRareFault = false;  ///< One that needs extraordinary sizes.
  unsigned undecided = 0;
  unsigned oversizedCalls = 0;  ///< That fail, but do not fit in memory.
  unsigned failedSearches = 0;  ///< At ordinary sizes, with no proof either.
  llvm::DenseSet<size_t> failedQuestions;
  /// A later program that cannot prove the step safe repeats this fault. It needs its own copy,
  /// since the link step may find that the callers of the earlier one guard it.
  std::optional<Candidate> bestFault;
  unsigned lastProgram = 0;  ///< The number of the last one that left the step open.
};

using SourceSteps = std::map<StepKey, SourceStep>;

}  // namespace widthlint
