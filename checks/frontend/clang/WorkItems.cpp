// The positions of work-items, as kernels ask for them.

#include "checks/frontend/clang/WorkItems.h"

#include "checks/frontend/clang/Exports.h"
#include "checks/frontend/clang/Lowering.h"
#include "checks/frontend/clang/Marks.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

namespace widthlint {

using namespace clang;

namespace {

/// As for a CUDA block.
constexpr Int kMostPerGroup = 1024;
/// More elements than any device's memory holds.
constexpr Int kMostWorkItems = powerOfTwo(40);
/// Of Apple's GPUs.
constexpr Int kSimdWidth = 32;

struct Method {
  llvm::StringLiteral name;
  WorkQuery query;
  bool isLinear = false;  ///< It takes no axis, and counts over all of them.
  bool isCommonName = false;
};

constexpr Method kMethods[] = {
    {"get_global_id", WorkQuery::GlobalId},
    {"get_global_range", WorkQuery::GlobalSize},
    {"get_group", WorkQuery::Group},
    {"get_group_id", WorkQuery::Group},
    {"get_group_range", WorkQuery::Groups},
    {"get_local_id", WorkQuery::LocalId},
    {"get_local_range", WorkQuery::GroupSize},
    {"get_id", WorkQuery::GlobalId, false, true},
    {"get_range", WorkQuery::GlobalSize, false, true},
    {"get_linear_id", WorkQuery::GlobalId, true},
    {"get_global_linear_id", WorkQuery::GlobalId, true},
    {"get_group_linear_id", WorkQuery::Group, true},
    {"get_local_linear_id", WorkQuery::LocalId, true},
    {"get_group_linear_range", WorkQuery::Groups, true},
    {"get_local_linear_range", WorkQuery::GroupSize, true},
};

WorkQuery sizeFor(WorkQuery query) {
  switch (query) {
    case WorkQuery::GlobalId: return WorkQuery::GlobalSize;
    case WorkQuery::Group: return WorkQuery::Groups;
    case WorkQuery::LocalId: return WorkQuery::GroupSize;
    default: return query;
  }
}

/// Metal's attribute on a kernel's parameter.
std::optional<llvm::StringRef> builtInOf(const ParmVarDecl* parameter) {
  for (const auto* mark : parameter->specific_attrs<AnnotateAttr>())
    if (llvm::StringRef name = mark->getAnnotation(); name.consume_front(kBuiltInMark)) return name;
  return std::nullopt;
}

std::optional<WorkQuery> queryOf(llvm::StringRef builtIn) {
  return llvm::StringSwitch<std::optional<WorkQuery>>(builtIn)
      .Case("thread_position_in_grid", WorkQuery::GlobalId)
      .Cases({"threads_per_grid", "grid_size"}, WorkQuery::GlobalSize)
      .Case("threadgroup_position_in_grid", WorkQuery::Group)
      .Case("threadgroups_per_grid", WorkQuery::Groups)
      .Case("thread_position_in_threadgroup", WorkQuery::LocalId)
      .Cases({"threads_per_threadgroup", "dispatch_threads_per_threadgroup"}, WorkQuery::GroupSize)
      .Default(std::nullopt);
}

/// A built-in of Metal that numbers the threads of one group in a single row.
ValueId rowInGroup(llvm::StringRef builtIn, Builder& builder) {
  if (builtIn == "threads_per_simdgroup" || builtIn == "thread_execution_width")
    return builder.constant(kSimdWidth, kUInt32);
  constexpr Int kQuad = 4;
  const Int count = llvm::StringSwitch<Int>(builtIn)
                        .Case("thread_index_in_threadgroup", kMostPerGroup)
                        .Case("thread_index_in_simdgroup", kSimdWidth)
                        .Case("thread_index_in_quadgroup", kQuad)
                        .Default(kMostPerGroup / (builtIn.contains("quad") ? kQuad : kSimdWidth));
  const bool isCount = builtIn.ends_with("_per_threadgroup");
  return builder.input(isCount ? InputKind::BlockSize : InputKind::ThreadIndex, builtIn.str(),
                       kUInt32, kNoOrigin, isCount, count - !isCount);
}

bool defines(const ASTContext& context, llvm::StringRef macro) {
  return context.Idents.get(macro).hasMacroDefinition();
}

void collectLambdas(const Stmt* statement, std::vector<const FunctionDecl*>& lambdas) {
  if (!statement) return;
  if (const auto* lambda = dyn_cast<LambdaExpr>(statement))
    lambdas.push_back(lambda->getCallOperator());
  for (const Stmt* child : statement->children()) collectLambdas(child, lambdas);
}

}  // namespace

bool isModelClass(const CXXRecordDecl* record, std::initializer_list<llvm::StringRef> names) {
  return record && record->getIdentifier() && llvm::is_contained(names, record->getName()) &&
         isInModel(record);
}

const CXXRecordDecl* workItemOf(const FunctionDecl* function) {
  for (const ParmVarDecl* parameter : function->parameters()) {
    const QualType type = parameter->getType().getNonReferenceType();
    const CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (const auto* written = record ? nullptr : type->getAs<TemplateSpecializationType>())
      if (const TemplateDecl* generic = written->getTemplateName().getAsTemplateDecl())
        record = dyn_cast_or_null<CXXRecordDecl>(generic->getTemplatedDecl());
    if (isModelClass(record, {"nd_item", "item", "TeamMember"})) return record;
  }
  return nullptr;
}

std::optional<unsigned> rankOf(const CXXRecordDecl* record) {
  if (isModelClass(record, {"TeamMember", "__wl_work_item"})) return 1;
  if (const auto* instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(record))
    for (const TemplateArgument& argument : instance->getTemplateArgs().asArray())
      if (argument.getKind() == TemplateArgument::Integral)
        return static_cast<unsigned>(argument.getAsIntegral().getLimitedValue(UINT_MAX));
  return std::nullopt;
}

void noteSource(const ASTContext& context, Program& program) {
  if (!isDeviceSource(context)) {
    // A file for several back ends may include SYCL's header beside its CUDA kernels.
    const auto isSycl = [](const Launch& launch) { return launch.source == SourceKind::Sycl; };
    if (defines(context, "SYCL_LANGUAGE_VERSION") && llvm::all_of(program.launches, isSycl))
      program.source = SourceKind::Sycl;
    return;
  }
  const SourceKind source =
      defines(context, "__METAL_VERSION__") ? SourceKind::Metal : SourceKind::String;
  for (Launch& launch : program.launches) launch.source = source;
  // A string that holds its own launch is like any CUDA file.
  if (llvm::none_of(program.launches, std::mem_fn(&Launch::visible))) program.source = source;
}

bool hasWideVariant(const FunctionDecl* instance) {
  const FunctionTemplateDecl* generic = instance->getPrimaryTemplate();
  if (!generic) return false;
  const auto typeAt = [](const FunctionDecl* each, size_t index) {
    const TemplateArgument& argument = each->getTemplateSpecializationArgs()->get(index);
    return argument.getKind() == TemplateArgument::Type ? argument.getAsType() : QualType();
  };
  const auto bitsOf = [&](QualType type) {
    return !type.isNull() && type->isIntegerType() ? instance->getASTContext().getIntWidth(type)
                                                   : 0;
  };
  for (size_t index = 0; index < instance->getTemplateSpecializationArgs()->size(); ++index) {
    if (bitsOf(typeAt(instance, index)) != kInt32.bits) continue;
    std::set<unsigned> widths;
    for (const FunctionDecl* other : generic->specializations())
      widths.insert(bitsOf(typeAt(other, index)));
    // An element type takes other types as well.
    if (widths == std::set<unsigned>{kInt32.bits, kInt64.bits}) return true;
  }
  return false;
}

std::vector<const FunctionDecl*> lambdasIn(const FunctionDecl* function) {
  std::vector<const FunctionDecl*> lambdas;
  collectLambdas(function->getBody(), lambdas);
  return lambdas;
}

ValueId Lowering::positionBelow(ValueId size, InputKind kind, std::string name, Int limit) {
  if (builder_.constantOf(size) == 1) return builder_.constant(0, kUInt32);
  const IntType type = builder_.typeOf(size);
  const ValueId index =
      builder_.input(kind, std::move(name), type, kNoOrigin, 0, std::min(limit, type.max()) - 1);
  builder_.assumeOrder(Op::Less, index, size);
  return index;
}

void Lowering::enterGrid(Launch launch, WorkGrid grid) {
  const ValueId one = builder_.constant(1, kUInt32);
  const ValueId mostPerGroup = builder_.constant(kMostPerGroup, kUInt32);
  grid.rank = std::clamp(grid.rank, 1U, 3U);
  ValueId perGroup = one;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const auto nameOf = [&](size_t which) {
      const auto [before, after] = grid.names[which].split('?');
      return before.str() + (grid.startsInside ? "xyz" : "012")[axis] + after.str();
    };
    ValueId& groups = grid.groups[axis];
    ValueId& size = grid.groupSize[axis];
    if (axis >= grid.rank) groups = size = one;
    if (groups == kNoValue)
      groups = builder_.input(InputKind::GridSize, nameOf(0), kUInt32, kNoOrigin, 1, kUInt32.max());
    if (size == kNoValue)
      size = builder_.input(InputKind::BlockSize, nameOf(1), kUInt32, kNoOrigin, 1, kMostPerGroup);
    grid.group[axis] = positionBelow(groups, InputKind::BlockIndex, nameOf(2), kMostWorkItems);
    grid.local[axis] = positionBelow(size, InputKind::ThreadIndex, nameOf(3), kMostPerGroup);
    builder_.assumeOrder(Op::LessEqual, size, mostPerGroup);
    // As a product of the group's size, it would make every proof about it non-linear.
    if (grid.total[axis] != kNoValue && !builder_.constantOf(size))
      grid.global[axis] =
          positionBelow(grid.total[axis], InputKind::BlockIndex,
                        "get_global_id(" + std::to_string(axis) + ")", kMostWorkItems);
    perGroup = scaled(perGroup, size);
  }
  if (grid.rank > 1) builder_.assumeOrder(Op::LessEqual, perGroup, mostPerGroup);

