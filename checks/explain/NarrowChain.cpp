#include "checks/explain/NarrowChain.h"

#include "checks/model/SuspectOffsets.h"
#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

/// Whether the value wraps even for tiny inputs. Such code is most likely meant to: a ring buffer,
/// a rotation, a hash.
bool wrapsAtAnySize(const Fault& fault) {
  // The test gives each input a tiny value, which says nothing if its range starts high.
  constexpr Int kTiny = 3;
  constexpr Int kMostTinyInput = 1024;
  const Excerpt& excerpt = fault.answer.excerpt;
  const auto subject = excerpt.nodeOf.find(fault.subject);
  if (subject == excerpt.nodeOf.end() || !variesAtRunTime(fault.program, fault.subject))
    return false;
  std::map<std::string, Int> inputs;
  for (const Value& node : excerpt.chain.nodes)
    if (node.op == Op::Input) inputs[node.name] = std::clamp(kTiny, node.low, node.high);
  const bool needsLargeInput = dependsOn(fault.program.values, fault.subject, [&](ValueId id) {
    return fault.program[id].op == Op::Input && fault.program[id].low > kMostTinyInput;
  });
  return !needsLargeInput && evaluate(excerpt.chain, inputs)[subject->second].ideal >
                                 fault.program[fault.subject].type.max();
}

/// Whether the statement that computes the value has unsigned arithmetic, which may wrap, and no
/// product of two sizes that would show it to be a size itself.
bool isUnsignedMix(const Program& program, ValueId subject) {
  bool isUnsigned = false;
  bool multipliesSizes = false;
  Traversal(program.values)
      .visit(
          program.skipCopies(subject),
          [&](ValueId id) { return program[id].op != Op::Copy && program[id].type.isNarrow(); },
          [&](ValueId id) {
            const Value& value = program[id];
            isUnsigned |= isComputation(value.op) && !value.type.isSigned;
            multipliesSizes |=
                value.op == Op::Mul && llvm::all_of(operandsOf(value), [&](ValueId factor) {
                  return variesAtRunTime(program, factor);
                });
          });
  return isUnsigned && !multipliesSizes;
}

/// Whether the value multiplies a position that is not just a thread's by a size of the problem.
bool isStrided(const Program& program, ValueId subject) {
  const auto isOfProblem = [&](ValueId factor) {
    return dependsOn(program.values, factor, [&](ValueId id) {
      return program[id].op == Op::Input &&
             !llvm::is_contained({InputKind::Tunable, InputKind::BlockSize, InputKind::ThreadIndex},
                                 program[id].kind);
    });
  };
  return llvm::any_of(arithmeticOf(program, subject), [&](ValueId id) {
    return program[id].op == Op::Mul && llvm::all_of(operandsOf(program[id]), isOfProblem);
  });
}

}  // namespace

NarrowChain narrowChainOf(const Fault& fault) {
  const Program& program = fault.program;
  const Sink& sink = fault.sink;
  const bool mustEndNarrow =
      program[sink.value].type.isNarrow() &&
      (sink.isArgument || (sink.kind == SinkKind::Launch && sink.limit != 0));
  // The chain ends at a later truncation, which is judged by itself once the value is right. Where
  // the result has to be narrow, or only leaves the code, it also ends at a step that makes the
  // value smaller.
  std::unordered_set<ValueId> carriers{fault.subject};
  std::unordered_set<ValueId> beyond;
  bool isReduced = false;
  Traversal(program.values).visit(sink.value, [&](ValueId id) {
    const Op op = program[id].op;
    const bool reduces = op == Op::Div || op == Op::Rem || op == Op::Shr || op == Op::Min;
    for (const ValueId operand : operandsOf(program[id])) {
      if (!carriers.contains(operand)) continue;
      carriers.insert(id);
      isReduced |= op == Op::Rem || op == Op::Shr || op == Op::Or || op == Op::Xor;
      const bool convertsSize = sink.kind == SinkKind::Size && op == Op::Convert &&
                                program[id].type.isNarrow() && !program[id].type.isSigned;
      if (beyond.contains(operand) || program.isTruncation(id) || convertsSize ||
          (reduces && (mustEndNarrow || sink.kind == SinkKind::Size)))
        beyond.insert(id);
    }
  });
  NarrowChain chain{.narrow = fault.answer.narrow,

                    .sink = sink.origin,
                    .kind = sink.kind,
                    .endsWide = !mustEndNarrow && !beyond.contains(sink.value)};
  for (const ValueId id : fault.answer.narrow) {
    if (beyond.contains(id)) continue;
    chain.steps.push_back(program[id]);
    if (mustEndNarrow && id == sink.value)
      chain.obstacle = sink.isArgument ? "the value ends in a 32-bit parameter of code out of sight"
                                       : "the value ends in a grid size, which has 32 bits";
  }
  if ((isReduced || !program[fault.subject].type.isSigned) && wrapsAtAnySize(fault))
    chain.obstacle = "it wraps even for the smallest sizes, so that may be meant";
  if (sink.kind == SinkKind::Size && !chain.obstacle && !program.isTruncation(fault.subject) &&
      (isUnsignedMix(program, fault.subject) ||
       (isReduced && !program[fault.subject].type.isSigned)))
    chain.obstacle =
        "the value only leaves the code, and its unsigned arithmetic may be meant to wrap";
  if (exceptionIn(program, fault.answer) == kMaskIsNotMeant)
    chain.obstacle = "the mask would drop the high bits of a wider value too";
  if (sink.kind == SinkKind::Access && !sink.target.empty()) {
    chain.address = fault.origins.describe(sink.origin).function + " " + sink.target;
    chain.isStrided = isStrided(program, fault.subject);
  }
  return chain;
}

}  // namespace widthlint
