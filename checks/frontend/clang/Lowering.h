#pragma once

// Translates a C, C++, CUDA, HIP or OpenCL function from Clang's AST into a Program, by symbolic
// execution without forking. Calls and kernel launches are inlined, so the host's `if (n > INT_MAX)
// throw` becomes a path condition of the kernel's `out[i]`.
//
// An expression evaluates to a `SymbolicValue`, and storage is a tree of `Cell`s (Cell.h,
// Memory.h). What the visible code reads and never wrote is an input of the program.

#include "checks/frontend/clang/Call.h"
#include "checks/frontend/clang/Frame.h"
#include "checks/frontend/clang/Memory.h"
#include "checks/frontend/clang/Snapshots.h"
#include "checks/frontend/clang/Tensors.h"
#include "checks/frontend/clang/Unit.h"
#include "checks/frontend/clang/WorkItems.h"
#include "checks/frontend/clang/models/Containers.h"
#include "checks/frontend/clang/models/Iterators.h"
#include "checks/frontend/clang/models/Mdspan.h"
#include "checks/frontend/clang/models/StridedTensors.h"
#include "checks/frontend/clang/models/Sums.h"
#include "checks/model/Traversal.h"
#include "llvm/ADT/MapVector.h"

namespace widthlint {

inline bool isMutableReference(const clang::ValueDecl* declaration) {
  const clang::QualType type = declaration->getType();
  return type->isLValueReferenceType() && !type->getPointeeType().isConstQualified();
}

/// Runs one entry function symbolically, with its calls and launches expanded in place. It types
/// integer expressions itself, so templates as written and code with errors take the same path as
/// the rest. Each group of methods has its own file, and the libraries that are known by their
/// meaning are in models/.
class Lowering {
 public:
  Lowering(Unit& unit, const clang::FunctionDecl* entry);
  Program run() &&;

 private:
  friend class LibraryModel;
  friend class Containers;
  friend class Iterators;
  friend class Mdspan;
  friend class StridedTensors;
  friend class Sums;

  // Lowering.cpp
  OriginId originOf(const clang::Stmt* statement);
  OriginId originOf(const clang::Decl* declaration);
  SourceType typeOf(clang::QualType type) { return types_.typeOf(type, frame_->bindings); }
  SymbolicValue unknown(const SourceType& type, const clang::Expr* source,
                        InputKind kind = InputKind::Unknown);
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
  SymbolicValue evaluate(const clang::Expr* expression);
  SymbolicValue evaluateChoice(const clang::AbstractConditionalOperator* choice, bool isWrittenTo);
  SymbolicValue evaluateLambda(const clang::LambdaExpr* lambda);
  SymbolicValue evaluateSizeOf(const clang::UnaryExprOrTypeTraitExpr* trait);
  SymbolicValue evaluateOther(const clang::Expr* expression);
  SymbolicValue evaluateUnknownKind(const clang::Expr* expression);
  SymbolicValue evaluateField(const clang::MemberExpr* access);
  Cell* unionMember(Cell* object, const clang::FieldDecl* field);
  SymbolicValue evaluatePackSize(const clang::SizeOfPackExpr* size);
  SymbolicValue evaluateFold(const clang::CXXFoldExpr* fold);
  std::optional<SymbolicValue> constantOf(const clang::Expr* expression);
  ValueId truthOf(const clang::Expr* expression) { return memory_.truthOf(evaluate(expression)); }

  // Conversions.cpp
  SymbolicValue evaluateCast(const clang::CastExpr* cast);
  SymbolicValue convert(SymbolicValue symbolic, const SourceType& type, OriginId origin);
  SymbolicValue realConstant(const llvm::APFloat& number);
  SymbolicValue reinterpret(SymbolicValue symbolic, const SourceType& type,
                            const clang::Expr* source);

  // Operators.cpp
  SymbolicValue evaluateUnary(clang::UnaryOperatorKind kind, const clang::Expr* operand,
                              const clang::Expr* whole);
  SymbolicValue evaluateBinary(clang::BinaryOperatorKind kind, const clang::Expr* left,
                               const clang::Expr* right, const clang::Expr* whole);
  SymbolicValue evaluateOperand(const clang::Expr* operand);
  SymbolicValue combine(clang::BinaryOperatorKind kind, SymbolicValue left, SymbolicValue right,
                        const clang::Expr* whole);
  SymbolicValue combinePointers(clang::BinaryOperatorKind kind, SymbolicValue left,
                                SymbolicValue right, const clang::Expr* whole);
  SymbolicValue combineRatios(clang::BinaryOperatorKind kind, SymbolicValue left,
                              SymbolicValue right);
  SymbolicValue evaluateShiftRight(const clang::Expr* left, const clang::Expr* right,
                                   const clang::Expr* whole);
  void addAddressSink(ValueId address, OriginId origin);
  /// `unit` is what `amount` counts, if not the pointer's own elements.
  SymbolicValue advance(SymbolicValue pointer, ValueId amount, bool backwards, OriginId origin,
                        const SourceType* unit = nullptr);
  void noteDirection(const clang::Expr* element, Direction direction);
  Cell* dereference(SymbolicValue pointer, OriginId origin);
  SymbolicValue subscript(SymbolicValue base, SymbolicValue index, OriginId origin);
  void assign(SymbolicValue target, SymbolicValue value, OriginId valueOrigin, OriginId origin);

