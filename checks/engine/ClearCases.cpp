#include "checks/engine/ClearCases.h"

#include "checks/analysis/Demand.h"
#include "checks/engine/Samples.h"
#include "checks/grade/Levels.h"
#include "checks/model/Traversal.h"
#include "checks/sizes/Words.h"

namespace widthlint {
namespace {

/// A size this large breaks the call nearly by itself, and no product does.
constexpr Int kLeastLoneSize = Int{1} << 29;
/// A pool that wraps by this entry has records of thousands of elements, as pages are.
constexpr Int kMostRecords = Int{1} << 20;

/// Weighs one fault that an ordinary call meets.
class Judge {
 public:
  Judge(const Fault& fault, const Candidate& candidate, NameTable& names)
      : fault_(fault),
        candidate_(candidate),
        names_(names),
        program_(fault.program),
        call_(*fault.answer.call),
        grown_(program_[call_.grows]) {}

  bool isClear() const {
    // In Python a tile's size is mostly out of sight, and does not change where a tensor ends.
    const bool isGuessed = uses(fault_.subject, {InputKind::Unknown}) &&
                           !(program_.hasInferredWidths && growsOutermostAxis());
    if (isGuessed || isOfWeights()) return false;
    if (program_[fault_.subject].type.bits < kInt32.bits) return cutsPosition();
    if (fault_.sink.kind != SinkKind::Access || program_.isTruncation(fault_.subject) ||
        call_.firstFailing >= kLeastLoneSize)
      return false;
    if (grown_.kind != InputKind::Table) return hasProduct(&Judge::picksRow) && holdsData();
    // Without a host, most tables turned out to number experts, classes or layers.
    return !hasReason(candidate_.finding, ReasonKind::InferredLaunch) &&
           hasProduct(&Judge::picksRecord);
  }

 private:
  /// A test only chooses between values, so its inputs do not count.
  bool uses(ValueId root, llvm::function_ref<bool(ValueId)> test) const {
    bool found = false;
    Traversal(program_.values)
        .visit(
            root, [&](ValueId id) { return !program_[id].type.isBool(); },
            [&](ValueId id) { found |= program_[id].op == Op::Input && test(id); });
    return found;
  }

  bool uses(ValueId root, std::initializer_list<InputKind> kinds) const {
    return uses(root, [&](ValueId id) { return llvm::is_contained(kinds, program_[id].kind); });
  }

  bool usesGrown(ValueId root) const {
    return uses(root, [&](ValueId id) { return id == call_.grows; });
  }

  bool growsOutermostAxis() const { return grown_.axis.tensor != 0 && grown_.axis.position == 0; }

  bool hasProduct(bool (Judge::*test)(ValueId position, ValueId size) const) const {
    return llvm::any_of(arithmeticOf(program_, fault_.subject), [&](ValueId id) {
      const auto [a, b, unused] = program_[id].operands;
      return program_[id].op == Op::Mul && ((this->*test)(a, b) || (this->*test)(b, a));
    });
  }

  /// A model's parameters do not grow with its input.
  bool isOfWeights() const { return namesWeights(fault_.sink.target) || namesWeights(grown_.name); }

  /// `short(rows - block * 64)`: a tile's side fits 16 bits, and a place in the problem does not.
  bool cutsPosition() const {
    return program_.isTruncation(fault_.subject) && grown_.kind != InputKind::Table &&
           uses(fault_.subject, {InputKind::BlockIndex}) &&
           llvm::any_of(arithmeticOf(program_, program_[fault_.subject].operands[0]),
                        [&](ValueId id) { return program_[id].op == Op::Mul; });
  }

  /// `row * cols`, where `row` comes from the grid and it is the number of rows that grows.
  bool picksRow(ValueId position, ValueId size) const {
    using enum InputKind;
    if (!uses(position, {BlockIndex}) || uses(position, {Table}) ||
        !uses(size, {Parameter, Dimension, Stride, Count, Tunable}))
      return false;
    const WordFacts* words = names_[grown_.name].words;
    return !usesGrown(size) || (words && words->grows() && !isLimitedOnlyByMemory(words->meaning));
  }

  /// `table[i] * stride`: pools of pages and states are made as large as memory allows.
  bool picksRecord(ValueId position, ValueId size) const {
    const auto spansRecord = [&](ValueId id) {
      const WordFacts* words = names_[program_[id].name].words;
      return program_[id].kind == InputKind::Stride ||
             (words && isLimitedOnlyByMemory(words->meaning));
    };
    return usesGrown(position) && !uses(size, {InputKind::Table}) &&
           (call_.firstFailing <= kMostRecords || uses(size, spansRecord));
  }

  /// What is only read may be a weight or a table, unless it has an input's outermost axis.
  bool holdsData() const {
    if (growsOutermostAxis()) return true;
    Traversal written(program_.values);
    for (const Sink& sink : program_.sinks)
      if (sink.direction == Direction::Write && sink.launch == fault_.sink.launch)
        for (const ValueId offset : {sink.value, sink.context})
          if (offset != kNoValue)
            written.visit(
                offset, [&](ValueId id) { return !program_[id].type.isBool(); }, [](ValueId) {});
    return written.saw(fault_.subject);
  }

  const Fault& fault_;
  const Candidate& candidate_;
  NameTable& names_;
  const Program& program_;
  const BreakingCall& call_;
  const Value& grown_;
};

}  // namespace

void doubtUnlessClear(Candidate& candidate, const Fault& fault, NameTable& names,
                      Int largestBuffer) {
  const std::optional<Sample> sample = sampleOf(fault.program.source);
  if (!sample) return;
  const std::optional<BreakingCall>& call = fault.answer.call;
  // The call has buffers that the kernel does not show, so those in sight get half the memory.
  const bool fits = hasReason(candidate.finding, ReasonKind::OrdinarySizes) && call &&
                    call->grows != kNoValue && call->bytes <= largestBuffer / 2;
  if (sample->isOfClearCases && !(fits && Judge(fault, candidate, names).isClear()))
    candidate.finding.reasons.push_back(because(ReasonKind::ThinEvidence));
  else if (!sample->passes())
    candidate.finding.reasons.push_back(
        because(ReasonKind::UnprovenLanguage,
                "in " + std::string(sample->source) + ", only " + std::to_string(sample->real) +
                    " of " + std::to_string(sample->drawn) + " sampled findings were real"));
}

}  // namespace widthlint
