// What PyTorch's functions and tensor methods say about shapes, strides and element types.

#include <numeric>

#include "checks/frontend/triton/Interpreter.h"

namespace widthlint::triton {

/// A contiguous tensor whose sizes are the call's arguments, or only its first.
UnknownRef Interpreter::shaped(const Call& made, bool sizesAreFirst, Unknown* viewed) {
  const Arguments& arguments = made.arguments;
  const std::string name = spell(made.node);
  const Object* first = arguments.find(0, "size");
  const auto* property = first ? first->as<Property>() : nullptr;
  if (property && property->kind == Property::Kind::Shape &&
      (sizesAreFirst || arguments.positional.size() == 1))
    return tensors_.like(*property->tensor, /*contiguous=*/true);
  std::optional<Tuple> sizes = first ? elements(*first, SIZE_MAX) : std::nullopt;
  const bool mayBeSequence = first && first->unknown() && arguments.positional.size() <= 1;
  if (!sizes && first && !sizesAreFirst && !mayBeSequence && arguments.spreads.empty())
    sizes = arguments.positional;
  if (sizes && arguments.spreads.empty()) return tensors_.make(name, made.origin, *sizes, viewed);
  return std::make_shared<Unknown>(Unknown{
      .name = name, .origin = made.origin, .isTensor = true, .contiguous = builder_.truth(true)});
}

/// Gives a new tensor the call's `dtype`, or each of them if the code chooses between two.
Object Interpreter::typed(const UnknownRef& tensor, const Call& made, DataType fallback) {
  const auto& positional = made.arguments.positional;
  const auto isType = [](const Object& argument) {
    const auto* property = argument.as<Property>();
    return argument.as<DataType>() || argument.as<Choice>() ||
           (property && property->kind == Property::Kind::Type);
  };
  const auto given = std::ranges::find_if(positional, isType);
  const bool isConversion = isOneOf(made.node[0].text, {"to", "type"});
  const Object* type =
      isConversion && given != positional.end() ? &*given : made.arguments.find(SIZE_MAX, "dtype");
  const auto* choice = type ? type->as<Choice>() : nullptr;
  tensor->type = !type ? fallback : dataType(choice ? choice->ifTrue : *type);
  if (!choice) return tensor;
  const auto other = std::make_shared<Unknown>(*tensor);
  other->type = dataType(choice->ifFalse);
  if (tensor->type.integer && other->type.integer) return merge({choice->condition}, tensor, other);
  tensor->type = {};
  return tensor;
}

Object Interpreter::callTorch(std::string_view name, const Call& made) {
  const Arguments& arguments = made.arguments;
  const DataType indices = *dataTypeNamed("int64");
  const Object* first = arguments.find(0);
  if (isOneOf(name, {"empty", "zeros", "ones", "rand", "randn", "full"}))
    return onEach(first && first->as<Choice>() ? *first : None{}, [&](const Object& sizes) {
      Call withSizes = made;
      if (!sizes.as<None>()) withSizes.arguments.positional.front() = sizes;
      return typed(shaped(withSizes, name == "full", nullptr), made, {});
    });
  if (!first) return unknownAt(made.node);
  if (name == "iinfo" || name == "Size") return *first;
  if (name == "_check" || name == "_assert") {
    builder_.assume(arithmetic_.truth(*first, made.origin).id, made.origin);
    return None{};
  }
  if (const auto end = arithmetic_.integer(
          isOneOf(name, {"randperm", "arange"}) && arguments.positional.size() == 1 ? *first
                                                                                    : None{})) {
    const UnknownRef tensor = tensors_.make(spell(made.node), made.origin, {*end});
    tensor->valuesBelow = end->id;
    return typed(tensor, made, indices);
  }
  if (name.find('.') != std::string_view::npos) return callUnknown(made);
  if (isOneOf(name, {"arange", "randint", "tensor", "as_tensor"})) {
    const Object tensor = unknownAt(made.node);
    tensor.unknown()->isTensor = true;
    return typed(*tensor.as<UnknownRef>(), made, name.ends_with("tensor") ? DataType{} : indices);
  }
  // Most other functions are also methods of their first argument.
  Call asMethod = made;
  asMethod.arguments.positional.erase(asMethod.arguments.positional.begin());
  return onEach(*first, [&](const Object& tensor) {
    return tensor.unknown() ? callOnTensor(*tensor.as<UnknownRef>(), name, asMethod)
                            : unknownAt(made.node);
  });
}

std::optional<Object> Interpreter::tensorAttribute(const UnknownRef& tensor, std::string_view name,
                                                   const Node& node) {
  if (arithmetic_.onDevice()) return std::nullopt;
  if (name == "shape") return Property{Property::Kind::Shape, tensor};
  if (name == "dtype") return Property{Property::Kind::Type, tensor};
  if (name == "ndim") return tensors_.rank(*tensor, at(node));
  if (name == "data") return tensor;
  if (name == "T") return reordered(*tensor, "t", {node, at(node), {}});
  return std::nullopt;
}

/// The methods that give a tensor other sizes or strides in place.
std::optional<Object> Interpreter::changeTensor(const UnknownRef& tensor, std::string_view name,
                                                const Call& made) {
  const Object* first = made.arguments.find(0);
  Object changed;
  if (name == "t_" || name == "transpose_") {
    changed = reordered(*tensor, name.substr(0, name.size() - 1), made);
  } else if (name == "resize_") {
    changed = shaped(made, false, nullptr);
  } else if (name == "resize_as_" && first && first->unknown()) {
    changed = tensors_.like(*first->unknown(), /*contiguous=*/true);
  } else if (isOneOf(name, {"squeeze_", "unsqueeze_", "swapaxes_", "swapdims_", "as_strided_",
                            "set_", "resize_as_"})) {
    changed = makeUnknown(tensor->name, made.origin);
  } else {
    return std::nullopt;
  }
  changed.unknown()->isTensor = true;
  changed.unknown()->type = tensors_.typeOf(*tensor);
  change(tensor, changed);
  return changed;
}

/// `split`, `chunk` and `narrow` give views with the strides of `tensor`. The largest piece stands
/// for all of them.
std::optional<Object> Interpreter::piecesOf(Unknown& tensor, std::string_view name,
                                            const Call& made) {
  if (!tensor.isTensor || !isOneOf(name, {"split", "chunk", "narrow"})) return std::nullopt;
  const bool isOne = name == "narrow";
  const Object* dimension = made.arguments.find(isOne ? 0 : 1, "dim");
  const Object* given = made.arguments.find(isOne ? 2 : 0, isOne ? "length" : "split_size");
  const std::optional<Int> axis = dimension ? arithmetic_.constant(*dimension) : 0;
  if (!axis || !given || !given->as<Integer>()) return std::nullopt;
  Integer most = *given->as<Integer>();
  if (name == "chunk") {
    const auto size = arithmetic_.integer(
        tensors_.element({Property::Kind::Shape, tensors_.like(tensor, true)}, *axis, made.origin));
    most = arithmetic_.divideUp(*size, most, made.origin);
  }
  UnknownRef piece = tensors_.narrow(tensor, *axis, most.id, spell(made.node), made.origin);
  if (!piece) return std::nullopt;
  if (isOne) return piece;
  Object pieces = unknownAt(made.node);
  pieces.unknown()->members.emplace(kAnyItem, piece);
  return pieces;
}

/// `tensor[a:b]`, taken to be as long as it can be.
Object Interpreter::sliceOf(Unknown& tensor, const Node& node) {
  const Node& bounds = node[1];
  const auto bound = [&](const Node& given) {
    const auto value = given.present() ? arithmetic_.integer(evaluate(given)) : std::nullopt;
    const bool countsFromEnd =
        value && (builder_.constantOf(value->id).value_or(0) < 0 ||
                  builder_[arithmetic_.withoutCopies(value->id)].op == Op::Negate);
    return countsFromEnd ? std::nullopt : value;
  };
  const std::optional<Integer> lower = bound(bounds[0]);
  std::optional<Integer> length = bound(bounds[1]);
  if (lower && length) {
    const Value end = builder_[arithmetic_.withoutCopies(length->id)];
    const bool addsToStart = end.op == Op::Add && arithmetic_.withoutCopies(end.operands[0]) ==
                                                      arithmetic_.withoutCopies(lower->id);
    length = addsToStart ? Integer{end.operands[1]}
                         : arithmetic_.binary(Op::Sub, *length, *lower, kNoOrigin);
  }
  if (length && !bounds[2].present())
    if (UnknownRef view = tensors_.narrow(tensor, 0, length->id, spell(node), at(node)))
      return view;
  Object view = unknownAt(node);
  view.unknown()->type = tensors_.typeOf(tensor);
  view.unknown()->valuesBelow = tensor.valuesBelow;
  return view;
}

Object Interpreter::reordered(Unknown& tensor, std::string_view name, const Call& made) {
  const Object* first = made.arguments.find(0);
  std::vector<Int> given;
  for (const Object& axis :
       first && first->as<Tuple>() ? *first->as<Tuple>() : made.arguments.positional)
    if (const std::optional<Int> index = arithmetic_.constant(axis)) given.push_back(*index);
  if (name == "t") given = {1, 0};
  if (name != "transpose") {
    if (!given.empty()) tensors_.learnRank(tensor, given.size());
    return tensors_.permute(tensor, given, spell(made.node), made.origin);
  }
  std::vector<Int> order(given.size() == 2 ? tensors_.knownRank(tensor).value_or(0) : 0);
  std::iota(order.begin(), order.end(), 0);
  if (const auto rank = static_cast<Int>(order.size()); rank > 0)
    std::swap(order[(given[0] % rank + rank) % rank], order[(given[1] % rank + rank) % rank]);
  return tensors_.permute(tensor, order, spell(made.node), made.origin);
}

Object Interpreter::callOnTensor(const UnknownRef& tensor, std::string_view name,
                                 const Call& made) {
  const Object* first = made.arguments.find(0, "dim");
  if (name == "size" || name == "stride") {
    const Property property{name == "size" ? Property::Kind::Shape : Property::Kind::Strides,
                            tensor};
    return first ? item(property, *first, made.node) : property;
  }
  if (name == "numel" || name == "nelement") return tensors_.count(*tensor, made.origin);
  if (name == "dim" || name == "ndimension") return tensors_.rank(*tensor, made.origin);
  if (name == "is_contiguous") return tensors_.isContiguous(*tensor);
  if (name == "item") return makeUnknown(spell(made.node), made.origin, InputKind::Table);
  if (name == "get" && first) return item(tensor, *first, made.node);

  if (std::optional<Object> changed = changeTensor(tensor, name, made)) return std::move(*changed);
  if (std::optional<Object> pieces = piecesOf(*tensor, name, made)) return std::move(*pieces);

  const DataType own = tensors_.typeOf(*tensor);
  if (name == "element_size") {
    if (own.isKnown()) return arithmetic_.literal(own.bytes);
    const auto [entry, isNew] = tensor->members.try_emplace("element_size");
    if (isNew)
      entry->second = Integer{
          builder_.input(InputKind::Parameter, spell(made.node), kInt64, made.origin, 1, 8)};
    return entry->second;
  }
  if (isOneOf(name, {"detach", "cuda", "requires_grad_", "zero_", "fill_", "copy_"})) return tensor;
  const Object* format = made.arguments.find(SIZE_MAX, "memory_format");
  const bool isMadeDense =
      format && format->as<Symbol>() && format->as<Symbol>()->name == "torch.contiguous_format";
  const auto copy = [&] {
    return isMadeDense ? tensors_.like(*tensor, /*contiguous=*/true) : tensors_.clone(*tensor);
  };
  if (name == "contiguous") return tensors_.like(*tensor, /*contiguous=*/true);
  if (name == "clone") return copy();
  if (isOneOf(name, {"t", "transpose", "permute"})) return reordered(*tensor, name, made);
  if (const std::optional<DataType> type = dataTypeNamed(name);
      type || name == "to" || name == "type")
    return typed(tensors_.like(*tensor, /*contiguous=*/false), made, type.value_or(own));
  if (name.ends_with("_like")) {
    const UnknownRef result = copy();
    result->valuesBelow = kNoValue;
    return typed(result, made, own);
  }
  if (name.starts_with("new_") && name != "new_tensor")
    return typed(shaped(made, name == "new_full", nullptr), made, own);

  UnknownRef result = *unknownAt(made.node).as<UnknownRef>();
  // With the count known, a size of -1 is a quotient, which grows with the tensor.
  if (unit_.keepsEntriesWhole && isOneOf(name, {"view", "reshape"}))
    tensors_.count(*tensor, made.origin);
  if (name == "view" || name == "reshape")
    result = shaped(made, false, tensor.get());
  else if (name == "ravel" || (name == "flatten" && !first))
    result = tensors_.make(result->name, made.origin, {arithmetic_.literal(-1)}, tensor.get());
  if (isOneOf(name, {"view", "reshape", "ravel", "flatten", "unflatten", "squeeze", "unsqueeze",
                     "expand", "narrow", "repeat"})) {
    result->isTensor = true;
    result->type = own;
    result->valuesBelow = tensor->valuesBelow;
  } else if (isOneOf(name, {"argsort", "argmax", "argmin", "nonzero", "cumsum", "searchsorted",
                            "bincount"})) {
    result->isTensor = true;
    return typed(result, made, *dataTypeNamed("int64"));
  }
  return result;
}

}  // namespace widthlint::triton
