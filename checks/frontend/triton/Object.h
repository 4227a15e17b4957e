#pragma once

// What a Python expression may be while its code is interpreted symbolically.

#include <algorithm>
#include <memory>
#include <variant>

#include "checks/frontend/triton/Origins.h"
#include "checks/model/Program.h"

namespace widthlint::triton {

class Object;
template <typename T>
using Shared = std::shared_ptr<const T>;

/// A Python integer or truth value, or one lane of an integer tensor in a kernel.
struct Integer {
  ValueId id = kNoValue;
  /// A host value or a constexpr: it never wraps, and takes the type of a tensor that it meets.
  bool isPython = true;
  /// The kernel parameter that this sum began with, while that may yet prove to be a pointer.
  const Node* base = nullptr;
};

/// Anything but an integer, as a number. A quotient of two integers is remembered.
struct Real {
  ValueId numerator = kNoValue;
  ValueId denominator = kNoValue;
  const Node* base = nullptr;  ///< As in Integer: a host tensor times a float looks like a float.
};

struct None {};

struct Text {
  std::string_view value;
};

/// A name in a library whose source is not read: "triton.language.load", "builtins.min".
struct Symbol {
  std::string name;
};

/// A module or package of the project.
struct Package {
  std::string location;
};

/// An element type.
struct DataType {
  unsigned bytes = 0;  ///< 0 if the type is not visible.
  std::optional<IntType> integer;
  bool isPointer = false;  ///< The type of a pointer to such elements.

  bool isKnown() const { return bytes != 0; }
  friend bool operator==(const DataType&, const DataType&) = default;
};

/// The type called `name` by Triton or PyTorch, without the module: "int64", "long", "bfloat16".
std::optional<DataType> dataTypeNamed(std::string_view name);

struct Extents;
struct Scope;

struct Class {
  const Module* module;
  const Node* node;
  const Scope* closure = nullptr;
  bool isApply = false;  ///< Stands for `apply` of an autograd function.
};

/// Something that no visible code defines. Its uses show whether it is a number, a flag, a record
/// or a tensor, and each view of it is made once, on demand.
struct Unknown {
  std::string name;
  OriginId origin = kNoOrigin;
  InputKind kind = InputKind::Parameter;
  ValueId integer = kNoValue;
  uint32_t usual = 0;                                 ///< A parameter's default.
  std::map<std::string, ValueId, std::less<>> tests;  ///< Such as "is None".
  std::map<std::string, Object, std::less<>> members;

  bool isTensor = false;
  DataType type;
  std::shared_ptr<Extents> extents;
  std::vector<ValueId> strides;
  ValueId contiguous = kNoValue;
  ValueId valuesBelow = kNoValue;  ///< A bound on the elements of an index tensor.

  Shared<Class> instanceOf;
  std::vector<std::string_view> fields;  ///< Of a data class or a named tuple.
  bool isConstructed = false;            ///< It has only the attributes that were seen to be set.
  bool isUnread = false;                 ///< The result of device code that could not be read.
};
/// The member of a sequence that stands for each of its items.
constexpr std::string_view kAnyItem = "[any]";
using UnknownRef = std::shared_ptr<Unknown>;

/// `tensor.shape`, `tensor.stride()` or `tensor.dtype`.
struct Property {
  enum class Kind { Shape, Strides, Type };
  Kind kind;
  UnknownRef tensor;
  bool isArgument = false;  ///< A kernel got it at run time, so its elements are tensors.
  bool isWide = false;      ///< They then have 64 bits.
};

/// Tuples, lists and dictionaries are values: see State.cpp for changes in place.
using Tuple = std::vector<Object>;
using Dict = std::map<std::string_view, Object>;

struct Range {
  Integer start, stop, step;
  bool isUnrolled = false;
};

/// One of two objects that cannot be merged into one.
struct Choice;
struct Function;
struct Partial;
struct Tuner;
struct View;

/// A pointer keeps each offset that was added to it until an access shows which mask applies.
struct Pointer {
  struct Step {
    ValueId offset;
    ValueId before;
    ValueId taken;  ///< The condition under which this step was added.
    OriginId origin;

