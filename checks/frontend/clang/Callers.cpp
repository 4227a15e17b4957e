#include "checks/frontend/clang/Lowering.h"

namespace widthlint {

using namespace clang;

void Lowering::recordCall(const Call& call, const FunctionDecl* callee) {
  if (!unit_.linkage || !callee || callee->hasBody() || builder_.inKernel() ||
      !builder_.reachable() || unit_.origins.isThirdParty(callee->getLocation()))
    return;
  std::string name = linkNameOf(callee);
  if (name.empty()) return;
  recorder_.beginCall(std::move(name));
  for (const auto [index, argument] : llvm::enumerate(call.arguments))
    if (index < callee->getNumParams())
      recorder_.addArgument(index, argument.datum, argument.origin);
}

Cell* Lowering::cellAt(const Summary::Place& place, Frame& frame) {
  Cell* cell = frame.variables[frame.function->getParamDecl(place.argument)];
  for (const std::string& step : place.path) {
    if (!cell) break;
    const std::optional<Int> position = parseInt(step);
    cell = position ? memory_.element(memory_.pointerOf(Datum::place(cell)).cell,
                                      builder_.constant(*position, kInt64))
                    : member(cell, step).cell;
  }
  return cell;
}

void Lowering::assumeCaller(const Summary& caller, Frame& frame) {
  std::vector<OriginId> origins{kNoOrigin};
  for (Origin origin : llvm::drop_begin(caller.origins)) {
    if (origin.function.empty()) origin.function = frame.function->getNameAsString();
    origins.push_back(unit_.origins.adopt(std::move(origin)));
  }

  // A tensor's sizes are asked for again here, so that the callee gets the same ones.
  std::vector<ValueId> ids(caller.values.size(), kNoValue);
  for (const Summary::Tensor& tensor : caller.tensors) {
    const Cell* cell = tensor.places.empty() ? nullptr : cellAt(tensor.places.front(), frame);
    Past* past = (cell ? cell : memory_.given({}, "", kNoOrigin, InputKind::Parameter))->past;
    past->name = tensor.name;
    for (const auto& [axis, id] : tensor.axes) {
      const Value& size = caller.values[id];
      ids[id] = tensors_.alongAxis(past, size.kind, builder_.constant(axis, kInt64), size.type,
                                   origins[size.origin]);
    }
    if (tensor.count != kNoValue) {
      const Value& size = caller.values[tensor.count];
      const llvm::StringRef name = llvm::StringRef(size.name).substr(size.name.rfind('.') + 1);
      ids[tensor.count] =
          tensors_.count(past, name.rtrim("()"), size.kind, size.type, origins[size.origin]);
    }
    if (tensor.lastOffset != kNoValue) ids[tensor.lastOffset] = tensors_.lastOffset(past);
  }
  for (const auto [id, given] : llvm::zip(ids, caller.values)) {
    if (id != kNoValue) continue;
    Value value = given;
    for (unsigned index = 0; index < operandCount(value.op); ++index)
      value.operands[index] = ids[value.operands[index]];
    value.origin = origins[value.origin];
    id = value.op == Op::Constant ? builder_.constant(value.low, value.type)
                                  : builder_.add(std::move(value));
  }

  for (const auto& [place, value, origin] : caller.bindings) {
    Cell* cell = cellAt(place, frame);
    if (!cell || !(cell->sort.is(Sort::Kind::Integer) || cell->sort.isOpen())) continue;
    if (place.path.empty())
      memory_.store(cell, Datum::integer(ids[value]), origins[origin]);
    else
      cell->past->number = ids[value];
  }
  for (const Guard& guard : caller.guards) {
    if (guard.negated)
      builder_.assumeNot(builder_.logicalNot(ids[guard.condition]), origins[guard.origin]);
    else
      builder_.assume(ids[guard.condition], origins[guard.origin]);
  }
}

}  // namespace widthlint
