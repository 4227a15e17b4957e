#pragma once

#include "checks/config/Words.h"
#include "checks/frontend/clang/Memory.h"
#include "checks/frontend/clang/Snapshots.h"
#include "checks/frontend/clang/Tensors.h"
#include "checks/frontend/clang/Unit.h"
#include "checks/frontend/clang/WorkItems.h"

namespace widthlint {

/// One expansion of a function's body.
struct Frame {
  /// Where `break` and `continue` lead.
  struct Exits {
    bool isLoop = false;
    std::vector<GuardId> breaks;
    std::vector<GuardId> continues;
    llvm::DenseMap<const clang::SwitchCase*, GuardId> cases{0};  ///< Those not yet met.
  };

  const clang::FunctionDecl* function = nullptr;
  Frame* caller = nullptr;
  Frame* closure = nullptr;
  const Bindings* bindings = nullptr;
  Cell* self = nullptr;
  OriginId call = kNoOrigin;
  const clang::Expr* callExpression = nullptr;
  /// In third-party code, the project's call that led here. Findings point there.
  OriginId standsAt = kNoOrigin;
  unsigned depth = 0;
  size_t context = 0;  ///< See Budget.
  Budget::Account* account = nullptr;
  llvm::DenseMap<const clang::ValueDecl*, Cell*> variables{0};
  Cell* result = nullptr;
  std::vector<GuardId> returns;
  std::vector<Exits> exits;
  llvm::DenseMap<const clang::LabelDecl*, std::vector<GuardId>> gotos{0};
  llvm::ArrayRef<Contract> pendingContracts;
  size_t birth = 0;  ///< Memory::now() when it was opened.
  GuardId start = kAlways;
  /// The integer arguments; none for one that stands for those of all deeper recursive calls.
  std::vector<ValueId> arguments;
  bool standsForRecursion = false;
};

struct ViewType;

struct Argument {
  Datum datum;
  OriginId origin = kNoOrigin;
};

struct Call {
  const clang::Expr* expression = nullptr;  ///< None for a call in a formula.
  std::string name;                         ///< Qualified, as far as that is known.
  Cell* object = nullptr;
  std::vector<Argument> arguments;
  Sort result;
  bool isAccountedFor =
      false;  ///< The body is visible, and another expansion stands for this call.

  llvm::StringRef lastName() const { return unqualified(name); }
};

inline bool isMutableReference(const clang::ValueDecl* declaration) {
  const clang::QualType type = declaration->getType();
  return type->isLValueReferenceType() && !type->getPointeeType().isConstQualified();
}

/// The target of a sink for a position that a library uses out of sight. The word marks it as one
/// that may be large; see checks/sizes/words.txt.
inline constexpr const char* kOffsets = "offsets";

/// As written in the call, or as deduced.
std::optional<clang::TemplateArgument> firstTemplateArgument(const Callable& callable);

/// Runs one entry function symbolically, with its calls and launches expanded in place. It types
/// integer expressions itself, so templates as written and code with errors take the same path as
/// the rest. Each group of methods has its own file.
class Lowering {
 public:
  Lowering(Unit& unit, const clang::FunctionDecl* entry);
  Program run() &&;

 private:
  using Arguments = llvm::ArrayRef<Argument>;

  // Lowering.cpp
  OriginId originOf(const clang::Stmt* statement);
  OriginId originOf(const clang::Decl* declaration);
  Sort sortOf(clang::QualType type) { return types_.sortOf(type, frame_->bindings); }
  Datum unknown(const Sort& sort, const clang::Expr* source, InputKind kind = InputKind::Unknown);
  void lowerWithFreeParameters(const clang::FunctionDecl* function, Frame* closure);
  /// Lowers both arms, each under its half of `condition`, and joins them.
  void branch(ValueId condition, OriginId origin, llvm::function_ref<void(bool)> lowerArm);
  void escape(ValueId value, std::string target, OriginId origin, bool isArgument = false);

  // Statements.cpp
  void execute(const clang::Stmt* statement);
  void executeIf(const clang::IfStmt* statement);
  void executeSwitch(const clang::SwitchStmt* statement);
  void executeReturn(const clang::ReturnStmt* statement);
  /// Says whether the test is that of a C `assert`, which it then lowers.
  bool executeAssert(const clang::Stmt* test, const clang::Expr* condition,
                     const clang::Stmt* passes, const clang::Stmt* fails);

