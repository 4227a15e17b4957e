// Launches that name a range of work-items: SYCL's and Kokkos's `parallel_for`, which run a lambda
// or a function object, and OpenCL's, whose kernel is known only by its name.

#include "checks/frontend/clang/Exports.h"
#include "checks/frontend/clang/Lowering.h"
#include "checks/frontend/clang/Marks.h"
#include "llvm/Support/SaveAndRestore.h"

namespace widthlint {

using namespace clang;

namespace {

/// More elements than any device's memory holds.
constexpr Int kMostWorkItems = powerOfTwo(40);
/// Of an `MDRangePolicy`.
constexpr Int kMostAxes = 6;
/// OpenCL promises 1 KiB for them, and devices give up to 4.
constexpr Int kMostKernelArguments = 1024;
constexpr std::array<llvm::StringLiteral, 3> kOpenClSizes{"get_global_size", "get_local_size",
                                                          "get_num_groups"};

bool isOfClass(const Argument& argument, std::initializer_list<llvm::StringRef> names) {
  return argument.symbolic.is(SymbolicValue::Kind::Place) &&
         isModelClass(argument.symbolic.cell->type.record, names);
}

const FunctionDecl* functionOf(const Member& member) {
  return member.declaration->getUnderlyingDecl()->getAsFunction();
}

/// The types in `RangePolicy<Space, Tag, IndexType<int>>`, with the last one unwrapped.
std::vector<QualType> traitsOf(const CXXRecordDecl* policy) {
  std::vector<QualType> traits;
  const auto* instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(policy);
  if (!instance) return traits;
  const TemplateArgument& first = instance->getTemplateArgs()[0];
  for (const TemplateArgument& trait :
       first.getKind() == TemplateArgument::Pack ? first.pack_elements() : first) {
    const CXXRecordDecl* record = trait.getAsType()->getAsCXXRecordDecl();
    traits.push_back(isModelClass(record, {"IndexType"}) ? traitsOf(record).front()
                                                         : trait.getAsType());
  }
  return traits;
}

/// The class that tells one `operator()` of a Kokkos functor from the others, or null.
const CXXRecordDecl* tagOf(const FunctionDecl* function) {
  if (function->getNumParams() < 2) return nullptr;
  const QualType first = function->getParamDecl(0)->getType().getNonReferenceType();
  const CXXRecordDecl* record = first->getAsCXXRecordDecl();
  return record && !isInModel(record) ? record->getCanonicalDecl() : nullptr;
}

/// Leaves the overloads that Kokkos calls with this many positions.
void keepCalled(std::vector<Member>& overloads, llvm::ArrayRef<QualType> traits, size_t positions,
                bool hasTotals) {
  if (overloads.size() < 2) return;
  const CXXRecordDecl* tag = nullptr;
  for (const Member& overload : overloads)
    for (const QualType trait : traits)
      if (const CXXRecordDecl* record = trait->getAsCXXRecordDecl();
          record && record->getCanonicalDecl() == tagOf(functionOf(overload)))
        tag = record->getCanonicalDecl();
  std::erase_if(overloads, [&](const Member& overload) {
    const FunctionDecl* function = functionOf(overload);
    return tagOf(function) != tag ||
           (function->getNumParams() > positions + (tag ? 1 : 0)) != hasTotals;
  });
}

const StringLiteral* literalArgument(const Expr* call, unsigned position) {
  std::vector<const Stmt*> parts(call->child_begin(), call->child_end());
  const auto* argument =
      position + 1 < parts.size() ? dyn_cast_or_null<Expr>(parts[position + 1]) : nullptr;
  const auto* text = argument ? dyn_cast<StringLiteral>(argument->IgnoreParenImpCasts()) : nullptr;
  return text && text->isOrdinary() ? text : nullptr;
}

}  // namespace

std::optional<SymbolicValue> Lowering::launchOverRange(const Call& call) {
  const llvm::StringRef name = call.lastName();
  if (!call.expression) return std::nullopt;
  if (name.starts_with("cl")) return callOpenCl(call);
  if (!name.starts_with("parallel_") && name != "nd_launch") return std::nullopt;
  const bool isKokkos = llvm::StringRef(call.name).starts_with("Kokkos::");
  if (isKokkos ? launchKokkos(call) : launchSycl(call))
    return unknown(call.result, call.expression);
  return std::nullopt;
}

ValueId Lowering::launchSize(SymbolicValue size, const Call& call, llvm::StringRef target) {
  const ValueId value = memory_.integerOf(size);
  builder_.addSink({SinkKind::Launch, value, originOf(call.expression), 0, target.str()});
  return value;
}

ValueId Lowering::groupsIn(ValueId workItems, ValueId groupSize) {
  // Most hosts multiply the two, and the quotient would hide the factor from every proof.
  const Program& program = builder_.program();
  const Value product = program[program.sourceOf(workItems)];
  for (const unsigned side : {0U, 1U}) {
    if (product.op != Op::Mul) break;
    const ValueId factor = program.sourceOf(product.operands[side]);
    const std::optional<Int> known = program.constantOf(factor);
    if (factor == program.sourceOf(groupSize) ||
        (known && known == program.constantOf(program.sourceOf(groupSize))))
      return builder_.convert(product.operands[1 - side], kUInt64);
  }
  const llvm::SaveAndRestore sinks(builder_.edit().sinks, {});  // This division is not the host's.
  return builder_.binaryIn(kUInt64, Op::Div, workItems, groupSize);
}

SymbolicValue Lowering::axisOf(Cell* range, unsigned axis) {
  return SymbolicValue::place(memory_.element(memory_.pointerOf(member(range, "at")).cell,
                                              builder_.constant(axis, kInt64)));
}

void Lowering::runOnGrid(const Call& call, Callable kernel, const WorkGrid& grid,
                         llvm::function_ref<std::vector<Argument>(const Member&)> argumentsFor) {
  if (!builder_.reachable()) return;
  ++launches_;
  const FunctionDecl* function = functionOf(kernel.overloads.front());
  unit_.launched.insert(patternOf(function));
  const GuardId before = builder_.guard();
  const llvm::SaveAndRestore outer(grid_);
  const llvm::SaveAndRestore stops(stops_);
  const FunctionDecl* named = kernel.closure ? kernel.closure->function : function;
  while (named && named->getParentFunctionOrMethod())
    named = dyn_cast<FunctionDecl>(named->getParentFunctionOrMethod());
  enterGrid({.kernel = usualNameOf(named ? named : function),
             .origin = originOf(call.expression),
             .visible = true},
            grid);
  kernel.overloads.resize(1);
  Call inner{.expression = call.expression, .arguments = argumentsFor(kernel.overloads.front())};
  dispatch(inner, kernel);
  builder_.leaveKernel();
  builder_.setGuard(before);
  memory_.forgetKernelWrites();
}

/// What SYCL passes for a kernel's first parameter. `item` is the type that the range prescribes.
Argument Lowering::workItemFor(const Member& kernel, const SourceType& item) {
  const ParmVarDecl* parameter = functionOf(kernel)->getParamDecl(0);
  const SourceType type = types_.typeOf(parameter, kernel.bindings);
  const ValueId first = builder_.convert(askGrid(WorkQuery::GlobalId, 0), kUInt64);
  if (type.is(SourceType::Kind::Integer))
    return {SymbolicValue::integer(first), originOf(parameter)};
  Cell* cell = memory_.local(type.isOpen() ? item : type, "", kNoOrigin);
  cell->initial->number = first;
  grid_->item = cell->initial;
  if (isModelClass(type.record, {"id"}))
    for (unsigned axis = 0; axis < 3; ++axis)
      memory_.store(axisOf(cell, axis).cell,
                    SymbolicValue::integer(askGrid(WorkQuery::GlobalId, axis)), kNoOrigin);
  return {SymbolicValue::place(cell)};
}

bool Lowering::launchSycl(const Call& call) {
  const Arguments arguments = call.arguments;
  const auto* range = llvm::find_if(
      arguments, [](const Argument& each) { return isOfClass(each, {"range", "nd_range"}); });
  const bool isCount = range == arguments.end();
  if (isCount) range = arguments.begin();
  if (arguments.empty() || builder_.inKernel() || call.lastName() == "parallel_for_work_group" ||
      (isCount && !(call.object && isModelClass(call.object->type.record, {"queue", "handler"}) &&
                    memory_.typeOf(range->symbolic).is(SourceType::Kind::Integer))))
    return false;
  const auto* function = std::find_if(range + 1, arguments.end(), [&](const Argument& each) {
    return !functionsIn(each.symbolic).front().overloads.empty();
  });
  if (function == arguments.end()) return false;
  std::vector<Callable> kernels = functionsIn(function->symbolic);
  const bool isFreeFunction = isModel(functionOf(kernels.front().overloads.front()));
  if (Call naming{.expression = call.expression}; isFreeFunction)
    kernels = functionsIn(callEach(naming, kernels));
  if (llvm::any_of(kernels, [&](const Callable& kernel) {
        return kernel.overloads.empty() ||
               (!isFreeFunction && functionOf(kernel.overloads.front())->param_empty());
      }))
    return false;

  const bool hasGroups = isOfClass(*range, {"nd_range"});
  Cell* global = hasGroups ? member(range->symbolic.cell, "global").cell : range->symbolic.cell;
  WorkGrid grid;
  if (!isCount)
    grid.rank =
        rankOf(global->type.record)
            .value_or(builder_.constantOf(memory_.integerOf(member(global, "rank"))).value_or(3));
  for (unsigned axis = 0; axis < std::min(grid.rank, 3U); ++axis) {
    const ValueId all = builder_.convert(
        launchSize(isCount ? range->symbolic : axisOf(global, axis), call, "the global range"),
        kUInt64);
    grid.groupSize[axis] =
        hasGroups ? launchSize(axisOf(member(range->symbolic.cell, "local").cell, axis), call,
                               "the local range")
                  : builder_.constant(1, kUInt32);
    grid.total[axis] = all;
    grid.groups[axis] = hasGroups ? groupsIn(all, grid.groupSize[axis]) : all;
  }
  const SourceType item =
      hasGroups ? member(range->symbolic.cell, "item").cell->type : SourceType{};
  forEachCallable(kernels, [&](const Callable& kernel) {
    runOnGrid(call, kernel, grid, [&](const Member& chosen) -> std::vector<Argument> {
      if (isFreeFunction) return {function + 1, arguments.end()};
      return {workItemFor(chosen, item)};
    });
  });
  return true;
}

/// Each axis's first position and the one past its last. Empty for a team, or if they are hidden.
std::vector<std::pair<ValueId, ValueId>> Lowering::boundsOfPolicy(const Argument& policy) {
  std::vector<std::pair<ValueId, ValueId>> bounds;
  const auto add = [&](SymbolicValue first, SymbolicValue last) {
    const ValueId begin = memory_.integerOf(first);
    bounds.emplace_back(begin, memory_.integerOf(last));
  };
  Cell* cell = policy.symbolic.cell;
  if (isOfClass(policy, {"RangePolicy", "NestedRange"})) {
    add(member(cell, "first"), member(cell, "last"));
  } else if (isOfClass(policy, {"MDRangePolicy"})) {
    Cell* upper = member(cell, "upper").cell;
    const Int rank = builder_.constantOf(memory_.integerOf(member(upper, "rank"))).value_or(0);
    for (unsigned axis = 0; axis < std::min(rank, kMostAxes); ++axis)
      add(axisOf(member(cell, "lower").cell, axis), axisOf(upper, axis));
  } else if (!isOfClass(policy, {"TeamPolicy"})) {
    add(SymbolicValue::integer(builder_.constant(0, kInt64)), policy.symbolic);
  }
  return bounds;
}

bool Lowering::launchKokkos(const Call& call) {
  const Arguments arguments = call.arguments;
  const auto* policy = llvm::find_if(arguments, [&](const Argument& each) {
    return isOfClass(each, {"RangePolicy", "MDRangePolicy", "TeamPolicy", "NestedRange"}) ||
           memory_.typeOf(each.symbolic).is(SourceType::Kind::Integer);
  });
  if (arguments.end() - policy < 2) return false;
  const bool isTeam = isOfClass(*policy, {"TeamPolicy"});
  const bool isNested = isOfClass(*policy, {"NestedRange"});
  std::vector<Callable> kernels = functionsIn(policy[1].symbolic);
  const std::vector<std::pair<ValueId, ValueId>> bounds = boundsOfPolicy(*policy);
  const std::vector<QualType> traits = traitsOf(memory_.typeOf(policy->symbolic).record);
  Callable& kernel = kernels.front();
  keepCalled(kernel.overloads, traits, isTeam ? 1 : bounds.size(),
             call.lastName() != "parallel_for");
  if (kernels.size() != 1 || kernel.overloads.size() != 1 || (bounds.empty() && !isTeam) ||
      (builder_.inKernel() && !isNested))
    return false;

  const auto index = llvm::find_if(traits, [](QualType each) { return each->isIntegerType(); });
  WorkGrid grid{.rank = static_cast<unsigned>(bounds.size()),
                .names = {"", "", isTeam ? "league_rank(?)" : "index(?)", "team_rank(?)"}};
  std::vector<ValueId> counts;
  for (auto [begin, end] : bounds) {
    if (index != traits.end())
      end = memory_.integerOf(convert(SymbolicValue::integer(end), typeOf(*index), policy->origin));
    if (!isNested) launchSize(SymbolicValue::integer(end), call, "the range");
    counts.push_back(builder_.constantOf(begin) == 0
                         ? builder_.convert(end, kInt64)
                         : builder_.binaryIn(kInt64, Op::Sub, end, begin));
  }
  llvm::copy(llvm::ArrayRef(counts).take_front(3), grid.groups.begin());
  grid.groupSize.fill(isTeam ? kNoValue : builder_.constant(1, kUInt32));
  if (isTeam) {
    grid.groups[0] = launchSize(member(policy->symbolic.cell, "league"), call, "the league");
    grid.names[1] = "team_size(?)";
  }

  const auto argumentsFor = [&](const Member& chosen) {
    const FunctionDecl* function = functionOf(chosen);
    std::vector<Argument> given(tagOf(function) ? 1 : 0);
    if (isTeam) given.push_back({member(policy->symbolic.cell, "member")});
    for (size_t axis = 0; axis < counts.size() && given.size() < function->getNumParams(); ++axis) {
      ValueId at =
          isNested || axis >= 3
              ? positionBelow(counts[axis], isNested ? InputKind::Iteration : InputKind::BlockIndex,
                              "index", kMostWorkItems)
              : grid_->group[axis];
      if (builder_.constantOf(bounds[axis].first) != 0)
        at = builder_.binaryIn(kInt64, Op::Add, bounds[axis].first, at);
      given.push_back({SymbolicValue::integer(builder_.convert(at, kInt64)),
                       originOf(function->getParamDecl(given.size()))});
    }
    return given;
  };
  if (isNested) {
    variables_.enterLoop(kNoOrigin);
    Call inner{.expression = call.expression, .arguments = argumentsFor(kernel.overloads.front())};
    dispatch(inner, kernel);
    variables_.leaveLoop();
  } else {
    runOnGrid(call, kernel, grid, argumentsFor);
  }
  for (const Argument& total : llvm::make_range(policy + 2, arguments.end()))
    if (total.symbolic.is(SymbolicValue::Kind::Place)) memory_.overwrite(total.symbolic.cell);
  return true;
}

std::optional<SymbolicValue> Lowering::callOpenCl(const Call& call) {
  const llvm::StringRef name = call.lastName();
  const Arguments arguments = call.arguments;
  if (name == "clCreateKernel" && arguments.size() == 3) {
    const StringLiteral* kernel = literalArgument(call.expression, 1);
    if (!kernel) return std::nullopt;
    letWrite(arguments[2].symbolic, nullptr);
    const SymbolicValue handle = memory_.pointerOf(unknown(call.result, call.expression));
    namedKernels_[handle.cell] = {kernel->getString().str()};
    unit_.kernelNames.try_emplace(kernel->getString().str(), false);
    return handle;
  }
  const bool isLaunch = name == "clEnqueueNDRangeKernel" && arguments.size() == 9;
  if (!isLaunch && (name != "clSetKernelArg" || arguments.size() != 4)) return std::nullopt;
  const auto kernel = namedKernels_.find(memory_.load(arguments[isLaunch ? 1 : 0].symbolic).cell);
  const std::optional<Int> number = builder_.constantOf(
      memory_.integerOf(arguments[isLaunch ? 2 : 1].symbolic));  // Of axes, or of the argument.
  if (kernel == namedKernels_.end() || !(number >= 0 && number < kMostKernelArguments)) {
    if (kernel != namedKernels_.end()) namedKernels_.erase(kernel);
    unit_.launchesUnknownKernel |= isLaunch;
    return std::nullopt;
  }
  if (isLaunch) {
    enqueue(kernel->second, static_cast<unsigned>(std::min<Int>(*number, 3)), call);
    return unknown(call.result, call.expression);
  }
  std::vector<Argument>& slots = kernel->second.arguments;
  slots.resize(std::max(slots.size(), static_cast<size_t>(*number) + 1));
  if (const SymbolicValue source = memory_.load(arguments[3].symbolic); source.cell) {
    Argument& slot = slots[static_cast<size_t>(*number)];
    if (!slot.symbolic.cell)
      slot.symbolic =
          SymbolicValue::place(memory_.local({SourceType::Kind::Deduced}, "", kNoOrigin));
    slot.origin = arguments[3].origin;
    memory_.store(slot.symbolic.cell, SymbolicValue::place(dereference(source, kNoOrigin)),
                  kNoOrigin);
    // The kernel may never be found, and its arguments are sizes all the same.
    offerAsSize(slot, nullptr, call);
  }
  return unknown(call.result, call.expression);
}

/// The sizes of the launch cross to the kernel in the place of a method's object.
void Lowering::enqueue(const NamedKernel& kernel, unsigned rank, const Call& call) {
  ++launches_;
  unit_.kernelNames[kernel.name] = true;
  const OriginId origin = originOf(call.expression);
  CallSite site{.callee = {kernel.name + "/" + std::to_string(kernel.arguments.size())},
                .origin = origin,
                .guard = builder_.guard(),
                .isLaunch = true};
  for (const Argument& argument : kernel.arguments) {
    site.before.push_back(snapshots_.of(argument.symbolic));
    site.argumentOrigins.push_back(argument.origin);
  }
  const SymbolicValue global = memory_.pointerOf(call.arguments[4].symbolic);
  const SymbolicValue local = memory_.load(call.arguments[5].symbolic);
  // With an offset, the global size does not bound the positions.
  const bool startsAtZero = !memory_.load(call.arguments[3].symbolic).cell;
  const ValueId one = builder_.constant(1, kUInt32);
  Launch launch{.kernel = kernel.name,
                .origin = origin,
                .visible = true,
                .grid = {one, one, one},
                .block = {one, one, one}};
  builder_.enterKernel(launch);
  site.launch = builder_.launch();
  builder_.leaveKernel();
  Snapshot sizes;
  for (unsigned axis = 0; axis < rank; ++axis) {
    const auto sizeIn = [&](SymbolicValue list, llvm::StringRef target) {
      const SymbolicValue at = SymbolicValue::integer(builder_.constant(axis, kInt64));
      return builder_.convert(launchSize(subscript(list, at, kNoOrigin), call, target), kUInt64);
    };
    const auto give = [&](llvm::StringRef function, ValueId value) {
      sizes.parts[function.str() + std::to_string(axis)] = builder_.addSnapshot({.number = value});
    };
    const ValueId all = sizeIn(global, "the global size");
    builder_.edit().launches[site.launch].grid[axis] = all;
    if (startsAtZero) give(kOpenClSizes[0], all);
    if (!local.is(SymbolicValue::Kind::Pointer) || !local.cell) continue;
    const ValueId perGroup = sizeIn(local, "the local size");
    give(kOpenClSizes[1], perGroup);
    give(kOpenClSizes[2], groupsIn(all, perGroup));
  }
  site.before.push_back(builder_.addSnapshot(std::move(sizes)));
  site.argumentOrigins.push_back(origin);
  site.after.resize(site.before.size(), kNoSnapshot);
  if (builder_.reachable()) builder_.addCall(std::move(site));
}

SnapshotId Lowering::sizesAskedOfLaunch() {
  Snapshot sizes;
  for (const llvm::StringRef function : kOpenClSizes)
    for (const char* axis : {"0", "1", "2"})
      if (const auto asked = remembered_.find(function.str() + "(" + axis + ")");
          asked != remembered_.end())
        sizes.parts[function.str() + axis] = builder_.addSnapshot({.number = asked->second.value});
  return builder_.addSnapshot(std::move(sizes));
}

}  // namespace widthlint