  // The builder holds sizes to CUDA's limits, so it sees the real ones only afterwards.
  launch.grid = launch.block = {one, one, one};
  if (defines(unit_.context, "SYCL_LANGUAGE_VERSION")) launch.source = SourceKind::Sycl;
  if (defines(unit_.context, "KOKKOS_VERSION")) launch.source = SourceKind::Kokkos;
  builder_.enterKernel(std::move(launch));
  Launch& entered = builder_.edit().launches.back();
  for (unsigned axis = 0; axis < grid.rank; ++axis) {
    const unsigned slot = grid.startsInside ? axis : grid.rank - 1 - axis;
    entered.grid[slot] = grid.groups[axis];
    entered.block[slot] = grid.groupSize[axis];
  }
  grid_ = grid;
}

ValueId Lowering::scaled(ValueId value, ValueId factor, ValueId addend) {
  const auto is = [&](ValueId id, Int number) { return builder_.constantOf(id) == number; };
  if (is(value, 1)) std::swap(value, factor);
  if (!is(factor, 1) && !is(value, 0)) value = builder_.binaryIn(kUInt64, Op::Mul, value, factor);
  if (addend == kNoValue || is(addend, 0)) return value;
  return is(value, 0) ? addend : builder_.binaryIn(kUInt64, Op::Add, value, addend);
}

