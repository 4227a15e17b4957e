#include "checks/frontend/clang/models/Mdspan.h"

#include "checks/frontend/clang/Lowering.h"
#include "clang/AST/DeclTemplate.h"

namespace widthlint {

using namespace clang;
using Kind = SourceType::Kind;

/// What the type of a view, a mapping or a list of extents says.
struct ViewType {
  enum class Layout { RowMajor, ColumnMajor, Strided };
  SourceType index;
  std::vector<std::optional<Int>> staticSizes;
  Layout layout = Layout::RowMajor;
};

namespace {

constexpr const char* kDataField = "data_handle()";

std::optional<ViewType> viewTypeOf(Types& types, const SourceType& sourceType) {
  const bool isView = sourceType.isRecord("mdspan");
  const bool isMapping = sourceType.isRecord("mapping");
  const SourceType extents =
      isView || isMapping ? types.argumentOf(sourceType, isView) : sourceType;
  const auto* instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(extents.record);
  if (!instance || !extents.isRecord("extents") || instance->getTemplateArgs().size() != 2)
    return std::nullopt;
  ViewType type{types.argumentOf(extents, 0)};
  if (!type.index.is(Kind::Integer)) return std::nullopt;
  for (const TemplateArgument& size : instance->getTemplateArgs()[1].getPackAsArray())
    type.staticSizes.push_back(size.getAsIntegral().isAllOnes()
                                   ? std::nullopt
                                   : std::optional<Int>(size.getAsIntegral().getZExtValue()));
  SourceType layout = isView ? types.argumentOf(sourceType, 2) : SourceType{};
  if (isMapping) layout.record = dyn_cast<CXXRecordDecl>(sourceType.record->getDeclContext());
  if (layout.isRecord("layout_left"))
    type.layout = ViewType::Layout::ColumnMajor;
  else if (layout.record && !layout.isRecord("layout_right"))
    type.layout = ViewType::Layout::Strided;
  return type;
}

std::string fieldName(const char* measure, size_t axis) {
  return measure + ("(" + std::to_string(axis) + ")");
}

}  // namespace

SymbolicValue Mdspan::extentOf(Cell* view, const ViewType& type, size_t axis) {
  if (const std::optional<Int> size = type.staticSizes[axis])
    return SymbolicValue::integer(builder_.constant(*size, type.index.integer));
  return SymbolicValue::place(
      memory_.field(view, fieldName("extent", axis), type.index, view->origin));
}

SymbolicValue Mdspan::strideOf(Cell* view, const ViewType& type, size_t axis, OriginId origin) {
  if (type.layout == ViewType::Layout::Strided)
    return SymbolicValue::place(
        memory_.field(view, fieldName("stride", axis), type.index, view->origin));
  ValueId stride = builder_.constant(1, type.index.integer);
  for (size_t other = 0; other < type.staticSizes.size(); ++other)
    if (type.layout == ViewType::Layout::RowMajor ? other > axis : other < axis)
      stride =
          builder_.binary(Op::Mul, stride, memory_.integerOf(extentOf(view, type, other)), origin);
  return SymbolicValue::integer(stride);
}

void Mdspan::fillView(Cell* view, const ViewType& type, Arguments arguments) {
  const size_t rank = type.staticSizes.size();
  const auto set = [&](const char* measure, size_t axis, const Argument& value) {
    memory_.store(memory_.field(view, fieldName(measure, axis), type.index, view->origin),
                  value.symbolic, value.origin);
  };
  std::vector<Argument> sizes;
  bool hasExtents = false;
  for (const auto& [symbolic, origin] : arguments) {
    const SourceType sourceType = memory_.typeOf(symbolic);
    const std::optional<ViewType> other = viewTypeOf(types_, sourceType);
    if (sourceType.is(Kind::Integer)) {
      sizes.push_back({symbolic, origin});
    } else if (sourceType.is(Kind::Pointer)) {
      memory_.store(memory_.field(view, kDataField, sourceType, kNoOrigin), symbolic, origin);
    } else if (!symbolic.is(SymbolicValue::Kind::Place)) {
      continue;
    } else if (other && other->staticSizes.size() == rank) {
      hasExtents = true;
      for (size_t axis = 0; axis < rank; ++axis) {
        set("extent", axis, {extentOf(symbolic.cell, *other, axis), origin});
        if (type.layout == ViewType::Layout::Strided && !sourceType.isRecord("extents"))
          set("stride", axis, {strideOf(symbolic.cell, *other, axis, origin), origin});
      }
      if (sourceType.isRecord("mdspan"))
        fillView(view, type, Argument{dataOf(symbolic.cell), origin});
    } else if (sourceType.isRecord("array") || sourceType.isRecord("span")) {
      for (size_t axis = 0; axis < rank; ++axis)
        set(hasExtents ? "stride" : "extent", axis,
            {lowering_.subscript(symbolic, SymbolicValue::integer(builder_.constant(axis, kInt32)),
                                 kNoOrigin),
             origin});
    }
  }
  // It is given all extents, or only the dynamic ones.
  for (size_t axis = 0, next = 0; axis < rank && next < sizes.size(); ++axis)
    if (sizes.size() == rank || !type.staticSizes[axis]) set("extent", axis, sizes[next++]);
}

SymbolicValue Mdspan::dataOf(Cell* view) {
  const SourceType pointer = types_.pointerTo(types_.argumentOf(view->type, 0));
  SymbolicValue data =
      memory_.load(SymbolicValue::place(memory_.field(view, kDataField, pointer, kNoOrigin)));
  data.holder = nullptr;  // An access is named after the buffer, and not after this field.
  return data;
}

std::optional<SymbolicValue> Mdspan::callView(llvm::StringRef name, const Call& call) {
  if (name != "member_of_mdspan") return std::nullopt;
  Cell* view = call.object;
  const std::optional<ViewType> type = view ? viewTypeOf(types_, view->type) : std::nullopt;
  if (!type) return lowering_.callUnknown(call, nullptr);
  const llvm::StringRef member = call.lastName();
  const size_t rank = type->staticSizes.size();
  const OriginId origin =
      call.expression ? lowering_.originOf(call.expression) : call.arguments[0].origin;
  if (view->type.isRecord(member)) {
    fillView(view, *type, call.arguments);
    return SymbolicValue{};
  }
  if (member == "data_handle") return dataOf(view);
  if (member == "extents" || member == "mapping") {
    const SymbolicValue part = lowering_.unknown(call.result, call.expression);
    if (const std::optional<ViewType> its = viewTypeOf(types_, call.result))
      fillView(part.cell, *its, Argument{SymbolicValue::place(view), origin});
    return part;
  }
  if (member == "extent" || member == "stride") {
    const Int axis =
        builder_.constantOf(memory_.integerOf(call.arguments[0].symbolic)).value_or(rank);
    if (axis < 0 || axis >= Int(rank)) return lowering_.rememberedResult(call);
    return memory_.load(member == "extent" ? extentOf(view, *type, axis)
                                           : strideOf(view, *type, axis, origin));
  }
  if (call.arguments.size() != rank) return lowering_.callUnknown(call, nullptr);
  ValueId offset = builder_.constant(0, type->index.integer);
  for (const auto [axis, index] : llvm::enumerate(call.arguments)) {
    const ValueId stride = memory_.integerOf(strideOf(view, *type, axis, origin));
    const ValueId at = lowering_.convert(index.symbolic, type->index, index.origin).value;
    offset = builder_.binary(Op::Add, offset, builder_.binary(Op::Mul, at, stride, origin), origin);
  }
  // The view's declaration picks the type, so the trace leads there.
  if (view->origin != kNoOrigin) offset = builder_.copy(offset, "the offset", view->origin);
  if (view->type.isRecord("mapping")) return SymbolicValue::integer(offset);
  return lowering_.subscript(dataOf(view), SymbolicValue::integer(offset), origin);
}

}  // namespace widthlint
