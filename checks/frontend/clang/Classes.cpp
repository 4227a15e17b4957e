// What a class promises beyond one function's text: which overrides a virtual call may reach, and
// what its constructors have tested by the time that a method runs.

#include "checks/frontend/clang/Lowering.h"
#include "llvm/Support/SaveAndRestore.h"

namespace widthlint {

using namespace clang;

namespace {

/// A call is followed into this many overrides. The others are cut off.
constexpr size_t kMostOverrides = 8;

bool overrides(const CXXMethodDecl* method, const CXXMethodDecl* base) {
  return method->getCanonicalDecl() == base->getCanonicalDecl() ||
         llvm::any_of(method->getCanonicalDecl()->overridden_methods(),
                      [&](const CXXMethodDecl* each) { return overrides(each, base); });
}

/// How often the code names the field other than to read it.
unsigned countChanges(const Stmt* statement, const FieldDecl* field) {
  if (!statement) return 0;
  if (const auto* read = dyn_cast<ImplicitCastExpr>(statement);
      read && read->getCastKind() == CK_LValueToRValue &&
      isa<MemberExpr>(read->getSubExpr()->IgnoreParens()))
    return 0;
  const auto* access = dyn_cast<MemberExpr>(statement);
  unsigned count = access && access->getMemberDecl() == field;
  for (const Stmt* child : statement->children()) count += countChanges(child, field);
  return count;
}

/// Whether only constructors can set it.
bool isImmutable(const FieldDecl* field, const CXXRecordDecl* record) {
  if (!field->getType()->isIntegerType() || field->isMutable() || field->isBitField()) return false;
  if (field->getType().isConstQualified()) return true;
  if (field->getAccess() != AS_private || record->hasFriends()) return false;
  return llvm::all_of(record->decls(), [&](const Decl* member) {
    const auto* method = dyn_cast_or_null<CXXMethodDecl>(member->getAsFunction());
    if (!method) return member->isImplicit() || !isa<CXXRecordDecl, ClassTemplateDecl>(member);
    if (!method->isUserProvided() || isa<CXXConstructorDecl>(method)) return true;
    return method->hasBody() ? countChanges(method->getBody(), field) == 0 : method->isConst();
  });
}

/// The parameter that the constructor gives the field, unchanged, and nothing else.
const ParmVarDecl* sourceOf(const FieldDecl* field, const CXXConstructorDecl* constructor) {
  const Expr* value = nullptr;
  unsigned changes = 0;
  for (const CXXCtorInitializer* initializer : constructor->inits())
    if (initializer->getMember() == field) value = initializer->getInit();
  if (const auto* body = dyn_cast_or_null<CompoundStmt>(constructor->getBody())) {
    for (const Stmt* part : body->body()) {
      const auto* assignment = dyn_cast<BinaryOperator>(part);
      if (!assignment || assignment->getOpcode() != BO_Assign ||
          countChanges(assignment->getLHS(), field) != 1)
        continue;
      value = assignment->getRHS();
      changes = 1;
    }
  }
  if (const auto* list = dyn_cast_or_null<InitListExpr>(value); list && list->getNumInits() == 1)
    value = list->getInit(0);
  const auto* name = value ? dyn_cast<DeclRefExpr>(value->IgnoreParenLValueCasts()) : nullptr;
  return name && countChanges(constructor->getBody(), field) == changes
             ? dyn_cast<ParmVarDecl>(name->getDecl())
             : nullptr;
}

}  // namespace

std::vector<Callable> Lowering::overridesOf(const CXXMethodDecl* method, Cell* object) {
  const auto callableFor = [&](const CXXMethodDecl* each) {
    return Callable{.overloads = {{each, object->type.bindings}}, .namedIn = frame_};
  };
  if (const CXXRecordDecl* exact = object->madeAs;
      exact && (exact == method->getParent() || exact->isDerivedFrom(method->getParent())))
    if (const CXXMethodDecl* found = method->getCorrespondingMethodInClass(exact))
      return {callableFor(found)};
  if (method->hasAttr<FinalAttr>() || method->getParent()->isEffectivelyFinal())
    return {callableFor(method)};

  llvm::SetVector<const CXXMethodDecl*> visible;
  if (method->hasBody() && !unit_.origins.isThirdParty(method->getLocation()))
    visible.insert(method->getCanonicalDecl());
  if (method->getIdentifier())
    for (const NamedDecl* declaration : unit_.names[method->getName()])
      if (const auto* other = dyn_cast<CXXMethodDecl>(declaration);
          other && other->hasBody() && overrides(other, method))
        visible.insert(other->getCanonicalDecl());
  std::vector<Callable> callables;
  // Other files may derive from the class, unless they cannot name it.
  if (method->getParent()->isExternallyVisible() || visible.empty() ||
      visible.size() > kMostOverrides)
    callables.emplace_back(callableFor(method)).isOpaque = !visible.empty();
  const GuardId before = builder_.guard();
  for (const auto [index, each] : llvm::enumerate(visible)) {
    if (index >= kMostOverrides) {
      unit_.cutOff.insert(each);
      continue;
    }
    if (each->isExternallyVisible()) unit_.escaped.insert(each);
    // An object has the same class in each call.
    const std::string name = "is " + qualifiedNameOf(each->getParent());
    builder_.assume(memory_.truthOf(SymbolicValue::place(
                        memory_.field(object, name, SourceType::of(kBool), kNoOrigin))),
                    kNoOrigin);
    callables.emplace_back(callableFor(each)).guard = builder_.guard();
    builder_.setGuard(before);
  }
  return callables;
}

void Lowering::assumeInvariants(const CXXMethodDecl* method) {
  const CXXRecordDecl* record = method->getParent();
  if (method->isStatic() || isa<CXXConstructorDecl>(method) || record->isLambda() ||
      record->isDependentContext() || record->isAggregate())
    return;
  std::vector<Call> calls;
  std::vector<Callable> constructors;
  for (const Decl* declaration : record->decls()) {
    const auto* declared = dyn_cast_or_null<CXXConstructorDecl>(declaration->getAsFunction());
    if (!declared || declared->isDeleted() ||
        (declared->isCopyOrMoveConstructor() && !declared->isUserProvided()))
      continue;
    const FunctionDecl* definition = nullptr;
    if (!declared->isUserProvided() || declared->isTemplated() || !declared->hasBody(definition))
      return;
    const auto* constructor = cast<CXXConstructorDecl>(definition);
    if (!isa_and_nonnull<CompoundStmt>(constructor->getBody()) ||
        cast<CompoundStmt>(constructor->getBody())->body_empty())
      return;
    // It is run on the object's own fields, so that its tests are tests of them.
    Call call{.object = memory_.local(self()->type, "", kNoOrigin),
              .result = {SourceType::Kind::Void}};
    bool setsField = false;
    for (const ParmVarDecl* parameter : constructor->parameters()) {
      const auto field = llvm::find_if(record->fields(), [&](const FieldDecl* each) {
        return each->getIdentifier() && sourceOf(each, constructor) == parameter &&
               isImmutable(each, record);
      });
      setsField |= field != record->field_end();
      call.arguments.push_back(
          {field != record->field_end()
               ? memory_.load(member(self(), field->getName()))
               : SymbolicValue::place(memory_.given(types_.typeOf(parameter, nullptr),
                                                    parameter->getNameAsString(),
                                                    originOf(parameter), InputKind::Parameter))});
    }
    if (!setsField) return;
    calls.push_back(std::move(call));
    constructors.push_back({.overloads = {{constructor}}});
  }
  // This is no call by which the constructors could be judged.
  const llvm::SaveAndRestore lowered(unit_.lowered);
  const GuardId before = builder_.guard();
  std::vector<GuardId> ends;
  for (auto [call, constructor] : llvm::zip(calls, constructors)) {
    builder_.setGuard(before);
    dispatch(call, constructor);
    ends.push_back(builder_.guard());
  }
  const GuardId after = builder_.join(ends);
  builder_.setGuard(after == kUnreachable ? before : after);
}

}  // namespace widthlint
