// A short loop over known elements is unrolled. Any other is walked once, for any iteration.

#include <utility>

#include "checks/frontend/triton/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace widthlint::triton {
namespace {

/// Each unrolled item adds a copy of the body. A longer loop is read once, which is less exact.
constexpr size_t kMostUnrolled = 16;
constexpr size_t kMostGenerated = 512;
/// The compiler copies the body of a `tl.static_range`, so it has about this many iterations.
constexpr uint32_t kUsualUnrolled = 4;

bool hasJump(const Node& body) {
  bool found = false;
  walk(body, [&](const Node& node) {
    found |= node.is(Syntax::Break) || node.is(Syntax::Continue);
    return !found;
  });
  return found;
}

/// Whether it has an assignment such as `arguments["offset"] = at`.
bool setsNamedItem(const Node& body) {
  bool found = false;
  walk(body, [&](const Node& node) {
    found |= node.is(Syntax::Assign) && node[0][0].is(Syntax::Subscript) &&
             node[0][0][1].is(Syntax::String);
    return !found;
  });
  return found;
}

/// The first statement of `body` that assigns the variable `name`, or null.
const Node* stepOf(const Node& body, std::string_view name) {
  const Node* found = nullptr;
  walk(body, [&](const Node& node) {
    const bool assigns = node.is(Syntax::AugAssign) || node.is(Syntax::Assign);
    if (!found && assigns && (node.is(Syntax::Assign) ? node[0][0] : node[0]).text == name)
      found = &node;
    return !found && !assigns;
  });
  return found;
}

/// `value` itself, or its element at `index`.
Object partOf(const Object& value, std::optional<size_t> index) {
  const auto* tuple = value.as<Tuple>();
  if (!index) return value;
  return tuple && *index < tuple->size() ? (*tuple)[*index] : None{};
}

Object withPart(const Object& value, std::optional<size_t> index, Object part) {
  if (!index) return part;
  Tuple changed = *value.as<Tuple>();
  changed[*index] = std::move(part);
  return share(std::move(changed));
}

/// The parts of a kernel's variable that a loop carries one by one.
std::vector<std::optional<size_t>> partsOf(const Object& value) {
  const auto* tuple = value.as<Tuple>();
  std::vector<std::optional<size_t>> parts(tuple ? tuple->size() : 1);
  for (size_t index = 0; tuple && index < parts.size(); ++index) parts[index] = index;
  return parts;
}

}  // namespace

std::optional<Tuple> Interpreter::elements(const Object& iterable, size_t most) {
  Tuple all;
  if (const auto* tuple = iterable.as<Tuple>()) {
    all = *tuple;
  } else if (const auto* dict = iterable.as<Dict>()) {
    for (const auto& [key, value] : *dict) all.emplace_back(Text{key});
  } else if (const auto* property = iterable.as<Property>();
             property && property->kind != Property::Kind::Type) {
    all = tensors_.elements(*property);
    for (Object& element : all)
      if (property->isArgument) element = arithmetic_.passed(*element.as<Integer>(), *property);
  } else if (const Unknown* record = iterable.unknown(); record && !record->fields.empty()) {
    for (const std::string_view field : record->fields) {
      const std::optional<Object> value = load({record, field}, [] { return std::nullopt; });
      if (!value) return std::nullopt;
      all.push_back(*value);
    }
  } else if (const auto* range = iterable.as<Range>()) {
    const auto start = arithmetic_.constant(range->start);
    const auto stop = arithmetic_.constant(range->stop);
    const Int step = arithmetic_.constant(range->step).value_or(0);
    if (!start || !stop || step == 0 || (*stop - *start) / step > std::min(most, kMostGenerated))
      return std::nullopt;
    for (Int value = *start; step > 0 ? value < *stop : value > *stop; value += step)
      all.emplace_back(arithmetic_.literal(value));
  } else {
    return std::nullopt;
  }
  return all.size() <= most ? std::optional(std::move(all)) : std::nullopt;
}

/// Exactly `count` elements, unknown ones if `sequence` does not show them.
Tuple Interpreter::unpack(const Object& sequence, size_t count, OriginId origin) {
  const Object tuple = onEach(sequence, [&](const Object& one) {
    const auto* property = one.as<Property>();
    if (property) tensors_.learnRank(*property->tensor, count);
    if (std::optional<Tuple> all = elements(one, count); all && all->size() == count)
      return share(std::move(*all));
    escape(one);
    const InputKind kind = !property                                 ? InputKind::Unknown
                           : property->kind == Property::Kind::Shape ? InputKind::Dimension
                                                                     : InputKind::Stride;
    Tuple unknowns;
    for (size_t index = 0; index < count; ++index) {
      unknowns.push_back(makeUnknown("element " + std::to_string(index), origin,
                                     one.unknown() ? one.unknown()->kind : kind));
      unknowns.back().unknown()->isUnread = one.unknown() && one.unknown()->isUnread;
    }
    return share(std::move(unknowns));
  });
  return *tuple.as<Tuple>();
}

