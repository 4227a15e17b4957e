#include "checks/frontend/clang/Lowering.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/SaveAndRestore.h"

namespace widthlint {

using namespace clang;

namespace {

/// As for a CUDA block.
constexpr Int kMostWorkItemsPerGroup = 1024;
/// A kernel's parameters take at most 32 KiB.
constexpr Int kMostKernelArguments = 32'768;

}  // namespace

std::vector<Callable> Lowering::callablesOf(SymbolicValue symbolic) {
  symbolic = memory_.load(symbolic);
  if (symbolic.cell && !symbolic.cell->callables.empty()) return symbolic.cell->callables;
  if (!symbolic.cell || symbolic.cell->choices.empty()) return std::vector<Callable>(1);
  std::vector<Callable> all;
  for (const auto& [condition, choice] : llvm::reverse(symbolic.cell->choices)) {
    const GuardId before = builder_.guard();
    if (!all.empty()) builder_.assume(condition, kNoOrigin);
    const GuardId chosen = builder_.guard();
    for (Callable callable : callablesOf(SymbolicValue::place(choice))) {
      builder_.assume(builder_.conditionFor(callable.guard), kNoOrigin);
      callable.guard = builder_.guard();
      builder_.setGuard(chosen);
      all.push_back(std::move(callable));
    }
    builder_.setGuard(before);
  }
  return all;
}

std::vector<Argument> Lowering::unpackArguments(const Argument& slots) {
  Cell* array = memory_.pointerOf(slots.symbolic).cell;
  Int count = 0;
  for (const Cell* slot : array->elements)
    count = std::max(count, builder_.constantOf(slot->index).value_or(-1) + 1);
  std::vector<Argument> arguments;
  for (Int position = 0; position < std::min(count, kMostKernelArguments); ++position) {
    Cell* slot = memory_.element(array, builder_.constant(position, kInt64));
    arguments.push_back(
        {SymbolicValue::place(dereference(SymbolicValue::place(slot), kNoOrigin)), slots.origin});
  }
  return arguments;
}

/// The runtime runs a description of a kernel node wherever it is handed one.
bool Lowering::launchGraphNode(const Call& api) {
  for (const Argument& argument : api.arguments) {
    if (!argument.symbolic.is(SymbolicValue::Kind::Pointer) || !argument.symbolic.cell ||
        argument.symbolic.cell->elements.size() != 1)
      continue;
    Cell* node = argument.symbolic.cell->elements.front();
    if (const auto inner = node->fields.find("kernel"); inner != node->fields.end())
      node = inner->second;
    if (!node->fields.contains("func") || !node->fields.contains("kernelParams")) continue;
    const std::vector<Callable> kernels = callablesOf(member(node, "func"));
    if (kernels.front().overloads.empty()) continue;
    std::vector<Argument> configuration;
    for (const char* field : {"gridDim", "blockDim", "sharedMemBytes"})
      configuration.push_back({member(node, field), argument.origin});
    launch(kernels, configuration,
           {.expression = api.expression,
            .arguments = unpackArguments({member(node, "kernelParams"), argument.origin})});
    return true;
  }
  return false;
}

SymbolicValue Lowering::evaluateLaunch(const CUDAKernelCallExpr* expression) {
  Call call{.expression = expression};
  const std::vector<Callable> kernels = resolve(expression->getCallee(), call);
  std::vector<Argument> configuration;
  const Stmt* written = *std::next(expression->child_begin());
  if (const auto* sizes = dyn_cast_or_null<CallExpr>(written))
    configuration = argumentsOf({sizes->getArgs(), sizes->getNumArgs()});
  else if (const auto* broken = dyn_cast_or_null<RecoveryExpr>(written);
           broken && !broken->subExpressions().empty())
    configuration = argumentsOf(broken->subExpressions().drop_front());
  call.arguments = argumentsOf({expression->getArgs(), expression->getNumArgs()});
  launch(kernels, configuration, call);
  return {};
}

bool Lowering::launchThroughApi(const Call& api) {
  llvm::StringRef name = api.lastName();
  if (!name.consume_front("cudaLaunch") && !name.consume_front("hipLaunch")) return false;
  const Arguments arguments = api.arguments;
  Call call{.expression = api.expression};
  if ((name == "KernelEx" && arguments.size() >= 2) ||
      (name == "KernelExC" && arguments.size() == 3)) {
    Cell* settings = dereference(arguments[0].symbolic, kNoOrigin);
    std::vector<Argument> configuration;
    for (const char* field : {"gridDim", "blockDim", "dynamicSmemBytes"})
      configuration.push_back({member(settings, field), arguments[0].origin});
    if (name == "KernelExC")
      call.arguments = unpackArguments(arguments[2]);
    else
      call.arguments = arguments.drop_front(2);
    launch(callablesOf(arguments[1].symbolic), configuration, call);
  } else if ((name == "Kernel" || name == "CooperativeKernel") && arguments.size() >= 4) {
    call.arguments = unpackArguments(arguments[3]);
    launch(callablesOf(arguments[0].symbolic),
           {arguments[1], arguments[2], arguments.size() > 4 ? arguments[4] : Argument{}}, call);
  } else {
    return false;
  }
  return true;
}

void Lowering::launch(const std::vector<Callable>& kernels, Arguments configuration,
                      const Call& call) {
  if (!builder_.reachable()) return;
  ++launches_;
  Launch sizes{.origin = originOf(call.expression), .visible = true};
  for (const auto [given, axes] : llvm::zip(configuration, std::array{&sizes.grid, &sizes.block})) {
    const SymbolicValue size = memory_.load(given.symbolic);
    const bool isTriple = size.is(SymbolicValue::Kind::Place) &&
                          (size.cell->type.record || !size.cell->fields.empty());
    for (const auto [axis, name] : llvm::enumerate(std::array{"x", "y", "z"})) {
      if (isTriple) {
        Cell* part = memory_.field(size.cell, name, SourceType::of(kUInt32), kNoOrigin);
        // A size that is a bare input is as free as that of a launch out of sight.
        if (part->isWritten) (*axes)[axis] = memory_.integerOf(SymbolicValue::place(part));
      } else if (size.is(SymbolicValue::Kind::Integer) || size.is(SymbolicValue::Kind::Ratio)) {
        (*axes)[axis] = axis == 0 ? builder_.convert(memory_.integerOf(size), kUInt32, given.origin)
                                  : builder_.constant(1, kUInt32);
      }
    }
  }
  if (const SymbolicValue bytes =
          configuration.size() > 2 ? memory_.load(configuration[2].symbolic) : SymbolicValue{};
      bytes.is(SymbolicValue::Kind::Integer))
    builder_.addSink({SinkKind::Launch, bytes.value, sizes.origin, 0, "shared memory"});
  forEachCallable(kernels, [&](const Callable& kernel) { launchOne(kernel, sizes, call); });
}

void Lowering::launchOne(const Callable& callable, Launch sizes, const Call& call) {
  const GuardId before = builder_.guard();
  const llvm::SaveAndRestore coordinates(coordinates_);
  const Member chosen = choose(callable, call);
  const auto* kernel = cast_or_null<FunctionDecl>(chosen.declaration);
  const bool isVisible = kernel && canExpand(kernel, call);
  if (isVisible) {
    if (isExhausted(kernel, callable, call)) return;
    Frame& frame = openFrame(chosen, callable, call);
    bindParameters(frame, call);
    enterKernel(std::move(sizes), kernel);
    executeKernel(frame);
  } else {
    std::optional<CallSite> site = beginCall(call, kernel);
    enterKernel(std::move(sizes), kernel);
    if (site) {
      site->isLaunch = true;
      site->launch = builder_.launch();
      endCall(std::move(*site), call, kernel, {});
    }
    builder_.leaveKernel();
    builder_.setGuard(before);
    for (const auto [index, argument] : llvm::enumerate(call.arguments))
      handOver(argument,
               kernel && index < kernel->getNumParams() ? kernel->getParamDecl(index) : nullptr,
               call);
  }
  builder_.leaveKernel();
  builder_.setGuard(before);
  memory_.forgetKernelWrites();
}

void Lowering::enterKernel(Launch sizes, const FunctionDecl* kernel) {
  if (kernel) {
    llvm::raw_string_ostream name(sizes.kernel);
    PrintingPolicy policy = unit_.context.getPrintingPolicy();
    policy.SuppressUnwrittenScope = true;
    kernel->getNameForDiagnostic(name, policy, /*Qualified=*/true);
  }
  const Launch given = sizes;
  coordinates_ = builder_.enterKernel(std::move(sizes));
  if (!unit_.context.getLangOpts().HIP) return;
  // AMD's dispatch packet counts the threads along each axis in 32 bits, and not the blocks.
  for (const auto [axis, name] : llvm::enumerate(std::array<std::string, 3>{"x", "y", "z"}))
    if (given.grid[axis] != kNoValue && given.block[axis] != kNoValue)
      builder_.addSink({.kind = SinkKind::Launch,
                        .value = builder_.binaryIn(kInt64, Op::Mul, coordinates_->gridSize[axis],
                                                   coordinates_->blockSize[axis]),
                        .origin = given.origin,
                        .target = "grid." + name + " * block." + name,
                        .limit = kUInt32.max()});
}

void Lowering::executeKernel(Frame& frame) {
  if (const auto* bounds = frame.function->getAttr<CUDALaunchBoundsAttr>();
      bounds && coordinates_) {
    const llvm::SaveAndRestore scope(frame_, &frame);
    const auto [x, y, z] = coordinates_->blockSize;
    const ValueId threads =
        builder_.binaryIn(kInt64, Op::Mul, builder_.binaryIn(kInt64, Op::Mul, x, y), z);
    builder_.assume(builder_.binaryIn(kInt64, Op::LessEqual, threads,
                                      memory_.integerOf(evaluate(bounds->getMaxThreads()))),
                    kNoOrigin);
  }
  llvm::StringSet<> named;
  const auto addArgument = [&](const std::string& name, ValueId value) {
    if (named.insert(name).second) builder_.addKernelArgument(name, value);
  };
  for (const ParmVarDecl* parameter : frame.function->parameters()) {
    Cell* cell = frame.variables[parameter];
    if (cell->type.is(SourceType::Kind::Integer))
      addArgument(cell->name, memory_.integerOf(SymbolicValue::place(cell)));
    memory_.forEachWritten(cell, [&](Cell& part, ValueId value) { addArgument(part.name, value); });
  }
  executeFrame(frame);
  if (!builder_.inKernel()) return;
  // Fields that the host never wrote became inputs as the kernel read them.
  const std::function<void(const std::string&, const InitialValue&)> addInputs =
      [&](const std::string& name, const InitialValue& initial) {
        if (initial.number != kNoValue) addArgument(name, initial.number);
        for (const auto& [key, part] : initial.parts)
          addInputs(llvm::isDigit(key[0]) ? name + "[" + key + "]" : name + "." + key, *part);
      };
  for (const ParmVarDecl* parameter : frame.function->parameters())
    addInputs(parameter->getNameAsString(), *frame.variables[parameter]->initial);
}

std::optional<SymbolicValue> Lowering::builtInCoordinate(llvm::StringRef variable,
                                                         llvm::StringRef axis) {
  const size_t index = llvm::StringRef("xyz").find(axis);
  if (axis.size() != 1 || index == llvm::StringRef::npos) return std::nullopt;
  if (!coordinates_) {
    // Host code has variables of these names too.
    const auto isNamed = [&](const ValueDecl* each) {
      return each->getIdentifier() && each->getName() == variable;
    };
    if (variableNamed(isNamed)) return std::nullopt;
    enterKernel({.origin = unit_.origins.of(entry_)}, entry_);
  }
  const auto& values = variable == "threadIdx"  ? coordinates_->threadIndex
                       : variable == "blockIdx" ? coordinates_->blockIndex
                       : variable == "blockDim" ? coordinates_->blockSize
                                                : coordinates_->gridSize;
  return SymbolicValue::integer(values[index]);
}

/// OpenCL's `get_global_id(0)` and its kin.
std::optional<SymbolicValue> Lowering::workItemFunction(const Call& call) {
  struct Pair {
    llvm::StringLiteral index, size;
    InputKind indexKind, sizeKind;
    Int most;
  };
  static constexpr Pair kPairs[] = {{"get_global_id", "get_global_size", InputKind::BlockIndex,
                                     InputKind::GridSize, powerOfTwo(40)},
                                    {"get_group_id", "get_num_groups", InputKind::BlockIndex,
                                     InputKind::GridSize, powerOfTwo(40)},
                                    {"get_local_id", "get_local_size", InputKind::ThreadIndex,
                                     InputKind::BlockSize, kMostWorkItemsPerGroup}};
  const llvm::StringRef called = call.name;
  const Pair* pair = llvm::find_if(
      kPairs, [&](const Pair& each) { return called == each.index || called == each.size; });
  if (pair == std::end(kPairs) || call.arguments.size() != 1) return std::nullopt;
  const std::string axis =
      "(" +
      toString(builder_.constantOf(memory_.integerOf(call.arguments[0].symbolic)).value_or(0)) +
      ")";
  const auto input = [&](llvm::StringRef name, InputKind kind, Int low, Int high) {
    const auto [entry, isNew] = remembered_.try_emplace(name.str() + axis);
    if (isNew)
      entry->second = SymbolicValue::integer(
          builder_.input(kind, name.str() + axis, kUInt64, kNoOrigin, low, high));
    return entry->second;
  };
  const SymbolicValue size = input(pair->size, pair->sizeKind, 1, pair->most);
  if (called == pair->size) return size;
  const SymbolicValue index = input(pair->index, pair->indexKind, 0, pair->most - 1);
  builder_.assume(builder_.binary(Op::Less, index.value, size.value), kNoOrigin);
  return index;
}

}  // namespace widthlint
