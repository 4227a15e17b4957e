#include "checks/frontend/triton/Interpreter.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint::triton {

void Interpreter::execute(const Node& statement) {
  if (!builder_.reachable() || !spendStep()) return;
  if (arithmetic_.onDevice()) result_.rules.executed.insert(&statement);
  applyContracts(statement);
  const auto run = [&](const Node& block) -> Object {
    execute(block);
    return None{};
  };
  switch (statement.kind) {
    case Syntax::List:
    case Syntax::Block:
      for (const Node& child : statement.children) execute(child);
      break;
    case Syntax::Assign:
    case Syntax::AnnAssign:
    case Syntax::AugAssign: executeAssignment(statement); break;
    case Syntax::Assert:
      // In a Triton kernel it runs only in debug builds.
      if (!arithmetic_.onDevice() || arithmetic_.isCute()) executeAssertion(statement[0]);
      break;
    case Syntax::If:
      branch(
          &statement, condition(statement[0]), at(statement[0]), [&] { return run(statement[1]); },
          [&] { return run(statement[2]); });
      break;
    case Syntax::Match: executeMatch(statement[0].children); break;
    case Syntax::For:
      executeFor(statement);
      executeElse(statement[3]);
      break;
    case Syntax::While:
      repeat(
          statement[1], at(statement[0]),
          [&] { variables_.assumeLoopTest(condition(statement[0]).id, at(statement[0])); }, [] {});
      executeElse(statement[2]);
      break;
    case Syntax::Try: executeTry(statement); break;
    case Syntax::Global:
    case Syntax::Nonlocal: declare(statement); break;
    case Syntax::Break:
    case Syntax::Continue: executeJump(statement); break;
    case Syntax::Return: {
      Object value = statement[0].present() ? evaluate(statement[0]) : None{};
      frame().returns.emplace_back(builder_.guard(), std::move(value));
    }
      [[fallthrough]];
    case Syntax::Raise:
      ++jumps_;
      builder_.setGuard(kUnreachable);
      break;
    case Syntax::Function: names()[statement.text] = define(statement); break;
    case Syntax::Class:
      names()[statement.text] =
          share(Class{frame().module, &statement, frame().function ? frame().scope : nullptr});
      break;
    case Syntax::Import: names()[statement.text] = import(*frame().module, statement); break;
    default: evaluate(statement);
  }
}

void Interpreter::executeAssertion(const Node& test) {
  if (test.is(Syntax::Logic) && test.text == "And") {
    for (const Node& part : test[0].children) executeAssertion(part);
    return;
  }
  if (test.is(Syntax::Compare) && branchesOnSizes_ == 0) {
    const Node* left = test.children.data();
    for (const Node& link : test[1].children) {
      if (link.text == "Eq") unify(evaluate(*left), evaluate(link[0]));
      left = link.children.data();
    }
  }
  builder_.assume(condition(test).id, at(test));
}

/// Makes sizes that are asserted to be equal one value, which is easier to reason about than an
/// equation and carries the typical bounds of both names.
void Interpreter::unify(const Object& a, const Object& b) {
  if (a.as<Choice>() || b.as<Choice>()) {
    const Choice& choice = a.as<Choice>() ? *a.as<Choice>() : *b.as<Choice>();
    if (choice.ifTrue.as<None>() || choice.ifFalse.as<None>())
      unify(choice.ifTrue.as<None>() ? choice.ifFalse : choice.ifTrue, a.as<Choice>() ? b : a);
  } else if (a.as<Integer>() && b.as<Integer>()) {
    // `if is_packed: assert batch == 1` leaves the batch of other calls free.
    if (openBranches_ > 0 && (arithmetic_.constant(a) || arithmetic_.constant(b))) return;
    tensors_.equate(a.as<Integer>()->id, b.as<Integer>()->id);
  } else if (const auto* shape = a.as<Property>(); shape && shape->kind == Property::Kind::Shape) {
    if (const auto* sizes = b.as<Tuple>()) {
      tensors_.learnRank(*shape->tensor, sizes->size());
      unify(share(tensors_.elements(*shape)), b);
    } else if (const auto* other = b.as<Property>(); other && other->kind == shape->kind) {
      tensors_.equateShapes(*shape->tensor, *other->tensor);
    }
  } else if (const auto* left = a.as<Tuple>()) {
    if (b.as<Property>()) unify(b, a);
    if (const auto* right = b.as<Tuple>(); right && right->size() == left->size())
      for (size_t index = 0; index < left->size(); ++index) {
        const std::optional<Integer> x = arithmetic_.integer((*left)[index]);
        const std::optional<Integer> y = arithmetic_.integer((*right)[index]);
        if (x && y) unify(*x, *y);
      }
  }
}