ValueId Lowering::askGrid(WorkQuery query, unsigned axis) {
  WorkGrid& grid = *grid_;
  switch (query) {
    case WorkQuery::Group: return grid.group[axis];
    case WorkQuery::Groups: return grid.groups[axis];
    case WorkQuery::LocalId: return grid.local[axis];
    case WorkQuery::GroupSize: return grid.groupSize[axis];
    case WorkQuery::GlobalSize:
      return grid.total[axis] != kNoValue ? grid.total[axis]
                                          : scaled(grid.groups[axis], grid.groupSize[axis]);
    case WorkQuery::GlobalId: break;
  }
  if (grid.global[axis] == kNoValue)
    grid.global[axis] = scaled(grid.group[axis], grid.groupSize[axis], grid.local[axis]);
  return grid.global[axis];
}

void Lowering::enterFreeGrid(const FunctionDecl* function, WorkGrid grid) {
  enterGrid({.kernel = usualNameOf(function), .origin = unit_.origins.of(function)}, grid);
}

std::optional<SymbolicValue> Lowering::workItemMethod(const Call& call) {
  const llvm::StringRef name = call.lastName();
  if (name == "get_nd_item" && !grid_)
    enterFreeGrid(entry_, {.rank = rankOf(call.result.record).value_or(3)});
  const Method* method = llvm::find_if(kMethods, [&](const Method& m) { return m.name == name; });
  if (!call.object || method == std::end(kMethods) ||
      call.arguments.size() != (method->isLinear ? 0 : 1))
    return std::nullopt;
  const CXXRecordDecl* record = call.object->type.record;
  const bool isKnown = isModelClass(record, {"nd_item", "item", "group", "__wl_work_item"}) ||
                       (grid_ && call.object->initial == grid_->item);
  if (!isKnown && (method->isCommonName || (record && isInModel(record)))) return std::nullopt;
  if (!grid_) enterFreeGrid(entry_, {.rank = rankOf(record).value_or(method->isLinear ? 1 : 3)});

  ValueId value = askGrid(method->query, 0);
  const WorkQuery size = sizeFor(method->query);
  for (unsigned axis = 1; method->isLinear && axis < grid_->rank; ++axis)
    value = scaled(value, askGrid(size, axis),
                   size == method->query ? kNoValue : askGrid(method->query, axis));
  if (!method->isLinear) value = onAxis(method->query, call.arguments[0].symbolic);
  return SymbolicValue::integer(builder_.convert(value, kUInt64));
}

