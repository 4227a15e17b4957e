// Calls whose callee is neither visible nor described.

#include "checks/config/Words.h"
#include "checks/frontend/clang/Lowering.h"
#include "checks/frontend/clang/Marks.h"

namespace widthlint {

using namespace clang;
using Kind = SourceType::Kind;

namespace {

/// `"%d rows"` or `"{} rows"`: what follows is printed.
bool hasFormat(const Expr* expression) {
  return expression && llvm::any_of(expression->children(), [](const Stmt* child) {
           const auto* operand = dyn_cast_or_null<Expr>(child);
           const auto* text =
               operand ? dyn_cast<StringLiteral>(operand->IgnoreParenImpCasts()) : nullptr;
           return text && text->getCharByteWidth() == 1 &&
                  text->getString().find_first_of("%{ ") != llvm::StringRef::npos;
         });
}

/// The position from which a function takes any number of arguments of any type.
size_t firstVariadic(const FunctionDecl* function) {
  const FunctionDecl* pattern = patternOf(function);
  const auto* pack = llvm::find_if(pattern->parameters(),
                                   [](const ParmVarDecl* each) { return each->isParameterPack(); });
  return pack - pattern->param_begin();
}

bool isWritable(const ParmVarDecl* parameter) {
  const QualType pointee = parameter->getType()->getPointeeType();
  return !pointee.isNull() && !pointee.isConstQualified() &&
         !parameter->getType()->isRValueReferenceType();
}

}  // namespace

/// One result for all calls with the same arguments. `otherResult` allows for those that differ.
SymbolicValue Lowering::rememberedResult(const Call& call) {
  if (call.result.is(Kind::Void) || call.result.is(Kind::Real)) return {};
  std::string key = call.name + "(";
  const auto addKey = [&](SymbolicValue symbolic) {
    symbolic = memory_.load(symbolic);
    if (symbolic.cell) key += std::to_string(reinterpret_cast<uintptr_t>(symbolic.cell->initial));
    if (symbolic.value != kNoValue)
      key += ":" + std::to_string(builder_.program().skipCopies(symbolic.value));
    key += ',';
    return !symbolic.is(SymbolicValue::Kind::Nothing) && !memory_.isText(symbolic);
  };
  bool isRepeatable = !call.object || addKey(SymbolicValue::place(call.object));
  bool isGetter = true;
  for (const Argument& argument : call.arguments) {
    isRepeatable &= addKey(argument.symbolic);
    const SymbolicValue value = memory_.load(argument.symbolic);
    isGetter &= !value.is(SymbolicValue::Kind::Integer) || builder_.constantOf(value.value);
  }
  // What an object says of itself is as free as its fields.
  isGetter &= call.object && call.object->initial->kind != InputKind::Tunable;
  const auto create = [&] {
    return unknown(call.result, call.expression,
                   isGetter ? InputKind::Parameter : InputKind::Unknown);
  };
  if (!isRepeatable) return create();
  if (const auto known = remembered_.find(key); known != remembered_.end()) return known->second;
  const SymbolicValue result = create();
  result.cell->isConstant = true;
  if (call.object) {
    result.cell->initial->partlyListedTensor = call.object->initial->listedTensor;
    result.cell->initial->total = call.object->initial->total;
  }
  return remembered_[key] = result;
}

void Lowering::offerAsSize(const Argument& argument, const ParmVarDecl* parameter,
                           const Call& call) {
  const SymbolicValue value = memory_.load(argument.symbolic);
  if (value.is(SymbolicValue::Kind::Integer))
    escape(value.value,
           parameter && parameter->getIdentifier() ? parameter->getNameAsString()
                                                   : call.lastName().str(),
           argument.origin, /*isArgument=*/true);
  else if (value.cell && (value.is(SymbolicValue::Kind::Place) || value.cell->isSmall))
    memory_.forEachWritten(value.cell, [&](Cell& part, ValueId number) {
      escape(number, part.name, argument.origin);
    });
}

/// The callee may keep a function, and may run a lambda any number of times.
void Lowering::runCallbacks(SymbolicValue symbolic, const Call& call) {
  symbolic = memory_.load(symbolic);
  if (!symbolic.cell) return;
  if (!inspectsKernels(call.lastName())) noteEscape(symbolic);
  for (const Callable& callable : std::vector(symbolic.cell->callables)) {
    if (!callable.closure || !builder_.reachable()) continue;
    const auto* lambda = cast<FunctionDecl>(callable.overloads[0].declaration);
    if (!canExpand(lambda, call)) continue;
    variables_.enterLoop(kNoOrigin);
    builder_.assume(memory_.truthOf({}), kNoOrigin);
    lowerWithFreeParameters(lambda, callable.closure);
    variables_.leaveLoop();
  }
}

/// A library's class is a handle, whose sizes no callee is taken to change.
bool Lowering::isOwnData(const SourceType& type) const {
  return !type.isOpen() &&
         (!type.record || !unit_.origins.isThirdParty(type.record->getLocation()));
}

/// Without a parameter, nothing tells what the callee writes: it may change what the visible code
/// has set, but it is not taken to change the sizes that it is only shown.
void Lowering::letWrite(SymbolicValue symbolic, const ParmVarDecl* parameter, InputKind kind) {
  const SymbolicValue value = memory_.load(symbolic);
  const bool isPointer = value.is(SymbolicValue::Kind::Pointer);
  const auto change = [&](Cell* cell, bool isDeclared) {
    if (cell->isConstant) return;
    if (isDeclared && (isOwnData(cell->type) || cell->type.isRecord("vector")))
      memory_.overwrite(cell, kind);
    else
      memory_.forget(cell, kind);
  };
  if (value.cell) memory_.forgetBehind(value.cell);
  QualType type = parameter ? parameter->getType() : QualType();
  if (symbolic.is(SymbolicValue::Kind::Place) && !symbolic.cell->type.is(Kind::Array)) {
    const bool awaitsValue = value.is(SymbolicValue::Kind::Place)
                                 ? symbolic.cell->initial->content != InitialValue::Content::Given
                             : isPointer ? value.nonNull != kNoValue
                                         : value.is(SymbolicValue::Kind::Integer) &&
                                               builder_.constantOf(value.value).value_or(1) <= 0;
    if (parameter ? type->isReferenceType() && isWritable(parameter) : awaitsValue)
      change(symbolic.cell, parameter != nullptr);
  }
  if (!isPointer || !value.cell || value.cell->isConstant) return;
  if (parameter) {
    type = type.getNonReferenceType();
    const QualType item =
        type->isArrayType() ? unit_.context.getBaseElementType(type) : type->getPointeeType();
    if (!item.isNull() && item.isConstQualified()) return;
  }
  const std::vector<Cell*>& elements = value.cell->elements;
  if (elements.size() == 1 && value.cell->isShared && !elements[0]->isAtVariableIndex &&
      memory_.isSame(elements[0]->index, value.value) &&
      value.cell->initial->content == InitialValue::Content::Given)
    change(elements[0], parameter != nullptr);
  else
    change(value.cell, parameter && value.cell->type.element->is(Kind::Integer));
}

/// The callee may read the argument as a size, run it, or write through it.
void Lowering::handOver(const Argument& argument, const ParmVarDecl* parameter, const Call& call) {
  offerAsSize(argument, parameter, call);
  runCallbacks(argument.symbolic, call);
  letWrite(argument.symbolic, parameter);
}

void Lowering::forgetEffects(const Call& call, const FunctionDecl* declaration) {
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    const bool isDeclared = declaration && index < declaration->getNumParams();
    // What `scanf` and its kin write comes from the user.
    letWrite(argument.symbolic, isDeclared ? declaration->getParamDecl(index) : nullptr,
             declaration && !isDeclared ? InputKind::Parameter : InputKind::Unknown);
  }
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(declaration);
  // A class that lacks the method has it from a missing base, or the overload that calls it was
  // not the one that the compiler would pick. Neither changes the class's own fields.
  const bool isForeign =
      !declaration && call.object && call.object->type.record && isOwnData(call.object->type) &&
      llvm::all_of(call.lastName(), isWordLetter) &&
      types_.membersOf(call.object->type, &unit_.context.Idents.get(call.lastName())).empty();
  if (Cell* object = call.object;
      object && !isForeign && !object->isConstant && !(method && method->isConst())) {
    const bool isCommand = method && call.result.is(Kind::Void);
    const bool ownsItems = object->fields.contains(kLengthField);
    if (isCommand && (isOwnData(object->type) || object->type.isRecord("vector")))
      memory_.overwrite(object);
    else if (isCommand || ownsItems ||
             (method ? isOwnData(object->type)
                     : object->initial->content != InitialValue::Content::Given))
      memory_.forget(object);
    if (isCommand || isOwnData(object->type)) memory_.forgetBehind(object);
  }
  if (!declaration) return;
  const bool isLibrary = unit_.origins.isThirdParty(declaration->getLocation());
  doubtKeptAddresses(call, isLibrary);
  noteKeptArguments(call, declaration, isLibrary);
  if (isLibrary) return;
  std::vector<Cell*> changed;
  for (const auto& [variable, cell] : globals_)
    if (cell->holdsStores && !cell->isConstant &&
        (declaration->hasBody() || cast<VarDecl>(variable)->isExternallyVisible()))
      changed.push_back(cell);
  // The map's order follows addresses, and results must repeat.
  std::ranges::sort(changed, {}, &Cell::birth);
  for (Cell* cell : changed) memory_.forget(cell);
  doubtGlobals(call.lastName());
}

