#pragma once

// Translates Triton and CuTe DSL kernels, and the Python that launches them, into a Program. The
// code is interpreted symbolically, and never imported or run.
//
// Python declares no widths, so they follow from Triton's rules: `tl.program_id(0)` has 32 bits,
// and so does an integer argument whose value fits. `pid * stride` can therefore wrap, although the
// same product on the host cannot.

#include <deque>

#include "checks/frontend/triton/Contracts.h"
#include "checks/frontend/triton/Memory.h"
#include "checks/frontend/triton/Tensors.h"
#include "checks/frontend/triton/WidthRules.h"
#include "checks/frontend/triton/python/Loader.h"
#include "checks/model/Variables.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace widthlint::triton {

/// What all the programs of one file share.
struct Unit {
  const Module& module;
  python::Loader& loader;
  Origins origins;
  std::map<const Module*, Contracts> contracts;
  bool keepsEntriesWhole = false;
};

/// One entry function in the index model.
struct Lowered {
  Program program;
  WidthRules rules;
  std::map<const Node*, const Module*> expanded;  ///< The functions whose bodies it includes.
  /// Those that code out of sight may call: they were stored, returned or handed over.
  std::map<const Node*, const Module*> escaped;
  std::set<std::string> guessedInputs;  ///< Loaded elements that were taken to be 32-bit.
  bool readsProgramId = false;
};

/// A call of something whose source is not read.
struct Call {
  const Node& node;
  OriginId origin;
  Arguments arguments;
};

/// Where each axis of a tile goes. Axes count from the last, as broadcasting does. Few tiles have
/// more than four, and the rest count as the fourth.
using AxisMap = std::array<uint8_t, 4>;
/// The lanes in a value, each with an axis that it lies along.
using LaneAxes = std::set<std::pair<ValueId, unsigned>>;

/// Walks Python code once along all its paths, with symbolic integers, and builds a Program. The
/// sections below each have a source file.
class Interpreter {
 public:
  Interpreter(Unit& unit, Inferences& inferences, const Node* entry);

  /// Whether the decorators of `definition`, or a later assignment, make it a Triton function.
  bool isJit(const Module& module, const Node& definition);
  /// What a name or a dotted name means at the top level of `module`. An attribute of an object
  /// gives the whole object.
  std::optional<Object> referent(const Module& module, const Node& name);
  std::optional<Object> global(const Module& module, std::string_view name);
  /// What `type` or a base of it defines; with `isInherited`, only a base.
  std::optional<Object> classMember(const Class& type, std::string_view name,
                                    bool isInherited = false);
  /// Lowers a function of the unit's module with free parameters, or with null, its top level.
  Lowered lower(const Node* entry) &&;

 private:
  using Names = decltype(Scope::names);
  using Action = llvm::function_ref<Object()>;
  using Use = llvm::function_ref<Object(const Object&)>;
  using Initial = llvm::function_ref<std::optional<Object>()>;

  struct Frame {
    const Module* module;
    const Node* function;
    Scope* scope;
    std::vector<std::pair<GuardId, Object>> returns;
    /// The scope or module that holds each `nonlocal` or `global` variable.
    std::map<std::string_view, const void*> declared;
    OriginId call = kNoOrigin;
    bool isTraced = false;  ///< By the CuTe DSL.
  };

  /// An attribute of an object, or a variable of a scope or a module.
  struct Slot {
    const void* owner;
    std::string_view name;

    friend auto operator<=>(const Slot&, const Slot&) = default;
  };
  struct Cell {
    Object owner;  ///< Keeps the slot's address in use.
    std::vector<std::pair<GuardId, Object>> writes;
  };

