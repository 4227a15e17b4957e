#pragma once

// Clang gives no types inside a template that nothing instantiates, nor where a header is missing.
// This works them out as far as the project shows them, and says which are only guessed.

#include <deque>

#include "checks/frontend/clang/OpenTypes.h"
#include "checks/frontend/clang/ProjectNames.h"
#include "checks/model/Program.h"

namespace widthlint {

struct Bindings;
struct Cell;

/// What the lowering needs to know of a type, which may depend on template parameters.
struct SourceType {
  enum class Kind {
    Unknown,  ///< Unresolved. For its use as an integer, see FreeIndexTypes.
    Deduced,  ///< `auto`: it takes the type of its first value.
    Integer,
    Real,
    Pointer,
    Array,
    Object,
    Void,
  };

  Kind kind = Kind::Unknown;
  IntType integer;
  const SourceType* element = nullptr;           ///< Pointers and arrays.
  const clang::CXXRecordDecl* record = nullptr;  ///< Objects, if known.
  const Bindings* bindings = nullptr;            ///< The template arguments of `record`.
  uint64_t bytes = 0;                            ///< 0 if unknown.

  bool isGuessed = false;    ///< An integer that was `Unknown` until its use.
  OpenType* open = nullptr;  ///< The undecided type that it stands for, if it has a name.

  bool is(Kind other) const { return kind == other; }
  bool isOpen() const { return kind == Kind::Unknown || kind == Kind::Deduced; }
  bool isRecord(llvm::StringRef name) const {
    return record && record->getIdentifier() && record->getName() == name;
  }
  /// For a tuple whose library is missing: the type of the item in that field, if it is spelled.
  const SourceType* item(llvm::StringRef field) const;
  static SourceType of(IntType type) {
    return {Kind::Integer, type, {}, {}, {}, (type.bits + 7U) / 8U};
  }
  /// What an open variable becomes when it is given a value of that type.
  SourceType settledBy(SourceType given) const;
  /// What it becomes when it is read as an integer first.
  SourceType readAs(IntType type, bool isGuess) const;
};

/// Template arguments by parameter name, for a template that is lowered as written.
struct Bindings {
  const Bindings* outer = nullptr;
  llvm::StringMap<SourceType> types;
  llvm::StringMap<ValueId> values;
  llvm::StringMap<Cell*> functions;
};

/// A member, and the template arguments under which to read its declaration.
struct Member {
  const clang::NamedDecl* declaration = nullptr;
  const Bindings* bindings = nullptr;
};

/// The field that holds a tuple's item.
std::string fieldOfItem(size_t position);
bool isTupleLike(const SourceType& type);

/// Whether nothing declares the names in `scope`.
bool isMissingScope(clang::NestedNameSpecifier scope);

class Types {
 public:
  Types(const clang::ASTContext& context, ProjectNames& names, FreeIndexTypes& freeIndexTypes)
      : context_(context), names_(names), freeIndexTypes_(freeIndexTypes) {}

  /// The type of an `auto` parameter that nothing visible decides.
  SourceType freeType(llvm::StringRef name, const SourceType& open);
  /// The type of a field or element of `whole`. `guess` is that of the project's members of that
  /// name, or the declared one if `whole` is not open.
  SourceType partType(const SourceType& whole, llvm::StringRef name, const SourceType& guess = {});
  /// `value` is an input, a variable or a cast of that type.
  void noteUse(const SourceType& type, ValueId value) { openValues_.add(value, type.open); }
  /// Gives back the finished program, with the values of missing types marked as unread.
  Program markUnread(Program program);

  /// References are read as what they refer to.
  SourceType typeOf(clang::QualType type, const Bindings* bindings);
  /// Clang gives an invalid declaration the type `int`, which this does not believe.
  SourceType typeOf(const clang::ValueDecl* declaration, const Bindings* bindings);
  SourceType pointerTo(const SourceType& element);
  /// What a pointer, an iterator or a container holds. Open if that is not known.
  SourceType itemType(const SourceType& holder);
  /// The first template argument of a class, if that is a type.
  SourceType argumentOf(const SourceType& object, unsigned position);

  /// Every member of that name in the class or its bases. If the class is unknown, the project's.
  std::vector<Member> membersOf(const SourceType& object, clang::DeclarationName name);
  /// The field of that name, if all candidates agree on its type. Where a class template leaves it
  /// to its specializations, those are the candidates.
  Member fieldOf(const SourceType& object, llvm::StringRef name);

  Bindings& newBindings(const Bindings* outer) { return bindings_.emplace_back(outer); }

 private:
  std::vector<Member> membersOfSpecializations(const clang::CXXRecordDecl* record,
                                               clang::DeclarationName name);
  SourceType undecidedType(OpenType* type, SourceType guess = {}) const;
  SourceType missingType(const void* owner, llvm::StringRef name, const SourceType& guess = {});
  SourceType projectType(const clang::DependentNameType* nested, const SourceType& owner);
  SourceType concreteType(clang::QualType type);
  SourceType dependentType(clang::QualType type, const Bindings* bindings);
  SourceType parameterType(const clang::TemplateTypeParmType* parameter, const Bindings* bindings);
  SourceType nestedType(const clang::DependentNameType* nested, const Bindings* bindings);
  SourceType specializationType(const clang::TemplateSpecializationType* type,
                                const Bindings* bindings);
  SourceType missingSpecialization(llvm::StringRef name,
                                   const clang::TemplateSpecializationType* type,
                                   const Bindings* bindings);

  const clang::ASTContext& context_;
  ProjectNames& names_;
  FreeIndexTypes& freeIndexTypes_;
  OpenValues openValues_{freeIndexTypes_};
  std::deque<SourceType> elements_;
  std::deque<Bindings> bindings_;
  llvm::DenseMap<const clang::Type*, SourceType> concrete_;
  unsigned depth_ = 0;
};

}  // namespace widthlint
