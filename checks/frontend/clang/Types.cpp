#include "checks/frontend/clang/Types.h"

#include "checks/frontend/clang/Marks.h"
#include "llvm/Support/SaveAndRestore.h"

namespace widthlint {

using namespace clang;
using Kind = Sort::Kind;

namespace {

/// Aliases and bases that are resolved by name can refer to one another in a circle.
constexpr unsigned kMostDepth = 24;

bool agree(const Sort& a, const Sort& b) {
  return a.kind == b.kind && (!a.is(Kind::Integer) || a.integer == b.integer);
}

/// The parser puts the names that nothing declares into a type that is dependent, and no more.
bool isUnknownScope(const Type* type) {
  return type->isSpecificBuiltinType(BuiltinType::Dependent);
}

/// It gives this class to the fields whose types nothing declares.
bool isOpaque(QualType type) {
  return Sort{.record = type->getAsCXXRecordDecl()}.isRecord("__widthlint_opaque");
}

}  // namespace

bool isMissingScope(NestedNameSpecifier scope) {
  while (scope.getKind() == NestedNameSpecifier::Kind::Type) {
    if (isUnknownScope(scope.getAsType())) return true;
    scope = scope.getAsType()->getCanonicalTypeInternal()->getPrefix();
  }
  return false;
}

std::string fieldOfItem(size_t position) {
  return position == 0 ? "first" : position == 1 ? "second" : std::to_string(position);
}

bool isTupleLike(const Sort& sort) { return sort.isRecord("tuple") || sort.isRecord("pair"); }

const Sort* Sort::item(llvm::StringRef field) const {
  if (record || !bindings) return nullptr;
  const auto found = bindings->types.find(field);
  return found == bindings->types.end() ? nullptr : &found->second;
}

Sort Sort::settledBy(Sort given) const {
  if (!is(Kind::Unknown)) return given;
  if (given.isOpen() && bindings) given.bindings = bindings;
  if (given.is(Kind::Integer) && given.integer.isNarrow()) return readAs(kInt64, /*isGuess=*/true);
  if (given.isOpen() || given.is(Kind::Integer)) given.open = open ? open : given.open;
  return given;
}

Sort Sort::readAs(IntType type, bool isGuess) const {
  Sort sort = of(type);
  sort.isGuessed = isGuess;
  sort.open = open;
  return sort;
}

Sort Types::pointerTo(const Sort& element) {
  return {.kind = Kind::Pointer, .element = &elements_.emplace_back(element), .bytes = 8};
}

Sort Types::argumentOf(const Sort& object, unsigned position) {
  if (const auto* instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(object.record)) {
    const llvm::ArrayRef<TemplateArgument> given = instance->getTemplateArgs().asArray();
    const bool isType =
        position < given.size() && given[position].getKind() == TemplateArgument::Type;
    return isType ? sortOf(given[position].getAsType(), nullptr) : Sort{};
  }
  const ClassTemplateDecl* generic =
      object.record ? object.record->getDescribedClassTemplate() : nullptr;
  if (!generic || !object.bindings || position >= generic->getTemplateParameters()->size())
    return {};
  return object.bindings->types.lookup(
      generic->getTemplateParameters()->getParam(position)->getName());
}

Sort Types::itemSort(const Sort& holder) {
  if (holder.element) return *holder.element;
  if (!holder.record) return {};
  for (const char* name : {"value_type", "element_type"})
    for (const Member& member : membersOf(holder, &context_.Idents.get(name)))
      if (const auto* alias = dyn_cast<TypedefNameDecl>(member.declaration);
          alias && !alias->isInvalidDecl())
        return sortOf(alias->getUnderlyingType(), member.bindings);
  return {};
}

Sort Types::openSort(OpenType* type, Sort guess) const {
  if (!guess.isOpen() && !guess.is(Kind::Integer)) return guess;
  guess.open = type;
  const bool mayBeWide = guess.isOpen() || guess.integer.isWide();
  return mayBeWide && guess.open->isIndex && freeIndexTypes_.areNarrow ? Sort::of(kInt32) : guess;
}

Sort Types::missingSort(const void* owner, llvm::StringRef name, const Sort& guess) {
  return openSort(freeIndexTypes_.named(owner, name, /*isMissing=*/true), guess);
}

Sort Types::freeSort(llvm::StringRef name, const Sort& open) {
  return openSort(freeIndexTypes_.parameter(nullptr, name), open);
}

Sort Types::partSort(const Sort& whole, llvm::StringRef name, const Sort& guess) {
  if (!whole.open || !whole.isOpen()) return guess;
  // A template is likely to get the project's own class, but a missing class is not the project's.
  if (!whole.open->isMissing && (!guess.isOpen() || guess.open)) return guess;
  return openSort(freeIndexTypes_.named(whole.open, name, whole.open->isMissing), guess);
}

Program Types::markUnread(Program program) {
  openValues_.finish(program);
  return program;
}

Sort Types::sortOf(const ValueDecl* declaration, const Bindings* bindings) {
  const QualType type = declaration->getType();
  if (type.isNull()) return {};
  if (declaration->isInvalidDecl() && type->isSpecificBuiltinType(BuiltinType::Int)) {
    const auto* declarator = dyn_cast<DeclaratorDecl>(declaration);
    const TypeSourceInfo* written = declarator ? declarator->getTypeSourceInfo() : nullptr;
    const bool isAuto = written && written->getType()->getContainedAutoType();
    if (isAuto) return {Kind::Deduced};
    return missingSort(declaration, declaration->getNameAsString());
  }
  if (isOpaque(type) || (declaration->isImplicit() && isUnknownScope(type.getTypePtr())))
    return missingSort(declaration, declaration->getNameAsString());
  return sortOf(type, bindings);
}

Sort Types::sortOf(QualType type, const Bindings* bindings) {
  if (type.isNull() || depth_ > kMostDepth) return {};
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  type = type.getNonReferenceType();
  if (type->isDependentType() || type->isUndeducedType() || type->containsErrors())
    return dependentSort(type, bindings);
  if (const auto known = concrete_.find(type.getTypePtr()); known != concrete_.end())
    return known->second;
  const Sort sort = concreteSort(type);
  return concrete_[type.getTypePtr()] = sort;
}

Sort Types::concreteSort(QualType type) {
  for (const auto* alias = type->getAs<TypedefType>(); alias;
       alias = alias->desugar()->getAs<TypedefType>())
    if (alias->getDecl()->isInvalidDecl() || findMark(alias->getDecl(), kInventedMark))
      return missingSort(nullptr, alias->getDecl()->getName());
  if (type->isPlaceholderType()) return {};
  if (type->isVoidType()) return {Kind::Void};
  if (type->isBooleanType()) return Sort::of(kBool);
  if (type->isIntegralOrEnumerationType()) {
    const unsigned bits = std::clamp(context_.getIntWidth(type), 2U, 64U);
    return Sort::of({static_cast<uint8_t>(bits), type->isSignedIntegerOrEnumerationType()});
  }
  if (type->isPointerType() && !type->isFunctionPointerType())
    return pointerTo(sortOf(type->getPointeeType(), nullptr));
  Sort sort{type->isRealFloatingType() ? Kind::Real : Kind::Object};
  if (const ArrayType* array = type->getAsArrayTypeUnsafe()) {
    sort = pointerTo(sortOf(array->getElementType(), nullptr));
    sort.kind = Kind::Array;
    const auto* sized = dyn_cast<ConstantArrayType>(array);
    sort.bytes = sized ? sized->getZExtSize() * sort.element->bytes : 0;
    return sort;
  }
  const RecordDecl* record = type->getAsRecordDecl();
  sort.record = dyn_cast_or_null<CXXRecordDecl>(record);
  if (isOpaque(type)) return missingSort(record, "a field's type");
  if (sort.record && sort.record->hasDefinition()) sort.record = sort.record->getDefinition();
  const bool hasLayout = record
                             ? record->getDefinition() && !record->getDefinition()->isInvalidDecl()
                             : sort.is(Kind::Real) || type->isVectorType();
  if (hasLayout) sort.bytes = context_.getTypeSizeInChars(type).getQuantity();
  return sort;
}

Sort Types::dependentSort(QualType type, const Bindings* bindings) {
  const Type* node = type.getTypePtr();
  if (const auto* parameter = dyn_cast<TemplateTypeParmType>(node))
    return parameterSort(parameter, bindings);
  if (const auto* nested = dyn_cast<DependentNameType>(node)) return nestedSort(nested, bindings);
  if (const auto* special = dyn_cast<TemplateSpecializationType>(node))
    return specializationSort(special, bindings);
  if (isa<PointerType>(node)) return pointerTo(sortOf(node->getPointeeType(), bindings));
  if (const auto* array = dyn_cast<ArrayType>(node)) {
    Sort sort = pointerTo(sortOf(array->getElementType(), bindings));
    sort.kind = Kind::Array;
    sort.bytes = isa<IncompleteArrayType>(array) ? 0 : 1;
    return sort;
  }
  if (const auto* pack = dyn_cast<PackExpansionType>(node))
    return sortOf(pack->getPattern(), bindings);
  if (isa<TagType>(node) && node->getAsCXXRecordDecl())
    return {.kind = Kind::Object, .record = node->getAsCXXRecordDecl(), .bindings = bindings};
  if (const auto* declared = dyn_cast<DecltypeType>(node)) {
    const Sort sort = sortOf(declared->getUnderlyingExpr()->getType(), bindings);
    return sort.isOpen() ? Sort{Kind::Deduced} : sort;
  }
  const QualType plainer = node->getLocallyUnqualifiedSingleStepDesugaredType();
  const Sort sort = plainer.getTypePtr() == node ? Sort{} : sortOf(plainer, bindings);
  return sort.isOpen() && isa<DeducedType>(node) ? Sort{Kind::Deduced} : sort;
}

Sort Types::parameterSort(const TemplateTypeParmType* parameter, const Bindings* bindings) {
  const TemplateTypeParmDecl* declaration = parameter->getDecl();
  if (!declaration) return {};
  if (declaration->isImplicit()) return {Kind::Deduced};
  for (const Bindings* scope = bindings; scope; scope = scope->outer)
    if (const auto bound = scope->types.find(declaration->getName()); bound != scope->types.end())
      return bound->second;
  if (!declaration->hasDefaultArgument())
    return openSort(freeIndexTypes_.parameter(declaration, declaration->getName()));
  return sortOf(declaration->getDefaultArgument().getArgument().getAsType(), bindings);
}

Sort Types::nestedSort(const DependentNameType* nested, const Bindings* bindings) {
  const NestedNameSpecifier qualifier = nested->getQualifier();
  const llvm::StringRef name = nested->getIdentifier()->getName();
  Sort owner;
  if (qualifier.getKind() == NestedNameSpecifier::Kind::Type)
    owner = sortOf(QualType(qualifier.getAsType(), 0), bindings);
  if (isMissingScope(qualifier)) return missingSort(owner.open, name, projectSort(nested, owner));
  return partSort(owner, name, projectSort(nested, owner));
}

/// By the owner's declaration of that name, or if the owner is open, by all in the project.
Sort Types::projectSort(const DependentNameType* nested, const Sort& owner) {
  // These names mean something else in every trait, so the project's own say nothing.
  const llvm::StringRef name = nested->getIdentifier()->getName();
  if (!owner.record && (name == "type" || name == "value_type" || name == "Type")) return {};
  std::optional<Sort> agreed;
  for (const Member& member : membersOf(owner, nested->getIdentifier())) {
    Sort sort;
    if (const auto* alias = dyn_cast<TypedefNameDecl>(member.declaration)) {
      // An alias that only forwards the same name leaves the answer to the others.
      const auto* forwarded = alias->getUnderlyingType()->getAs<DependentNameType>();
      if (!owner.record && forwarded && forwarded->getIdentifier() == nested->getIdentifier())
        continue;
      if (!alias->isInvalidDecl()) sort = sortOf(alias->getUnderlyingType(), member.bindings);
    } else if (const auto* record = dyn_cast<CXXRecordDecl>(member.declaration)) {
      sort = {.kind = Kind::Object, .record = record->getDefinition(), .bindings = member.bindings};
    } else {
      continue;
    }
    if (agreed && (!agree(*agreed, sort) || agreed->record != sort.record)) return {};
    agreed = sort;
  }
  return agreed.value_or(Sort{});
}

/// Whichever library it is from, a tuple's arguments are the types of its items. The last three
/// names are CuTe's aliases of it.
Sort Types::missingSpecialization(llvm::StringRef name, const TemplateSpecializationType* type,
                                  const Bindings* bindings) {
  Sort sort = missingSort(nullptr, name);
  if (!llvm::is_contained({"tuple", "pair", "Shape", "Stride", "Coord"}, name)) return sort;
  Bindings& items = newBindings(nullptr);
  for (const auto [position, argument] : llvm::enumerate(type->template_arguments())) {
    if (argument.isPackExpansion()) break;
    items.types[fieldOfItem(position)] = argument.getKind() == TemplateArgument::Type
                                             ? sortOf(argument.getAsType(), bindings)
                                             : Sort{};
  }
  sort.bindings = &items;
  return sort;
}

Sort Types::specializationSort(const TemplateSpecializationType* type, const Bindings* bindings) {
  if (type->isTypeAlias()) return sortOf(type->getAliasedType(), bindings);
  const auto* generic =
      dyn_cast_or_null<ClassTemplateDecl>(type->getTemplateName().getAsTemplateDecl());
  if (const DependentTemplateName* nested = type->getTemplateName().getAsDependentTemplateName();
      nested && nested->getName().getIdentifier() && isMissingScope(nested->getQualifier()))
    return missingSpecialization(nested->getName().getIdentifier()->getName(), type, bindings);
  if (!generic) return {};
  const CXXRecordDecl* record = generic->getTemplatedDecl();
  if (record->hasDefinition()) record = record->getDefinition();
  if (record->getDescribedClassTemplate()) generic = record->getDescribedClassTemplate();
  Bindings& own = newBindings(nullptr);
  for (const auto [parameter, argument] :
       llvm::zip(*generic->getTemplateParameters(), type->template_arguments()))
    if (argument.getKind() == TemplateArgument::Type && parameter->getIdentifier())
      own.types[parameter->getName()] = sortOf(argument.getAsType(), bindings);
  return {.kind = Kind::Object, .record = record, .bindings = &own};
}

std::vector<Member> Types::membersOf(const Sort& object, DeclarationName name) {
  std::vector<Member> members;
  if (!object.record) {
    if (!name.isIdentifier() || name.isEmpty() || !object.isOpen()) return members;
    for (const NamedDecl* declaration : names_[name.getAsIdentifierInfo()->getName()])
      if (declaration->isCXXClassMember()) members.push_back({declaration, nullptr});
    return members;
  }
  if (!object.record->hasDefinition() || depth_ > kMostDepth) return members;
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  for (const NamedDecl* declaration : object.record->getDefinition()->lookup(name))
    members.push_back({declaration->getUnderlyingDecl(), object.bindings});
  for (const CXXBaseSpecifier& base : object.record->bases()) {
    if (!members.empty()) break;
    if (const Sort sort = sortOf(base.getType(), object.bindings); sort.record)
      members = membersOf(sort, name);
  }
  return members;
}

Member Types::fieldOf(const Sort& object, llvm::StringRef name) {
  Member agreed;
  for (const Member& member : membersOf(object, &context_.Idents.get(name))) {
    if (!isa<FieldDecl, IndirectFieldDecl, VarDecl>(member.declaration)) continue;
    const auto sort = [&](const Member& each) {
      return sortOf(cast<ValueDecl>(each.declaration), each.bindings);
    };
    if (agreed.declaration && !agree(sort(agreed), sort(member))) return {};
    if (!agreed.declaration) agreed = member;
  }
  return agreed;
}

}  // namespace widthlint