  /// The kernel that is being expanded.
  struct Kernel {
    Builder::Coordinates coordinates;
    std::map<std::pair<ValueId, ValueId>, ValueId> lanes;
    std::map<ValueId, ValueId> laneCounts;
    /// All that was broadcast as `x[:, None]` is computed from, and the same for `x[None, :]`.
    std::set<ValueId> inRows, inColumns;
    /// The results of `x[:, None]`, `trans(x)` and their kin, and where each puts the axes of `x`.
    std::map<ValueId, AxisMap> moves;
    std::map<std::pair<ValueId, AxisMap>, ValueId> moved;  ///< The same, by operand.
    std::map<ValueId, LaneAxes> axes;
    std::set<ValueId> carried;  ///< A loop's variables that start from a range.
    std::map<std::pair<ValueId, AxisMap>, ValueId> separated;  ///< See `withOwnLanes`.
    std::map<std::pair<ValueId, unsigned>, ValueId> ownLanes;  ///< By shared lane and axis.
    bool hasLostAxes = false;  ///< A range was moved in a way that `moves` does not show.
    /// Of the tuples that are passed at run time, and whose content is not visible.
    std::map<std::pair<ValueId, Int>, ValueId> elements;
  };

  /// Enumerates the specializations of a kernel: each expansion replays a list of decisions.
  struct Decisions {
    std::vector<bool> taken;
    size_t used = 0;

    /// Moves on to the next specialization, and says whether there is one.
    bool advance() {
      while (!taken.empty() && !taken.back()) taken.pop_back();
      if (!taken.empty()) taken.back() = false;
      return !taken.empty();
    }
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
  Call freeCall(const Node& node);
  void addGap(GapKind kind, OriginId origin, std::string reason);
  bool isCovered() const { return coveredFrom_ != 0; }
  void lowerHost(const Node& entry);

  // Names.cpp
  Object lookUp(const Node& name);
  std::optional<Object> outsideFunctions(const Module& module, std::string_view name);
  std::optional<Object> fromStarImport(const Module& module, std::string_view name);
  std::optional<Object> resolve(const Module& module, const Node& name);
  std::optional<Object> globalBefore(const Module& module, std::string_view name,
                                     const Node* limit);
  Object bindGlobal(const Module& module, std::string_view name, const Node& statement,
                    const Scope* closure = nullptr);
  Object import(const Module& importer, const Node& binding);
  std::optional<Object> memberOf(const Package& package, std::string_view name);
  Object define(const Node& definition);
  bool callsLanguage(const Module& module, const Node& definition);

  // State.cpp
  void store(const Slot& slot, Object value, const Object& owner = None{});
  std::optional<Object> load(const Slot& slot, Initial initial);
  Object current(const Object& object);
  void change(const Object& object, Object successor);
  void forget(const Object& object, const Node& node);
  /// The integer `item`, or any other if `what` happens. Nothing for another kind of object.
  std::optional<Object> unlessChanged(const Object& item, const std::string& what,
                                      const Node& node);
  void doubtAttributes(
      const Object& instance, const Node& node,
      llvm::function_ref<std::optional<std::string>(std::string_view)> exceptionFor);
  void doubtContents(const Call& call);
  Object withItemsUnknown(const Dict& before, Dict after, const std::set<std::string_view>& keys,
                          OriginId origin);
  bool forgetWrites(size_t since, OriginId origin);
  std::optional<Slot> sharedVariable(std::string_view name);
  void declare(const Node& statement);
  void assignAttribute(const Object& owner, std::string_view name, const Object& value,
                       const Node& node);
  void assignItem(const Object& owner, const Object& value, const Node& target);

  // Classes.cpp
  std::vector<Class> ancestors(const Class& type);
  bool isFixed(const Class& type, std::string_view name);
  Object bind(const Object& member, const Object& owner, const Node& node);
  std::optional<Object> knownAttribute(const Object& owner, std::string_view name,
                                       const Node& node);
  Object inherited(const Node& node);
  Object construct(const Class& type, const Call& call);
  void initialize(const Object& instance, const Call& call);
  void forgetChangingAttributes(const Object& instance, const Node& node);
  bool isAutograd(const Class& type);
  Object runForward(const Class& type, const Object& context, const Call& call);
  Tuple backwardArguments(const Node& backward, const Object& context, const Object& output);
  Object applyAutograd(const Class& type, const Call& call);
  Tuple receiverOf(const Node& method);