ValueId Lowering::onAxis(WorkQuery query, SymbolicValue axis) {
  const ValueId index = memory_.integerOf(axis);
  if (const std::optional<Int> known = builder_.constantOf(index); known >= 0 && known < 3)
    return builder_.convert(askGrid(query, static_cast<unsigned>(*known)), kUInt64);
  ValueId value = builder_.convert(askGrid(query, 0), kUInt64);
  for (unsigned other = 1; other < grid_->rank; ++other)
    value = builder_.select(builder_.binary(Op::Equal, index, builder_.constant(other, kInt32)),
                            askGrid(query, other), value);
  return value;
}

/// `position[1]`, of a kernel's argument or of one of Metal's short vectors.
std::optional<SymbolicValue> Lowering::componentOf(Cell* object, SymbolicValue index) {
  if (grid_ && object->initial == grid_->item)
    return SymbolicValue::integer(onAxis(WorkQuery::GlobalId, index));
  if (!isModelClass(object->type.record, {"vec"})) return std::nullopt;
  // SYCL has methods of the plain names.
  const std::array names = isDeviceSource(unit_.context) ? std::array{"x", "y", "z", "w"}
                                                         : std::array{"x_", "y_", "z_", "w_"};
  const SymbolicValue first = member(object, names[0]);
  const std::optional<Int> known = builder_.constantOf(memory_.integerOf(index));
  if (known >= 0 && known < std::ssize(names)) return member(object, names[size_t(*known)]);
  if (!first.cell->type.is(SourceType::Kind::Real) && !object->isConstant) memory_.forget(object);
  return SymbolicValue::place(memory_.given(first.cell->type, object->name + "[...]",
                                            object->origin, object->initial->kind));
}

/// Metal makes its host keep a position within 32 bits, and truncates it to a narrower parameter.
void Lowering::bindBuiltIns(Frame& frame) {
  const auto parameters = frame.function->parameters();
  const auto countOf = [&](const ParmVarDecl* parameter) {
    return std::min(rankOf(frame.variables[parameter]->type.record).value_or(1), 3U);
  };
  WorkGrid grid{.startsInside = true,
                .names = {"threadgroups_per_grid.?", "threads_per_threadgroup.?",
                          "threadgroup_position_in_grid.?", "thread_position_in_threadgroup.?"}};
  for (const ParmVarDecl* parameter : parameters)
    if (const auto builtIn = builtInOf(parameter); builtIn && queryOf(*builtIn))
      grid.rank = std::max(grid.rank, countOf(parameter));
  enterFreeGrid(frame.function, grid);

  for (const ParmVarDecl* parameter : parameters) {
    Cell*& cell = frame.variables[parameter];
    if (findMark(parameter, kSharedMark) && cell->type.is(SourceType::Kind::Pointer))
      memory_.pointerOf(SymbolicValue::place(cell)).cell->isSmall = true;
    const std::optional<llvm::StringRef> attribute = builtInOf(parameter);
    if (!attribute) continue;
    const llvm::StringRef builtIn = *attribute;
    const std::optional<WorkQuery> query = queryOf(builtIn);
    cell = memory_.local(cell->type, cell->name, cell->origin);
    for (unsigned axis = 0; axis < countOf(parameter); ++axis) {
      const ValueId value = query ? askGrid(*query, axis) : rowInGroup(builtIn, builder_);
      if (builder_.typeOf(value).isWide())
        builder_.assumeOrder(Op::LessEqual, value, builder_.constant(kUInt32.max(), kUInt64));
      Cell* part =
          cell->type.record ? member(cell, llvm::StringRef("xyz").substr(axis, 1)).cell : cell;
      memory_.store(part, SymbolicValue::integer(builder_.convert(value, kUInt32)), cell->origin);
    }
  }
}

bool Lowering::enterWithoutLaunch(Frame& frame) {
  if (builder_.inKernel()) return false;
  if (const CXXRecordDecl* item = workItemOf(frame.function)) {
    WorkGrid grid{.rank = rankOf(item).value_or(3)};
    if (isModelClass(item, {"item"})) grid.groupSize.fill(builder_.constant(1, kUInt32));
    enterFreeGrid(frame.function, grid);
    return true;
  }
  if (!findMark(frame.function, kKernelMark) || !isDeviceSource(unit_.context)) return false;
  const llvm::SaveAndRestore scope(frame_, &frame);
  bindBuiltIns(frame);
  return true;
}

}  // namespace widthlint