void Interpreter::executeJump(const Node& statement) {
  if (!loops_.empty()) {
    for (const Carried& carried : loops_.back()->integers) carryOver(carried);
    if (statement.is(Syntax::Continue)) loops_.back()->continues.push_back(builder_.guard());
  }
  ++jumps_;
  builder_.setGuard(kUnreachable);
}

void Interpreter::executeElse(const Node& block) {
  if (!block.children.empty() && builder_.reachable()) executeMatch(std::span(&block, 1));
}

/// What stands for each element of a sequence that is not unrolled.
Object Interpreter::anyElement(const Object& iterable, const Node& target) {
  if (const Unknown* pieces = iterable.unknown())
    if (const auto piece = pieces->members.find(kAnyItem); piece != pieces->members.end())
      return piece->second;
  escape(iterable);
  return unknownAt(target);
}

void Interpreter::executeFor(const Node& loop) {
  const Object iterable = evaluate(loop[1]);
  const auto* range = iterable.as<Range>();
  if (!(range && arithmetic_.onDevice()) && !hasJump(loop[2]))
    if (const std::optional<Tuple> all =
            elements(iterable, range ? kMostUnrolled / 4 : kMostUnrolled)) {
      for (const Object& element : *all) {
        assign(loop[0], element, at(loop[0]));
        execute(loop[2]);
      }
      return;
    }
  if (range && loop[0].is(Syntax::Name))
    countedLoop(loop, *range);
  else
    repeat(
        loop[2], at(loop[1]), [&] { assign(loop[0], anyElement(iterable, loop[0]), at(loop[0])); },
        [] {});
}

void Interpreter::countedLoop(const Node& loop, Range range) {
  const OriginId origin = at(loop[1]);
  const bool isPython = !arithmetic_.onDevice() || range.isUnrolled;
  const bool descends = builder_.constantOf(range.step.id).value_or(0) < 0 ||
                        builder_[arithmetic_.withoutCopies(range.step.id)].op == Op::Negate;
  // The counter has the widest type among the start, the bound and the step.
  IntType type = isPython ? kInt64 : kInt32;
  for (const Integer& part : {range.start, range.stop, range.step})
    if (!isPython && builder_.typeOf(arithmetic_.toTensor(part).id).isWide()) type = kInt64;
  const Integer stop{arithmetic_.fit(range.stop, type), isPython};
  const Integer step{arithmetic_.fit(range.step, type), isPython};
  const ValueId start = builder_.copy(arithmetic_.fit(range.start, type), loop[0].text, origin);
  VariableId variable = 0;
  Integer counter{kNoValue, isPython};
  repeat(
      loop[2], origin,
      [&] {
        variable = variables_.declareOutside(start, variables_.loopDepth() - 1);
        counter.id = variables_.read(variable);
        if (range.isUnrolled && builder_.constantOf(range.step.id) == 1)
          builder_.edit(variables_.openLoops().back()).usual = kUsualUnrolled;
        for (const Integer& part : {range.start, range.stop, range.step})
          result_.rules.follows.emplace_back(part.id, counter.id);
        names()[loop[0].text] = counter;
        const Integer test = descends ? arithmetic_.compare(Op::Less, stop, counter, origin)
                                      : arithmetic_.compare(Op::Less, counter, stop, origin);
        variables_.assumeLoopTest(test.id, origin);
      },
      [&] { variables_.write(variable, arithmetic_.binary(Op::Add, counter, step, origin).id); });
  names()[loop[0].text] = unknownAt(loop[0]);
}

void Interpreter::carryOver(const Carried& carried) {
  const IntType type = builder_.typeOf(carried.start.id);
  const std::optional<Integer> next =
      arithmetic_.integer(partOf(names()[carried.name], carried.index));
  if (next && builder_.typeOf(next->id) == type) {
    result_.rules.same.emplace_back(carried.start.id, next->id);
    variables_.write(carried.variable, next->id);
  } else {
    variables_.write(carried.variable, builder_.input(InputKind::Unknown, std::string(carried.name),
                                                      type, builder_[carried.start.id].origin));
  }
}