void Interpreter::executeMatch(std::span<const Node> cases) {
  if (cases.empty()) return;
  branch(
      nullptr, {arithmetic_.flag("case matches", kNoOrigin)}, kNoOrigin,
      [&]() -> Object {
        execute(cases.front());
        return None{};
      },
      [&]() -> Object {
        executeMatch(cases.subspan(1));
        return None{};
      });
}

/// A handler runs without the guards of the body, after any part of it.
void Interpreter::executeTry(const Node& statement) {
  const auto succeed = [&]() -> Object {
    execute(statement[0]);
    execute(statement[2]);
    return None{};
  };
  const auto fail = [&]() -> Object {
    for (const std::string_view name : python::assignedNames(statement[0]))
      if (const auto found = names().find(name); found != names().end()) {
        escape(Object(found->second));
        found->second = makeUnknown(std::string(name), at(statement));
      }
    const std::vector<Node>& handlers = statement[1].children;
    if (handlers.size() == 1)
      execute(handlers.front());
    else
      executeMatch(handlers);
    return None{};
  };
  const bool recovers = std::ranges::any_of(statement[1].children, [](const Node& handler) {
    return !handler[0].children.back().is(Syntax::Raise);
  });
  // An import outranks the stand-in that takes its place when the library is missing.
  const bool onlyImports = std::ranges::all_of(statement[0].children, [](const Node& child) {
    return child.is(Syntax::Block) && !child[0].children.empty() && child[0][0].is(Syntax::Import);
  });
  if (recovers && !onlyImports)
    branch(nullptr, {arithmetic_.flag("exception", kNoOrigin)}, kNoOrigin, fail, succeed);
  else
    succeed();
  // `finally` also runs on the paths that have returned.
  const GuardId after = builder_.guard();
  if (after == kUnreachable && !frame().returns.empty())
    builder_.setGuard(frame().returns.back().first);
  execute(statement[3]);
  if (after == kUnreachable) builder_.setGuard(after);
}

/// In `B, T, K, V = *q.shape, width`, the targets say how long the shape is.
Object Interpreter::evaluateFor(const Node& targets, const Node& tuple) {
  const std::vector<Node>& items = tuple[0].children;
  const auto starsIn = [](const Node& list) {
    return std::ranges::count(list.children, Syntax::Starred, &Node::kind);
  };
  if (starsIn(targets) != 0 || starsIn(tuple[0]) != 1 || targets.children.size() < items.size())
    return evaluate(tuple);
  Tuple values;
  for (const Node& item : items) {
    if (item.is(Syntax::Starred))
      llvm::append_range(
          values, unpack(evaluate(item[0]), targets.children.size() - items.size() + 1, at(item)));
    else
      values.push_back(evaluate(item));
  }
  return share(std::move(values));
}

