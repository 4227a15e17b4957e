#include "checks/repair/Declarations.h"

#include "checks/frontend/clang/Marks.h"

#include "checks/repair/Visibility.h"

namespace widthlint::repair {

using namespace clang;

namespace {

/// The integer type in `const T&` or `T[4]`. Null for a pointer or a container, whose elements
/// have a layout that other code relies on.
TypeLoc integerIn(TypeLoc type) {
  while (!type.isNull()) {
    type = type.getUnqualifiedLoc();
    if (type.getAs<ReferenceTypeLoc>() || type.getAs<ArrayTypeLoc>() ||
        type.getAs<AttributedTypeLoc>() || type.getAs<MacroQualifiedTypeLoc>())
      type = type.getNextTypeLoc();
    else
      break;
  }
  if (type.isNull()) return type;
  const QualType plain = type.getType();
  const bool isOpen =
      (plain->isDependentType() && !plain->isPointerType() &&
       !plain->getAs<TemplateSpecializationType>() && !plain->getAs<PackExpansionType>()) ||
      type.getAs<AutoTypeLoc>();
  return isOpen || (plain->isIntegerType() && !plain->isEnumeralType()) ? type : TypeLoc();
}

TypeLoc writtenType(const DeclaratorDecl* declaration) {
  if (const auto* function = dyn_cast<FunctionDecl>(declaration)) {
    const FunctionTypeLoc type = function->getFunctionTypeLoc();
    return type ? integerIn(type.getReturnLoc()) : TypeLoc();
  }
  const TypeSourceInfo* type = declaration->getTypeSourceInfo();
  return type ? integerIn(type->getTypeLoc()) : TypeLoc();
}

void retype(const DeclaratorDecl* declaration, Width width, Plan& plan) {
  const TypeLoc type = writtenType(declaration);
  if (type.isNull()) return plan.patch.refuse(quoted(declaration) + " is no plain integer");
  plan.patch.retype(type.getSourceRange(), plan.nameOf(width, type.getBeginLoc()));
}

/// The declarators that share the declaration's type, itself included, in order.
std::vector<const DeclaratorDecl*> groupOf(const DeclaratorDecl* declaration) {
  if (isa<ParmVarDecl, FunctionDecl>(declaration)) return {declaration};
  std::vector<const DeclaratorDecl*> group;
  for (const Decl* sibling : declaration->getLexicalDeclContext()->decls())
    if (isa<VarDecl, FieldDecl>(sibling) && sibling->getBeginLoc() == declaration->getBeginLoc() &&
        (group.empty() || group.back()->getLocation() < sibling->getLocation()))
      group.push_back(cast<DeclaratorDecl>(sibling));
  if (group.empty()) group.push_back(declaration);
  return group;
}

/// Whether it is a statement by itself, and not part of a `for`, an `if` or a macro.
bool standsAlone(const DeclaratorDecl* declaration, const Source& source) {
  const std::optional<Span> span = spanOf(declaration->getTypeSpecStartLoc(), source);
  if (!span || span->inMacroBody) return false;
  const auto* function = dyn_cast_or_null<FunctionDecl>(declaration->getParentFunctionOrMethod());
  bool isAlone = !function || isa<FieldDecl>(declaration);
  forEachStatement(function ? function->getBody() : nullptr, [&](const Stmt* statement) {
    if (const auto* block = dyn_cast<CompoundStmt>(statement))
      for (const Stmt* part : block->body())
        isAlone |= isa<DeclStmt>(part) && part->getBeginLoc() == declaration->getBeginLoc();
  });
  return isAlone;
}

/// The other declarations whose type is written by the same tokens.
std::vector<const DeclaratorDecl*> sharersOf(const DeclaratorDecl* declaration,
                                             const Source& source) {
  std::vector<const DeclaratorDecl*> others;
  llvm::DenseSet<TokenId> seen{source.macros.tokenIdOf(declaration)};
  if (!isa<FunctionDecl>(declaration))
    llvm::copy_if(source.occurrences().sharingTypeOf(declaration), std::back_inserter(others),
                  [&](const DeclaratorDecl* other) {
                    return seen.insert(source.macros.tokenIdOf(other)).second;
                  });
  return others;
}

/// Turns `int a, b;` into `int a; int64_t b;`, so that the other declarators stay as they are.
void split(llvm::ArrayRef<const DeclaratorDecl*> group, Plan& plan) {
  const Source& source = plan.source;
  const DeclaratorDecl* first = group.front();
  const auto refuse = [&] {
    plan.patch.refuse("the declaration of " + quoted(first) + " and others cannot be split");
  };
  if (llvm::any_of(group, [](const DeclaratorDecl* each) { return writtenType(each).isNull(); }))
    return refuse();
  const std::optional<Span> type = spanOf(writtenType(first).getSourceRange(), source);
  const std::optional<Span> head = spanOf({first->getBeginLoc(), first->getLocation()}, source);
  if (!type || !head || type->file != head->file || type->inMacroBody) return refuse();
  const auto text = [&](unsigned begin, unsigned end) {
    return textOf({head->file, begin, end}, source);
  };
  const auto widthOf = [&](const DeclaratorDecl* each) {
    return plan.widths.changes(each) ? plan.widths.after(each) : Width::Narrow;
  };
  const llvm::StringRef lineStart = text(0, head->begin).rsplit('\n').second;
  const llvm::StringRef indent = lineStart.take_front(lineStart.find_first_not_of(" \t"));
  const llvm::StringRef after = text(type->end, head->end - first->getName().size()).rtrim();
  const std::string start =
      (";" + text(0, UINT_MAX).detectEOL() + indent + text(head->begin, type->begin)).str();
  if (widthOf(first) != Width::Narrow) retype(first, widthOf(first), plan);
  for (const auto [before, next] : llvm::zip(group, group.drop_front())) {
    if (widthOf(before) == widthOf(next)) continue;
    const std::optional<Span> left = spanOf({first->getBeginLoc(), before->getEndLoc()}, source);
    const std::optional<Span> right = spanOf(next->getLocation(), source);
    if (!left || !right || text(left->end, right->begin).trim() != ",") return refuse();
    const std::string name = widthOf(next) == Width::Narrow
                                 ? textOf(*type, source).str()
                                 : plan.nameOf(widthOf(next), next->getLocation());
    plan.patch.replace({head->file, left->end, right->begin}, start + name + after.str() + " ");
  }
}

/// Why no edit can give the declaration 64 bits, or nothing.
std::optional<std::string> obstacleTo(const DeclaratorDecl* declaration, Width width,
                                      const Plan& plan) {
  const Source& source = plan.source;
  const auto* field = dyn_cast<FieldDecl>(declaration);
  const auto* parameter = dyn_cast<ParmVarDecl>(declaration);
  const auto* variable = dyn_cast<VarDecl>(declaration);
  if (source.origins.isThirdParty(declaration->getLocation())) return " belongs to a library";
  if (field && (field->isBitField() || field->getParent()->isUnion()))
    return " is a bit-field or in a union";
  if (declaration->hasAttr<CUDASharedAttr>() || findMark(declaration, kSharedMark))
    return " is in shared memory";
  if (const auto* owner = dyn_cast<FunctionDecl>(declaration->getDeclContext());
      parameter && owner && isKernel(owner) && isDeviceSource(source.context))
    return " is set from outside, in the size that it has";
  if (writtenType(declaration).isNull() || isa<CXXConversionDecl>(declaration) ||
      (parameter && parameter->getOriginalType()->isArrayType()) ||
      (variable && variable->isInitCapture()))
    return " is no plain integer: other code relies on the size of its elements";
  for (const DeclaratorDecl* copy : source.occurrences().usageOf(declaration).copies) {
    const QualType type = valueTypeOf(copy);
    const Width own = plan.widths.ofType(type);
    if (!type->isDependentType() && !type->isUndeducedType() &&
        (!type->isIntegerType() || (own != Width::Narrow && own != width)))
      return " has another kind of type in another instantiation";
  }
  return std::nullopt;
}

/// A fixed type would also be that of instantiations in other files.
void checkTemplateType(const DeclaratorDecl* declaration, Plan& plan) {
  const QualType type = valueTypeOf(declaration);
  const auto* given = type->getAs<SubstTemplateTypeParmType>();
  const Decl* owner = given ? given->getAssociatedDecl() : declaration;
  if ((given || type->isTemplateTypeParmType()) && plan.source.isInHeader(owner->getLocation()))
    plan.patch.markUnsafe("it fixes a type that a template in a header leaves to its users");
}

void writeResult(const FunctionDecl* function, Width width, Plan& plan) {
  const Usage& usage = plan.source.occurrences().usageOf(function);
  if (!function->getDeclaredReturnType()->getContainedAutoType()) {
    for (const FunctionDecl* declared : patternOf(function)->redecls())
      retype(declared, width, plan);
    return;
  }
  // A deduced type follows the returned expressions, which must agree.
  for (const Definition& returned : usage.definitions)
    if (plan.widths.after(returned.value) != width) plan.cast(returned.value, width);
}

void write(const DeclaratorDecl* declaration, Plan& plan) {
  const Width width = plan.widths.after(declaration);
  checkTemplateType(declaration, plan);
  checkVisibility(declaration, plan);
  if (plan.patch.isRefused()) return;
  if (const auto* function = dyn_cast<FunctionDecl>(declaration))
    return writeResult(function, width, plan);
  if (const auto* parameter = dyn_cast<ParmVarDecl>(declaration)) {
    const auto* function = cast<FunctionDecl>(parameter->getDeclContext());
    for (const FunctionDecl* declared : patternOf(function)->redecls()) {
      if (declared->getNumParams() != function->getNumParams())
        return plan.patch.refuse(quoted(parameter) + " is part of a parameter pack");
      retype(declared->getParamDecl(parameter->getFunctionScopeIndex()), width, plan);
    }
    return;
  }
  for (const Decl* declared : declaration->redecls()) {
    const auto* object = cast<DeclaratorDecl>(declared);
    const bool isUniform =
        llvm::all_of(sharersOf(object, plan.source), [&](const ValueDecl* other) {
          return plan.widths.changes(other) && plan.widths.after(other) == width;
        });
    if (isUniform)
      retype(object, width, plan);
    else
      split(groupOf(object), plan);
  }
}

}  // namespace

void planDeclaration(const DeclaratorDecl* declaration, Plan& plan) {
  if (plan.widths.changes(declaration)) return;
  const Width width = plan.widthFor(integerType(valueTypeOf(declaration), plan.source.context));
  if (const std::optional<std::string> obstacle = obstacleTo(declaration, width, plan))
    return plan.patch.refuse(quoted(declaration) + *obstacle);
  plan.widen(declaration, width);
  const std::vector<const DeclaratorDecl*> others = sharersOf(declaration, plan.source);
  if (!others.empty() && !standsAlone(declaration, plan.source))
    for (const DeclaratorDecl* other : others) planDeclaration(other, plan);
}

void writeDeclarations(Plan& plan) {
  for (const DeclaratorDecl* declaration : plan.declarations) write(declaration, plan);
  for (const VarDecl* variable : plan.followers) {
    if (plan.widths.changes(variable) || plan.widths.after(variable) == Width::Narrow) continue;
    checkVisibility(variable, plan);
    if (llvm::any_of(sharersOf(variable, plan.source), [&](const ValueDecl* other) {
          return plan.widths.after(other) != plan.widths.after(variable);
        }))
      plan.patch.refuse(quoted(variable) + " shares its 'auto' with a variable that stays narrow");
  }
}

}  // namespace widthlint::repair
