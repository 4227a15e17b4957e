// Recursive calls. One expansion, with free values for the arguments that change, stands for all
// the deeper ones.

#include "checks/frontend/clang/Lowering.h"

namespace widthlint {

using namespace clang;

namespace {

/// A recursion on constants or on template arguments is followed exactly, this many calls deep and
/// for this many expressions of the program. Then its arguments are free.
constexpr size_t kMostExactDepth = 8;
constexpr size_t kMostStepsForExactCalls = 50'000;

}  // namespace

std::optional<SymbolicValue> Lowering::callRecursively(Member callee, const Callable& callable,
                                                       Call& call) {
  const auto* function = cast<FunctionDecl>(callee.declaration);
  std::vector<const Frame*> running;
  for (const Frame* active = frame_; active; active = active->caller)
    if (active->function && patternOf(active->function) == patternOf(function))
      running.push_back(active);
  if (running.empty() || !function->getBody()) return std::nullopt;
  const Frame& latest = *running.front();

  std::vector<size_t> changed;
  bool changesConstants = true;
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    if (!memory_.typeOf(argument.symbolic).is(SourceType::Kind::Integer)) continue;
    const ValueId value = memory_.integerOf(argument.symbolic);
    const ValueId before = index < latest.arguments.size() ? latest.arguments[index] : kNoValue;
    if (before != kNoValue ? memory_.isSame(value, before) : latest.standsForRecursion) continue;
    changed.push_back(index);
    changesConstants &= builder_.constantOf(value).has_value();
  }
  const bool isOtherInstance = latest.function->getCanonicalDecl() != function->getCanonicalDecl();
  const bool isExact =
      (isOtherInstance || (changesConstants && !changed.empty() && latest.depth > 1)) &&
      !latest.standsForRecursion && running.size() < kMostExactDepth &&
      steps_ < kMostStepsForExactCalls;
  // A function that is its program's entry already has free arguments.
  const bool isFree = latest.call == kNoOrigin && latest.arguments.empty() && !isOtherInstance;
  if (!isExact && (latest.standsForRecursion || isFree)) {
    if (!isFree && (!changed.empty() || isOtherInstance)) unit_.cutOff.insert(function);
    call.isAccountedFor = true;
    return callUnknown(call, function);
  }
  Call general = call;
  if (!isExact) {
    for (const size_t index : changed) {
      Argument& argument = general.arguments[index];
      const ParmVarDecl* parameter =
          index < function->getNumParams() ? function->getParamDecl(index) : nullptr;
      offerAsSize(argument, parameter, call);
      if (parameter && parameter->getType()->isLValueReferenceType() &&
          argument.symbolic.is(SymbolicValue::Kind::Place) &&
          !parameter->getType()->getPointeeType().isConstQualified())
        memory_.forget(argument.symbolic.cell, InputKind::Parameter);
      else
        argument.symbolic = SymbolicValue::place(memory_.given(
            memory_.typeOf(argument.symbolic), parameter ? parameter->getNameAsString() : "",
            argument.origin, InputKind::Parameter));
    }
  }
  const GuardId before = builder_.guard();
  Frame& frame = openFrame(callee, callable, general);
  frame.standsForRecursion = !isExact;
  if (!isExact)
    for (const size_t index : changed) frame.arguments[index] = kNoValue;
  bindParameters(frame, general);
  const SymbolicValue result = executeFrame(frame);
  // What it tested of the free arguments says nothing of the real ones.
  if (!isExact) builder_.setGuard(before);
  return result;
}

}  // namespace widthlint
