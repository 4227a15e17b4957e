#include "checks/frontend/clang/models/Sums.h"

#include "checks/frontend/clang/Lowering.h"
#include "checks/model/Totals.h"
#include "checks/model/Traversal.h"

namespace widthlint {

using namespace clang;
using Kind = SourceType::Kind;

namespace {

const FunctionDecl* calleeOf(const Call& call) {
  const auto* written = dyn_cast_or_null<CallExpr>(call.expression);
  return written ? written->getDirectCallee() : nullptr;
}

/// Whether a name on the way to `id` is that of an item of `container`, other than `except`.
bool isItemOf(const Program& program, ValueId id, llvm::StringRef container, llvm::StringRef except,
              int selections) {
  for (;; id = program[id].operands[0]) {
    llvm::StringRef name = program[id].name;
    if (name != except && name.consume_front(container) &&
        (name.starts_with('[') || name == ".back()"))
      return true;
    if (program[id].op != Op::Copy && program[id].op != Op::Convert) break;
  }
  return program[id].op == Op::Select && selections > 0 &&
         llvm::any_of(operandsOf(program[id]).subspan(1), [&](ValueId arm) {
           return isItemOf(program, arm, container, except, selections - 1);
         });
}

/// The widths of `c10::ScalarType`'s `Short` and `Int`, which an 8-bit enumeration numbers 2 and 3.
std::optional<IntType> narrowScalarType(const Builder& builder, ValueId id) {
  if (builder.typeOf(id).bits != 8) return std::nullopt;
  const std::optional<Int> number = builder.constantOf(id);
  if (number == 2) return IntType{16, true};
  return number == 3 ? std::optional(kInt32) : std::nullopt;
}

}  // namespace

/// A sum or a product of any size, as an accumulator of that type keeps it.
SymbolicValue Sums::totalIn(IntType type, OriginId origin, const Call& call) {
  const ValueId total =
      builder_.input(InputKind::Count, kTotalName, kInt64, lowering_.originOf(call.expression));
  return SymbolicValue::integer(builder_.convert(total, type, origin));
}

/// A 64-bit input or output shows that the totals are meant to pass a narrower accumulator.
void Sums::addTotalsSink(IntType accumulator, llvm::ArrayRef<SourceType> items, OriginId origin,
                         const Call& call) {
  if (accumulator.isNarrow() && llvm::any_of(items, [](const SourceType& item) {
        return item.is(Kind::Integer) && item.integer.isWide() && !item.isGuessed;
      }))
    lowering_.escape(totalIn(accumulator, origin, call).value, kOffsets, origin);
}

/// The accumulator has the type of the initial value, and without one that of the input's items.
SymbolicValue Sums::sumRange(const Call& call, bool writesTotals) {
  std::vector<SourceType> items;
  const Argument* initial = nullptr;
  for (const Argument& argument : call.arguments) {
    const SourceType type = memory_.typeOf(argument.symbolic);
    if (const FunctionDecl* transform = lowering_.iterators_.unaryFunctionIn(argument.symbolic))
      items.assign(1, lowering_.typeOf(transform->getReturnType()));
    else if (type.is(Kind::Integer) && !items.empty())
      initial = &argument;
    else if (const SourceType item = types_.itemType(type); !item.isOpen())
      items.push_back(item);
  }
  const SymbolicValue result = lowering_.callUnknown(call, calleeOf(call));
  if (items.empty()) return result;
  const SourceType accumulator = initial ? memory_.typeOf(initial->symbolic) : items.front();
  if (!accumulator.is(Kind::Integer)) return result;
  const OriginId origin = initial ? initial->origin : lowering_.originOf(call.expression);
  if (writesTotals) addTotalsSink(accumulator.integer, items, origin, call);
  const bool truncatesItems = items.front().is(Kind::Integer) && items.front().integer.isWide();
  return !writesTotals && truncatesItems ? totalIn(accumulator.integer, origin, call) : result;
}

std::optional<SymbolicValue> Sums::callSum(llvm::StringRef name, Arguments operands,
                                           const Call& call) {
  if (name == "reduces_range" || name == "scans_range")
    return sumRange(call, name == "scans_range");
  if (name == "total_in_type_of" && operands.size() == 1) {
    const SourceType initial = memory_.typeOf(operands[0].symbolic);
    return initial.is(Kind::Integer) ? totalIn(initial.integer, operands[0].origin, call)
                                     : SymbolicValue{};
  }
  if (name == "scans_into" && operands.size() == 2) {
    const SourceType item = types_.itemType(memory_.typeOf(operands[0].symbolic));
    if (item.is(Kind::Integer))
      addTotalsSink(item.integer, types_.itemType(memory_.typeOf(operands[1].symbolic)),
                    lowering_.originOf(call.expression), call);
    return lowering_.callUnknown(call, calleeOf(call));
  }
  if (name == "tensor_of_totals") {
    const SymbolicValue tensor =
        lowering_.unknown(call.result, call.expression, InputKind::Parameter);
    for (const Argument& argument : call.arguments) {
      const SymbolicValue given =
          memory_.typeOf(argument.symbolic).isRecord("optional")
              ? SymbolicValue::place(lowering_.dereference(argument.symbolic, kNoOrigin))
              : argument.symbolic;
      if (!tensor.cell || !memory_.typeOf(given).is(Kind::Integer)) continue;
      if (const std::optional<IntType> type = narrowScalarType(builder_, memory_.integerOf(given)))
        tensor.cell->initial->total =
            totalIn(*type, lowering_.originOf(call.expression), call).value;
    }
    return tensor;
  }
  if (name != "last_total" || !call.object) return std::nullopt;
  const ValueId total = call.object->initial->total;
  return total == kNoValue || call.result.is(Kind::Real) ? lowering_.rememberedResult(call)
                                                         : SymbolicValue::integer(total);
}

/// The container hides that the sum is carried from one iteration to the next, as a counter is.
void Sums::noteRunningTotal(const Cell& container, const Cell* written, SymbolicValue value) {
  constexpr int kMostSelections = 3;
  value = memory_.load(value);
  if (variables_.loopDepth() == 0 || container.isSmall || container.name.empty() ||
      !value.is(SymbolicValue::Kind::Integer))
    return;
  const Program& program = builder_.program();
  const Value sum = program[program.skipConversions(value.value)];
  if (sum.op != Op::Add || !sum.type.isNarrow()) return;
  const auto isEarlierTotal = [&](ValueId id) {
    return isItemOf(program, id, container.name, written ? written->name : "", kMostSelections);
  };
  auto [earlier, step, unused] = sum.operands;
  if (isEarlierTotal(step)) std::swap(earlier, step);
  if (!isEarlierTotal(earlier) || isEarlierTotal(step) || builder_.constantOf(step)) return;
  lowering_.escape(builder_.add({.op = Op::Counter,
                                 .type = sum.type,
                                 .operands = {step, step, variables_.openLoops().back()},
                                 .origin = sum.origin,
                                 .name = container.name + "[]"}),
                   kOffsets, sum.origin);
}

}  // namespace widthlint
