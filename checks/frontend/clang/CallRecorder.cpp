#include "checks/frontend/clang/CallRecorder.h"

#include "checks/frontend/clang/Unit.h"

namespace widthlint {

using namespace clang;

namespace {

constexpr size_t kMostSteps = 6;
constexpr size_t kMostBindings = 256;

}  // namespace

std::string linkNameOf(const FunctionDecl* function) {
  const auto* method = dyn_cast<CXXMethodDecl>(function);
  const auto* visibility = function->getAttr<VisibilityAttr>();
  const bool isExported = visibility && visibility->getVisibility() == VisibilityAttr::Default;
  if (!function->getIdentifier() || !function->isExternallyVisible() ||
      function->isInlineSpecified() || function->isMain() || isExported || isKernel(function) ||
      (method && method->isVirtual()))
    return "";
  return qualifiedNameOf(function) + "/" + std::to_string(function->getNumParams());
}

void CallRecorder::addArgument(unsigned index, Datum argument, OriginId origin) {
  place_ = {index};
  origin_ = origin;
  addDatum(memory_.load(argument));
}

void CallRecorder::bind(ValueId value) {
  std::vector<Summary::Binding>& bindings = calls_.back().bindings;
  if (bindings.size() < kMostBindings) bindings.push_back({place_, value, origin_});
}

void CallRecorder::enter(std::string step, llvm::function_ref<void()> add) {
  if (place_.path.size() >= kMostSteps || calls_.back().bindings.size() >= kMostBindings) return;
  place_.path.push_back(std::move(step));
  add();
  place_.path.pop_back();
}

void CallRecorder::addDatum(Datum datum) {
  if (datum.is(Datum::Kind::Integer)) return bind(datum.value);
  const bool pointsInside = datum.is(Datum::Kind::Pointer) && builder_.constantOf(datum.value) != 0;
  if (datum.cell && !pointsInside) addCell(datum.cell);
}

void CallRecorder::addCell(Cell* cell) {
  if (cell->sort.is(Sort::Kind::Integer) || cell->sort.is(Sort::Kind::Pointer))
    return cell->isWritten ? addDatum(memory_.load(Datum::place(cell)))
           : cell->target  ? addCell(cell->target)
                           : addPast(cell->past, nullptr);
  // A write at an unknown position may have changed any element.
  if (llvm::any_of(cell->elements, [&](const Cell* element) {
        return !builder_.constantOf(element->index) &&
               (element->isWritten || !element->fields.empty());
      }))
    return;
  if (!cell->sort.is(Sort::Kind::Array))
    for (const auto& [name, field] : cell->fields) enter(name, [&] { addCell(field); });
  for (Cell* element : std::vector(cell->elements))
    if (const std::optional<Int> position = builder_.constantOf(element->index); position >= 0)
      enter(toString(*position), [&] { addCell(element); });
  addPast(cell->past, cell);
}

/// Copies of an object share its past, so this finds what was read through any of them.
void CallRecorder::addPast(const Past* past, const Cell* overwritten) {
  calls_.back().objects.emplace(past, place_);
  if (past->content != Past::Content::Given) return;
  if (past->number != kNoValue) bind(past->number);
  if (past->pointee && !overwritten) addCell(past->pointee);
  for (const auto& [key, part] : past->parts) {
    const bool isAdded =
        overwritten && (overwritten->fields.contains(key) ||
                        llvm::any_of(overwritten->elements, [&](const Cell* element) {
                          return toString(builder_.constantOf(element->index).value_or(-1)) == key;
                        }));
    if (!isAdded && !key.starts_with('#') && !key.starts_with('-'))
      enter(key, [&] { addPast(part, nullptr); });
  }
}

void CallRecorder::finish(const Tensors& tensors, const AstOrigins& origins,
                          std::vector<OutgoingCall>& calls) {
  for (Call& call : calls_) {
    Summary draft{.bindings = std::move(call.bindings)};
    for (const Tensors::Shape& shape : tensors.shapes()) {
      Summary::Tensor& tensor = draft.tensors.emplace_back(Summary::Tensor{
          .name = shape.owner->name, .count = shape.count, .lastOffset = shape.lastOffset});
      for (const auto& object : llvm::make_range(call.objects.equal_range(shape.owner)))
        tensor.places.push_back(object.second);
      for (const auto* sizes : {&shape.dimensions, &shape.strides})
        for (const auto& [axis, size] : *sizes)
          if (!axis.first) tensor.axes.emplace_back(axis.second, size);
    }
    calls.push_back(summarize(std::move(call.callee), std::move(draft), call.guard,
                              builder_.program(), origins));
  }
}

}  // namespace widthlint
