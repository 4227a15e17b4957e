// Calls whose callee is neither visible nor described.

#include "checks/config/Words.h"
#include "checks/frontend/clang/Lowering.h"
#include "checks/frontend/clang/Marks.h"

namespace widthlint {

using namespace clang;
using Kind = Sort::Kind;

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

/// A function of the same arguments is taken to give the same result.
Datum Lowering::rememberedResult(const Call& call) {
  if (call.result.is(Kind::Void) || call.result.is(Kind::Real)) return {};
  std::string key = call.name + "(";
  const auto addKey = [&](Datum datum) {
    datum = memory_.load(datum);
    if (datum.cell) key += std::to_string(reinterpret_cast<uintptr_t>(datum.cell->past));
    if (datum.value != kNoValue)
      key += ":" + std::to_string(builder_.program().skipCopies(datum.value));
    key += ',';
    return !datum.is(Datum::Kind::Nothing) && !memory_.isText(datum);
  };
  bool isRepeatable = !call.object || addKey(Datum::place(call.object));
  bool isGetter = true;
  for (const Argument& argument : call.arguments) {
    isRepeatable &= addKey(argument.datum);
    const Datum value = memory_.load(argument.datum);
    isGetter &= !value.is(Datum::Kind::Integer) || builder_.constantOf(value.value);
  }
  // What an object says of itself is as free as its fields.
  isGetter &= call.object && call.object->past->kind != InputKind::Tunable;
  const auto create = [&] {
    return unknown(call.result, call.expression,
                   isGetter ? InputKind::Parameter : InputKind::Unknown);
  };
  if (!isRepeatable) return create();
  if (const auto known = remembered_.find(key); known != remembered_.end()) return known->second;
  const Datum result = create();
  result.cell->isConstant = true;
  if (call.object) {
    result.cell->past->partlyListedTensor = call.object->past->listedTensor;
    result.cell->past->total = call.object->past->total;
  }
  return remembered_[key] = result;
}

void Lowering::offerAsSize(const Argument& argument, const ParmVarDecl* parameter,
                           const Call& call) {
  const Datum value = memory_.load(argument.datum);
  if (value.is(Datum::Kind::Integer))
    escape(value.value,
           parameter && parameter->getIdentifier() ? parameter->getNameAsString()
                                                   : call.lastName().str(),
           argument.origin, /*isArgument=*/true);
  else if (value.cell && (value.is(Datum::Kind::Place) || value.cell->isSmall))
    memory_.forEachWritten(value.cell, [&](Cell& part, ValueId number) {
      escape(number, part.name, argument.origin);
    });
}

/// The callee may keep a function, and may run a lambda any number of times.
void Lowering::runCallbacks(Datum datum, const Call& call) {
  datum = memory_.load(datum);
  if (!datum.cell) return;
  if (!inspectsKernels(call.lastName())) noteEscape(datum);
  for (const Callable& callable : std::vector(datum.cell->callables)) {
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
bool Lowering::isOwnData(const Sort& sort) const {
  return !sort.isOpen() &&
         (!sort.record || !unit_.origins.isThirdParty(sort.record->getLocation()));
}

/// Without a parameter, nothing tells what the callee writes: it may change what the visible code
/// has set, but it is not taken to change the sizes that it is only shown.
void Lowering::letWrite(Datum datum, const ParmVarDecl* parameter, InputKind kind) {
  const Datum value = memory_.load(datum);
  const bool isPointer = value.is(Datum::Kind::Pointer);
  const auto change = [&](Cell* cell, bool isDeclared) {
    if (cell->isConstant) return;
    if (isDeclared && (isOwnData(cell->sort) || cell->sort.isRecord("vector")))
      memory_.overwrite(cell, kind);
    else
      memory_.forget(cell, kind);
  };
  if (value.cell) memory_.forgetBehind(value.cell);
  QualType type = parameter ? parameter->getType() : QualType();
  if (datum.is(Datum::Kind::Place) && !datum.cell->sort.is(Kind::Array)) {
    const bool awaitsValue =
        value.is(Datum::Kind::Place) ? datum.cell->past->content != Past::Content::Given
        : isPointer
            ? value.nonNull != kNoValue
            : value.is(Datum::Kind::Integer) && builder_.constantOf(value.value).value_or(1) <= 0;
    if (parameter ? type->isReferenceType() && isWritable(parameter) : awaitsValue)
      change(datum.cell, parameter != nullptr);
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
      value.cell->past->content == Past::Content::Given)
    change(elements[0], parameter != nullptr);
  else
    change(value.cell, parameter && value.cell->sort.element->is(Kind::Integer));
}

/// The callee may read the argument as a size, run it, or write through it.
void Lowering::handOver(const Argument& argument, const ParmVarDecl* parameter, const Call& call) {
  offerAsSize(argument, parameter, call);
  runCallbacks(argument.datum, call);
  letWrite(argument.datum, parameter);
}

void Lowering::forgetEffects(const Call& call, const FunctionDecl* declaration) {
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    const bool isDeclared = declaration && index < declaration->getNumParams();
    // What `scanf` and its kin write comes from the user.
    letWrite(argument.datum, isDeclared ? declaration->getParamDecl(index) : nullptr,
             declaration && !isDeclared ? InputKind::Parameter : InputKind::Unknown);
  }
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(declaration);
  // A class that lacks the method has it from a missing base, or the overload that calls it was
  // not the one that the compiler would pick. Neither changes the class's own fields.
  const bool isForeign =
      !declaration && call.object && call.object->sort.record && isOwnData(call.object->sort) &&
      llvm::all_of(call.lastName(), isWordLetter) &&
      types_.membersOf(call.object->sort, &unit_.context.Idents.get(call.lastName())).empty();
  if (Cell* object = call.object;
      object && !isForeign && !object->isConstant && !(method && method->isConst())) {
    const bool isCommand = method && call.result.is(Kind::Void);
    const bool ownsItems = object->fields.contains(kLengthField);
    if (isCommand && (isOwnData(object->sort) || object->sort.isRecord("vector")))
      memory_.overwrite(object);
    else if (isCommand || ownsItems ||
             (method ? isOwnData(object->sort) : object->past->content != Past::Content::Given))
      memory_.forget(object);
    if (isCommand || isOwnData(object->sort)) memory_.forgetBehind(object);
  }
  if (!declaration || unit_.origins.isThirdParty(declaration->getLocation())) return;
  std::vector<Cell*> changed;
  for (const auto& [variable, cell] : globals_)
    if (cell->holdsStores && !cell->isConstant &&
        (declaration->hasBody() || cast<VarDecl>(variable)->isExternallyVisible()))
      changed.push_back(cell);
  // The map's order follows addresses, and results must repeat.
  std::ranges::sort(changed, {}, &Cell::birth);
  for (Cell* cell : changed) memory_.forget(cell);
}

Datum Lowering::callUnknown(const Call& call, const FunctionDecl* declaration) {
  std::optional<CallSite> site = beginCall(call, declaration);
  const bool isLibrary = declaration && unit_.origins.isThirdParty(declaration->getLocation());
  const bool writesIntegers =
      declaration && llvm::any_of(declaration->parameters(), [](const ParmVarDecl* each) {
        return isWritable(each) && each->getType()->getPointeeType()->isIntegerType();
      });
  const Datum result =
      writesIntegers ? unknown(call.result, call.expression) : rememberedResult(call);
  const bool isUndeclared = declaration ? findMark(declaration, kInventedMark) != nullptr
                                        : !call.object && call.expression;
  const bool isCutOff = declaration && !isLibrary && declaration->hasBody() && !call.isAccountedFor;
  if (result.cell && (isUndeclared || isCutOff)) result.cell->past->isUnread = true;

  // The device's instructions, such as atomics and shuffles, take data.
  const bool isInstruction =
      isLibrary && !call.object &&
      declaration->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
      (builder_.inKernel() || isForDevice(declaration) || isForDevice(frame_->function) ||
       call.lastName().starts_with("__"));
  // Any number of values beside some text make a message. Without text they are passed on.
  const bool isMessage = declaration && (declaration->isVariadic() ||
                                         llvm::any_of(call.arguments, [&](const Argument& each) {
                                           return memory_.isText(each.datum);
                                         }));
  size_t sizes = isMessage ? firstVariadic(declaration) : call.arguments.size();
  const bool takesData = isInstruction || (isLibrary && isInModel(declaration) && grid_);
  if (takesData || ((!declaration || isUndeclared) && hasFormat(call.expression))) sizes = 0;
  const Argument* consumer = walkRange(call);
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    if (argument.datum.is(Datum::Kind::Place))
      indexStrided(argument.datum.cell, {}, argument.origin);
    if (index < sizes)
      offerAsSize(argument,
                  declaration && index < declaration->getNumParams()
                      ? declaration->getParamDecl(index)
                      : nullptr,
                  call);
    if (&argument != consumer) runCallbacks(argument.datum, call);
  }
  forgetEffects(call, declaration);
  if (site) endCall(std::move(*site), call, declaration, result);
  if (declaration && declaration->isNoReturn() && builder_.reachable()) stop();
  return result;
}

}  // namespace widthlint
