#include "checks/repair/Plan.h"

#include "checks/frontend/clang/Marks.h"

#include "checks/rules/Rule.h"

namespace widthlint::repair {

using namespace clang;

namespace {

/// "int", or the template's or the alias's name if its instantiations differ.
std::optional<std::string> spell(QualType type, bool differs, const ASTContext& context) {
  if (const auto* given = type->getAs<SubstTemplateTypeParmType>(); differs && given)
    return given->getReplacedParameter()->getNameAsString();
  if (differs || type->isDependentType()) return std::nullopt;
  const std::string name =
      type.getCanonicalType().getUnqualifiedType().getAsString(context.getPrintingPolicy());
  return name == "unsigned int" ? "unsigned" : name;
}

}  // namespace

std::string Plan::quote(const Expr* expression) const {
  return widthlint::quote(source.origins.textOf(expression->getSourceRange()));
}

Width Plan::widthFor(std::optional<IntType> type) const {
  // Smaller types take part in arithmetic as `int`.
  return type == kUInt32 && choices.sign != Choices::Sign::Signed ? Width::Unsigned : Width::Signed;
}

std::string Plan::nameOf(Width width, SourceLocation location) const {
  const bool isSigned = width == Width::Signed;
  if (source.context.getLangOpts().OpenCL) return isSigned ? "long" : "ulong";
  // NVRTC has no standard headers.
  if (isDeviceSource(source.context) && source.context.getLangOpts().CUDA)
    return isSigned ? "long long" : "unsigned long long";
  if (choices.indexType && isSigned) {
    const SourceManager& sources = source.sources;
    const auto* owner = llvm::cast<Decl>(choices.indexType->getDeclContext());
    if (const auto* function = dyn_cast<FunctionDecl>(owner); function && function->getDefinition())
      owner = function->getDefinition();
    if (sources.isPointWithin(sources.getFileLoc(location),
                              sources.getFileLoc(owner->getBeginLoc()),
                              sources.getFileLoc(owner->getEndLoc())))
      return choices.indexType->getNameAsString();
  }
  return isSigned ? "int64_t" : "uint64_t";
}

void Plan::touch(const Expr* expression) {
  for (const Occurrence& copy : source.occurrences().copiesOf(expression->IgnoreImplicit()))
    roots.insert(copy.root);
}

void Plan::touch(const Usage& usage) {
  for (const Occurrence& reference : usage.references)
    if (!reference.root->isRepeat) roots.insert(reference.root);
  for (const Definition& definition : usage.definitions) roots.insert(definition.root);
}

void Plan::widen(const DeclaratorDecl* declaration, Width width) {
  if (!widths.change(declaration, width)) return;
  declarations.push_back(declaration);
  touch(source.occurrences().usageOf(declaration));
  if (isa<FieldDecl>(declaration))
    for (const Occurrence& member : source.occurrences().openMembersNamed(declaration->getName()))
      roots.insert(member.root);
}

void Plan::want(const ValueDecl* declaration) {
  const auto* declarator = dyn_cast_or_null<DeclaratorDecl>(declaration);
  if (!declarator || choices.further.contains(declarator))
    return patch.refuse("a term of the address relies on wrapping, and cannot be widened");
  wanted.insert(declarator);
}

bool Plan::admitsCast(const Expr* expression, Width width) {
  if (!source.typeOf(expression) && !expression->isTypeDependent()) {
    patch.refuse(quote(expression) + " is no integer");
    return false;
  }
  if (source.macros.declaresItself(expression)) {
    patch.refuse(quote(expression) + " would need a cast inside the macro that declares it");
    return false;
  }
  for (const Occurrence& copy : source.occurrences().copiesOf(expression)) {
    const Width own = widths.ofType(copy.node->getType());
    if (copy.node->getType()->isFloatingType() ||
        (copy.node != expression && own != Width::Narrow && own != width &&
         own != widths.ofType(expression->getType()))) {
      patch.refuse(quote(expression) + " has another kind of type in another instantiation");
      return false;
    }
  }
  return true;
}

void Plan::cast(const Expr* expression, Width width) {
  expression = expression->IgnoreImplicit();
  if (widths.castOf(expression) == Width::Narrow)
    return patch.refuse(quote(expression) + " is needed both in 32 and in 64 bits");
  if (!admitsCast(expression, width) || !widths.change(expression, width)) return;
  const auto* given = expression->getType()->getAs<SubstTemplateTypeParmType>();
  const Decl* owner = given ? given->getAssociatedDecl() : nullptr;
  if (owner && widths.before(expression) == Width::Narrow &&
      source.isInHeader(owner->getLocation()))
    patch.markShared("it fixes a type that a template in a header leaves to its users",
                     llvm::cast<NamedDecl>(owner)->getNameAsString(),
                     {{source.pathOf(source.sources.getMainFileID()),
                       source.pathOf(source.fileOf(owner->getLocation()))},
                      source.pathOf(source.fileOf(owner->getLocation()))});
  patch.cast(expression, nameOf(width, expression->getBeginLoc()));
  touch(expression);
  ++casts;
}

void Plan::adaptSign(const Expr* expression, Width width) {
  ++adaptations;
  cast(editableForm(expression), width);
}

const Expr* Plan::editableForm(const Expr* expression) const {
  const Expr* value = bare(expression);
  const std::optional<Span> inner = spanOf(value->getSourceRange(), source);
  const std::optional<Span> outer = spanOf(expression->getSourceRange(), source);
  // Parentheses of a macro's body hold this use alone, but only its argument is the user's text.
  const bool prefersInner =
      inner && !source.macros.declaresItself(value) &&
      (!outer || (outer->inMacroBody && !inner->inMacroBody && outer->inlined.isInvalid()));
  return prefersInner ? value : expression->IgnoreImplicit();
}

void Plan::castNarrow(const Expr* expression, QualType type) {
  expression = expression->IgnoreImplicit();
  if (!admitsCast(expression, widths.before(expression))) return;
  const bool differs =
      llvm::any_of(source.occurrences().copiesOf(expression), [&](const Occurrence& copy) {
        return !source.context.hasSameUnqualifiedType(copy.node->getType(), expression->getType());
      });
  std::optional<std::string> name = spell(type, differs, source.context);
  const bool isNamedOpenType = type->isDependentType() && isa<DeclRefExpr>(bare(expression)) &&
                               !type->getContainedAutoType() &&
                               !isDeduced(declarationOf(expression));
  if (!name && isNamedOpenType)
    name = type.getUnqualifiedType().getAsString(source.context.getPrintingPolicy());
  if (!name) return patch.refuse(quote(expression) + " must keep a type that has no name there");
  if (!widths.change(expression, Width::Narrow)) return;
  patch.cast(expression, *name);
  touch(expression);
  ++casts;
  ++adaptations;
}

void Plan::keepNarrow(const Expr* expression) {
  if (!widths.grows(expression)) return;
  const Expr* value = bare(expression);
  const QualType type = value->getType();
  if ((isStep(value) && !declarationOf(value)) || widths.castOf(value) || widths.castOf(expression))
    return patch.refuse(quote(value) + " goes where only 32 bits keep their meaning");
  if (type->isArrayType()) return patch.refuse("the array " + quote(value) + " is used as a whole");
  // An open template's operation has no type yet, but its operands may.
  if (type->isDependentType() && !isa<DeclRefExpr>(value) && !declarationOf(value)) {
    llvm::for_each(operandsOf(value), [&](const Expr* operand) { keepNarrow(operand); });
    if (widths.grows(value))
      patch.refuse(quote(value) + " must keep a type that has no name there");
    return;
  }
  castNarrow(editableForm(expression), type);
}

}  // namespace widthlint::repair