  // References.cpp
  SymbolicValue refer(const clang::ValueDecl* declaration, const clang::Expr* source);
  Cell* variableNamed(llvm::function_ref<bool(const clang::ValueDecl*)> matches);
  Cell* global(const clang::VarDecl* variable, const Bindings* bindings);
  bool isInvented(const clang::Stmt* statement);
  SymbolicValue templateValue(const clang::NonTypeTemplateParmDecl* parameter);
  SymbolicValue nestedName(const clang::DependentScopeDeclRefExpr* reference);
  SymbolicValue tunable(const std::string& name, IntType type, OriginId origin);
  Cell* objectOf(const clang::Expr* base, bool isArrow);
  SymbolicValue member(Cell* object, llvm::StringRef name, Member declared = {});
  Cell* self();
  SymbolicValue callableOf(Callable callable);

  // Objects.cpp
  void declare(const clang::VarDecl* variable);
  void bindParts(const clang::VarDecl* variable, Cell* cell);
  void initialize(Cell* cell, const clang::Expr* initializer);
  void construct(Cell* cell, Arguments arguments, const clang::Expr* source);
  void constructWith(Cell* cell, const clang::CXXConstructExpr* construction);
  /// `record` is needed in C, where the type has none.
  void fillAggregate(Cell* cell, Arguments arguments, const clang::RecordDecl* record = nullptr);
  void initializeField(Cell* object, Member field, const Argument& value);
  void initializePart(Cell* part, const Argument& value);
  SymbolicValue temporary(const SourceType& type, const clang::Expr* initializer);
  std::vector<Argument> argumentsOf(llvm::ArrayRef<const clang::Expr*> expressions);

  // Calls.cpp
  SymbolicValue evaluateCall(const clang::Expr* whole, const clang::Expr* callee,
                             llvm::ArrayRef<const clang::Expr*> arguments);
  SymbolicValue evaluateOperatorCall(const clang::CXXOperatorCallExpr* call);
  std::vector<Callable> resolve(const clang::Expr* callee, Call& call);
  Member choose(const Callable& callable, const Call& call);
  Member readableForm(Member function);
  void forEachCallable(const std::vector<Callable>& callables,
                       llvm::function_ref<void(const Callable&)> visit);
  SymbolicValue dispatch(Call& call, const Callable& callable);
  SymbolicValue callEach(Call& call, const std::vector<Callable>& callables);
  /// What a call of `symbolic` runs: the functions that it holds, or its own `operator()`.
  std::vector<Callable> functionsIn(SymbolicValue symbolic);
  SymbolicValue callDescribed(const LibraryFunction& entry, const clang::FunctionDecl* function,
                              Call& call);

  // Classes.cpp
  std::vector<Callable> overridesOf(const clang::CXXMethodDecl* method, Cell* object);
  /// What every constructor tests of the fields that never change holds in each method.
  void assumeInvariants(const clang::CXXMethodDecl* method);

  // Recursion.cpp
  /// Nothing unless the function is already running.
  std::optional<SymbolicValue> callRecursively(Member function, const Callable& callable,
                                               Call& call);

  // Budget.cpp
  bool isExhausted(const clang::FunctionDecl* function, const Callable& callable, const Call& call);
  size_t contextOf(const clang::FunctionDecl* function, const Callable& callable, const Call& call);
  std::string widthsOf(const clang::FunctionDecl* function, const Callable& callable);

  // Expansion.cpp
  bool canExpand(const clang::FunctionDecl* function, const Call& call);
  std::optional<SymbolicValue> lookUpConfiguration(const clang::FunctionDecl* function,
                                                   const Call& call);
  Frame& openFrame(Member function, const Callable& callable, const Call& call);
  void bindTemplateArguments(Frame& frame, const Callable& callable, const Call& call);
  void bindParameters(Frame& frame, const Call& call);
  SymbolicValue executeFrame(Frame& frame);

  // KnownCalls.cpp
  SymbolicValue callKnown(const LibraryFunction& function, Call& call);
  SymbolicValue reportedSize(InputKind kind, const Call& call);