  // Jumps.cpp
  void executeBlock(llvm::ArrayRef<const clang::Stmt*> statements);
  void executeGotoLoop(llvm::ArrayRef<const clang::Stmt*> statements);
  void executeTry(const clang::CXXTryStmt* statement);
  /// Records a gap if a jump of this function has not arrived.
  void checkJumps();
  void jump(std::vector<GuardId>& target);
  void arrive(std::vector<GuardId> paths);
  void stop();

  // Loops.cpp
  void executeLoop(const clang::Stmt* loop, const clang::Expr* test, const clang::Stmt* body,
                   llvm::function_ref<void()> step, llvm::function_ref<void()> start = {});
  void executeDo(const clang::DoStmt* loop);
  void executeRangeFor(const clang::CXXForRangeStmt* loop);
  bool executeCountedRange(const clang::CXXForRangeStmt* loop);
  ValueId loopTest(const clang::Expr* test);
  void bindLoopVariable(const clang::VarDecl* variable, Cell* item);

  // Unrolling.cpp
  void executeFor(const clang::ForStmt* loop);
  /// Runs the body `count` times, if that is worth it, and says whether it did.
  bool unroll(const clang::Stmt* body, Int count, llvm::function_ref<void(Int)> start,
              llvm::function_ref<void()> step, llvm::function_ref<void()> rest);
  /// Lets each pointer that the loop redirects lead, from the start, to where it will.
  void anticipatePointers(const clang::Stmt* statement);

  // Assembly.cpp
  void executeAssembly(const clang::GCCAsmStmt* statement);

  // Expressions.cpp
  Datum evaluate(const clang::Expr* expression);
  Datum evaluateChoice(const clang::AbstractConditionalOperator* choice, bool isWrittenTo);
  Datum evaluateLambda(const clang::LambdaExpr* lambda);
  Datum evaluateSizeOf(const clang::UnaryExprOrTypeTraitExpr* trait);
  Datum evaluateOther(const clang::Expr* expression);
  Datum evaluateUnknownKind(const clang::Expr* expression);
  Datum evaluateField(const clang::MemberExpr* access);
  Cell* unionMember(Cell* object, const clang::FieldDecl* field);
  Datum evaluateFold(const clang::CXXFoldExpr* fold);
  std::optional<Datum> constantOf(const clang::Expr* expression);
  ValueId truthOf(const clang::Expr* expression) { return memory_.truthOf(evaluate(expression)); }

  // Conversions.cpp
  Datum evaluateCast(const clang::CastExpr* cast);
  Datum convert(Datum datum, const Sort& sort, OriginId origin);
  Datum realConstant(const llvm::APFloat& number);
  Datum reinterpret(Datum datum, const Sort& sort, const clang::Expr* source);

  // Operators.cpp
  Datum evaluateUnary(clang::UnaryOperatorKind kind, const clang::Expr* operand,
                      const clang::Expr* whole);
  Datum evaluateBinary(clang::BinaryOperatorKind kind, const clang::Expr* left,
                       const clang::Expr* right, const clang::Expr* whole);
  Datum evaluateOperand(const clang::Expr* operand);
  Datum combine(clang::BinaryOperatorKind kind, Datum left, Datum right, const clang::Expr* whole);
  Datum combinePointers(clang::BinaryOperatorKind kind, Datum left, Datum right,
                        const clang::Expr* whole);
  Datum combineRatios(clang::BinaryOperatorKind kind, Datum left, Datum right);
  Datum evaluateShiftRight(const clang::Expr* left, const clang::Expr* right,
                           const clang::Expr* whole);
  void addAddressSink(ValueId address, OriginId origin);
  Datum advance(Datum pointer, ValueId amount, bool backwards, OriginId origin);
  void noteDirection(const clang::Expr* element, Direction direction);
  Cell* dereference(Datum pointer, OriginId origin);
  Datum subscript(Datum base, Datum index, OriginId origin);
  void assign(Datum target, Datum value, OriginId valueOrigin, OriginId origin);

  // References.cpp
  Datum refer(const clang::ValueDecl* declaration, const clang::Expr* source);
  Cell* variableNamed(llvm::function_ref<bool(const clang::ValueDecl*)> matches);
  Cell* global(const clang::VarDecl* variable, const Bindings* bindings);
  bool isInvented(const clang::Stmt* statement);
  Datum templateValue(const clang::NonTypeTemplateParmDecl* parameter);
  Datum nestedName(const clang::DependentScopeDeclRefExpr* reference);
  Datum tunable(const std::string& name, IntType type, OriginId origin);
  Cell* objectOf(const clang::Expr* base, bool isArrow);
  Datum member(Cell* object, llvm::StringRef name, Member declared = {});
  Cell* self();
  Datum callableOf(Callable callable);

