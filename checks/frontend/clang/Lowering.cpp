#include "checks/frontend/clang/Lowering.h"

#include "checks/frontend/clang/HiddenPositions.h"
#include "checks/frontend/clang/NegativeStrides.h"
#include "llvm/Support/SaveAndRestore.h"

namespace widthlint {

using namespace clang;

Lowering::Lowering(Unit& unit, const FunctionDecl* entry)
    : unit_(unit),
      entry_(entry),
      builder_(unit.origins.of(entry)),
      types_(unit.context, unit.names, unit.freeIndexTypes) {}

Program Lowering::run() && {
  frame_ = &frames_.emplace_back();
  const FunctionDecl* definition = entry_;
  entry_->hasBody(definition);
  for (const ParmVarDecl* parameter : definition->parameters())
    if (parameter->getIdentifier())
      builder_.edit().parameters.push_back(parameter->getName().str());
  lowerWithFreeParameters(entry_, nullptr);
  // A lambda that was stored or handed on runs somewhere. The list grows as these are lowered.
  for (size_t next = 0; next < closures_.size();) {
    const Closure closure = closures_[next++];
    if (calledLambdas_.contains(closure.lambda->getLambdaClass())) continue;
    builder_.setGuard(closure.guard);
    lowerWithFreeParameters(closure.lambda->getCallOperator(), closure.frame);
  }
  for (const InitialValue& initial : memory_.initialValues())
    tensors_.markListedAxes(initial, unit_.library);
  snapshots_.finish(tensors_);
  memory_.finish();
  markHiddenPositions(builder_.edit());
  return withNegativeStrides(types_.markUnread(std::move(builder_).finish()));
}

void Lowering::lowerWithFreeParameters(const FunctionDecl* function, Frame* closure) {
  if (!function->hasBody(function)) return;
  const GuardId before = builder_.guard();
  const llvm::SaveAndRestore coordinates(coordinates_);
  const llvm::SaveAndRestore grid(grid_);
  const bool wasInKernel = builder_.inKernel();
  const bool isEntry = frames_.size() == 1;
  Frame& frame = openFrame({function}, {.closure = closure}, {});
  std::vector<const InitialValue*> given;
  for (const ParmVarDecl* parameter : function->parameters()) {
    SourceType type = types_.typeOf(parameter, frame.bindings);
    if (type.is(SourceType::Kind::Deduced)) type = types_.freeType(parameter->getName(), type);
    Cell* cell = memory_.given(type, parameter->getNameAsString(), unit_.origins.of(parameter),
                               InputKind::Parameter);
    cell->isShared = parameter->getType()->isReferenceType();
    cell->isConstant = parameter->getType().getNonReferenceType().isConstQualified();
    frame.variables[parameter] = cell;
    given.push_back(cell->initial);
    if (isEntry) addAliasable(parameter->getType(), cell);
  }
  if (isEntry && isa<CXXMethodDecl>(function)) {
    const llvm::SaveAndRestore scope(frame_, &frame);
    given.push_back(self()->initial);
    assumeInvariants(cast<CXXMethodDecl>(function));
  }
  SymbolicValue result;
  if (function->hasAttr<CUDAGlobalAttr>()) {
    const OriginId origin = unit_.origins.of(function);
    enterKernel({.origin = origin}, function);
    executeKernel(frame);
  } else if (enterWithoutLaunch(frame) && isKernel(function)) {
    executeKernel(frame);
  } else {
    result = memory_.load(executeFrame(frame));
    noteEscape(result);
    if (result.is(SymbolicValue::Kind::Integer))
      escape(result.value, function->getNameAsString(), unit_.origins.of(function));
    else if (result.is(SymbolicValue::Kind::Place) && closure)
      memory_.forEachWritten(result.cell, [&](Cell& part, ValueId value) {
        escape(value, part.name, unit_.origins.of(function));
      });
  }
  if (isEntry) recordInterface(frame, given, result);
  if (!wasInKernel) builder_.leaveKernel();
  builder_.setGuard(before);
}

OriginId Lowering::originOf(const Stmt* statement) {
  if (frame_->standsAt != kNoOrigin) return frame_->standsAt;
  return unit_.origins.of(statement, frame_->function);
}

OriginId Lowering::originOf(const Decl* declaration) {
  if (!declaration || unit_.origins.isThirdParty(declaration->getLocation())) return kNoOrigin;
  return unit_.origins.of(declaration);
}

SymbolicValue Lowering::unknown(const SourceType& type, const Expr* source, InputKind kind) {
  if (type.is(SourceType::Kind::Void) || type.is(SourceType::Kind::Real)) return {};
  // The name appears in messages, so a long expression is shortened.
  constexpr size_t kMostLetters = 48;
  std::string name = source ? unit_.origins.spell(source) : "";
  if (name.size() > kMostLetters) name = name.substr(0, name.find_first_of("(<[ ")) + "(...)";
  return SymbolicValue::place(
      memory_.given(type, std::move(name), source ? originOf(source) : kNoOrigin, kind));
}

void Lowering::branch(ValueId condition, OriginId origin, llvm::function_ref<void(bool)> lowerArm) {
  const GuardId before = builder_.guard();
  std::array<GuardId, 2> ends{};
  for (const bool holds : {true, false}) {
    builder_.setGuard(before);
    if (holds)
      builder_.assume(condition, origin);
    else
      builder_.assumeNot(condition, origin);
    if (builder_.reachable()) lowerArm(holds);
    ends[holds ? 0 : 1] = builder_.guard();
  }
  builder_.setGuard(builder_.join(ends));
}

void Lowering::escape(ValueId value, std::string target, OriginId origin, bool isArgument) {
  if (!builder_.typeOf(value).isBool() && origin != kNoOrigin)
    builder_.addSink({.kind = SinkKind::Size,
                      .value = value,
                      .origin = origin,
                      .target = std::move(target),
                      .isArgument = isArgument});
}

}  // namespace widthlint