void Interpreter::executeAssignment(const Node& statement) {
  const Node& source = statement.children.back();
  if (!source.present()) return;
  const Node& first = statement.is(Syntax::Assign) ? statement[0][0] : statement[0];
  Object value = first.is(Syntax::Tuple) && source.is(Syntax::Tuple) ? evaluateFor(first[0], source)
                                                                     : evaluate(source);
  if (statement.is(Syntax::AugAssign)) {
    const Object old = evaluate(statement[0]);
    value = binary(statement.text, old, value, statement);
    // Only a list can take a list, and unlike a tuple it changes in place.
    if (old.as<Dict>() || (old.as<Tuple>() && frame().module->textOf(source).starts_with('[')))
      change(old, value);
  }
  if (statement.is(Syntax::AnnAssign) && statement[0].is(Syntax::Name) &&
      isConstexpr(statement[1])) {
    if (const auto* integer = value.as<Integer>())
      value =
          Integer{builder_.copy(integer->id, statement[0].text, at(statement)), integer->isPython};
    names()[statement[0].text] = value;
    return;
  }
  if (statement.is(Syntax::Assign))
    for (const Node& target : statement[0].children) assign(target, value, at(statement));
  else
    assign(statement[0], value, at(statement));
}

/// The value as a variable holds it: a step of the trace, and in a kernel always a tensor.
Object Interpreter::named(const Object& value, std::string_view name, OriginId origin) {
  if (Unknown* unknown = value.unknown(); unknown && !isOneOf(name, {"_", unknown->name}) &&
                                          unknown->name.find_first_of("( ") != std::string::npos &&
                                          unknown->integer == kNoValue && !unknown->extents)
    unknown->name = name;
  const auto* integer = value.as<Integer>();
  if (!integer) return value;
  Integer held =
      arithmetic_.onDevice() && !arithmetic_.isCute() ? arithmetic_.toTensor(*integer) : *integer;
  held.id = builder_.copy(held.id, std::string(name), origin);
  // Triton still resolves a branch on a variable that holds a constexpr flag to one arm's types.
  held.isPython |= integer->isPython && builder_.typeOf(held.id).isBool();
  return held;
}

void Interpreter::assign(const Node& target, const Object& value, OriginId origin) {
  if (target.is(Syntax::Name)) {
    Object held = named(value, target.text, origin);
    if (const std::optional<Slot> slot = sharedVariable(target.text)) {
      if (slot->owner == frame().module) escape(held);
      store(*slot, std::move(held));
    } else {
      names()[target.text] = std::move(held);
    }
  } else if (target.is(Syntax::Tuple)) {
    assignElements(target[0], value, origin);
  } else if (target.is(Syntax::Attribute) || target.is(Syntax::Subscript)) {
    onEach(evaluate(target[0]), [&](const Object& owner) -> Object {
      if (target.is(Syntax::Subscript))
        assignItem(owner, value, target);
      else
        assignAttribute(owner, target.text, named(value, target.text, origin), target);
      return None{};
    });
  }
}

void Interpreter::assignElements(const Node& targets, const Object& value, OriginId origin) {
  const std::vector<Node>& all = targets.children;
  const size_t before = std::ranges::find(all, Syntax::Starred, &Node::kind) - all.begin();
  if (before == all.size()) {
    const Tuple values = unpack(value, all.size(), origin);
    for (size_t index = 0; index < all.size(); ++index) assign(all[index], values[index], origin);
    return;
  }
  const size_t after = all.size() - before - 1;
  const auto* property = value.as<Property>();
  const std::optional<Tuple> values =
      property ? tensors_.elements(*property, before, after) : elements(value, SIZE_MAX);
  const bool isKnown = values && values->size() >= before + after;
  for (size_t index = 0; index < all.size(); ++index) {
    const Node& target = index == before ? all[index][0] : all[index];
    if (!isKnown)
      assign(target, unknownAt(target), origin);
    else if (index == before)
      assign(target,
             share(Tuple(values->begin() + static_cast<ptrdiff_t>(before),
                         values->end() - static_cast<ptrdiff_t>(after))),
             origin);
    else
      assign(target, (*values)[index < before ? index : values->size() - (all.size() - index)],
             origin);
  }
}

}  // namespace widthlint::triton