  // Escapes.cpp
  void escape(const Object& object);
  void pin(const Object& object, const Node* node);
  void pinArguments(const Call& made, bool onlyTuples = false);
  void escapeArguments(const Arguments& arguments);
  void escapeFunction(const Function& function);
  void escapeCaptured(const Function& function);
  void escapeMethods(std::string_view name);
  void escapeExports();

  // Extensions.cpp
  SnapshotId snapshotOf(const Object& object);
  Object callExtension(std::string_view name, const Call& call);
  static Object loadExtension(const Call& call);

  // Decorators.cpp
  /// Assumes what the project's decorators test before they pass these arguments on.
  void assumeDecoratorChecks(const Function& function, const Call& call);

  // Contracts.cpp
  void applyContracts(const Node& statement);

  // Statements.cpp
  void execute(const Node& statement);
  void executeAssignment(const Node& statement);
  Object evaluateFor(const Node& targets, const Node& tuple);
  void executeAssertion(const Node& test);
  void unify(const Object& a, const Object& b);
  void executeMatch(std::span<const Node> cases);
  void executeTry(const Node& statement);
  void assign(const Node& target, const Object& value, OriginId origin);
  void assignElements(const Node& targets, const Object& value, OriginId origin);
  Object named(const Object& value, std::string_view name, OriginId origin);

  // Branches.cpp
  Object branch(const Node* where, Integer condition, OriginId origin, Action ifTrue,
                Action ifFalse);
  std::optional<bool> decide(ValueId condition);
  Object merge(Integer condition, const Object& ifTrue, const Object& ifFalse);
  Object mergeIntegers(Integer condition, Integer ifTrue, Integer ifFalse);
  void refreshRebound(Names& arm, const Names& other, GuardId end);
  void revealNone(Names& arm, const Names& other, GuardId end);
  void mergeNames(Integer condition, const Names& ifTrue);
  Object unlessNone(const Object& object);
  Object onEach(const Object& object, Use use);
  Object settle(const Object& object);
  Object finishCall();

  // Loops.cpp
  struct Carried {
    std::string_view name;
    Integer start;
    VariableId variable;
    std::optional<size_t> index;  ///< If it is an element of a tuple.
  };
  struct Loop {
    std::vector<Carried> integers;
    std::vector<GuardId> continues;
  };
  void executeJump(const Node& statement);
  void executeElse(const Node& block);
  void executeFor(const Node& loop);
  void countedLoop(const Node& loop, Range range);
  void repeat(const Node& body, OriginId origin, llvm::function_ref<void()> head,
              llvm::function_ref<void()> step);
  void walkLoop(const Node& body, OriginId origin, llvm::function_ref<void()> head,
                llvm::function_ref<void()> step);
  Object anyElement(const Object& iterable, const Node& target);
  void carryOver(const Carried& carried);
  Object comprehension(const Node& node);
  bool generate(const Node& node, size_t generator, Tuple& results);
  std::optional<Tuple> elements(const Object& iterable, size_t most);
  Tuple unpack(const Object& sequence, size_t count, OriginId origin);

  // Expressions.cpp
  Object evaluate(const Node& node);
  Object evaluateCompound(const Node& node);
  Object evaluateDict(const Node& node);
  Object attribute(const Object& object, std::string_view name, const Node& node);
  std::optional<Object> typeAttribute(const Object& object, std::string_view name);
  Object member(Unknown& owner, const std::string& suffix, const Node& node);
  Object subscript(const Object& object, const Node& node);
  Object slice(const Object& object, const Node& node);
  Object item(const Object& object, const Object& key, const Node& node);
  Object anyOf(const Tuple& values, const Node& node);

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
  bool spendCall(const Function& function);
  Object cutOff(const Function& function, const Call& call);
  bool coversItself(const Function& function, const Arguments& arguments);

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
  Object runTimeValue(const Node& parameter, const Object& value);
  Object elementOfArgument(Integer tuple, const Node& node);
  Object pointerTo(const Node& parameter, const Object& argument);
  bool isLargeCount(const Node& kernel, const Node& parameter, const Object& argument);

