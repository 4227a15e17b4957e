#pragma once

#include <deque>

#include "checks/frontend/clang/OpenTypes.h"
#include "checks/frontend/clang/ProjectNames.h"
#include "checks/model/Program.h"

namespace widthlint {

struct Bindings;
struct Cell;

/// What the lowering needs to know of a type, which may depend on template parameters.
struct Sort {
  enum class Kind {
    Unknown,  ///< Unresolved. For its use as an integer, see FreeIndexTypes.
    Deduced,  ///< `auto`: it takes the sort of its first value.
    Integer,
    Real,
    Pointer,
    Array,
    Object,
    Void,
  };

  Kind kind = Kind::Unknown;
  IntType integer;
  const Sort* element = nullptr;                 ///< Pointers and arrays.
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
  /// For a tuple whose library is missing: the sort of the item in that field, if it is spelled.
  const Sort* item(llvm::StringRef field) const;
  static Sort of(IntType type) { return {Kind::Integer, type, {}, {}, {}, (type.bits + 7U) / 8U}; }
  /// What an open variable becomes when it is given a value of that sort.
  Sort settledBy(Sort given) const;
  /// What it becomes when it is read as an integer first.
  Sort readAs(IntType type, bool isGuess) const;
};

/// Template arguments by parameter name, for a template that is lowered as written.
struct Bindings {
  const Bindings* outer = nullptr;
  llvm::StringMap<Sort> types;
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
bool isTupleLike(const Sort& sort);

/// Whether nothing declares the names in `scope`.
bool isMissingScope(clang::NestedNameSpecifier scope);

class Types {
 public:
  Types(const clang::ASTContext& context, ProjectNames& names, FreeIndexTypes& freeIndexTypes)
      : context_(context), names_(names), freeIndexTypes_(freeIndexTypes) {}

  /// The sort of an `auto` parameter that nothing visible decides.
  Sort freeSort(llvm::StringRef name, const Sort& open);
  /// The sort of a field or element of `whole`. `guess` is that of the project's members of that
  /// name, or the declared one if `whole` is not open.
  Sort partSort(const Sort& whole, llvm::StringRef name, const Sort& guess = {});
  /// `value` is an input, a variable or a cast of that sort.
  void noteUse(const Sort& sort, ValueId value) { openValues_.add(value, sort.open); }
  /// Gives back the finished program, with the values of missing types marked as unread.
  Program markUnread(Program program);

  /// References are read as what they refer to.
  Sort sortOf(clang::QualType type, const Bindings* bindings);
  /// Clang gives an invalid declaration the type `int`, which this does not believe.
  Sort sortOf(const clang::ValueDecl* declaration, const Bindings* bindings);
  Sort pointerTo(const Sort& element);
  /// What a pointer, an iterator or a container holds. Open if that is not known.
  Sort itemSort(const Sort& holder);
  /// The first template argument of a class, if that is a type.
  Sort argumentOf(const Sort& object, unsigned position);

  /// Every member of that name in the class or its bases. If the class is unknown, the project's.
  std::vector<Member> membersOf(const Sort& object, clang::DeclarationName name);
  /// The field of that name, if all candidates agree on its sort.
  Member fieldOf(const Sort& object, llvm::StringRef name);

  Bindings& newBindings(const Bindings* outer) { return bindings_.emplace_back(outer); }

 private:
  Sort openSort(OpenType* type, Sort guess = {}) const;
  Sort missingSort(const void* owner, llvm::StringRef name, const Sort& guess = {});
  Sort projectSort(const clang::DependentNameType* nested, const Sort& owner);
  Sort concreteSort(clang::QualType type);
  Sort dependentSort(clang::QualType type, const Bindings* bindings);
  Sort parameterSort(const clang::TemplateTypeParmType* parameter, const Bindings* bindings);
  Sort nestedSort(const clang::DependentNameType* nested, const Bindings* bindings);
  Sort specializationSort(const clang::TemplateSpecializationType* type, const Bindings* bindings);
  Sort missingSpecialization(llvm::StringRef name, const clang::TemplateSpecializationType* type,
                             const Bindings* bindings);

  const clang::ASTContext& context_;
  ProjectNames& names_;
  FreeIndexTypes& freeIndexTypes_;
  OpenValues openValues_{freeIndexTypes_};
  std::deque<Sort> elements_;
  std::deque<Bindings> bindings_;
  llvm::DenseMap<const clang::Type*, Sort> concrete_;
  unsigned depth_ = 0;
};

}  // namespace widthlint