SymbolicValue Lowering::callUnknown(const Call& call, const FunctionDecl* declaration) {
  std::optional<CallSite> site = beginCall(call, declaration);
  const bool isLibrary = declaration && unit_.origins.isThirdParty(declaration->getLocation());
  const bool writesIntegers =
      declaration && llvm::any_of(declaration->parameters(), [](const ParmVarDecl* each) {
        return isWritable(each) && each->getType()->getPointeeType()->isIntegerType();
      });
  const SymbolicValue usual =
      writesIntegers ? unknown(call.result, call.expression) : rememberedResult(call);
  const SymbolicValue result = otherResult(call, declaration, usual.cell).value_or(usual);
  const bool isUndeclared = declaration ? findMark(declaration, kInventedMark) != nullptr
                                        : !call.object && call.expression;
  const bool isCutOff = declaration && !isLibrary && declaration->hasBody() && !call.isAccountedFor;
  if (result.cell && (isUndeclared || isCutOff)) result.cell->initial->isUnread = true;
  if (result.cell && isCutOff) unit_.cutOffCalls.insert(result.cell->origin);

  // The device's instructions, such as atomics and shuffles, take data.
  const bool isInstruction =
      isLibrary && !call.object &&
      declaration->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
      (builder_.inKernel() || isForDevice(declaration) || isForDevice(frame_->function) ||
       call.lastName().starts_with("__"));
  // Any number of values beside some text make a message. Without text they are passed on.
  const bool isMessage = declaration && (declaration->isVariadic() ||
                                         llvm::any_of(call.arguments, [&](const Argument& each) {
                                           return memory_.isText(each.symbolic);
                                         }));
  size_t sizes = isMessage ? firstVariadic(declaration) : call.arguments.size();
  const bool takesData = isInstruction || (isLibrary && isInModel(declaration) && grid_);
  if (takesData || ((!declaration || isUndeclared) && hasFormat(call.expression))) sizes = 0;
  // Text without a format or a space may as well be the name of a kernel.
  const bool mayBePassedOn = isMessage && !takesData && !isUndeclared &&
                             !declaration->hasAttr<FormatAttr>() && !hasFormat(call.expression);
  const Argument* consumer = iterators_.walkRange(call);
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    if (argument.symbolic.is(SymbolicValue::Kind::Place))
      stridedTensors_.indexStrided(argument.symbolic.cell, {}, argument.origin);
    if (index < sizes)
      offerAsSize(argument,
                  declaration && index < declaration->getNumParams()
                      ? declaration->getParamDecl(index)
                      : nullptr,
                  call);
    else if (mayBePassedOn)
      if (const SymbolicValue value = memory_.load(argument.symbolic);
          value.is(SymbolicValue::Kind::Integer) && !builder_.typeOf(value.value).isBool())
        builder_.addSinkIf("'" + call.lastName().str() + "' takes it for a size",
                           {.kind = SinkKind::Size,
                            .value = value.value,
                            .origin = argument.origin,
                            .target = call.lastName().str(),
                            .isArgument = true});
    if (&argument != consumer) runCallbacks(argument.symbolic, call);
  }
  forgetEffects(call, declaration);
  if (site) endCall(std::move(*site), call, declaration, result);
  if (declaration && declaration->isNoReturn() && builder_.reachable()) stop();
  if (result.cell == usual.cell) return result;
  const ValueId differs =
      builder_.exception("two calls of '" + call.lastName().str() + "' give different results");
  const ValueId later = memory_.integerOf(result);
  return SymbolicValue::integer(builder_.select(differs, later, memory_.integerOf(usual)));
}

}  // namespace widthlint
