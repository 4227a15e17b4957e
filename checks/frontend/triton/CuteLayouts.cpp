// CuTe's tensors: a pointer and a layout. An offset is the sum of coordinates times strides, in the
// type that those give. A static stride is a Python integer, so its product with an `Int32` has 32
// bits. A stride that PyTorch gives at run time has 64.

#include "checks/frontend/triton/Interpreter.h"

namespace widthlint::triton {
namespace {

void flatten(const Object& modes, Tuple& leaves) {
  if (const auto* tuple = modes.as<Tuple>())
    for (const Object& mode : *tuple) flatten(mode, leaves);
  else
    leaves.push_back(modes);
}

Tuple leavesOf(const Object& modes) {
  Tuple leaves;
  flatten(modes, leaves);
  return leaves;
}

Tuple modesIn(const Object& object) {
  return object.as<Tuple>() ? *object.as<Tuple>() : Tuple{object};
}

/// `leaves`, nested as `model` is.
Object nestLike(const Object& model, Tuple::const_iterator& leaves) {
  if (!model.as<Tuple>()) return *leaves++;
  Tuple nested;
  for (const Object& mode : *model.as<Tuple>()) nested.push_back(nestLike(mode, leaves));
  return share(std::move(nested));
}

bool isNone(const Object& object) { return object.as<None>() != nullptr; }

}  // namespace

View Interpreter::viewOf(const UnknownRef& tensor, const std::string& name, View::Strides strides) {
  tensor->isTensor = true;
  return {.pointer = memory_.start(name, tensors_.typeOf(*tensor), tensor->valuesBelow),
          .tensor = tensor,
          .strides = strides};
}

/// Lists the modes of a tensor from the host, once a use has shown how many there are.
View Interpreter::withModes(View view, std::optional<size_t> rank) {
  if (!view.tensor) return view;
  if (rank) tensors_.learnRank(*view.tensor, *rank);
  if (!tensors_.knownRank(*view.tensor)) return view;
  const auto modes = [&](Property::Kind kind) {
    return share(*elements(
        *cuteAttribute(share(view), kind == Property::Kind::Shape ? "shape" : "stride"), SIZE_MAX));
  };
  view.shape = modes(Property::Kind::Shape);
  view.stride = modes(Property::Kind::Strides);
  view.tensor = nullptr;
  return view;
}

Object Interpreter::sizeOf(const Object& shape, const Call& made) {
  const auto* property = shape.as<Property>();
  if (!property) return fold(Op::Mul, leavesOf(shape), made);
  const Integer count = tensors_.count(*property->tensor, made.origin);
  return property->isArgument ? arithmetic_.toTensor(count) : count;
}

/// Strides without gaps. `order` ranks the modes from the innermost; without it they go left to
/// right.
View Interpreter::compactLayout(const Object& shape, const Object* order, const Call& made,
                                bool isWide) {
  const Tuple sizes = leavesOf(shape);
  const Tuple ranks = order ? leavesOf(*order) : Tuple{};
  std::vector<std::pair<Int, size_t>> sorted;
  sorted.reserve(sizes.size());
  for (size_t mode = 0; mode < sizes.size(); ++mode)
    sorted.emplace_back(mode < ranks.size() ? arithmetic_.constant(ranks[mode]).value_or(0) : mode,
                        mode);
  std::ranges::sort(sorted);
  Tuple strides(sizes.size());
  std::optional<Integer> next = arithmetic_.literal(1);
  for (const size_t mode : llvm::make_second_range(sorted)) {
    strides[mode] = next ? Object(*next) : Real{};
    std::optional<Integer> size = arithmetic_.integer(sizes[mode]);
    if (size && isWide && !size->isPython) size->id = builder_.convert(size->id, kInt64);
    const bool isFirst = next && builder_.constantOf(next->id) == 1;
    next = !next || !size ? std::nullopt
           : isFirst      ? size
                          : arithmetic_.binary(Op::Mul, *next, *size, made.origin);
  }
  auto leaves = std::as_const(strides).begin();
  return {.shape = shape, .stride = nestLike(shape, leaves)};
}

/// Adds `coordinate` times `stride` to `offset`, and says whether it could. A single coordinate for
/// several modes runs through them from the left.
bool Interpreter::addOffset(const Object& coordinate, const Object& shape, const Object& stride,
                            OriginId origin, std::optional<Integer>& offset) {
  if (isNone(coordinate) || arithmetic_.constant(coordinate) == 0) return true;
  const Tuple sizes = modesIn(shape);
  const Tuple strides = modesIn(stride);
  if (sizes.size() != strides.size()) return false;
  if (const auto* parts = coordinate.as<Tuple>())
    return parts->size() == sizes.size() &&
           llvm::all_of(llvm::zip(*parts, sizes, strides), [&](const auto& mode) {
             const auto& [part, size, step] = mode;
             return addOffset(part, size, step, origin, offset);
           });
  std::optional<Integer> position = arithmetic_.integer(coordinate);
  if (!position) return false;
  if (stride.as<Tuple>()) {
    for (size_t mode = 0; mode < sizes.size(); ++mode) {
      Integer part = *position;
      if (mode + 1 < sizes.size()) {
        const std::optional<Integer> size = arithmetic_.integer(sizes[mode]);
        if (!size) return false;
        part = arithmetic_.binary(Op::Rem, *position, *size, origin);
        position = arithmetic_.binary(Op::Div, *position, *size, origin);
      }
      if (!addOffset(part, sizes[mode], strides[mode], origin, offset)) return false;
    }
    return true;
  }
  const std::optional<Integer> step = arithmetic_.integer(stride);
  if (!step) return false;
  const bool isUnit = step->isPython && builder_.constantOf(step->id) == 1;
  const Integer term = isUnit ? *position : arithmetic_.binary(Op::Mul, *position, *step, origin);
  offset = offset ? arithmetic_.binary(Op::Add, *offset, term, origin) : term;
  return true;
}

/// Whether a coordinate in 32 bits, times one of the strides, may not fit.
bool Interpreter::mayWrap(const View& view) {
  if (!view.pointer || view.strides == View::Strides::Wide) return false;
  const auto isOpen = [&](const Object& size) { return !arithmetic_.constant(size); };
  const auto isWide = [&](const Object& stride) {
    const auto* value = stride.as<Integer>();
    return value && !value->isPython && builder_.typeOf(value->id).isWide();
  };
  const Tuple strides = leavesOf(view.stride);
  return view.tensor || (strides.size() > 1 && llvm::any_of(leavesOf(view.shape), isOpen) &&
                         llvm::none_of(strides, isWide));
}

/// The result of an operation on layouts that is not followed: some tensor in the same buffer.
Object Interpreter::reshaped(const View& view, const Node& node) {
  if (mayWrap(view))
    addGap(GapKind::Unsupported, at(node),
           "the 32-bit offsets of '" + spell(node) + "' were not followed");
  if (!view.pointer) return unknownAt(node);
  escape(share(*view.pointer));
  View result = viewOf(*unknownAt(node).as<UnknownRef>(), view.pointer->name, View::Strides::Wide);
  result.pointer->type = view.pointer->type;
  result.isDerived = true;
  return share(std::move(result));
}

/// Moves the view's pointer to `coordinate`. Nothing if that could not be followed.
std::optional<View> Interpreter::movedTo(View view, const Object& coordinate, const Node& node) {
  const Tuple parts = modesIn(coordinate);
  std::optional<Integer> offset;
  // A size has 32 bits, so a valid coordinate on one of several axes fits, and so does its product
  // with a 64-bit stride.
  if (view.isDerived || (view.strides == View::Strides::Wide && parts.size() > 1)) return view;
  if (view.strides == View::Strides::Wide) {
    offset = arithmetic_.integer(parts.front());
  } else {
    view = withModes(std::move(view), parts.size());
    if (view.tensor || !addOffset(coordinate, view.shape, view.stride, at(node), offset))
      return std::nullopt;
    const Tuple sizes = modesIn(view.shape);
    for (size_t mode = 0; parts.size() > 1 && mode < sizes.size(); ++mode)
      if (parts[mode].as<Integer>() && sizes[mode].as<Integer>())
        view.inBounds.emplace_back(*parts[mode].as<Integer>(), *sizes[mode].as<Integer>());
  }
  if (!offset) return view;
  view.pointer = memory_.advance(std::move(*view.pointer), *offset, at(node));
  return view;
}

/// `tensor[coordinate]`: an element, or with `None` in it, a slice.
Object Interpreter::elementOf(const View& view, const Object& coordinate, const Node& node,
                              Direction direction) {
  std::optional<View> moved = view.pointer ? movedTo(view, coordinate, node) : std::nullopt;
  if (!moved) return reshaped(view, node);
  ValueId isValid = builder_.truth(true);
  for (const auto& [position, size] : moved->inBounds)
    isValid = builder_.both(isValid, arithmetic_.compare(Op::Less, position, size, kNoOrigin).id);
  if (llvm::none_of(leavesOf(coordinate), isNone)) {
    const Object mask = Integer{isValid, false};
    const Object element = access(share(*moved->pointer), &mask, {node, at(node), {}}, direction);
    return element;
  }
  if (moved->strides == View::Strides::Wide) return reshaped(*moved, node);
  Tuple sizes;
  Tuple strides;
  const Tuple parts = modesIn(coordinate);
  const Tuple allSizes = modesIn(moved->shape);
  const Tuple allStrides = modesIn(moved->stride);
  for (const auto& [part, size, stride] : llvm::zip(parts, allSizes, allStrides)) {
    if (!isNone(part) && llvm::any_of(leavesOf(part), isNone)) return reshaped(*moved, node);
    if (!isNone(part)) continue;
    sizes.push_back(size);
    strides.push_back(stride);
  }
  if (parts.size() == allSizes.size()) {
    moved->shape = share(std::move(sizes));
    moved->stride = share(std::move(strides));
  }
  return share(std::move(*moved));
}

/// The modes of a tile come first, and then those that count the tiles or that no tile divides.
Object Interpreter::localTile(View view, const Object& tiler, const Object& coordinate,
                              const Call& made) {
  const Tuple tile = modesIn(tiler);
  if (view.strides != View::Strides::Wide) view = withModes(std::move(view), std::nullopt);
  if (view.tensor && view.strides != View::Strides::Wide)
    view = withModes(std::move(view), tile.size());
  Tuple sizes = modesIn(view.shape);
  Tuple strides = modesIn(view.stride);
  Tuple parts = modesIn(coordinate);
  if (view.tensor || view.strides == View::Strides::Wide || tile.size() > sizes.size() ||
      sizes.size() != strides.size() || parts.size() > sizes.size())
    return reshaped(view, made.node);
  Tuple newSizes = tile;
  Tuple newStrides = strides;
  newStrides.resize(tile.size());
  for (size_t mode = 0; mode < tile.size(); ++mode) {
    const std::optional<Integer> size = arithmetic_.integer(sizes[mode]);
    const std::optional<Integer> stride = arithmetic_.integer(strides[mode]);
    const std::optional<Integer> step = arithmetic_.integer(tile[mode]);
    if (!size || !stride || !step) return reshaped(view, made.node);
    sizes[mode] = arithmetic_.binary(
        Op::Add,
        arithmetic_.binary(Op::Div,
                           arithmetic_.binary(Op::Sub, *size, arithmetic_.literal(1), kNoOrigin),
                           *step, kNoOrigin),
        arithmetic_.literal(1), kNoOrigin);
    strides[mode] = arithmetic_.binary(Op::Mul, *stride, *step, made.origin);
  }
  llvm::append_range(newSizes, sizes);
  llvm::append_range(newStrides, strides);
  parts.resize(sizes.size(), None{});
  parts.insert(parts.begin(), tile.size(), None{});
  view.shape = share(std::move(newSizes));
  view.stride = share(std::move(newStrides));
  return elementOf(view, share(std::move(parts)), made.node);
}

std::optional<Object> Interpreter::cuteAttribute(const Object& object, std::string_view name) {
  if (object.as<Pointer>() && name == "llvm_ptr") return object;
  const auto* view = object.as<View>();
  if (!view) return std::nullopt;
  if (name == "iterator" && view->pointer) return share(*view->pointer);
  if (name == "element_type" && view->pointer) return view->pointer->type;
  if (name == "layout") {
    View layout = *view;
    layout.pointer.reset();
    return share(std::move(layout));
  }
  if (!isOneOf(name, {"shape", "stride"})) return std::nullopt;
  if (!view->tensor) return name == "shape" ? view->shape : view->stride;
  const bool isStatic = view->strides == View::Strides::Static;
  if (name == "shape") return Property{Property::Kind::Shape, view->tensor, !isStatic};
  return Property{Property::Kind::Strides, view->tensor, !isStatic,
                  view->strides == View::Strides::Wide};
}

Object Interpreter::callOnView(const View& view, std::string_view name, const Call& made) {
  const bool isMarked = isOneOf(name, {"mark_layout_dynamic", "mark_compact_shape_dynamic"});
  if (!isMarked) {
    escapeArguments(made.arguments);
    escape(share(view));
    return Real{};
  }
  View dynamic = view;
  const Object* mode = made.arguments.find(0, "mode");
  // No stride depends on the outermost size.
  if (name == "mark_compact_shape_dynamic" && mode && arithmetic_.constant(*mode) == 0)
    return share(std::move(dynamic));
  dynamic.strides = view.asksForNarrowStrides ? View::Strides::Narrow : View::Strides::Wide;
  dynamic.isExample = true;
  return share(std::move(dynamic));
}

/// The functions through which Python describes an argument.
std::optional<Object> Interpreter::describeTensor(std::string_view name, const Call& made) {
  const Arguments& arguments = made.arguments;
  const Object* narrow = arguments.find(SIZE_MAX, "use_32bit_stride");
  const bool isNarrow = narrow && arithmetic_.constant(*narrow) == 1;
  if (isOneOf(name, {"sym_int", "sym_int32", "sym_int64"}))
    return Integer{builder_.input(InputKind::Dimension, spell(made.node),
                                  name == "sym_int64" ? kInt64 : kInt32, made.origin),
                   false};
  const Object* first = arguments.find(0);
  if (name == "from_dlpack" && first && first->unknown()) {
    View view = viewOf(*first->as<UnknownRef>(), first->unknown()->name, View::Strides::Static);
    view.asksForNarrowStrides = isNarrow;
    return share(std::move(view));
  }
  const DataType type = first ? dataType(*first) : DataType{};
  const Object* second = arguments.find(1, "shape");
  if (name == "make_ptr") {
    Pointer pointer =
        second && arithmetic_.isCute() ? pointerFrom(*second, made) : memory_.start("pointer");
    pointer.type = type;
    return share(std::move(pointer));
  }
  const Object* stride = arguments.find(2, name == "make_fake_tensor" ? "stride" : "stride_order");
  if (!isOneOf(name, {"make_fake_tensor", "make_fake_compact_tensor"}) || !second ||
      !second->as<Tuple>())
    return std::nullopt;
  View view = compactLayout(*second, stride, made, !isNarrow);
  if (name == "make_fake_tensor" && stride) view.stride = *stride;
  view.pointer = memory_.start(spell(made.node), type);
  return share(std::move(view));
}

std::optional<Object> Interpreter::callOnLayouts(std::string_view name, const Call& made) {
  if (std::optional<Object> described = describeTensor(name, made)) return described;
  const Arguments& arguments = made.arguments;
  const Object* first = arguments.find(0, "shape");
  if (!first) return std::nullopt;
  const Object* second = arguments.find(1, name == "make_ordered_layout" ? "order"
                                           : name == "make_tensor"       ? "layout"
                                           : name == "local_tile"        ? "tiler"
                                           : name == "make_layout"       ? "stride"
                                                                         : "mode");
  const auto* view = first->as<View>();
  const auto listed = [&](const Object& modes) {
    return modes.as<Property>() ? share(*elements(modes, SIZE_MAX)) : modes;
  };
  if (isOneOf(name, {"flatten", "flatten_to_tuple"}) &&
      (first->as<Tuple>() || first->as<Property>()))
    return first->as<Tuple>() ? share(leavesOf(*first)) : *first;
  if (isOneOf(name, {"make_layout", "make_ordered_layout"})) {
    const bool hasStride = name == "make_layout" && second;
    if (hasStride && second->as<Property>() && second->as<Property>()->isWide) return std::nullopt;
    if (hasStride) return share(View{.shape = listed(*first), .stride = listed(*second)});
    return share(compactLayout(listed(*first), second, made, false));
  }
  if (name == "make_tensor" && second && first->as<Pointer>()) {
    View tensor = second->as<View>() ? *second->as<View>()
                  : second->as<Tuple>() || second->as<Integer>()
                      ? compactLayout(*second, nullptr, made, false)
                      : viewOf(*unknownAt(made.node).as<UnknownRef>(), "", View::Strides::Wide);
    tensor.pointer = *first->as<Pointer>();
    return share(std::move(tensor));
  }
  if (name == "recast_ptr" && first->as<Pointer>()) {
    Pointer pointer = *first->as<Pointer>();
    const Object* type = arguments.find(2, "dtype");
    pointer.type = type ? dataType(*type) : DataType{};
    return share(std::move(pointer));
  }
  // A fragment in registers, or a tile in shared memory.
  if (const Unknown* fragment = first->unknown(); fragment && fragment->isUnread && name == "size")
    return makeUnknown(spell(made.node), made.origin, InputKind::Tunable);
  if (name == "size") {
    Object shape = view ? *cuteAttribute(*first, "shape") : *first;
    for (const Object& mode : second ? modesIn(*second) : Tuple{})
      shape = item(shape, mode, made.node);
    return sizeOf(shape, made);
  }
  if (const auto* target = second ? second->as<View>() : nullptr) {
    if (name == "crd2idx") return indexIn(*target, *first, made.node);
    if (name == "domain_offset" && target->pointer) {
      std::optional<View> moved = movedTo(*target, *first, made.node);
      return moved ? share(std::move(*moved)) : reshaped(*target, made.node);
    }
  }
  const Object* third = arguments.find(2, "coord");
  if (view && view->pointer && name == "local_tile" && second && third &&
      !arguments.find(3, "proj"))
    return localTile(*view, *second, *third, made);
  const bool onlyAsks = isOneOf(
      name, {"rank", "cosize", "size_in_bytes", "shape", "compile", "printf", "from_tensor"});
  if (!view || onlyAsks) return std::nullopt;
  escapeArguments(arguments);
  return reshaped(*view, made.node);
}

Object Interpreter::indexIn(const View& layout, const Object& coordinate, const Node& node) {
  const View view = withModes(layout, modesIn(coordinate).size());
  std::optional<Integer> offset;
  if (view.tensor || !addOffset(coordinate, view.shape, view.stride, at(node), offset))
    return callUnknown({node, at(node), {}});
  return offset.value_or(arithmetic_.literal(0));
}

}  // namespace widthlint::triton
