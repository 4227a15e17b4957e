#include "checks/rules/Questions.h"

namespace widthlint {
namespace {

bool isAsked(Question question, const Program& program, const Sink& sink) {
  return std::ranges::any_of(allRules(), [&](const Rule* rule) {
    return rule->question == question && rule->concerns(program, sink);
  });
}

/// A hash that is only compared, returned or passed on addresses nothing here.
bool isUnusedHash(const Program& program, const Sink& sink) {
  if (sink.kind == SinkKind::BoundsTest) return program[sink.value].mixing == Mixing::PerThread;
  return sink.kind == SinkKind::Size && program[sink.value].mixing != Mixing::None;
}

}  // namespace

void forEachQuestion(const Program& program, const Examiner& examiner, const Sink& sink,
                     size_t& work, llvm::function_ref<void(Question, const Obligation&)> visit) {
  for (const Question question : {Question::Wraps, Question::PassesLimit, Question::IsZero}) {
    const bool wraps = question == Question::Wraps;
    if (wraps && (!examiner.mayGoWrong(sink.value) || isUnusedHash(program, sink))) continue;
    if (!isAsked(question, program, sink)) continue;
    size_t visited = 0;

    const std::vector<Obligation> subjects =
        wraps ? examiner.obligationsOf(sink.value, visited) : std::vector<Obligation>{{sink.value}};
    work += kWorkPerValue * visited;
    for (const Obligation& subject : subjects)
      if (!program[subject.value].isSettled && examiner.isOpen(question, sink, subject.value))
        visit(question, subject);
  }
}

std::optional<Ruling> rulingOn(const Fault& fault, Question question) {
  for (const Rule* rule : allRules())
    if (rule->question == question && rule->concerns(fault.program, fault.sink))
      if (std::optional<Diagnosis> diagnosis = rule->diagnose(fault))
        return Ruling{rule->check, std::move(*diagnosis)};
  return std::nullopt;
}

}  // namespace widthlint