  // Language.cpp
  Object callLanguage(std::string_view name, const Call& call);
  Object programCoordinate(const Call& call, bool isIndex);
  Object lane(const Call& call);
  Object cast(const Object& value, const Object& type, const Call& call);
  Object filled(const Object& value, const Object* type);
  DataType dataType(const Object& type);
  std::optional<Object> callElementwise(std::string_view name, const Call& call);
  std::optional<Object> callOnFunctions(std::string_view name, const Call& call);

  // Reductions.cpp
  std::optional<Object> callAcrossLanes(std::string_view name, const Call& call);
  ValueId laneCount(ValueId value);
  ValueId withOtherLanes(ValueId value, llvm::function_ref<bool(ValueId)> moves, const Node& node);
  Object ofAnotherLane(const Object& tensor, const Call& call);
  Integer countOfLanes(ValueId value, IntType type, const Call& call);
  Object anyTotal(const Object& lane, const Call& call);
  Object sum(std::string_view name, const Call& call);
  Object reduce(const Call& call);

  // Broadcasts.cpp
  const LaneAxes& axesOf(ValueId value);
  void noteCarried(ValueId variable, ValueId start);
  ValueId moveAxes(ValueId value, const AxisMap& map);
  Object moveAxes(const Object& tensor, const AxisMap& map);
  void loseAxes(const Object& tensor);
  /// `tensor[:, None]` and its kin.
  Object broadcast(const Object& tensor, const Node& index);
  /// The operations that change only a tensor's shape.
  Object reshape(std::string_view name, const Call& call);
  ValueId laneOnAxis(ValueId lane, unsigned axis);
  /// `value`, with a new lane for each range that `map` takes off axis 0.
  ValueId withOwnLanes(ValueId value, const AxisMap& map);
  void separateAxes(Pointer& pointer, ValueId& mask);
  Object offDiagonal(const Object& left, const Object& right, const Node& node);

  // Accesses.cpp
  std::optional<Object> callOnMemory(std::string_view name, const Call& call);
  std::optional<Pointer> address(const Object& object);
  Pointer pointerFrom(const Object& object, const Call& call);
  Object access(const Object& target, const Object* mask, const Call& call,
                Direction direction = Direction::Unknown);
  Object bufferAccess(const Call& call, size_t pointerIndex, size_t maskIndex);
  Object blockPointer(const Call& call, bool isDescriptor);
  Object inlineAssembly(const Call& call);

  // Cute.cpp
  Object cuteParameter(const Node& annotation, const Node& declared, const Object* argument);
  Object freeRecord(const Class& type, const Object& record);
  void enterCute(const Function& function, const Dict& arguments, std::optional<Launch> launch);
  void traceCute(const Function& function, const Dict& arguments);
  void markStatic(size_t firstSink);
  void lowerCute(const Function& function);
  Object callCuteFunction(const Function& function, const Call& call);
  void launchCute(const Function& kernel, const Call& call);
  Object compileCute(const Call& call);
  Object castTo(const DataType& type, const Object& value, const Call& call);
  std::optional<Object> cutePosition(std::string_view name, const Call& call);
  Object cuteAssembly(const Call& call);
  Object callCute(std::string_view dotted, const Call& call);
  std::optional<Object> callCuteMethod(const Object& object, const Call& call);

  // CuteLayouts.cpp
  View viewOf(const UnknownRef& tensor, const std::string& name, View::Strides strides);
  View withModes(View view, std::optional<size_t> rank);
  Object sizeOf(const Object& shape, const Call& call);
  View compactLayout(const Object& shape, const Object* order, const Call& call, bool isWide);
  bool addOffset(const Object& coordinate, const Object& shape, const Object& stride,
                 OriginId origin, std::optional<Integer>& offset);
  bool mayWrap(const View& view);
  Object reshaped(const View& view, const Node& node);
  std::optional<View> movedTo(View view, const Object& coordinate, const Node& node);
  Object elementOf(const View& view, const Object& coordinate, const Node& node,
                   Direction direction = Direction::Read);
  Object localTile(View view, const Object& tiler, const Object& coordinate, const Call& call);
  Object indexIn(const View& layout, const Object& coordinate, const Node& node);
  std::optional<Object> cuteAttribute(const Object& object, std::string_view name);
  Object callOnView(const View& view, std::string_view name, const Call& call);
  std::optional<Object> describeTensor(std::string_view name, const Call& call);
  std::optional<Object> callOnLayouts(std::string_view name, const Call& call);

