#pragma once

#include <deque>

#include "checks/frontend/triton/Memory.h"
#include "checks/frontend/triton/Repair.h"
#include "checks/frontend/triton/Tensors.h"
#include "checks/frontend/triton/python/Loader.h"
#include "checks/model/Variables.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace widthlint::triton {

/// What all the programs of one file share.
struct Unit {
  const Module& module;
  python::Loader& loader;
  Origins origins;
};

/// One entry function in the index model.
struct Lowered {
  Program program;
  WidthRules rules;
  std::map<const Node*, const Module*> expanded;  ///< The functions whose bodies it includes.
  /// Those that code out of sight may call: they were stored, returned or handed over.
  std::map<const Node*, const Module*> escaped;
  std::set<std::string> gaps;           ///< Why some code could not be followed.
  std::set<std::string> guessedInputs;  ///< Loaded elements that were taken to be 32-bit.
  bool readsProgramId = false;
};

/// A call of something whose source is not read.
struct Call {
  const Node& node;
  OriginId origin;
  Arguments arguments;
};

/// Walks Python code once along all its paths, with symbolic integers, and builds a Program. The
/// sections below each have a source file.
class Interpreter {
 public:
  Interpreter(Unit& unit, Lessons& lessons, const Node* entry);

  /// Whether the decorators of `definition`, or a later assignment, make it a Triton function.
  bool isJit(const Node& definition);
  /// Lowers a function of the unit's module with free parameters, or with null, its top level.
  Lowered lower(const Node* entry) &&;

 private:
  using Names = decltype(Scope::names);
  using Action = llvm::function_ref<Object()>;
  using Use = llvm::function_ref<Object(const Object&)>;

  struct Frame {
    const Module* module;
    const Node* function;
    Scope* scope;
    std::vector<std::pair<GuardId, Object>> returns;
  };

  /// The kernel that is being expanded.
  struct Kernel {
    Builder::Coordinates coordinates;
    std::map<std::pair<ValueId, ValueId>, ValueId> lanes;
  };

  /// Enumerates the specializations of a kernel: each expansion replays a list of decisions.
  struct Decisions {
    std::vector<bool> taken;
    size_t used = 0;
  };

  // Interpreter.cpp
  Frame& frame() { return frames_.back(); }
  Names& names() { return frame().scope->names; }
  OriginId at(const Node& node);
  std::string spell(const Node& node);
  Object unknownAt(const Node& node);
  bool spendStep();
  Object inFrame(const Module& module, const Node* function, const Scope* closure, Action action);
  Object freeParameter(const Node& parameter);

  // Names.cpp
  Object lookUp(const Node& name);
  std::optional<Object> global(const Module& module, std::string_view name);
  std::optional<Object> globalBefore(const Module& module, std::string_view name,
                                     const Node* limit);
  Object bindGlobal(const Module& module, std::string_view name, const Node& statement);
  Object import(const Module& importer, const Node& binding);
  std::optional<Object> memberOf(const Package& package, std::string_view name);
  Object define(const Node& definition);

  // Statements.cpp
  void execute(const Node& statement);
  void executeAssignment(const Node& statement);
  void executeAssertion(const Node& test);
  void unify(const Object& a, const Object& b);
  void executeMatch(std::span<const Node> cases);
  void assign(const Node& target, const Object& value, OriginId origin);
  void assignElements(const Node& targets, const Object& value, OriginId origin);
  Object named(const Object& value, std::string_view name, OriginId origin);

  // Branches.cpp
  Object branch(const Node* where, Integer condition, OriginId origin, Action ifTrue,
                Action ifFalse);
  std::optional<bool> decide(ValueId condition);
  Object merge(Integer condition, const Object& ifTrue, const Object& ifFalse);
  Object mergeIntegers(Integer condition, Integer ifTrue, Integer ifFalse);
  void mergeNames(Integer condition, const Names& ifTrue);
  Object onEach(const Object& object, Use use);
  Object settle(const Object& object);
  Object finishCall();

  // Loops.cpp
  struct Carried {
    std::string_view name;
    Integer start;
    VariableId variable;
  };
  void executeFor(const Node& loop);
  void countedLoop(const Node& loop, Range range);
  void repeat(const Node& body, OriginId origin, llvm::function_ref<void()> head,
              llvm::function_ref<void()> step);
  void carryOver(const Carried& carried);
  Object comprehension(const Node& node);
  bool generate(const Node& node, size_t generator, Tuple& results);
  std::optional<Tuple> elements(const Object& iterable, size_t most);
  Tuple unpack(const Object& sequence, size_t count, OriginId origin);

