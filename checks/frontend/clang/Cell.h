#pragma once

// Storage as the symbolic execution sees it: a tree of variables, fields and elements, which grows
// as the code names them.

#include <map>

#include "checks/frontend/clang/Types.h"
#include "checks/model/Variables.h"

namespace widthlint {

struct Cell;
struct Frame;

/// What an object held before the visible code wrote to it. Copies of the object share it, so an
/// input that is first read through one of them is the same input in all.
struct InitialValue {
  enum class Content { Given, Zero, Unset };

  std::string name;
  Content content = Content::Given;
  InputKind kind = InputKind::Parameter;
  Int least = 0;
  bool isUnread = false;  ///< It comes from code that could not be read; see `Value::isUnread`.
  ValueId number = kNoValue;
  ValueId isSet = kNoValue;  ///< Whether a pointer or an optional holds something.
  Cell* pointee = nullptr;
  /// The fields by their names, and the elements at constant indices by their numbers.
  std::map<std::string, InitialValue*, std::less<>> parts;
  std::map<ValueId, InitialValue*> atVariableIndices;
  /// For `t.sizes()` or `t.strides()`: the tensor; see `kind`.
  InitialValue* listedTensor = nullptr;
  ValueId total = kNoValue;  ///< For a tensor of running totals, and its parts: the last.
  InitialValue* partlyListedTensor = nullptr;  ///< For `t.sizes().slice(0, 2)`.

  ValueId filler = kNoValue;  ///< What each element holds in place of zero.
  /// After an assignment on some paths only: it is `ifTrue` where `condition` holds.
  ValueId condition = kNoValue;
  InitialValue* ifTrue = nullptr;
  InitialValue* ifFalse = nullptr;
};

/// The result of evaluating an expression.
struct SymbolicValue {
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
  ValueId nonNull = kNoValue;    ///< False where a pointer is known to be null.
  bool isEstimate = false;       ///< A ratio that a fraction has scaled or rounding has changed.

  bool is(Kind other) const { return kind == other; }
  static SymbolicValue integer(ValueId value) { return {Kind::Integer, value}; }
  static SymbolicValue place(Cell* cell) { return {Kind::Place, kNoValue, cell}; }
};

/// A function that a variable may stand for.
struct Callable {
  std::vector<Member> overloads;
  llvm::ArrayRef<clang::TemplateArgumentLoc> templateArguments;
  Frame* closure = nullptr;  ///< A lambda's surroundings.
  Frame* namedIn = nullptr;  ///< Where the template arguments were written.
  Cell* object = nullptr;    ///< A function object that a wrapper holds.
  GuardId guard = kAlways;   ///< Where the variable got this value.
  bool isOpaque = false;     ///< An override out of sight, with the signature of `overloads`.
};

/// One write to a cell that other indices may reach too.
struct Store {
  unsigned time = 0;
  GuardId guard = kAlways;
  ValueId value = kNoValue;
  std::vector<ValueId> loops;  ///< Variables::openLoops() at the time.
};

/// In a list of choices, the first whose condition holds is taken, or else the last.
struct Choice {
  ValueId condition = kNoValue;
  Cell* cell = nullptr;

  friend auto operator<=>(const Choice&, const Choice&) = default;
};

/// The field of a container or an optional that counts its items. They are its `kPointeePart`.
inline constexpr const char* kLengthField = "size()";

/// A piece of storage: a variable, a field, an element, or the array behind a pointer.
struct Cell {
  SourceType type;
  std::string name;
  OriginId origin = kNoOrigin;  ///< The declaration that gives it its type.
  InitialValue* initial = nullptr;
  unsigned loopDepth = 0;
  bool isShared = false;  ///< Code that is not visible may read it.
  bool isConstant = false;
  bool isWritten = false;
  bool isCopied = false;       ///< An object whose unread parts a copy may read in its place.
  bool isSmall = false;        ///< An array too small for any offset to wrap.
  bool isPerBlock = false;     ///< Every thread of a block writes the same storage.
  bool isEstimate = false;     ///< A floating-point variable that has held an estimate.
  size_t birth = 0;            ///< Memory::now() when its life began; 0 for what was always there.
  GuardId setUnder = kAlways;  ///< Where it got its initial value.

  std::optional<VariableId> variable;  ///< An integer, or a pointer's offset.
  std::optional<VariableId> nonNull;   ///< For a pointer that has been null.
  ValueId fixed = kNoValue;            ///< The value of a constant.
  /// The arrays that a pointer was set to, oldest first. Null stands for that of its initial value.
  std::vector<std::pair<GuardId, Cell*>> targets;
  std::vector<Callable> callables;
  std::vector<SymbolicValue> pack;
  std::map<std::string, Cell*, std::less<>> fields;
  std::vector<Cell*> elements;
  /// A cell with choices has no contents, and stands for one of them, as in `(c ? a : b) = 1`.
  std::vector<Choice> choices;
  const clang::CXXRecordDecl* madeAs = nullptr;  ///< The class whose constructor made it.
  const clang::FieldDecl* lastUnionMember = nullptr;

  Cell* whole = nullptr;  ///< For a field.
  llvm::StringRef key;    ///< Its name there.
  Cell* array = nullptr;  ///< For an element.
  ValueId index = kNoValue;
  Cell* viewed = nullptr;  ///< For an array that is another cell's bytes under a different type.

  bool isAtVariableIndex = false;  ///< It, or something that it is part of.
  bool holdsStores = false;        ///< It or a part of it was written.
  bool holdsVariableStores = false;
  bool isRetired = false;  ///< An element that only remembers its stores; no index leads to it.
  ValueId bornInLoop = kNoValue;
  std::vector<Store> stores;

  Cell* parent() const { return whole ? whole : array; }
};

/// How many items a tuple has been given or declared with. 0 for anything else.
size_t rankOf(const Cell& tuple);

}  // namespace widthlint