  // Builtins.cpp
  Object callLibrary(std::string_view name, const Call& call);
  Object callBuiltin(std::string_view name, const Call& call);
  Object callTriton(std::string_view name, const Call& call);
  Object callOnContainer(const Object& object, const Call& call);
  Object changeContainer(const Object& object, const Call& call);
  std::optional<Object> callReflection(std::string_view name, const Call& call);
  Object partial(const Call& call);
  Object fold(Op op, const Tuple& values, const Call& call);
  Object rounded(const Call& call, bool up);
  Object makeRange(const Call& call, bool isUnrolled);
  Object zip(const Call& call, bool withIndex);
  std::optional<Object> resource(std::string_view name, const Node& node);

  // Torch.cpp
  Object callTorch(std::string_view name, const Call& call);
  Object callOnTensor(const UnknownRef& tensor, std::string_view name, const Call& call);
  std::optional<Object> tensorAttribute(const UnknownRef& tensor, std::string_view name,
                                        const Node& node);
  std::optional<Object> changeTensor(const UnknownRef& tensor, std::string_view name,
                                     const Call& call);
  std::optional<Object> piecesOf(Unknown& tensor, std::string_view name, const Call& call);
  Object sliceOf(Unknown& tensor, const Node& node);
  UnknownRef shaped(const Call& call, bool sizesAreFirst, Unknown* viewed);
  Object typed(const UnknownRef& tensor, const Call& call, DataType fallback);
  Object reordered(Unknown& tensor, std::string_view name, const Call& call);

  Unit& unit_;
  Inferences& inferences_;
  Builder builder_;
  Variables variables_{builder_};
  Arithmetic arithmetic_{builder_};
  Tensors tensors_{builder_, arithmetic_, inferences_};
  Memory memory_{builder_, arithmetic_, tensors_};
  Lowered result_;

  std::deque<Frame> frames_;
  std::deque<Scope> scopes_;
  std::map<std::pair<const Module*, std::string_view>, std::optional<Object>> globals_;
  std::map<std::string, Object, std::less<>> resources_;
  std::map<const Node*, Object> classMembers_;
  std::map<Slot, Cell> cells_;
  std::vector<Slot> written_;  ///< A log of the stores.
  std::vector<Loop*> loops_;
  std::set<const Node*> escaping_;
  /// The functions whose decorators are running, and the calls that those have made of them.
  std::map<const Node*, std::vector<std::pair<GuardId, Dict>>> decorated_;
  std::set<Shared<Tuple>> immutables_;  ///< Those that were written as tuples, and not as lists.
  std::map<UnknownRef, SnapshotId> snapshots_;
  std::set<std::pair<OriginId, GapKind>> gaps_;
  /// How many frames were open on entering code whose launches another entry covers, or 0. Such
  /// code is followed only for its guards and results.
  size_t coveredFrom_ = 0;
  Kernel kernel_;
  Decisions decisions_;
  Tuple runTimeArguments_;    ///< The integers, or what may be one, that Python passes to a trace.
  bool mixedWidths_ = false;  ///< Set by a merge that had to widen one arm.
  /// An attribute or a global was set that its own module takes to be fixed.
  bool overridesFixedState_ = false;
  bool isDryRun_ = false;  ///< The code will be walked again, and launches only then.
  unsigned openBranches_ = 0;
  unsigned branchesOnSizes_ = 0;  ///< Open host branches that compare integers.
  unsigned jumps_ = 0;
  unsigned steps_ = 0;
  unsigned hostCalls_ = 0;
  unsigned coveredCalls_ = 0;  ///< Since the covered code was entered.
  unsigned nesting_ = 0;
};

}  // namespace widthlint::triton
