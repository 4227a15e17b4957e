#pragma once

// Connects the rules with the analysis: which questions a sink raises, and which rule reports the
// answer.

#include "checks/rules/Rule.h"

namespace widthlint {

/// Calls `visit` for each question that a rule has about the sink and no quick test answers.
void forEachQuestion(const Program& program, const Examiner& examiner, const Sink& sink,
                     size_t& work, llvm::function_ref<void(Question, const Obligation&)> visit);

struct Ruling {
  std::string_view check;
  Diagnosis diagnosis;
};

/// By the first rule that takes the fault.
std::optional<Ruling> rulingOn(const Fault& fault, Question question);

/// What looking at one value adds to a budget.
constexpr size_t kWorkPerValue = 4;

}  // namespace widthlint
