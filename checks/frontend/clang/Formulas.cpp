// The formulas of contracts and of functions' descriptions, as values of the program.

#include "checks/frontend/clang/Lanes.h"
#include "checks/frontend/clang/Lowering.h"
#include "checks/model/Contracts.h"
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
  llvm::function_ref<Cell*(Datum)> objectAt;
  llvm::function_ref<Datum(const Sort&)> unknown;
  llvm::function_ref<Datum(Datum, Datum)> subscript;
  OriginId origin;

  std::optional<Datum> call(llvm::StringRef name, llvm::ArrayRef<Argument> arguments) const {
    if (arguments.size() == 1) {
      const Datum only = arguments[0].datum;
      if (name == "last_offset") return Datum::integer(tensors.lastOffset(objectAt(only)->past));
      if (name == "fills_its_span") return Datum::integer(tensors.isDense(objectAt(only)->past));
      if (name == "new_tensor_like") return newTensorLike(*objectAt(only));
      if (name == "in_another_lane") return shuffled(memory.load(only));
    } else if (arguments.size() == 2) {
      if (name == "cut_to_bits") return cut(arguments[0].datum, arguments[1].datum);
      if (name == "row_at_offset") return rowAt(*objectAt(arguments[0].datum), arguments[1].datum);
    }
    return std::nullopt;
  }

 private:
  Datum newTensorLike(const Cell& tensor) const {
    const Datum copy = unknown(tensor.sort);
    if (copy.cell) tensors.shareDimensions(copy.cell->past, tensor.past);
    return copy;
  }

  Datum rowAt(Cell& tensor, Datum offset) const {
    const Datum row = subscript(memory.pointerOf(Datum::place(&tensor)), offset);
    if (row.is(Datum::Kind::Place)) tensors.dropFirstAxis(row.cell->past, tensor.past);
    return row;
  }

  Datum shuffled(Datum value) const {
    if (!value.is(Datum::Kind::Integer)) return value;
    const ValueId other = inAnotherLane(builder, value.value);
    if (other != kNoValue) return Datum::integer(other);
    const Datum unread = unknown(memory.sortOf(value));
    unread.cell->past->isUnread = true;
    return unread;
  }

  /// It keeps the sign of its type.
  Datum cut(Datum datum, Datum width) const {
    const ValueId value = memory.integerOf(datum);
    const IntType type = promoted(builder.typeOf(value));
    const Int bits = builder.constantOf(memory.integerOf(width)).value_or(0);
    if (bits < 2 || bits > type.bits) return {};
    const ValueId kept =
        builder.convert(value, {static_cast<uint8_t>(bits), type.isSigned}, origin);
    return Datum::integer(builder.convert(kept, type));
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

Datum Lowering::nameInFormula(const std::string& name, const Call* call, Datum result) {
  if (call) {
    if (name == "$result")
      return result.is(Datum::Kind::Nothing) ? rememberedResult(*call) : result;
    if (name == "$count") return Datum::integer(builder_.constant(writtenArguments(*call), kInt32));
    if (name == "$this") return call->object ? Datum::place(call->object) : Datum{};
    const Argument* argument = argumentNamed(name, call);
    return argument ? argument->datum : Datum{};
  }
  const auto isNamed = [&](const NamedDecl* each) {
    return each->getIdentifier() && each->getName() == name;
  };
  if (Cell* variable = variableNamed(isNamed)) return Datum::place(variable);
  if (name == "blockDim" || name == "gridDim" || name == "blockIdx" || name == "threadIdx")
    return Datum::place(memory_.given({}, name, kNoOrigin, InputKind::Parameter));
  if (const FunctionTemplateDecl* generic =
          patternOf(frame_->function)->getDescribedFunctionTemplate()) {
    const TemplateArgumentList* arguments = frame_->function->getTemplateSpecializationArgs();
    for (const auto [index, parameter] : llvm::enumerate(*generic->getTemplateParameters())) {
      if (!isNamed(parameter) || !isa<NonTypeTemplateParmDecl>(parameter)) continue;
      if (!arguments || arguments->get(index).getKind() != TemplateArgument::Integral)
        return templateValue(cast<NonTypeTemplateParmDecl>(parameter));
      return Datum::integer(
          builder_.constant(arguments->get(index).getAsIntegral().getExtValue(), kInt64));
    }
  }
  if (isa<CXXMethodDecl>(frame_->function) && types_.fieldOf(self()->sort, name).declaration)
    return member(self(), name);
  for (const NamedDecl* declaration : unit_.names[name])
    if (const auto* variable = dyn_cast<VarDecl>(declaration))
      return Datum::place(global(variable, nullptr));
  unit_.contracts.reject(contract_->location, "'" + name + "' is not a variable here");
  return {};
}

/// Names are the arguments of `call`, or without one the variables in scope. If `wide`, arithmetic
/// has 64 bits; otherwise the operands' own types.
Datum Lowering::evaluateFormula(const Formula& formula, const Call* call, Datum result, bool wide) {
  std::vector<Argument> operands;
  operands.reserve(formula.operands.size());
  for (const Formula& operand : formula.operands)
    operands.push_back(
        {evaluateFormula(operand, call, result, wide), originOfArgument(operand, call)});
  // The other arm may name an argument that this call leaves out.
  if (formula.op == Op::Select && operands[0].datum.is(Datum::Kind::Integer))
    if (const std::optional<Int> holds = builder_.constantOf(operands[0].datum.value))
      return operands[*holds != 0 ? 1 : 2].datum;
  const auto objectAt = [&](Datum datum) {
    if (memory_.sortOf(datum).is(Sort::Kind::Pointer)) return dereference(datum, kNoOrigin);
    return datum.is(Datum::Kind::Place) ? datum.cell : unknown({}, nullptr).cell;
  };
  // A subscript is no call expression, and has its place on its argument.
  OriginId origin = call && !call->arguments.empty() ? call->arguments.front().origin : kNoOrigin;
  if (call && call->expression) origin = originOf(call->expression);
  switch (formula.kind) {
    case Kind::Number:
      return Datum::integer(
          builder_.constant(formula.number, kInt32.holds(formula.number) ? kInt32 : kInt64));
    case Kind::Name: return nameInFormula(formula.name, call, result);
    case Kind::Member: return member(objectAt(operands[0].datum), formula.name);
    case Kind::Index: return subscript(operands[0].datum, operands[1].datum, kNoOrigin);
    case Kind::Call: {
      const auto fresh = [&](const Sort& sort) {
        return unknown(sort, call ? call->expression : nullptr, InputKind::Parameter);
      };
      const auto access = [&](Datum base, Datum index) { return subscript(base, index, origin); };
      const BuiltIns builtIns{builder_, memory_, tensors_, objectAt, fresh, access, origin};
      if (const std::optional<Datum> value = builtIns.call(formula.name, operands)) return *value;
      if (formula.name == "new_tensor_of" && operands.size() == 1 && call) {
        offerAsSize({operands[0].datum, origin}, nullptr, *call);
        return unknown(call->result, call->expression);
      }
      if (call)
        for (const auto library : {&Lowering::callIterating, &Lowering::callSum,
                                   &Lowering::callLayoutMaker, &Lowering::callView})
          if (const std::optional<Datum> value = (this->*library)(formula.name, operands, *call))
            return *value;
      [[fallthrough]];
    }
    case Kind::Method: {
      Call inner{.name = formula.name, .arguments = operands};
      Callable callable;
      if (formula.kind == Kind::Method) {
        inner.object = objectAt(operands[0].datum);
        inner.arguments.erase(inner.arguments.begin());
        for (const Member& method :
             types_.membersOf(inner.object->sort, &unit_.context.Idents.get(formula.name)))
          if (inner.object->sort.record && method.declaration->getAsFunction())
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
    const Datum datum = memory_.load(operand.datum);
    const bool isTruth =
        op == Op::Not || op == Op::And || op == Op::Or || (op == Op::Select && index == 0);
    if (!isTruth && !datum.is(Datum::Kind::Integer) &&
        !(datum.is(Datum::Kind::Place) && datum.cell->sort.isOpen()))
      return {};
    values[index] = isTruth ? memory_.truthOf(datum) : memory_.integerOf(datum);
  }
  const auto [a, b, c] = values;
  if (op == Op::Not) return Datum::integer(builder_.logicalNot(a));
  if (op == Op::Negate) return Datum::integer(builder_.negate(a, origin));
  if (op == Op::Select) return Datum::integer(builder_.select(a, b, c, origin));
  return Datum::integer(wide ? builder_.binaryIn(kInt64, op, a, b, origin)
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
