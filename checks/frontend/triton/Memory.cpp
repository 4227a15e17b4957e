#include "checks/frontend/triton/Memory.h"

#include "checks/model/Traversal.h"
#include "llvm/ADT/StringRef.h"

namespace widthlint::triton {
namespace {

ptrdiff_t sharedSteps(const Pointer& a, const Pointer& b) {
  return std::ranges::mismatch(a.steps, b.steps).in1 - a.steps.begin();
}

/// The kernel that writes a table never uses its entries, so only the name shows what they are.
bool namesIndices(llvm::StringRef buffer) {
  buffer.consume_back_insensitive("_ptr");
  return isOneOf(buffer.rsplit('_').second.lower(), {"idx", "ids", "indices", "offsets"}) ||
         buffer.ends_with_insensitive("id_map") || buffer.ends_with_insensitive("routing_map");
}

}  // namespace

bool isLoadedData(const Program& program, ValueId value) {
  return dependsOn(program.values, value, [&](ValueId id) {
    return program[id].op == Op::Input && program[id].kind == InputKind::Table;
  });
}

Pointer Memory::start(std::string name, DataType type, ValueId valuesBelow) {
  return {std::move(name), type, valuesBelow, arithmetic_.literal(0).id};
}

Pointer Memory::advance(Pointer pointer, Integer offset, OriginId origin) {
  if (!offset.isPython && !builder_.constantOf(offset.id))
    pointer.steps.push_back({offset.id, pointer.total, builder_.truth(true), origin});
  const ValueId wide = builder_.convert(offset.id, kInt64);
  pointer.total = builder_.constantOf(pointer.total) == 0
                      ? wide
                      : builder_.binary(Op::Add, pointer.total, wide);
  return pointer;
}

Pointer Memory::merge(ValueId condition, const Pointer& ifTrue, const Pointer& ifFalse) {
  Pointer merged = ifTrue;
  if (ifTrue.type != ifFalse.type) merged.type = {};
  if (ifTrue.valuesBelow != ifFalse.valuesBelow) merged.valuesBelow = kNoValue;
  if (ifTrue.span != ifFalse.span) merged.span = kNoValue;
  merged.total = builder_.select(condition, ifTrue.total, ifFalse.total);
  const ptrdiff_t shared = sharedSteps(ifTrue, ifFalse);
  merged.steps.resize(shared);
  const auto append = [&](const Pointer& arm, ValueId taken) {
    for (Pointer::Step step : std::span(arm.steps).subspan(shared)) {
      step.taken = builder_.both(taken, step.taken);
      merged.steps.push_back(step);
    }
  };
  append(ifTrue, condition);
  append(ifFalse, builder_.logicalNot(condition));
  return merged;
}

ValueId Memory::exact(ValueId id, unsigned& budget) {
  const Op op = builder_[id].op;
  const auto [a, b, unused] = builder_[id].operands;
  if (budget == 0) return builder_.convert(id, kInt64);
  --budget;
  if (op == Op::Copy || op == Op::Convert) return exact(a, budget);
  if (op != Op::Add && op != Op::Sub && op != Op::Mul) return builder_.convert(id, kInt64);
  const ValueId left = exact(a, budget);
  return builder_.binaryIn(kInt64, op, left, exact(b, budget));
}

bool Memory::isJudged(const Key& key) const {
  const auto found = judged_.find(key);
  if (found == judged_.end()) return false;
  GuardId id = builder_.guard();
  for (; id != kAlways && !found->second.contains(id);) id = builder_.program().guards[id].parent;
  return found->second.contains(id);
}

void Memory::access(const Pointer& pointer, ValueId mask, OriginId maskOrigin,
                    Direction direction) {
  if (!builder_.reachable()) return;
  tensors_.noteAccess(pointer.total);
  std::vector<Pointer::Step> fresh;
  for (const Pointer::Step& step : pointer.steps) {
    const Key key{step.offset, step.taken, mask};
    if (isJudged(key) || isJudged({step.offset, step.taken, builder_.truth(true)}) ||
        arithmetic_.outcome(step.taken) == false)
      continue;
    judged_[key].insert(builder_.guard());
    fresh.push_back(step);
  }
  if (fresh.empty()) return;
  const GuardId outside = builder_.guard();
  builder_.assume(mask, maskOrigin);
  const GuardId masked = builder_.guard();
  for (const Pointer::Step& step : fresh) {
    builder_.assume(step.taken, kNoOrigin);
    // A loaded index means an element of the tensor, so a guard on its size covers the index too.
    if (pointer.span != kNoValue && isLoadedData(builder_.program(), step.offset)) {
      unsigned budget = 256;
      builder_.assume(builder_.binary(Op::Less, exact(step.offset, budget), pointer.span),
                      kNoOrigin);
    }
    builder_.addSink({.kind = SinkKind::Access,
                      .value = step.offset,
                      .origin = step.origin,
                      .elementSize = pointer.type.bytes,
                      .target = pointer.name,
                      .context = builder_.constantOf(step.before) == 0 ? kNoValue : step.before,
                      .direction = direction});
    builder_.setGuard(masked);
  }
  builder_.setGuard(outside);
}

void Memory::accessSince(const Pointer& earlier, Pointer pointer) {
  pointer.steps.erase(pointer.steps.begin(), pointer.steps.begin() + sharedSteps(earlier, pointer));
  access(pointer, builder_.truth(true), kNoOrigin);
}

void Memory::markIndexTables(Program& program) {
  std::set<std::string> indices;
  Traversal traversal(program.values);
  for (const Sink& sink : program.sinks)
    if (sink.kind == SinkKind::Access)
      traversal.visit(
          sink.value, [&](ValueId id) { return !program[id].type.isBool(); },
          [&](ValueId id) {
            if (program[id].op == Op::Input) indices.insert(program[id].name);
          });
  for (Sink& sink : program.sinks)
    sink.readsIndices = indices.contains(elementOf(sink.target)) || namesIndices(sink.target);
}

}  // namespace widthlint::triton