  // Objects.cpp
  void declare(const clang::VarDecl* variable);
  void bindParts(const clang::VarDecl* variable, Cell* cell);
  void initialize(Cell* cell, const clang::Expr* initializer);
  void construct(Cell* cell, Arguments arguments, const clang::Expr* source);
  void constructWith(Cell* cell, const clang::CXXConstructExpr* construction);
  /// `record` is needed in C, where the sort has none.
  void fillAggregate(Cell* cell, Arguments arguments, const clang::RecordDecl* record = nullptr);
  void initializeField(Cell* object, Member field, const Argument& value);
  void initializePart(Cell* part, const Argument& value);
  Datum temporary(const Sort& sort, const clang::Expr* initializer);
  std::vector<Argument> argumentsOf(llvm::ArrayRef<const clang::Expr*> expressions);

  // Calls.cpp
  Datum evaluateCall(const clang::Expr* whole, const clang::Expr* callee,
                     llvm::ArrayRef<const clang::Expr*> arguments);
  Datum evaluateOperatorCall(const clang::CXXOperatorCallExpr* call);
  std::vector<Callable> resolve(const clang::Expr* callee, Call& call);
  Member choose(const Callable& callable, const Call& call);
  Member readableForm(Member function);
  void forEachCallable(const std::vector<Callable>& callables,
                       llvm::function_ref<void(const Callable&)> visit);
  Datum dispatch(Call& call, const Callable& callable);
  Datum callEach(Call& call, const std::vector<Callable>& callables);
  /// What a call of `datum` runs: the functions that it holds, or its own `operator()`.
  std::vector<Callable> functionsIn(Datum datum);
  Datum callDescribed(const LibraryFunction& entry, const clang::FunctionDecl* function,
                      Call& call);

  // Classes.cpp
  std::vector<Callable> overridesOf(const clang::CXXMethodDecl* method, Cell* object);
  /// What every constructor tests of the fields that never change holds in each method.
  void assumeInvariants(const clang::CXXMethodDecl* method);

  // Recursion.cpp
  /// Nothing unless the function is already running.
  std::optional<Datum> callRecursively(Member function, const Callable& callable, Call& call);

  // Budget.cpp
  bool isExhausted(const clang::FunctionDecl* function, const Callable& callable, const Call& call);
  size_t contextOf(const clang::FunctionDecl* function, const Callable& callable, const Call& call);
  std::string widthsOf(const clang::FunctionDecl* function, const Callable& callable);

  // Expansion.cpp
  bool canExpand(const clang::FunctionDecl* function, const Call& call);
  std::optional<Datum> lookUpConfiguration(const clang::FunctionDecl* function, const Call& call);
  Frame& openFrame(Member function, const Callable& callable, const Call& call);
  void bindTemplateArguments(Frame& frame, const Callable& callable, const Call& call);
  void bindParameters(Frame& frame, const Call& call);
  Datum executeFrame(Frame& frame);

  // KnownCalls.cpp
  Datum callKnown(const LibraryFunction& function, Call& call);
  Datum reportedSize(InputKind kind, const Call& call);

  // UnknownCalls.cpp
  Datum callUnknown(const Call& call, const clang::FunctionDecl* declaration);
  void handOver(const Argument& argument, const clang::ParmVarDecl* parameter, const Call& call);
  Datum rememberedResult(const Call& call);
  void offerAsSize(const Argument& argument, const clang::ParmVarDecl* parameter, const Call& call);
  void runCallbacks(Datum datum, const Call& call);
  void letWrite(Datum datum, const clang::ParmVarDecl* parameter,
                InputKind kind = InputKind::Unknown);
  /// Forgets all that a call which is not followed may write.
  void forgetEffects(const Call& call, const clang::FunctionDecl* declaration);
  bool isOwnData(const Sort& sort) const;

  // Linking.cpp
  /// Nothing unless another file of the project may define the callee.
  std::optional<CallSite> beginCall(const Call& call, const clang::FunctionDecl* callee);
  /// Call it once what the callee may write has been forgotten.
  void endCall(CallSite site, const Call& call, const clang::FunctionDecl* callee, Datum result);
  /// `given` has the past of each parameter, and then that of a method's object.
  void recordInterface(Frame& frame, std::span<const Past* const> given, Datum result);
  /// Code out of sight may call the functions that `datum` holds.
  void noteEscape(Datum datum);