/// One walk shows what the body changes beside its own variables. That is unknown in a second
/// walk, which stands for the later iterations, and after the loop. For a dictionary it stands for
/// the first iteration too, so nested loops that fill in a launch's arguments launch only once.
void Interpreter::repeat(const Node& body, OriginId origin, llvm::function_ref<void()> head,
                         llvm::function_ref<void()> step) {
  const size_t writes = written_.size();
  const Names before = arithmetic_.onDevice() ? Names{} : names();
  const bool isDry = !arithmetic_.onDevice() && setsNamedItem(body);
  {
    const llvm::SaveAndRestore dryRun(isDryRun_, isDryRun_ || isDry);
    walkLoop(body, origin, head, step);
  }
  if (arithmetic_.onDevice() || (!forgetWrites(writes, origin) && !isDry)) return;
  names() = before;
  const size_t laterWrites = written_.size();
  walkLoop(body, origin, head, step);
  forgetWrites(laterWrites, origin);
}

void Interpreter::walkLoop(const Node& body, OriginId origin, llvm::function_ref<void()> head,
                           llvm::function_ref<void()> step) {
  const std::vector<std::string_view> assigned = python::assignedNames(body);
  Loop loop;
  std::vector<Carried>& integers = loop.integers;
  for (const std::string_view name : assigned) {
    const auto found = names().find(name);
    if (found == names().end()) continue;
    if (!arithmetic_.onDevice() && !found->second.as<Integer>())
      escape(std::exchange(found->second, makeUnknown(std::string(name), origin)));
    for (const std::optional<size_t> index : partsOf(found->second))
      if (const Object part = partOf(found->second, index); part.as<Integer>()) {
        Integer start = *part.as<Integer>();
        if (arithmetic_.isCute()) start = arithmetic_.toTensor(start);
        if (index) start = *named(part, name, origin).as<Integer>();
        integers.push_back({name, start, variables_.declare(start.id), index});
      }
  }
  const Names before = names();
  const size_t requirements = arithmetic_.requirementCount();
  const auto readAll = [&](bool inLoop) {
    for (const Carried& carried : integers) {
      Integer value = carried.start;
      value.id = variables_.read(carried.variable);
      result_.rules.follows.emplace_back(carried.start.id, value.id);
      if (inLoop && arithmetic_.onDevice()) noteCarried(value.id, carried.start.id);
      // The statement that moves the variable is as much to blame as its first value.
      if (const Node* change = inLoop ? stepOf(body, carried.name) : nullptr)
        value.id = builder_.copy(value.id, std::string(carried.name), at(*change));
      names()[carried.name] = withPart(names()[carried.name], carried.index, value);
    }
  };

  variables_.enterLoop(origin);
  readAll(true);
  head();
  loops_.push_back(&loop);
  execute(body);
  loops_.pop_back();
  for (const Carried& carried : integers) carryOver(carried);
  loop.continues.push_back(builder_.guard());
  builder_.setGuard(builder_.join(loop.continues));
  // The next iteration uses what this one added to a pointer.
  for (const std::string_view name : assigned)
    if (const auto start = before.find(name); start != before.end())
      for (const std::optional<size_t> index : partsOf(start->second))
        if (const Object first = partOf(start->second, index), last = partOf(names()[name], index);
            first.as<Pointer>() && last.as<Pointer>())
          memory_.accessSince(*first.as<Pointer>(), *last.as<Pointer>());
  step();
  variables_.leaveLoop();

  arithmetic_.requireAgain(requirements);
  for (const std::string_view name : assigned)
    names()[name] =
        before.contains(name) ? before.at(name) : makeUnknown(std::string(name), origin);
  readAll(false);
}

bool Interpreter::generate(const Node& node, size_t generator, Tuple& results) {
  if (generator == node[1].children.size()) {
    results.push_back(evaluate(node[0]));
    return results.size() <= kMostGenerated;
  }
  const Node& clause = node[1][generator];
  const std::optional<Tuple> all = elements(evaluate(clause[1]), kMostGenerated);
  return all && std::ranges::all_of(*all, [&](const Object& element) {
           assign(clause[0], element, at(clause[0]));
           for (const Node& test : clause[2].children) {
             const std::optional<Int> passes = builder_.constantOf(condition(test).id);
             if (passes != 1) return passes.has_value();
           }
           return generate(node, generator + 1, results);
         });
}

Object Interpreter::comprehension(const Node& node) {
  return inFrame(*frame().module, frame().function, frame().scope, [&] {
    Tuple results;
    if (generate(node, 0, results)) return share(std::move(results));
    // The element is still evaluated once, since it may launch.
    const GuardId before = builder_.guard();
    for (const Node& clause : node[1].children) {
      assign(clause[0], anyElement(evaluate(clause[1]), clause[0]), at(clause[0]));
      for (const Node& test : clause[2].children) builder_.assume(condition(test).id, at(test));
    }
    escape(evaluate(node[0]));
    builder_.setGuard(before);
    return unknownAt(node);
  });
}

}  // namespace widthlint::triton
