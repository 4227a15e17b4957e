// Inline assembly. An operand in brackets is an address, PTX's integer arithmetic is followed, and
// any other output is unknown. A 64-bit input of code that is not followed may be an offset.

#include "checks/frontend/clang/Lowering.h"
#include "llvm/ADT/StringSwitch.h"

namespace widthlint {

using namespace clang;

namespace {

struct Instruction {
  llvm::SmallVector<llvm::StringRef, 4> name;  ///< "mul", "wide", "s32".
  llvm::SmallVector<llvm::StringRef, 4> operands;
};

std::vector<Instruction> parse(llvm::StringRef text) {
  std::vector<Instruction> instructions;
  for (llvm::StringRef line : llvm::split(text, ';')) {
    line = line.trim(" \t\r\n{}");
    if (line.empty()) continue;
    const size_t end = std::min(line.find_first_of(" \t"), line.size());
    Instruction& instruction = instructions.emplace_back();
    line.take_front(end).split(instruction.name, '.');
    line.drop_front(end).split(instruction.operands, ',', -1, /*KeepEmpty=*/false);
    for (llvm::StringRef& operand : instruction.operands) operand = operand.trim();
  }
  return instructions;
}

/// The number in "%3".
std::optional<size_t> slotOf(llvm::StringRef operand) {
  size_t slot = 0;
  if (!operand.consume_front("%") || operand.consumeInteger(10, slot)) return std::nullopt;
  return slot;
}

std::optional<IntType> typeNamed(llvm::StringRef name) {
  return llvm::StringSwitch<std::optional<IntType>>(name)
      .Case("s32", kInt32)
      .Case("u32", kUInt32)
      .Case("b32", kUInt32)
      .Case("s64", kInt64)
      .Case("u64", kUInt64)
      .Case("b64", kUInt64)
      .Default(std::nullopt);
}

/// What the instruction gives; none unless it is integer arithmetic on known operands.
ValueId compute(Builder& builder, const Instruction& instruction, llvm::ArrayRef<ValueId> slots,
                OriginId origin) {
  std::optional<IntType> type = typeNamed(instruction.name.back());
  const llvm::StringRef mode = instruction.name.size() == 3 ? instruction.name[1] : "lo";
  if (!type || instruction.name.size() > 3) return kNoValue;
  std::vector<ValueId> values;
  for (const llvm::StringRef operand : llvm::drop_begin(instruction.operands)) {
    int64_t number = 0;
    if (const std::optional<size_t> slot = slotOf(operand);
        slot && *slot < slots.size() && slots[*slot] != kNoValue)
      values.push_back(slots[*slot]);
    else if (!operand.getAsInteger(0, number))
      values.push_back(
          builder.constant(number, kInt64.holds(*type) && kInt32.holds(number) ? kInt32 : kInt64));
    else
      return kNoValue;
  }
  const llvm::StringRef name = instruction.name.front();
  if (values.size() == 1 && (name == "mov" || (name == "cvt" && typeNamed(mode)))) return values[0];
  if (mode != "lo" && mode != "wide") return kNoValue;
  if (mode == "wide") type->bits *= 2;
  const std::optional<Op> op = llvm::StringSwitch<std::optional<Op>>(name)
                                   .Case("add", Op::Add)
                                   .Case("sub", Op::Sub)
                                   .Case("mul", Op::Mul)
                                   .Case("mad", Op::Mul)
                                   .Case("shl", Op::Shl)
                                   .Case("min", Op::Min)
                                   .Case("max", Op::Max)
                                   .Default(std::nullopt);
  if (!op || type->bits > kInt64.bits || values.size() != (name == "mad" ? 3U : 2U))
    return kNoValue;
  const ValueId result = builder.binaryIn(*type, *op, values[0], values[1], origin);
  return name == "mad" ? builder.binaryIn(*type, Op::Add, result, values[2], origin) : result;
}

/// The integer that `add p, %0, %1` or `mad p, %1, 4, %0` adds to a pointer, and its unit in bytes.
std::optional<std::pair<ValueId, unsigned>> termOfAddress(const Instruction& instruction,
                                                          llvm::ArrayRef<bool> isPointer,
                                                          llvm::ArrayRef<ValueId> slots) {
  if (instruction.name.front() != "add" && instruction.name.front() != "mad") return std::nullopt;
  bool movesPointer = false;
  ValueId term = kNoValue;
  unsigned unit = 1;
  for (const llvm::StringRef operand : instruction.operands) {
    const size_t slot = slotOf(operand).value_or(slots.size());
    if (slot >= slots.size())
      operand.getAsInteger(0, unit);
    else if (isPointer[slot])
      movesPointer = true;
    else if (term == kNoValue)
      term = slots[slot];
  }
  return movesPointer && term != kNoValue ? std::optional(std::pair(term, unit)) : std::nullopt;
}

}  // namespace

void Lowering::executeAssembly(const GCCAsmStmt* statement) {
  const OriginId origin = originOf(statement);
  std::vector<SymbolicValue> operands;
  std::vector<ValueId> slots;
  llvm::SmallVector<bool> isPointer;
  const auto addOperand = [&](const Expr* expression, bool isRead) {
    operands.push_back(evaluate(expression));
    const SymbolicValue value = isRead ? memory_.load(operands.back()) : SymbolicValue{};
    isPointer.push_back(value.is(SymbolicValue::Kind::Pointer) && value.cell &&
                        !value.cell->isSmall);
    slots.push_back(value.is(SymbolicValue::Kind::Integer) ? value.value : kNoValue);
  };
  const unsigned outputs = statement->getNumOutputs();
  for (unsigned index = 0; index < outputs; ++index)
    addOperand(statement->getOutputExpr(index), statement->isOutputPlusConstraint(index));
  for (const Expr* input : statement->inputs()) addOperand(input, true);

  const std::string text = statement->getAsmString();
  std::vector<ValueId> results = slots;
  bool isFollowed = true;
  std::vector<ValueId> addresses;
  for (const Instruction& instruction : parse(text)) {
    const llvm::StringRef name = instruction.name.front();
    if (isFollowed && (name == "trap" || name == "s_trap" || name == "ud2")) return stop();
    if (const auto term = termOfAddress(instruction, isPointer, slots))
      builder_.addSink({.kind = SinkKind::Access,
                        .value = addresses.emplace_back(term->first),
                        .origin = origin,
                        .elementSize = term->second});
    for (llvm::StringRef operand : instruction.operands) {
      const std::optional<size_t> slot =
          operand.consume_front("[") ? slotOf(operand.ltrim()) : std::nullopt;
      if (!slot || *slot >= slots.size()) continue;
      if (results[*slot] != kNoValue)
        addAddressSink(addresses.emplace_back(results[*slot]), origin);
      if (name != "ld" && name != "prefetch" && operands[*slot].is(SymbolicValue::Kind::Pointer))
        letWrite(operands[*slot], nullptr);
    }
    const std::optional<size_t> target =
        instruction.operands.empty() ? std::nullopt : slotOf(instruction.operands[0]);
    const ValueId result =
        target && *target < outputs ? compute(builder_, instruction, results, origin) : kNoValue;
    isFollowed &= result != kNoValue;
    if (result != kNoValue) results[*target] = result;
  }
  for (const ValueId input : llvm::drop_begin(slots, outputs))
    if (!isFollowed && input != kNoValue && builder_.typeOf(input).isWide() &&
        !llvm::is_contained(addresses, input))
      builder_.addSinkIf(
          "the assembly takes it for an offset",
          {.kind = SinkKind::Size, .value = input, .origin = origin, .target = kOffsets});
  for (unsigned index = 0; index < outputs; ++index) {
    if (!operands[index].is(SymbolicValue::Kind::Place)) continue;
    Cell* cell = operands[index].cell;
    if (isFollowed && results[index] != kNoValue) {
      memory_.store(cell, SymbolicValue::integer(results[index]), origin);
      continue;
    }
    memory_.forget(cell);
    // It may leave an operand that it reads and writes as it was.
    if (slots[index] != kNoValue && !cell->parent())
      memory_.store(cell,
                    SymbolicValue::integer(builder_.select(memory_.truthOf({}), slots[index],
                                                           memory_.integerOf(operands[index]))),
                    origin);
  }
}

}  // namespace widthlint