  // Formulas.cpp
  Datum evaluateFormula(const Formula& formula, const Call* call, Datum result, bool wide);
  Datum nameInFormula(const std::string& name, const Call* call, Datum result);
  void applyContractsBefore(clang::SourceLocation location);

  // Intrinsics.cpp
  std::optional<Datum> callIntrinsic(Call& call, const Callable& callable);
  std::optional<Datum> callCheckedArithmetic(const Call& call, const Callable& callable);
  std::optional<Datum> callAlgorithm(const Call& call);
  std::optional<Datum> callThroughLibrary(const Call& call);
  std::optional<Datum> callRounding(const Call& call);
  bool copyElements(Datum to, Datum from, std::optional<Int> count, OriginId origin);

  // Iterators.cpp
  /// The functions of the formula language that make and walk iterators.
  std::optional<Datum> callIterating(llvm::StringRef name, Arguments operands, const Call& call);
  Cell* elementAt(Datum pointer, OriginId origin);
  /// Takes the items of the computed ranges that an unknown function is given, as it would. Gives
  /// the argument that they were handed to, if any.
  const Argument* walkRange(const Call& call, bool handsPositions = false);
  ValueId lengthOfRange(const Call& call, size_t first, size_t& last);
  void forEachPosition(ValueId length, const Call& call, llvm::function_ref<void(Datum)> visit);
  /// Null unless the datum is a function of one parameter.
  const clang::FunctionDecl* unaryFunctionIn(Datum datum);

  // Totals.cpp
  /// The functions of the formula language that sum. Nothing for another name.
  std::optional<Datum> callSum(llvm::StringRef name, Arguments operands, const Call& call);
  Datum totalIn(IntType type, OriginId origin, const Call& call);
  Datum sumRange(const Call& call, bool writesTotals);
  void addTotalsSink(IntType accumulator, llvm::ArrayRef<Sort> items, OriginId origin,
                     const Call& call);
  /// For `starts[i + 1] = starts[i] + length`, with `written` as the left side if there is one.
  void noteRunningTotal(const Cell& container, const Cell* written, Datum value);

  // Mdspan.cpp
  /// The function of the formula language that stands for the members of `mdspan` and its parts.
  std::optional<Datum> callView(llvm::StringRef name, Arguments operands, const Call& call);
  void fillView(Cell* view, const ViewType& type, Arguments arguments);
  Datum extentOf(Cell* view, const ViewType& type, size_t axis);
  Datum strideOf(Cell* view, const ViewType& type, size_t axis, OriginId origin);
  Datum dataOf(Cell* view);

  // StridedTensors.cpp
  /// The functions of the formula language that make CuTe's tuples and tensors.
  std::optional<Datum> callLayoutMaker(llvm::StringRef name, Arguments operands, const Call& call);
  /// Nothing unless `tensor` is such a tensor. An axis that has no integer among the `coordinates`
  /// is reached to its end.
  std::optional<Datum> indexStrided(Cell* tensor, Arguments coordinates, OriginId origin);

  // Containers.cpp
  /// The sorts of a library class's type arguments; none for a class of the project.
  std::vector<Sort> argumentSortsOf(const Sort& sort);
  /// Says whether the cell is a container that these arguments fill in a known way.
  bool fillContainer(Cell* cell, Arguments arguments, const clang::Expr* source);
  bool fillVector(Cell* cell, const Sort& item, Arguments arguments, const clang::Expr* source);
  bool fillVariant(Cell* cell, Arguments arguments);
  Cell* itemsOf(Cell* container, const Sort& item, Past::Content content);
  void setLength(Cell* container, ValueId length);
  /// None if it is not known.
  ValueId lengthOf(Cell* container);
  Cell* tupleItem(Cell* tuple, size_t position);
  std::optional<Datum> callContainerMethod(const Call& call);
  std::optional<Datum> callSequenceMethod(const Call& call, ValueId length);
  std::optional<Datum> callContainerFunction(const Call& call, const Callable& callable);
  std::optional<Datum> visitVariant(const Call& call);