  // UnknownCalls.cpp
  SymbolicValue callUnknown(const Call& call, const clang::FunctionDecl* declaration);
  void handOver(const Argument& argument, const clang::ParmVarDecl* parameter, const Call& call);
  SymbolicValue rememberedResult(const Call& call);
  void offerAsSize(const Argument& argument, const clang::ParmVarDecl* parameter, const Call& call);
  void runCallbacks(SymbolicValue symbolic, const Call& call);
  void letWrite(SymbolicValue symbolic, const clang::ParmVarDecl* parameter,
                InputKind kind = InputKind::Unknown);
  /// Forgets all that a call which is not followed may write.
  void forgetEffects(const Call& call, const clang::FunctionDecl* declaration);
  bool isOwnData(const SourceType& type) const;

  // SideEffects.cpp
  /// Nothing if the callee must give what it gave in the `earlier` call with these arguments. Else
  /// the result that it may give in its place.
  std::optional<SymbolicValue> otherResult(const Call& call, const clang::FunctionDecl* callee,
                                           Cell* earlier);
  /// A callee out of sight may change the globals that were only read here.
  void doubtGlobals(llvm::StringRef callee);
  /// Code out of sight may keep the address of `cell`. A library keeps it only in an `owner`.
  void noteKeptAddress(Cell* cell, const std::string& keeper, const Cell* owner = nullptr);
  void noteKeptArguments(const Call& call, const clang::FunctionDecl* callee, bool isLibrary);
  /// A callee out of sight may write through the addresses that were kept before.
  void doubtKeptAddresses(const Call& call, bool isLibrary);
  /// Applies these doubts ahead of a loop, for the calls in it.
  void anticipateCalls(const clang::Stmt* loop);
  /// Adds the integers in `cell` that the code has read, written or copied.
  void addIntegersIn(Cell* cell, bool isCopied, std::vector<Cell*>& integers);
  /// Whether any path so far has tested `value`, or computed or copied something from it.
  bool wasUsed(ValueId value);
  /// Makes the integer in `cell` unknown if `happens`.
  void doubt(Cell* cell, ValueId happens);
  /// Notes that another parameter may lead to the same object as this one.
  void addAliasable(clang::QualType type, Cell* cell);
  void writeThroughAliases(Cell* written);
  /// The destructors of a block's variables may write what those refer to.
  void leaveBlock(const clang::CompoundStmt* block);

  // Linking.cpp
  /// Nothing unless another file of the project may define the callee.
  std::optional<CallSite> beginCall(const Call& call, const clang::FunctionDecl* callee);
  /// Call it once what the callee may write has been forgotten.
  void endCall(CallSite site, const Call& call, const clang::FunctionDecl* callee,
               SymbolicValue result);
  /// `given` has the initial value of each parameter, and then that of a method's object.
  void recordInterface(Frame& frame, std::span<const InitialValue* const> given,
                       SymbolicValue result);
  /// Code out of sight may call the functions that `symbolic` holds.
  void noteEscape(SymbolicValue symbolic);

  // Formulas.cpp
  SymbolicValue evaluateFormula(const Formula& formula, const Call* call, SymbolicValue result,
                                bool wide);
  std::optional<SymbolicValue> callModel(llvm::StringRef name, Arguments operands,
                                         const Call& call);
  SymbolicValue nameInFormula(const std::string& name, const Call* call, SymbolicValue result);
  void applyContractsBefore(clang::SourceLocation location);

  // Intrinsics.cpp
  std::optional<SymbolicValue> callIntrinsic(Call& call, const Callable& callable);
  std::optional<SymbolicValue> callCheckedArithmetic(const Call& call, const Callable& callable);
  std::optional<SymbolicValue> callAlgorithm(const Call& call);
  std::optional<SymbolicValue> callThroughLibrary(const Call& call);
  std::optional<SymbolicValue> callRounding(const Call& call);
  bool copyElements(SymbolicValue to, SymbolicValue from, std::optional<Int> count,
                    OriginId origin);

  // Launches.cpp
  /// Never empty.
  std::vector<Callable> callablesOf(SymbolicValue symbolic);
  SymbolicValue evaluateLaunch(const clang::CUDAKernelCallExpr* launch);
  bool launchThroughApi(const Call& call);
  bool launchGraphNode(const Call& call);
  std::vector<Argument> unpackArguments(const Argument& slots);
  void launch(const std::vector<Callable>& kernels, Arguments configuration, const Call& call);
  void launchOne(const Callable& kernel, Launch launch, const Call& call);
  void enterKernel(Launch launch, const clang::FunctionDecl* kernel);
  void executeKernel(Frame& frame);
  std::optional<SymbolicValue> builtInCoordinate(llvm::StringRef variable, llvm::StringRef axis);
  std::optional<SymbolicValue> workItemFunction(const Call& call);

