#include "checks/frontend/clang/Types.h"

#include "checks/frontend/clang/Marks.h"
#include "llvm/Support/SaveAndRestore.h"

namespace widthlint {

using namespace clang;
using Kind = SourceType::Kind;

namespace {

/// Aliases and bases that are resolved by name can refer to one another in a circle.
constexpr unsigned kMostDepth = 24;

bool agree(const SourceType& a, const SourceType& b) {
  return a.kind == b.kind && (!a.is(Kind::Integer) || a.integer == b.integer);
}

/// The parser puts the names that nothing declares into a type that is dependent, and no more.
bool isUnknownScope(const Type* type) {
  return type->isSpecificBuiltinType(BuiltinType::Dependent);
}

/// It gives this class to the fields whose types nothing declares.
bool isOpaque(QualType type) {
  return SourceType{.record = type->getAsCXXRecordDecl()}.isRecord("__widthlint_opaque");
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

bool isTupleLike(const SourceType& type) { return type.isRecord("tuple") || type.isRecord("pair"); }

const SourceType* SourceType::item(llvm::StringRef field) const {
  if (record || !bindings) return nullptr;
  const auto found = bindings->types.find(field);
  return found == bindings->types.end() ? nullptr : &found->second;
}

SourceType SourceType::settledBy(SourceType given) const {
  if (!is(Kind::Unknown)) return given;
  if (given.isOpen() && bindings) given.bindings = bindings;
  if (given.is(Kind::Integer) && given.integer.isNarrow()) return readAs(kInt64, /*isGuess=*/true);
  if (given.isOpen() || given.is(Kind::Integer)) given.open = open ? open : given.open;
  return given;
}

SourceType SourceType::readAs(IntType type, bool isGuess) const {
  SourceType sourceType = of(type);
  sourceType.isGuessed = isGuess;
  sourceType.open = open;
  return sourceType;
}

SourceType Types::pointerTo(const SourceType& element) {
  return {.kind = Kind::Pointer, .element = &elements_.emplace_back(element), .bytes = 8};
}

SourceType Types::argumentOf(const SourceType& object, unsigned position) {
  if (const auto* instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(object.record)) {
    const llvm::ArrayRef<TemplateArgument> given = instance->getTemplateArgs().asArray();
    const bool isType =
        position < given.size() && given[position].getKind() == TemplateArgument::Type;
    return isType ? typeOf(given[position].getAsType(), nullptr) : SourceType{};
  }
  const ClassTemplateDecl* generic =
      object.record ? object.record->getDescribedClassTemplate() : nullptr;
  if (!generic || !object.bindings || position >= generic->getTemplateParameters()->size())
    return {};
  return object.bindings->types.lookup(
      generic->getTemplateParameters()->getParam(position)->getName());
}

SourceType Types::itemType(const SourceType& holder) {
  if (holder.element) return *holder.element;
  if (!holder.record) return {};
  for (const char* name : {"value_type", "element_type"})
    for (const Member& member : membersOf(holder, &context_.Idents.get(name)))
      if (const auto* alias = dyn_cast<TypedefNameDecl>(member.declaration);
          alias && !alias->isInvalidDecl())
        return typeOf(alias->getUnderlyingType(), member.bindings);
  return {};
}

SourceType Types::undecidedType(OpenType* type, SourceType guess) const {
  if (!guess.isOpen() && !guess.is(Kind::Integer)) return guess;
  guess.open = type;
  const bool mayBeWide = guess.isOpen() || guess.integer.isWide();
  return mayBeWide && guess.open->isIndex && freeIndexTypes_.areNarrow ? SourceType::of(kInt32)
                                                                       : guess;
}

SourceType Types::missingType(const void* owner, llvm::StringRef name, const SourceType& guess) {
  return undecidedType(freeIndexTypes_.named(owner, name, /*isMissing=*/true), guess);
}

SourceType Types::freeType(llvm::StringRef name, const SourceType& open) {
  return undecidedType(freeIndexTypes_.parameter(nullptr, name), open);
}

SourceType Types::partType(const SourceType& whole, llvm::StringRef name, const SourceType& guess) {
  if (!whole.open || !whole.isOpen()) return guess;
  // A template is likely to get the project's own class, but a missing class is not the project's.
  if (!whole.open->isMissing && (!guess.isOpen() || guess.open)) return guess;
  return undecidedType(freeIndexTypes_.named(whole.open, name, whole.open->isMissing), guess);
}

Program Types::markUnread(Program program) {
  openValues_.finish(program);
  return program;
}

SourceType Types::typeOf(const ValueDecl* declaration, const Bindings* bindings) {
  const QualType type = declaration->getType();
  if (type.isNull()) return {};
  if (declaration->isInvalidDecl() && type->isSpecificBuiltinType(BuiltinType::Int)) {
    const auto* declarator = dyn_cast<DeclaratorDecl>(declaration);
    const TypeSourceInfo* written = declarator ? declarator->getTypeSourceInfo() : nullptr;
    const bool isAuto = written && written->getType()->getContainedAutoType();
    if (isAuto) return {Kind::Deduced};
    return missingType(declaration, declaration->getNameAsString());
  }
  if (isOpaque(type) || (declaration->isImplicit() && isUnknownScope(type.getTypePtr())))
    return missingType(declaration, declaration->getNameAsString());
  return typeOf(type, bindings);
}

SourceType Types::typeOf(QualType type, const Bindings* bindings) {
  if (type.isNull() || depth_ > kMostDepth) return {};
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  type = type.getNonReferenceType();
  if (type->isDependentType() || type->isUndeducedType() || type->containsErrors())
    return dependentType(type, bindings);
  if (const auto known = concrete_.find(type.getTypePtr()); known != concrete_.end())
    return known->second;
  const SourceType sourceType = concreteType(type);
  return concrete_[type.getTypePtr()] = sourceType;
}

SourceType Types::concreteType(QualType type) {
  for (const auto* alias = type->getAs<TypedefType>(); alias;
       alias = alias->desugar()->getAs<TypedefType>())
    if (alias->getDecl()->isInvalidDecl() || findMark(alias->getDecl(), kInventedMark))
      return missingType(nullptr, alias->getDecl()->getName());
  if (type->isPlaceholderType()) return {};
  if (type->isVoidType()) return {Kind::Void};
  if (type->isBooleanType()) return SourceType::of(kBool);
  if (type->isIntegralOrEnumerationType()) {
    const unsigned bits = std::clamp(context_.getIntWidth(type), 2U, 64U);
    return SourceType::of({static_cast<uint8_t>(bits), type->isSignedIntegerOrEnumerationType()});
  }
  if (type->isPointerType() && !type->isFunctionPointerType())
    return pointerTo(typeOf(type->getPointeeType(), nullptr));
  SourceType sourceType{type->isRealFloatingType() ? Kind::Real : Kind::Object};
  if (const ArrayType* array = type->getAsArrayTypeUnsafe()) {
    sourceType = pointerTo(typeOf(array->getElementType(), nullptr));
    sourceType.kind = Kind::Array;
    const auto* sized = dyn_cast<ConstantArrayType>(array);
    sourceType.bytes = sized ? sized->getZExtSize() * sourceType.element->bytes : 0;
    return sourceType;
  }
  const RecordDecl* record = type->getAsRecordDecl();
  sourceType.record = dyn_cast_or_null<CXXRecordDecl>(record);
  if (isOpaque(type)) return missingType(record, "a field's type");
  if (sourceType.record && sourceType.record->hasDefinition())
    sourceType.record = sourceType.record->getDefinition();
  const bool hasLayout = record
                             ? record->getDefinition() && !record->getDefinition()->isInvalidDecl()
                             : sourceType.is(Kind::Real) || type->isVectorType();
  if (hasLayout) sourceType.bytes = context_.getTypeSizeInChars(type).getQuantity();
  return sourceType;
}

SourceType Types::dependentType(QualType type, const Bindings* bindings) {
  const Type* node = type.getTypePtr();
  if (const auto* parameter = dyn_cast<TemplateTypeParmType>(node))
    return parameterType(parameter, bindings);
  if (const auto* nested = dyn_cast<DependentNameType>(node)) return nestedType(nested, bindings);
  if (const auto* special = dyn_cast<TemplateSpecializationType>(node))
    return specializationType(special, bindings);
  if (isa<PointerType>(node)) return pointerTo(typeOf(node->getPointeeType(), bindings));
  if (const auto* array = dyn_cast<ArrayType>(node)) {
    SourceType sourceType = pointerTo(typeOf(array->getElementType(), bindings));
    sourceType.kind = Kind::Array;
    sourceType.bytes = isa<IncompleteArrayType>(array) ? 0 : 1;
    return sourceType;
  }
  if (const auto* pack = dyn_cast<PackExpansionType>(node))
    return typeOf(pack->getPattern(), bindings);
  if (isa<TagType>(node) && node->getAsCXXRecordDecl())
    return {.kind = Kind::Object, .record = node->getAsCXXRecordDecl(), .bindings = bindings};
  if (const auto* declared = dyn_cast<DecltypeType>(node)) {
    const SourceType sourceType = typeOf(declared->getUnderlyingExpr()->getType(), bindings);
    return sourceType.isOpen() ? SourceType{Kind::Deduced} : sourceType;
  }
  const QualType plainer = node->getLocallyUnqualifiedSingleStepDesugaredType();
  const SourceType sourceType =
      plainer.getTypePtr() == node ? SourceType{} : typeOf(plainer, bindings);
  return sourceType.isOpen() && isa<DeducedType>(node) ? SourceType{Kind::Deduced} : sourceType;
}

SourceType Types::parameterType(const TemplateTypeParmType* parameter, const Bindings* bindings) {
  const TemplateTypeParmDecl* declaration = parameter->getDecl();
  if (!declaration) return {};
  if (declaration->isImplicit()) return {Kind::Deduced};
  for (const Bindings* scope = bindings; scope; scope = scope->outer)
    if (const auto bound = scope->types.find(declaration->getName()); bound != scope->types.end())
      return bound->second;
  if (!declaration->hasDefaultArgument())
    return undecidedType(freeIndexTypes_.parameter(declaration, declaration->getName()));
  return typeOf(declaration->getDefaultArgument().getArgument().getAsType(), bindings);
}

SourceType Types::nestedType(const DependentNameType* nested, const Bindings* bindings) {
  const NestedNameSpecifier qualifier = nested->getQualifier();
  const llvm::StringRef name = nested->getIdentifier()->getName();
  SourceType owner;
  if (qualifier.getKind() == NestedNameSpecifier::Kind::Type)
    owner = typeOf(QualType(qualifier.getAsType(), 0), bindings);
  if (isMissingScope(qualifier)) return missingType(owner.open, name, projectType(nested, owner));
  return partType(owner, name, projectType(nested, owner));
}

/// By the owner's declaration of that name, or if the owner is open, by all in the project.
SourceType Types::projectType(const DependentNameType* nested, const SourceType& owner) {
  // These names mean something else in every trait, so the project's own say nothing.
  const llvm::StringRef name = nested->getIdentifier()->getName();
  if (!owner.record && (name == "type" || name == "value_type" || name == "Type")) return {};
  std::optional<SourceType> agreed;
  for (const Member& member : membersOf(owner, nested->getIdentifier())) {
    SourceType type;
    if (const auto* alias = dyn_cast<TypedefNameDecl>(member.declaration)) {
      // An alias that only forwards the same name leaves the answer to the others.
      const auto* forwarded = alias->getUnderlyingType()->getAs<DependentNameType>();
      if (!owner.record && forwarded && forwarded->getIdentifier() == nested->getIdentifier())
        continue;
      if (!alias->isInvalidDecl()) type = typeOf(alias->getUnderlyingType(), member.bindings);
    } else if (const auto* record = dyn_cast<CXXRecordDecl>(member.declaration)) {
      type = {.kind = Kind::Object, .record = record->getDefinition(), .bindings = member.bindings};
    } else {
      continue;
    }
    if (agreed && (!agree(*agreed, type) || agreed->record != type.record)) return {};
    agreed = type;
  }
  return agreed.value_or(SourceType{});
}

/// Whichever library it is from, a tuple's arguments are the types of its items. The last three
/// names are CuTe's aliases of it.
SourceType Types::missingSpecialization(llvm::StringRef name,
                                        const TemplateSpecializationType* type,
                                        const Bindings* bindings) {
  SourceType sourceType = missingType(nullptr, name);
  if (!llvm::is_contained({"tuple", "pair", "Shape", "Stride", "Coord"}, name)) return sourceType;
  Bindings& items = newBindings(nullptr);
  for (const auto [position, argument] : llvm::enumerate(type->template_arguments())) {
    if (argument.isPackExpansion()) break;
    items.types[fieldOfItem(position)] = argument.getKind() == TemplateArgument::Type
                                             ? typeOf(argument.getAsType(), bindings)
                                             : SourceType{};
  }
  sourceType.bindings = &items;
  return sourceType;
}

SourceType Types::specializationType(const TemplateSpecializationType* type,
                                     const Bindings* bindings) {
  if (type->isTypeAlias()) return typeOf(type->getAliasedType(), bindings);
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
      own.types[parameter->getName()] = typeOf(argument.getAsType(), bindings);
  return {.kind = Kind::Object, .record = record, .bindings = &own};
}

std::vector<Member> Types::membersOf(const SourceType& object, DeclarationName name) {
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
    if (const SourceType type = typeOf(base.getType(), object.bindings); type.record)
      members = membersOf(type, name);
  }
  return members;
}

std::vector<Member> Types::membersOfSpecializations(const CXXRecordDecl* record,
                                                    DeclarationName name) {
  std::vector<Member> members;
  const ClassTemplateDecl* generic = record ? record->getDescribedClassTemplate() : nullptr;
  if (!generic) return members;
  const auto add = [&](const CXXRecordDecl* special) {
    llvm::append_range(members, membersOf({.kind = Kind::Object, .record = special}, name));
  };
  llvm::SmallVector<ClassTemplatePartialSpecializationDecl*> partial;
  generic->getPartialSpecializations(partial);
  llvm::for_each(partial, add);
  for (const ClassTemplateSpecializationDecl* special : generic->specializations())
    if (special->isExplicitSpecialization()) add(special);
  return members;
}

Member Types::fieldOf(const SourceType& object, llvm::StringRef name) {
  std::vector<Member> members = membersOf(object, &context_.Idents.get(name));
  if (members.empty())
    members = membersOfSpecializations(object.record, &context_.Idents.get(name));
  Member agreed;
  for (const Member& member : members) {
    if (!isa<FieldDecl, IndirectFieldDecl, VarDecl>(member.declaration)) continue;
    const auto type = [&](const Member& each) {
      return typeOf(cast<ValueDecl>(each.declaration), each.bindings);
    };
    if (agreed.declaration && !agree(type(agreed), type(member))) return {};
    if (!agreed.declaration) agreed = member;
  }
  return agreed;
}

}  // namespace widthlint
