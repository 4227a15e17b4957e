#include "checks/model/SuspectOffsets.h"

#include "checks/model/Traversal.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

constexpr const char* kIsNoHash = "the exclusive or permutes an offset, and makes no hash";
constexpr const char* kPointsInside = "the pointer has elements before it";
/// Every access is searched, and a term is rarely nested deeper in its offset.
constexpr int kMostSteps = 4;

bool usesKind(const Program& program, ValueId root, bool (*test)(InputKind)) {
  return dependsOn(program.values, root, [&](ValueId id) {
    return program[id].op == Op::Input && test(program[id].kind);
  });
}

bool isTable(InputKind kind) { return kind == InputKind::Table; }

/// Whether a term of the sum `id` is a narrow `row * cols`. An odd constant may be a hash's.
bool hasStridedTerm(const Program& program, ValueId id, int steps = kMostSteps) {
  const Value& value = program[program.skipConversions(id)];
  if (value.op == Op::Add && steps > 0)
    return llvm::any_of(operandsOf(value),
                        [&](ValueId term) { return hasStridedTerm(program, term, steps - 1); });
  const auto isOdd = [&](ValueId factor) {
    return program.constantOf(program.skipConversions(factor)).value_or(0) % 2 != 0;
  };
  return value.op == Op::Mul && value.type.isNarrow() && llvm::none_of(operandsOf(value), isOdd) &&
         usesKind(program, id, isCoordinate) && !usesKind(program, id, isTable);
}

/// An unsigned `position - size`, where the position owes nothing to any size.
bool stepsBack(const Program& program, ValueId id) {
  const Value& value = program[id];
  if (value.op != Op::Sub || value.type != kUInt32) return false;
  const auto [position, size, unused] = value.operands;
  const auto isSize = [](InputKind kind) {
    return !isGridIndex(kind) && kind != InputKind::BlockSize;
  };
  return isFromCaller(program[program.skipConversions(size)].kind) &&
         !usesKind(program, position, isSize) && usesKind(program, position, isGridIndex);
}

struct Suspect {
  ValueId value;
  const char* exception;
};

void findReducedProducts(const Program& program, ValueId id, int steps,
                         std::vector<Suspect>& found) {
  const Value& value = program[program.sourceOf(id)];
  if ((value.op == Op::Add || value.op == Op::Mul) && steps > 0)
    for (const ValueId operand : operandsOf(value))
      findReducedProducts(program, operand, steps - 1, found);
  // A smaller mask makes a ring, for which the low bits are all that counts.
  if (value.op == Op::And)
    for (const unsigned side : {0, 1})
      if (const auto mask = program.constantOf(value.operands[side]);
          (mask == kInt32.max() || mask == kUInt32.max()) &&
          hasStridedTerm(program, value.operands[1 - side]))
        found.push_back({value.operands[1 - side], kMaskIsNotMeant});
  if (value.op != Op::Rem && value.op != Op::Shr) return;
  const Int modulus = value.op == Op::Rem ? program.constantOf(value.operands[1]).value_or(0) : 0;
  const Value& mixed = program[program.skipConversions(value.operands[0])];
  if (mixed.op != Op::Xor || (modulus > 0 && (modulus & (modulus - 1)) == 0)) return;
  for (const ValueId operand : operandsOf(mixed))
    if (hasStridedTerm(program, operand)) found.push_back({operand, kIsNoHash});
}

/// `offset >= 0` or `offset < 0`, for a signed 64-bit offset.
bool testsSign(const Program& program, const Sink& sink) {
  if (sink.kind != SinkKind::BoundsTest || program[sink.value].type != kInt64) return false;
  const Value& test = program[program.skipNots(sink.context)];
  return isOrdering(test.op) && program.constantOf(test.operands[test.op == Op::Less]) == 0;
}

}  // namespace

void addSinksForSuspectOffsets(Builder& builder) {
  Program& program = builder.edit();
  std::vector<Suspect> found;
  for (size_t index = 0, count = program.sinks.size(); index < count; ++index) {
    if (program.sinks[index].kind != SinkKind::Access) continue;
    const ValueId offset = program.sinks[index].value;
    found.clear();
    findReducedProducts(program, offset, kMostSteps, found);
    if (stepsBack(program, program.sourceOf(offset))) found.push_back({offset, kPointsInside});
    for (const auto [value, exception] : found) {
      Sink sink = program.sinks[index];
      builder.setGuard(sink.guard);
      builder.assume(builder.exception(exception), kNoOrigin);
      sink.value = value;
      sink.guard = builder.guard();
      program.sinks.push_back(std::move(sink));
    }
  }
}

bool expectsNegative(const Program& program, const Sink& sink, ValueId subject) {
  if (program[subject].type != kUInt32) return false;
  // The order of a table's entries is not known.
  if (testsSign(program, sink))
    return program.sourceOf(sink.value) == subject && !usesKind(program, subject, isTable);
  if (sink.kind != SinkKind::Access || !stepsBack(program, subject)) return false;
  const ValueId size = program.skipConversions(program[subject].operands[1]);
  if (sink.context != kNoValue &&
      dependsOn(program.values, sink.context, [&](ValueId id) { return id == size; }))
    return true;
  for (GuardId id = sink.guard; id != kAlways; id = program.guards[id].parent)
    if (program[program.guards[id].condition].name == kPointsInside) return true;
  return false;
}

}  // namespace widthlint