  // WorkItems.cpp
  /// Starts device code. Sizes that `grid` leaves empty become inputs. Restore the guard
  /// afterwards.
  void enterGrid(Launch launch, WorkGrid grid);
  void enterFreeGrid(const clang::FunctionDecl* function, WorkGrid grid);
  /// Says whether the function's parameters show that it runs on a grid, which it then enters.
  bool enterWithoutLaunch(Frame& frame);
  void bindBuiltIns(Frame& frame);
  ValueId positionBelow(ValueId size, InputKind kind, std::string name, Int limit);
  /// `value * factor + addend` in 64 bits, without the steps that change nothing.
  ValueId scaled(ValueId value, ValueId factor, ValueId addend = kNoValue);
  ValueId askGrid(WorkQuery query, unsigned axis);
  ValueId onAxis(WorkQuery query, SymbolicValue axis);
  std::optional<SymbolicValue> workItemMethod(const Call& call);
  std::optional<SymbolicValue> componentOf(Cell* object, SymbolicValue index);

  // RangeLaunches.cpp
  struct NamedKernel {
    std::string name;
    std::vector<Argument> arguments;
  };
  std::optional<SymbolicValue> launchOverRange(const Call& call);
  bool launchSycl(const Call& call);
  bool launchKokkos(const Call& call);
  void runOnGrid(const Call& call, Callable kernel, const WorkGrid& grid,
                 llvm::function_ref<std::vector<Argument>(const Member&)> argumentsFor);
  Argument workItemFor(const Member& kernel, const SourceType& item);
  std::vector<std::pair<ValueId, ValueId>> boundsOfPolicy(const Argument& policy);
  ValueId launchSize(SymbolicValue size, const Call& call, llvm::StringRef target);
  ValueId groupsIn(ValueId workItems, ValueId groupSize);
  SymbolicValue axisOf(Cell* range, unsigned axis);
  std::optional<SymbolicValue> callOpenCl(const Call& call);
  void enqueue(const NamedKernel& kernel, unsigned rank, const Call& call);
  /// The side of an OpenCL kernel's interface that `enqueue` fills.
  SnapshotId sizesAskedOfLaunch();

  // Recovery.cpp
  SymbolicValue evaluateRecovered(const clang::RecoveryExpr* broken);
  /// The member that `broken` names after a `.` or `->`, if any.
  std::optional<llvm::StringRef> recoveredMember(const clang::RecoveryExpr* broken, bool& isArrow);

  struct Closure {
    const clang::LambdaExpr* lambda;
    Frame* frame;
    GuardId guard;
  };

  /// A parameter of the entry that is a pointer or a reference.
  struct Aliasable {
    const clang::Type* pointee;
    Cell* cell;
    bool isPointer;
  };

  struct KeptAddress {
    std::string keeper;
    const Cell* owner = nullptr;
    std::vector<GuardId> paths;
  };

  Unit& unit_;
  const clang::FunctionDecl* entry_;
  Builder builder_;
  Variables variables_{builder_};
  Types types_;
  Memory memory_{builder_, variables_, types_};
  Tensors tensors_{builder_};
  Snapshots snapshots_{builder_, memory_};
  Containers containers_{*this};
  Iterators iterators_{*this};
  Sums sums_{*this};
  Mdspan mdspan_{*this};
  StridedTensors stridedTensors_{*this};
  std::deque<Frame> frames_;
  Frame* frame_ = nullptr;
  std::optional<Builder::Coordinates> coordinates_;
  std::optional<WorkGrid> grid_;
  std::map<const Cell*, NamedKernel> namedKernels_;  ///< By what their handles point to.
  llvm::DenseMap<const clang::Decl*, Cell*> globals_;
  llvm::StringMap<SymbolicValue> remembered_;
  /// For a remembered result: the latest store, by then, to what its call was given.
  llvm::DenseMap<const Cell*, unsigned> latestStores_;
  std::vector<Aliasable> aliasables_;
  llvm::MapVector<Cell*, KeptAddress> keptAddresses_;
  llvm::DenseSet<ValueId> doubted_;  ///< What `doubt` has left in its cells.
  llvm::BitVector used_;             ///< The operands and conditions that `wasUsed` has seen.
  GuardId testedUpTo_ = kAlways;
  ValueId usedUpTo_ = 0;
  std::vector<Closure> closures_;
  llvm::DenseSet<const clang::CXXRecordDecl*> calledLambdas_;
  llvm::DenseMap<const clang::OpaqueValueExpr*, SymbolicValue> opaqueValues_;
  const Contract* contract_ = nullptr;  ///< The one being read.
  bool isUnrolling_ = false;
  size_t steps_ = 0;
  size_t chargedValues_ = 0;  ///< Made by the functions that have returned.
  size_t launches_ = 0;
  size_t stops_ = 0;  ///< How many paths have ended in a throw, a failed check or an exit.
};

}  // namespace widthlint