  // Launches.cpp
  /// Never empty.
  std::vector<Callable> callablesOf(Datum datum);
  Datum evaluateLaunch(const clang::CUDAKernelCallExpr* launch);
  bool launchThroughApi(const Call& call);
  bool launchGraphNode(const Call& call);
  std::vector<Argument> unpackArguments(const Argument& slots);
  void launch(const std::vector<Callable>& kernels, Arguments configuration, const Call& call);
  void launchOne(const Callable& kernel, Launch launch, const Call& call);
  void enterKernel(Launch launch, const clang::FunctionDecl* kernel);
  void executeKernel(Frame& frame);
  std::optional<Datum> builtInCoordinate(llvm::StringRef variable, llvm::StringRef axis);
  std::optional<Datum> workItemFunction(const Call& call);

  // WorkItems.cpp
  /// Starts device code. Sizes that `grid` leaves empty become inputs. Restore the guard
  /// afterwards.
  void enterGrid(Launch launch, WorkGrid grid);
  void enterFreeGrid(const clang::FunctionDecl* function, WorkGrid grid);
  /// Says whether the function's parameters show that it runs on a grid, which it then enters.
  bool enterWithoutLaunch(Frame& frame);
  void bindBuiltIns(Frame& frame);
  void assumeOrder(Op op, ValueId a, ValueId b);
  ValueId positionBelow(ValueId size, InputKind kind, std::string name, Int limit);
  /// `value * factor + addend` in 64 bits, without the steps that change nothing.
  ValueId scaled(ValueId value, ValueId factor, ValueId addend = kNoValue);
  ValueId askGrid(WorkQuery query, unsigned axis);
  ValueId onAxis(WorkQuery query, Datum axis);
  std::optional<Datum> workItemMethod(const Call& call);
  std::optional<Datum> componentOf(Cell* object, Datum index);

  // RangeLaunches.cpp
  struct NamedKernel {
    std::string name;
    std::vector<Argument> arguments;
  };
  std::optional<Datum> launchOverRange(const Call& call);
  bool launchSycl(const Call& call);
  bool launchKokkos(const Call& call);
  void runOnGrid(const Call& call, Callable kernel, const WorkGrid& grid,
                 llvm::function_ref<std::vector<Argument>(const Member&)> argumentsFor);
  Argument workItemFor(const Member& kernel, const Sort& item);
  std::vector<std::pair<ValueId, ValueId>> boundsOfPolicy(const Argument& policy);
  ValueId launchSize(Datum size, const Call& call, llvm::StringRef target);
  ValueId groupsIn(ValueId workItems, ValueId groupSize);
  Datum axisOf(Cell* range, unsigned axis);
  std::optional<Datum> callOpenCl(const Call& call);
  void enqueue(const NamedKernel& kernel, unsigned rank, const Call& call);
  /// The side of an OpenCL kernel's interface that `enqueue` fills.
  SnapshotId sizesAskedOfLaunch();

  // Recovery.cpp
  Datum evaluateRecovered(const clang::RecoveryExpr* broken);
  /// The member that `broken` names after a `.` or `->`, if any.
  std::optional<llvm::StringRef> recoveredMember(const clang::RecoveryExpr* broken, bool& isArrow);

  struct Closure {
    const clang::LambdaExpr* lambda;
    Frame* frame;
    GuardId guard;
  };

  /// The items of an array that exists only as an iterator: `first` plus the position, or else
  /// `function` of the item that far from `first`.
  struct ComputedItems {
    Argument first;
    Cell* function = nullptr;
    const clang::Expr* source = nullptr;
  };

  Unit& unit_;
  const clang::FunctionDecl* entry_;
  Builder builder_;
  Variables variables_{builder_};
  Types types_;
  Memory memory_{builder_, variables_, types_};
  Tensors tensors_{builder_};
  Snapshots snapshots_{builder_, memory_};
  std::deque<Frame> frames_;
  Frame* frame_ = nullptr;
  std::optional<Builder::Coordinates> coordinates_;
  std::optional<WorkGrid> grid_;
  std::map<const Cell*, NamedKernel> namedKernels_;  ///< By what their handles point to.
  llvm::DenseMap<const clang::Decl*, Cell*> globals_;
  llvm::StringMap<Datum> remembered_;
  std::vector<Closure> closures_;
  llvm::DenseMap<const Cell*, ComputedItems> computedItems_;
  llvm::DenseSet<const clang::CXXRecordDecl*> calledLambdas_;
  llvm::DenseMap<const clang::OpaqueValueExpr*, Datum> opaqueValues_;
  const Contract* contract_ = nullptr;  ///< The one being read.
  bool isUnrolling_ = false;
  size_t steps_ = 0;
  size_t launches_ = 0;
  size_t stops_ = 0;  ///< How many paths have ended in a throw, a failed check or an exit.
};

}  // namespace widthlint
