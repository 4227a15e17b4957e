#include "checks/frontend/triton/Interpreter.h"

namespace widthlint::triton {
namespace {

std::optional<Op> operationNamed(std::string_view name) {
  static const std::map<std::string_view, Op> kOperations = {
      {"Add", Op::Add},  {"Sub", Op::Sub},    {"Mult", Op::Mul},   {"FloorDiv", Op::Div},
      {"Mod", Op::Rem},  {"LShift", Op::Shl}, {"RShift", Op::Shr}, {"BitAnd", Op::And},
      {"BitOr", Op::Or}, {"BitXor", Op::Xor}};
  const auto found = kOperations.find(name);
  return found == kOperations.end() ? std::nullopt : std::optional(found->second);
}

bool holdsPointer(const Object& object) {
  const auto* choice = object.as<Choice>();
  return choice ? holdsPointer(choice->ifTrue) || holdsPointer(choice->ifFalse)
                : object.as<Pointer>() != nullptr;
}

/// How a test of an unknown value against `constant` reads, if that is no number.
std::optional<std::string> questionFor(const Object& constant) {
  if (constant.as<None>()) return "is None";
  if (const auto* text = constant.as<Text>()) return "== '" + std::string(text->value) + "'";
  if (const auto* symbol = constant.as<Symbol>()) return "== " + symbol->name;
  if (const auto* type = constant.as<DataType>(); type && type->integer)
    return "is " + displayName(*type->integer);
  return std::nullopt;
}

}  // namespace

Integer Interpreter::condition(const Node& node) {
  if (node.is(Syntax::Logic)) return conjunction(node, 0);
  return arithmetic_.truth(evaluate(node), at(node));
}

Integer Interpreter::conjunction(const Node& node, size_t first) {
  const Integer left = condition(node[0][first]);
  const bool isAnd = node.text == "And";
  if (first + 1 == node[0].children.size() || builder_.constantOf(left.id) == Int{!isAnd})
    return left;
  // The right side runs only where the left has not settled it, which matters to a division.
  const GuardId before = builder_.guard();
  if (!arithmetic_.onDevice())
    builder_.assume(isAnd ? left.id : builder_.logicalNot(left.id), kNoOrigin);
  const Integer right = conjunction(node, first + 1);
  if (!arithmetic_.onDevice()) builder_.setGuard(before);
  return {isAnd ? builder_.both(left.id, right.id) : builder_.either(left.id, right.id),
          left.isPython && right.isPython};
}

Object Interpreter::logic(const Node& node, size_t first) {
  Object left = evaluate(node[0][first]);
  if (first + 1 == node[0].children.size()) return left;
  const auto keep = [&] { return left; };
  const auto rest = [&] { return logic(node, first + 1); };
  const Integer holds = arithmetic_.truth(left, at(node));
  const bool isBool = left.as<Integer>() && builder_.typeOf(left.as<Integer>()->id).isBool();
  const auto settled = [&] {
    return isBool ? Object(arithmetic_.boolean(node.text != "And")) : keep();
  };
  return node.text == "And" ? branch(nullptr, holds, kNoOrigin, rest, settled)
                            : branch(nullptr, holds, kNoOrigin, settled, rest);
}

Object Interpreter::unary(const Node& node) {
  if (node.text == "Not") {
    const Integer operand = condition(node[0]);
    return Integer{builder_.logicalNot(operand.id), operand.isPython};
  }
  const Object operand = evaluate(node[0]);
  const std::optional<Integer> value = arithmetic_.integer(operand);
  if (!value) return operand.as<Real>() ? Real{} : unknownAt(node);
  if (node.text == "UAdd") return *value;
  if (node.text == "USub") return arithmetic_.negate(*value, at(node));
  if (builder_.typeOf(value->id).isBool())
    return Integer{builder_.logicalNot(value->id), value->isPython};
  return arithmetic_.binary(Op::Xor, *value, arithmetic_.literal(-1), at(node));
}

/// An integer, or a float such as `2e9` that holds one.
std::optional<Integer> Interpreter::whole(const Object& object) {
  if (const auto* real = object.as<Real>();
      real && real->numerator != kNoValue && builder_.constantOf(real->denominator) == 1)
    return Integer{real->numerator};
  return arithmetic_.integer(object);
}

Object Interpreter::realBinary(std::string_view name, const Object& a, const Object& b,
                               OriginId origin) {
  if (arithmetic_.onDevice())
    return Real{.base = isOneOf(name, {"Add", "Sub"}) ? (a.as<Real>() ? a : b).as<Real>()->base
                                                      : nullptr};
  const std::optional<Integer> x = whole(a);
  const std::optional<Integer> y = x ? whole(b) : std::nullopt;
  if (!y) return Real{};
  if (name == "Div") return Real{x->id, y->id};
  const std::optional<Op> op = operationNamed(name);
  return op ? Real{arithmetic_.binary(*op, *x, *y, origin).id, arithmetic_.literal(1).id} : Real{};
}

Object Interpreter::binary(std::string_view name, const Object& a, const Object& b,
                           const Node& node) {
  const OriginId origin = at(node);
  if (holdsPointer(b) && !holdsPointer(a) && name == "Add") return binary(name, b, a, node);
  if (holdsPointer(a))
    return onEach(a, [&](const Object& base) -> Object {
      std::optional<Integer> offset = arithmetic_.integer(b);
      if (!base.as<Pointer>() || holdsPointer(b) || !isOneOf(name, {"Add", "Sub"})) {
        escape(share(Tuple{base, b}));
        return unknownAt(node);
      }
      if (!offset) {
        // Only an integer can be added, so the type of something before it was not followed.
        offset = {builder_.input(InputKind::Unknown, spell(node.children.back()), kInt32, origin),
                  false};
        builder_.edit(offset->id).isUnread = true;
      }
      return share(memory_.advance(*base.as<Pointer>(),
                                   name == "Sub" ? arithmetic_.negate(*offset, origin) : *offset,
                                   origin));
    });
  if (a.as<Tuple>() || b.as<Tuple>()) {
    std::optional<Tuple> joined = elements(a, SIZE_MAX);
    const std::optional<Tuple> tail = elements(b, SIZE_MAX);
    if (name != "Add" || !joined || !tail) {
      escape(share(Tuple{a, b}));
      return unknownAt(node);
    }
    joined->insert(joined->end(), tail->begin(), tail->end());
    return share(std::move(*joined));
  }
  for (const Object* side : {&a, &b})
    if (Unknown* tensor = side->unknown(); tensor && tensor->isTensor && name != "MatMult") {
      UnknownRef result = tensors_.clone(*tensor);
      result->valuesBelow = kNoValue;
      return result;
    }
  if (a.as<Real>() || b.as<Real>() || name == "Div") return realBinary(name, a, b, origin);
  const std::optional<Integer> x = arithmetic_.integer(a);
  const std::optional<Integer> y = arithmetic_.integer(b);
  if (!x || !y) return unknownAt(node);
  if (const std::optional<Op> op = operationNamed(name))
    return arithmetic_.binary(*op, *x, *y, origin);
  const std::optional<Integer> power =
      name == "Pow" ? arithmetic_.power(*x, *y, origin) : std::nullopt;
  return power ? Object(*power) : Real{};
}

Integer Interpreter::comparison(const Node& node) {
  Object left = evaluate(node[0]);
  Integer all = arithmetic_.boolean(true);
  for (const Node& link : node[1].children) {
    Object right = evaluate(link[0]);
    const Integer holds = compare(link.text, left, offDiagonal(left, right, node), at(node));
    all = {builder_.both(all.id, holds.id), all.isPython && holds.isPython};
    left = std::move(right);
  }
  return all;
}

Integer Interpreter::compare(std::string_view name, const Object& a, const Object& b,
                             OriginId origin) {
  if (isOneOf(name, {"NotEq", "IsNot", "NotIn"})) {
    const Integer opposite = compare(name == "NotIn" ? "In" : "Eq", a, b, origin);
    return {builder_.logicalNot(opposite.id), opposite.isPython};
  }
  if (name == "Eq" || name == "Is") return equal(a, b, origin);
  if (name == "In") {
    const std::optional<Tuple> options = b.as<Dict>() ? std::nullopt : elements(b, 32);
    if (!options) return {arithmetic_.flag("membership", origin)};
    ValueId any = builder_.truth(false);
    for (const Object& option : *options) any = builder_.either(any, equal(a, option, origin).id);
    return {any};
  }
  if (name == "Gt" || name == "GtE") return compare(name == "Gt" ? "Lt" : "LtE", b, a, origin);
  const std::optional<Integer> x = whole(a);
  const std::optional<Integer> y = whole(b);
  if (!x || !y) return {arithmetic_.flag("comparison", origin), !arithmetic_.onDevice()};
  return arithmetic_.compare(name == "Lt" ? Op::Less : Op::LessEqual, *x, *y, origin);
}

Integer Interpreter::equal(const Object& a, const Object& b, OriginId origin) {
  if (const auto* choice = a.as<Choice>())
    return arithmetic_.select({choice->condition}, equal(choice->ifTrue, b, origin),
                              equal(choice->ifFalse, b, origin), kNoOrigin);
  const auto isOpen = [](const Object& side) {
    return side.unknown() || side.as<Property>() || side.as<Choice>();
  };
  if (b.as<Choice>() || (isOpen(b) && !isOpen(a))) return equal(b, a, origin);

  const auto* property = a.as<Property>();
  if (property && property->kind == Property::Kind::Type && property->tensor->type.isKnown())
    return equal(property->tensor->type, b, origin);
  Unknown* asked = property && b.as<DataType>() ? property->tensor.get() : a.unknown();
  if (const std::optional<std::string> question = questionFor(b); question && asked)
    // A shape that was read behind an earlier test does not show that the tensor is there.
    return asked->extents && b.as<None>() && !asked->tests.contains(*question)
               ? arithmetic_.boolean(false)
               : Integer{arithmetic_.test(*asked, *question)};
  if (a.as<None>() || b.as<None>()) {
    // A parameter of a kernel without a visible launch may be None, whatever it is used as.
    const Object& other = a.as<None>() ? b : a;
    if (other.as<None>() || !arithmetic_.onDevice())
      return arithmetic_.boolean(other.as<None>() != nullptr);
  } else if (a.as<Text>() && b.as<Text>()) {
    return arithmetic_.boolean(identical(a, b));
  } else if (const auto* x = a.as<DataType>(), *y = b.as<DataType>();
             x && y && x->isKnown() && (x->integer || y->integer)) {
    return arithmetic_.boolean(*x == *y);
  } else if (const std::optional<Integer> x = whole(a), y = x ? whole(b) : std::nullopt; y) {
    return arithmetic_.compare(Op::Equal, *x, *y, origin);
  }
  return {arithmetic_.flag("equality", origin), !a.as<Real>() && !b.as<Real>()};
}

}  // namespace widthlint::triton
