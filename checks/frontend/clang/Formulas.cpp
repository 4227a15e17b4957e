// The formulas of contracts and of functions' descriptions, as values of the program.

#include "checks/frontend/clang/Lowering.h"
#include "checks/model/Contracts.h"
#include "checks/model/Lanes.h"
#include "llvm/Support/SaveAndRestore.h"

namespace widthlint {

using namespace clang;
using Kind = Formula::Kind;

namespace {

/// The functions of the formula language that are about tensors and integers.
class BuiltIns {
 public:
  Builder& builder;
  Memory& memory;
  Tensors& tensors;
  llvm::function_ref<Cell*(SymbolicValue)> objectAt;
  llvm::function_ref<SymbolicValue(const SourceType&)> unknown;
  llvm::function_ref<SymbolicValue(SymbolicValue, SymbolicValue)> subscript;
  OriginId origin;

  std::optional<SymbolicValue> call(llvm::StringRef name,
                                    llvm::ArrayRef<Argument> arguments) const {
    if (arguments.size() == 1) {
      const SymbolicValue only = arguments[0].symbolic;
      if (name == "last_offset")
        return SymbolicValue::integer(tensors.lastOffset(objectAt(only)->initial));
      if (name == "fills_its_span")
        return SymbolicValue::integer(tensors.isDense(objectAt(only)->initial));
      if (name == "new_tensor_like") return newTensorLike(*objectAt(only));
      if (name == "in_another_lane") return shuffled(memory.load(only));
    } else if (arguments.size() == 2) {
      if (name == "cut_to_bits") return cut(arguments[0].symbolic, arguments[1].symbolic);
      if (name == "row_at_offset")
        return rowAt(*objectAt(arguments[0].symbolic), arguments[1].symbolic);
    }
    return std::nullopt;
  }

 private:
  SymbolicValue newTensorLike(const Cell& tensor) const {
    const SymbolicValue copy = unknown(tensor.type);
    if (copy.cell) tensors.shareDimensions(copy.cell->initial, tensor.initial);
    return copy;
  }

  SymbolicValue rowAt(Cell& tensor, SymbolicValue offset) const {
    const SymbolicValue row = subscript(memory.pointerOf(SymbolicValue::place(&tensor)), offset);
    if (row.is(SymbolicValue::Kind::Place))
      tensors.dropFirstAxis(row.cell->initial, tensor.initial);
    return row;
  }

  SymbolicValue shuffled(SymbolicValue value) const {
    if (!value.is(SymbolicValue::Kind::Integer)) return value;
    const ValueId other = inAnotherLane(builder, value.value, [&](ValueId input) {
      return builder[input].kind == InputKind::ThreadIndex ||
             builder[input].kind == InputKind::Table;
    });
    if (other != kNoValue) return SymbolicValue::integer(other);
    const SymbolicValue unread = unknown(memory.typeOf(value));
    unread.cell->initial->isUnread = true;
    return unread;
  }

