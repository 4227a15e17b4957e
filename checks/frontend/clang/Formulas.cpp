#include "checks/frontend/clang/Lowering.h"
#include "llvm/Support/SaveAndRestore.h"

namespace widthlint {

using namespace clang;
using Kind = Formula::Kind;

Datum Lowering::nameInFormula(const std::string& name, const Call* call, Datum result) {
  if (call) {
    size_t position = 0;
    if (name == "$result") return result;
    if (name == "$count") return Datum::integer(builder_.constant(call->arguments.size(), kInt32));
    if (name == "$this") return call->object ? Datum::place(call->object) : Datum{};
    const bool isArgument = !llvm::StringRef(name).drop_front().getAsInteger(10, position);
    return isArgument && position < call->arguments.size() ? call->arguments[position].datum
                                                           : Datum{};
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
    operands.push_back({evaluateFormula(operand, call, result, wide)});
  // The other arm may name an argument that this call leaves out.
  if (formula.op == Op::Select && operands[0].datum.is(Datum::Kind::Integer))
    if (const std::optional<Int> holds = builder_.constantOf(operands[0].datum.value))
      return operands[*holds != 0 ? 1 : 2].datum;
  const auto objectAt = [&](Datum datum) {
    if (memory_.sortOf(datum).is(Sort::Kind::Pointer)) return dereference(datum, kNoOrigin);
    return datum.is(Datum::Kind::Place) ? datum.cell : unknown({}, nullptr).cell;
  };
  switch (formula.kind) {
    case Kind::Number:
      return Datum::integer(
          builder_.constant(formula.number, kInt32.holds(formula.number) ? kInt32 : kInt64));
    case Kind::Name: return nameInFormula(formula.name, call, result);
    case Kind::Member: return member(objectAt(operands[0].datum), formula.name);
    case Kind::Index: return subscript(operands[0].datum, operands[1].datum, kNoOrigin);
    case Kind::Call:
      if (formula.name == "last_offset" && operands.size() == 1)
        return Datum::integer(tensors_.lastOffset(objectAt(operands[0].datum)->past));
      [[fallthrough]];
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
  const OriginId origin = call && call->expression ? originOf(call->expression) : kNoOrigin;
  if (op == Op::Not) return Datum::integer(builder_.logicalNot(a));
  if (op == Op::Negate) return Datum::integer(builder_.negate(a, origin));
  if (op == Op::Select) return Datum::integer(builder_.select(a, b, c, origin));
  return Datum::integer(wide ? builder_.binaryIn(kInt64, op, a, b, origin)
                             : builder_.binary(op, a, b, origin));
}

void Lowering::checkCaller(const Formula& condition, const Contract& contract) {
  const auto value = [&](const Formula& part) { return evaluateFormula(part, nullptr, {}, true); };
  if (condition.op == Op::And) {
    for (const Formula& part : condition.operands) checkCaller(part, contract);
    return;
  }
  Sink sink{.kind = SinkKind::Size, .origin = frame_->call, .target = contract.text};
  if (isOrdering(condition.op))
    sink.limit = builder_.constantOf(memory_.integerOf(value(condition.operands[1]))).value_or(0) -
                 (condition.op == Op::Less);
  if (sink.limit > 0) {
    sink.value = builder_.convert(memory_.integerOf(value(condition.operands[0])), kInt64);
  } else {
    sink.limit = 1;
    sink.value = builder_.select(memory_.truthOf(value(condition)), builder_.constant(1, kInt64),
                                 builder_.constant(2, kInt64));
  }
  builder_.addSink(std::move(sink));
}

void Lowering::applyContractsBefore(SourceLocation location) {
  location = unit_.context.getSourceManager().getExpansionLoc(location);
  llvm::ArrayRef<Contract>& pending = frame_->pendingContracts;
  while (!pending.empty() && pending.front().location < location) {
    const Contract& contract = pending.consume_front();
    const llvm::SaveAndRestore reading(contract_, &contract);
    if (frame_->call != kNoOrigin) checkCaller(contract.condition, contract);
    builder_.assume(memory_.truthOf(evaluateFormula(contract.condition, nullptr, {}, true)),
                    kNoOrigin);
  }
}

}  // namespace widthlint