  // Expressions.cpp
  Object evaluate(const Node& node);
  Object evaluateCompound(const Node& node);
  Object evaluateDict(const Node& node);
  Object attribute(const Object& object, const Node& node);
  Object member(Unknown& owner, const std::string& suffix, const Node& node);
  Object subscript(const Object& object, const Node& node);
  Object slice(const Object& object, const Node& node);
  Object item(const Object& object, const Object& key, const Node& node);

  // Operators.cpp
  Integer condition(const Node& node);
  Integer conjunction(const Node& node, size_t first);
  Object logic(const Node& node, size_t first);
  Object unary(const Node& node);
  Object binary(std::string_view name, const Object& a, const Object& b, const Node& node);
  Object realBinary(std::string_view name, const Object& a, const Object& b, OriginId origin);
  Integer comparison(const Node& node);
  Integer compare(std::string_view name, const Object& a, const Object& b, OriginId origin);
  Integer equal(const Object& a, const Object& b, OriginId origin);
  std::optional<Integer> whole(const Object& object);

  // Calls.cpp
  Object evaluateCall(const Node& node);
  Arguments evaluateArguments(const Node& positional, const Node* keywords);
  Object call(const Object& callee, const Call& call);
  Object callMethod(const Object& object, const Call& call);
  Object callUnknown(const Call& call);
  Object expand(const Function& function, const Call& call);
  Dict match(const Function& function, Arguments arguments, OriginId origin);
  void escape(const Object& object);

  // Launches.cpp
  void launch(const Function& kernel, const Call& call);
  std::vector<Dict> configurations(const Function& kernel, Dict& smallest);
  Dict withHeuristics(const Function& kernel, Dict arguments, const Call& call);
  void assumeUsualTiles(ValueId gridSize);
  Launch describeLaunch(const Function& kernel, const Dict& arguments, const Call& call);
  void specialize(const Function& kernel, const Launch& launch, const Dict& arguments);
  void expandKernel(const Function& kernel, Launch launch, const Dict& arguments,
                    bool countsAreWide);

  // KernelParameters.cpp
  bool isConstexpr(const Node& annotation);
  std::optional<IntType> annotatedType(const Node& parameter);
  bool isPointer(const Node& parameter, const Object& argument) const;
  Object kernelParameter(const Node& parameter, const Object& argument, bool countsAreWide,
                         bool isVisible);
  Object pointerTo(const Node& parameter, const Object& argument);
  bool isLargeCount(const Node& kernel, const Node& parameter, const Object& argument);

  // Language.cpp
  Object callLanguage(std::string_view name, const Call& call);
  Object programCoordinate(const Call& call, bool isIndex);
  Object lane(const Call& call);
  Object cast(const Object& value, const Object& type, const Call& call);
  Object filled(const Object& value, const Object* type);
  std::optional<Pointer> address(const Object& object);
  Object access(const Call& call, size_t maskIndex);
  Object blockPointer(const Call& call);
  DataType dataType(const Object& type);

  // Builtins.cpp
  Object callLibrary(std::string_view name, const Call& call);
  Object callBuiltin(std::string_view name, const Call& call);
  Object callTriton(std::string_view name, const Call& call);
  Object callOnContainer(const Object& object, const Call& call);
  Object fold(Op op, const Tuple& values, const Call& call);
  Object rounded(const Call& call, bool up);
  Object makeRange(const Call& call, bool isUnrolled);
  Object zip(const Call& call, bool withIndex);
  std::optional<Object> resource(std::string_view name, const Node& node);

  // Torch.cpp
  Object callTorch(std::string_view name, const Call& call);
  Object callOnTensor(const UnknownRef& tensor, std::string_view name, const Call& call);
  std::optional<Object> tensorAttribute(const UnknownRef& tensor, const Node& node);
  UnknownRef shaped(const Call& call, bool sizesAreFirst, Unknown* viewed);
  Object typed(const UnknownRef& tensor, const Call& call, DataType fallback);
  Object reordered(Unknown& tensor, std::string_view name, const Call& call);

  Unit& unit_;
  Lessons& lessons_;
  Builder builder_;
  Variables variables_{builder_};
  Arithmetic arithmetic_{builder_};
  Tensors tensors_{builder_, arithmetic_, lessons_};
  Memory memory_{builder_, arithmetic_, tensors_};
  Lowered result_;

  std::deque<Frame> frames_;
  std::deque<Scope> scopes_;
  std::map<std::pair<const Module*, std::string_view>, std::optional<Object>> globals_;
  std::map<std::string, Object, std::less<>> resources_;
  Kernel kernel_;
  Decisions decisions_;
  bool mixedWidths_ = false;      ///< Set by a merge that had to widen one arm.
  unsigned branchesOnSizes_ = 0;  ///< Open host branches that compare integers.
  unsigned jumps_ = 0;
  unsigned steps_ = 0;
  unsigned nesting_ = 0;
};

}  // namespace widthlint::triton