    friend bool operator==(const Step&, const Step&) = default;
  };
  std::string name;
  DataType type;
  ValueId valuesBelow = kNoValue;
  ValueId total = kNoValue;
  ValueId span = kNoValue;  ///< Past the last element, if the wrapper has counted them.
  std::vector<Step> steps;
};

using ObjectVariant =
    std::variant<Real, None, Integer, Text, Symbol, Package, DataType, Range, Property, UnknownRef,
                 Shared<Tuple>, Shared<Dict>, Shared<Choice>, Shared<Function>, Shared<Tuner>,
                 Shared<Pointer>, Shared<Class>, Shared<Partial>, Shared<View>>;

/// What a Python expression evaluates to. Copies are cheap.
class Object : public ObjectVariant {
 public:
  using ObjectVariant::ObjectVariant;

  template <typename T>
  const T* as() const {
    if constexpr (std::is_constructible_v<ObjectVariant, Shared<T>>) {
      const Shared<T>* shared = std::get_if<Shared<T>>(this);
      return shared ? shared->get() : nullptr;
    } else {
      return std::get_if<T>(this);
    }
  }
  Unknown* unknown() const { return as<UnknownRef>() ? as<UnknownRef>()->get() : nullptr; }
};

template <typename T>
Object share(T value) {
  return std::make_shared<const T>(std::move(value));
}

Object makeUnknown(std::string name, OriginId origin, InputKind kind = InputKind::Unknown);

/// The class that `object` is, or is an instance of; or null.
const Class* classIn(const Object& object);

/// Whether the two are certainly the same object.
bool identical(const Object& a, const Object& b);

struct Choice {
  ValueId condition;
  Object ifTrue, ifFalse;
  unsigned depth;
};

struct Arguments {
  /// The key that marks `**options` whose content is not visible.
  static constexpr std::string_view kUnknownKeywords = "**";

  Tuple positional;
  Dict keywords;
  /// The indices of positional entries that stand for a sequence of unknown length.
  std::vector<size_t> spreads;

  /// The argument at `index` or called `name`, or null.
  const Object* find(size_t index, std::string_view name = {}) const;
  /// The first argument of a Triton operation, under any of the names that it has there.
  const Object* first() const;
  void prepend(Object first);
};

/// `functools.partial` of something other than a Function.
struct Partial {
  Object callee;
  Arguments bound;
};

struct Scope {
  std::map<std::string_view, Object> names;
  const Scope* parent = nullptr;
};

/// `triton.autotune(configs)` or `triton.heuristics(values)`.
struct Tuner {
  bool isHeuristic;
  Object values;
};

/// A layout of the CuTe DSL, or with a pointer, a tensor.
struct View {
  /// `Static` ones are Python integers. With `Listed`, each has its own type.
  enum class Strides { Listed, Static, Narrow, Wide };

  std::optional<Pointer> pointer;
  Object shape = None{};
  Object stride = None{};
  UnknownRef tensor;  ///< If set, it has the modes, and the two above are empty.
  Strides strides = Strides::Listed;
  /// The coordinates that have moved the pointer, with the sizes of their modes.
  std::vector<std::pair<Integer, Integer>> inBounds;
  bool isDerived = false;  ///< It comes from an operation that was not followed.
  bool isExample = false;  ///< Compiled code takes any other sizes too.
  bool asksForNarrowStrides = false;
};

/// Which of the CuTe DSL's decorators a function has.
enum class Cute { No, Jit, Kernel };
Cute cuteRoleOf(std::string_view decorator);

struct Function {
  const Module* module;
  const Node* node;
  const Scope* closure = nullptr;
  bool isJit = false;
  bool isCompiled = false;    ///< The result of `warmup`.
  std::vector<Tuner> tuners;  ///< Outermost first.
  Arguments bound;            ///< By `functools.partial` or `warmup`.
  std::optional<Object> grid;
  Cute cute = Cute::No;
};

/// Whether `word` is one of `words`.
inline bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

}  // namespace widthlint::triton
