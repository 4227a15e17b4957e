#pragma once

#include <map>

#include "checks/frontend/clang/Types.h"
#include "checks/model/Variables.h"

namespace widthlint {

struct Cell;
struct Frame;

/// What an object held before the visible code wrote to it. Copies of the object share it, so an
/// input that is first read through one of them is the same input in all.
struct Past {
  enum class Content { Given, Zero, Unset };

  std::string name;
  Content content = Content::Given;
  InputKind kind = InputKind::Parameter;
  Int least = 0;
  bool isUnread = false;  ///< It comes from code that could not be read; see `Value::isUnread`.
  ValueId number = kNoValue;
  ValueId isSet = kNoValue;  ///< Whether a pointer or an optional holds something.
  Cell* pointee = nullptr;
  std::map<std::string, Past*, std::less<>> parts;
  Past* listedTensor = nullptr;  ///< For `t.sizes()` or `t.strides()`: the tensor; see `kind`.
};

/// What an expression gives.
struct Datum {
  enum class Kind {
    Nothing,  ///< Nothing that matters to an index.
    Integer,
    Ratio,    ///< A floating-point `value / divisor`, as in `ceil(n / 256.0)`.
    Pointer,  ///< `value` elements into the array `cell`.
    Place,    ///< An lvalue, or an object.
  };

  Kind kind = Kind::Nothing;
  ValueId value = kNoValue;
  Cell* cell = nullptr;
  ValueId divisor = kNoValue;
  const Cell* holder = nullptr;  ///< The variable that a pointer was read from.

  bool is(Kind other) const { return kind == other; }
  static Datum integer(ValueId value) { return {Kind::Integer, value}; }
  static Datum place(Cell* cell) { return {Kind::Place, kNoValue, cell}; }
};

/// A function that a variable may stand for.
struct Callable {
  std::vector<Member> overloads;
  llvm::ArrayRef<clang::TemplateArgumentLoc> templateArguments;
  Frame* closure = nullptr;  ///< A lambda's surroundings.
  Frame* namedIn = nullptr;  ///< Where the template arguments were written.
  GuardId guard = kAlways;   ///< Where the variable got this value.
};

/// A piece of storage: a variable, a field, an element, or the array behind a pointer.
struct Cell {
  Sort sort;
  std::string name;
  OriginId origin = kNoOrigin;  ///< The declaration that gives it its type.
  Past* past = nullptr;
  unsigned loopDepth = 0;
  bool isShared = false;  ///< Code that is not visible may read it.
  bool isConstant = false;
  bool isWritten = false;
  bool isSmall = false;  ///< An array too small for any offset to wrap.

  std::optional<VariableId> variable;  ///< An integer, or a pointer's offset.
  ValueId fixed = kNoValue;            ///< The same for a constant.
  Cell* target = nullptr;              ///< A pointer's array.
  std::vector<Callable> callables;
  std::vector<Datum> pack;
  std::map<std::string, Cell*, std::less<>> fields;
  std::vector<Cell*> elements;

  Cell* array = nullptr;  ///< For an element.
  ValueId index = kNoValue;
  GuardId writtenUnder = kAlways;
};

}  // namespace widthlint