  /// It keeps the sign of its type.
  SymbolicValue cut(SymbolicValue symbolic, SymbolicValue width) const {
    const ValueId value = memory.integerOf(symbolic);
    const IntType type = promoted(builder.typeOf(value));
    const Int bits = builder.constantOf(memory.integerOf(width)).value_or(0);
    if (bits < 2 || bits > type.bits) return {};
    const ValueId kept =
        builder.convert(value, {static_cast<uint8_t>(bits), type.isSigned}, origin);
    return SymbolicValue::integer(builder.convert(kept, type));
  }
};

/// The argument that `$2` stands for.
const Argument* argumentNamed(llvm::StringRef name, const Call* call) {
  size_t position = 0;
  const bool isArgument = call && name.consume_front("$") && !name.getAsInteger(10, position);
  return isArgument && position < call->arguments.size() ? &call->arguments[position] : nullptr;
}

/// Only the real headers declare default arguments, so those do not count.
size_t writtenArguments(const Call& call) {
  const auto* written = dyn_cast_or_null<clang::CallExpr>(call.expression);
  if (!written) return call.arguments.size();
  const size_t defaults =
      llvm::count_if(written->arguments(), llvm::IsaPred<clang::CXXDefaultArgExpr>);
  return call.arguments.size() - std::min(defaults, call.arguments.size());
}

OriginId originOfArgument(const Formula& formula, const Call* call) {
  const Argument* argument =
      formula.kind == Kind::Name ? argumentNamed(formula.name, call) : nullptr;
  return argument ? argument->origin : kNoOrigin;
}

}  // namespace

SymbolicValue Lowering::nameInFormula(const std::string& name, const Call* call,
                                      SymbolicValue result) {
  if (call) {
    if (name == "$result")
      return result.is(SymbolicValue::Kind::Nothing) ? rememberedResult(*call) : result;
    if (name == "$count")
      return SymbolicValue::integer(builder_.constant(writtenArguments(*call), kInt32));
    if (name == "$this") return call->object ? SymbolicValue::place(call->object) : SymbolicValue{};
    const Argument* argument = argumentNamed(name, call);
    return argument ? argument->symbolic : SymbolicValue{};
  }
  const auto isNamed = [&](const NamedDecl* each) {
    return each->getIdentifier() && each->getName() == name;
  };
  if (Cell* variable = variableNamed(isNamed)) return SymbolicValue::place(variable);
  if (name == "blockDim" || name == "gridDim" || name == "blockIdx" || name == "threadIdx")
    return SymbolicValue::place(memory_.given({}, name, kNoOrigin, InputKind::Parameter));
  if (const FunctionTemplateDecl* generic =
          patternOf(frame_->function)->getDescribedFunctionTemplate()) {
    const TemplateArgumentList* arguments = frame_->function->getTemplateSpecializationArgs();
    for (const auto [index, parameter] : llvm::enumerate(*generic->getTemplateParameters())) {
      if (!isNamed(parameter) || !isa<NonTypeTemplateParmDecl>(parameter)) continue;
      if (!arguments || arguments->get(index).getKind() != TemplateArgument::Integral)
        return templateValue(cast<NonTypeTemplateParmDecl>(parameter));
      return SymbolicValue::integer(
          builder_.constant(arguments->get(index).getAsIntegral().getExtValue(), kInt64));
    }
  }
  if (isa<CXXMethodDecl>(frame_->function) && types_.fieldOf(self()->type, name).declaration)
    return member(self(), name);
  for (const NamedDecl* declaration : unit_.names[name])
    if (const auto* variable = dyn_cast<VarDecl>(declaration))
      return SymbolicValue::place(global(variable, nullptr));
  unit_.contracts.reject(contract_->location, "'" + name + "' is not a variable here");
  return {};
}

/// Names are the arguments of `call`, or without one the variables in scope. If `wide`, arithmetic
/// has 64 bits; otherwise the operands' own types.
std::optional<SymbolicValue> Lowering::callModel(llvm::StringRef name, Arguments operands,
                                                 const Call& call) {
  if (auto value = iterators_.callIterating(name, operands, call)) return value;
  if (auto value = sums_.callSum(name, operands, call)) return value;
  if (auto value = stridedTensors_.callLayoutMaker(name, call)) return value;
  return mdspan_.callView(name, call);
}

SymbolicValue Lowering::evaluateFormula(const Formula& formula, const Call* call,
                                        SymbolicValue result, bool wide) {
  std::vector<Argument> operands;
  operands.reserve(formula.operands.size());
  for (const Formula& operand : formula.operands)
    operands.push_back(
        {evaluateFormula(operand, call, result, wide), originOfArgument(operand, call)});
  // The other arm may name an argument that this call leaves out.
  if (formula.op == Op::Select && operands[0].symbolic.is(SymbolicValue::Kind::Integer))
    if (const std::optional<Int> holds = builder_.constantOf(operands[0].symbolic.value))
      return operands[*holds != 0 ? 1 : 2].symbolic;
  const auto objectAt = [&](SymbolicValue symbolic) {
    if (memory_.typeOf(symbolic).is(SourceType::Kind::Pointer))
      return dereference(symbolic, kNoOrigin);
    return symbolic.is(SymbolicValue::Kind::Place) ? symbolic.cell : unknown({}, nullptr).cell;
  };
  // A subscript is no call expression, and has its place on its argument.
  OriginId origin = call && !call->arguments.empty() ? call->arguments.front().origin : kNoOrigin;
  if (call && call->expression) origin = originOf(call->expression);
  switch (formula.kind) {
    case Kind::Number:
      return SymbolicValue::integer(
          builder_.constant(formula.number, kInt32.holds(formula.number) ? kInt32 : kInt64));
    case Kind::Name: return nameInFormula(formula.name, call, result);
    case Kind::Member: return member(objectAt(operands[0].symbolic), formula.name);
    case Kind::Index: return subscript(operands[0].symbolic, operands[1].symbolic, kNoOrigin);
    case Kind::Call: {
      const auto fresh = [&](const SourceType& type) {
        return unknown(type, call ? call->expression : nullptr, InputKind::Parameter);
      };
      const auto access = [&](SymbolicValue base, SymbolicValue index) {
        if (!call || !call->object) return subscript(base, index, origin);
        // A row is another view, and the offset counts the elements that the view's type names.
        const SourceType unit = types_.argumentOf(call->object->type, 0);
        return SymbolicValue::place(iterators_.elementAt(
            advance(base, memory_.integerOf(index), /*backwards=*/false, origin, &unit), origin));
      };
      const BuiltIns builtIns{builder_, memory_, tensors_, objectAt, fresh, access, origin};
      if (const std::optional<SymbolicValue> value = builtIns.call(formula.name, operands))
        return *value;
      if (formula.name == "new_tensor_of" && operands.size() == 1 && call) {
        offerAsSize({operands[0].symbolic, origin}, nullptr, *call);
        return unknown(call->result, call->expression);
      }
      if (call)
        if (const std::optional<SymbolicValue> value = callModel(formula.name, operands, *call))
          return *value;
      [[fallthrough]];
    }
    case Kind::Method: {
      Call inner{.name = formula.name, .arguments = operands};
      Callable callable;
      if (formula.kind == Kind::Method) {
        inner.object = objectAt(operands[0].symbolic);
        inner.arguments.erase(inner.arguments.begin());
        for (const Member& method :
             types_.membersOf(inner.object->type, &unit_.context.Idents.get(formula.name)))
          if (inner.object->type.record && method.declaration->getAsFunction())
            callable.overloads.push_back(method);
      }
      // A description that calls the function that it describes would never end.
      if (frame_->depth > 2 * kUInt32.bits) return {};
      const llvm::SaveAndRestore deeper(frame_->depth, frame_->depth + 1);
      return dispatch(inner, callable);
    }
    case Kind::Operation: break;
  }
  const Op op = formula.op;
  std::array<ValueId, 3> values{};
  for (const auto [index, operand] : llvm::enumerate(operands)) {
    const SymbolicValue symbolic = memory_.load(operand.symbolic);
    const bool isTruth =
        op == Op::Not || op == Op::And || op == Op::Or || (op == Op::Select && index == 0);
    if (!isTruth && !symbolic.is(SymbolicValue::Kind::Integer) &&
        !(symbolic.is(SymbolicValue::Kind::Place) && symbolic.cell->type.isOpen()))
      return {};
    values[index] = isTruth ? memory_.truthOf(symbolic) : memory_.integerOf(symbolic);
  }
  const auto [a, b, c] = values;
  if (op == Op::Not) return SymbolicValue::integer(builder_.logicalNot(a));
  if (op == Op::Negate) return SymbolicValue::integer(builder_.negate(a, origin));
  if (op == Op::Select) return SymbolicValue::integer(builder_.select(a, b, c, origin));
  return SymbolicValue::integer(wide ? builder_.binaryIn(kInt64, op, a, b, origin)
                                     : builder_.binary(op, a, b, origin));
}

void Lowering::applyContractsBefore(SourceLocation location) {
  location = unit_.context.getSourceManager().getExpansionLoc(location);
  llvm::ArrayRef<Contract>& pending = frame_->pendingContracts;
  while (!pending.empty() && pending.front().location < location) {
    const Contract& contract = pending.consume_front();
    const llvm::SaveAndRestore reading(contract_, &contract);
    addContract(builder_, memory_.truthOf(evaluateFormula(contract.condition, nullptr, {}, true)),
                contract.text, frame_->call);
  }
}

}  // namespace widthlint
