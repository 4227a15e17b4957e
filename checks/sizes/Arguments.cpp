#include "checks/sizes/Arguments.h"

#include "checks/analysis/Interval.h"
#include "checks/sizes/Names.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

struct Argument {
  std::vector<std::string> names;
  std::string value;
  bool isShape = false;
};

bool isPlainName(llvm::StringRef name) {
  return !name.empty() && llvm::all_of(name, [](char letter) {
    return llvm::isAlnum(letter) || !llvm::isASCII(letter) || letter == '_' || letter == '.';
  });
}

std::optional<Int> valueIn(const BreakingCall& call, ValueId size) {
  for (const auto* values : {&call.sizes, &call.otherAxes})
    if (const auto found = values->find(size); found != values->end()) return found->second;
  return std::nullopt;
}

/// Whether the call names another tensor with several axes, which may be shared with this one.
bool hasSibling(const Structure& structure, const BreakingCall& call, ValueId axis) {
  const Program& program = structure.program();
  return llvm::any_of(llvm::make_first_range(call.sizes), [&](ValueId size) {
    return program[size].axis.tensor != program[axis].axis.tensor &&
           llvm::count_if(structure.tensorOf(size), [&](ValueId member) {
             return program[member].axis.measure == Measure::Size;
           }) > 1;
  });
}

/// An axis that the fault does not depend on, and that nothing ties to the grown tensor. Any number
/// there would be made up, and might contradict the rest of the call.
bool isLeftOpen(const Structure& structure, const BreakingCall& call, ValueId axis) {
  const Program& program = structure.program();
  if (call.grows == kNoValue || program[axis].op != Op::Input || call.sizes.contains(axis) ||
      valueIn(call, axis) == call.firstFailing)
    return false;
  if (program[axis].axis.position != 0 && !hasSibling(structure, call, axis)) return false;
  return llvm::none_of(structure.tensorOf(call.grows), [&](ValueId other) {
    return program[other].axis.position == program[axis].axis.position &&
           valueIn(call, other) == valueIn(call, axis);
  });
}

/// Nothing unless the code reads two or more axes in a row from the outermost, or from the
/// innermost. Axes that it never tells apart count as one.
std::optional<Argument> shapeOf(const Structure& structure, const BreakingCall& call,
                                ValueId size) {
  const Program& program = structure.program();
  std::map<int, std::optional<std::string>> axes;
  std::string_view owner;
  for (const ValueId member : structure.tensorOf(size)) {
    const Value& value = program[member];
    const Axis axis = value.axis;
    if (!isExtent(axis.measure)) continue;
    const std::optional<Int> extent = valueIn(call, member);
    const bool isAbsent = axis.measure == Measure::Sizes && axis.position > 0 &&
                          member != call.grows &&
                          (extent == 1 || (axis.position == 1 && !call.sizes.contains(member)));
    if (isAbsent && axis.position == Axis::kAnywhere) continue;
    if (!extent || axis.position == Axis::kAnywhere) return std::nullopt;
    const std::string text = isLeftOpen(structure, call, member) ? "*" : toString(*extent);
    if (!axes.emplace(axis.position, isAbsent ? std::nullopt : std::optional(text)).second)
      return std::nullopt;
    if (!isPlainName(owner)) owner = ownerOf(value.name);
  }
  std::vector<std::string> numbers;
  for (const std::optional<std::string>& extent : llvm::make_second_range(axes))
    if (extent) numbers.push_back(*extent);
  if (numbers.size() < 2 || !isPlainName(owner)) return std::nullopt;
  const int first = axes.begin()->first;
  const int last = axes.rbegin()->first;
  if (last - first + 1 != std::ssize(axes) || (first != 0 && last != -1)) return std::nullopt;
  return Argument{{std::string(owner)}, "[" + llvm::join(numbers, ", ") + "]", true};
}

std::optional<Argument> countOf(const Structure& structure, const BreakingCall& call,
                                ValueId size) {
  const Program& program = structure.program();
  const std::optional<std::string> name = countNamedFor(program[size]);
  if (!name) return std::nullopt;
  const Int elements = elementsOfTensor(
      structure, size, [&](ValueId member) { return valueIn(call, member).value_or(1); });
  return Argument{{*name}, toString(elements)};
}

}  // namespace

std::optional<std::string> countNamedFor(const Value& size) {
  llvm::StringRef owner = size.name;
  const bool isRest = size.axis.measure == Measure::Sizes && owner.consume_back("other_sizes");
  return isRest ? std::optional(owner.str() + "numel()") : std::nullopt;
}

Int elementsOfTensor(const Structure& structure, ValueId size,
                     llvm::function_ref<Int(ValueId)> valueOf) {
  const Program& program = structure.program();
  if (program[size].axis.tensor == 0) return valueOf(size);
  const llvm::ArrayRef<ValueId> members = structure.tensorOf(size);
  // An axis that is picked at run time is likely to be one of those that are named.
  const bool hasNamedAxes = std::ranges::any_of(members, [&](ValueId member) {
    const Axis axis = program[member].axis;
    return axis.measure == Measure::Size && axis.position != Axis::kAnywhere;
  });
  Int elements = 1;
  for (const ValueId member : members) {
    const Axis axis = program[member].axis;
    const bool repeats =
        hasNamedAxes && axis.measure == Measure::Size && axis.position == Axis::kAnywhere;
    if (isExtent(axis.measure) && (member == size || !repeats))
      elements = saturatingProduct(elements, valueOf(member));
  }
  return elements;
}

bool isWorthNaming(const Value& size, Int value) {
  const bool mayBeAbsent = size.axis.measure == Measure::Sizes || size.axis.isLastFactor;
  return !(mayBeAbsent && value == 1) && size.kind != InputKind::BlockSize;
}

std::vector<std::string> spellArguments(const Structure& structure, const BreakingCall& call,
                                        llvm::function_ref<std::string(ValueId)> nameOf) {
  std::vector<Argument> arguments;
  const auto add = [&](ValueId size, Int value) {
    std::optional<Argument> whole = shapeOf(structure, call, size);
    if (!whole) whole = countOf(structure, call, size);
    Argument added = whole.value_or(Argument{{nameOf(size)}, toString(value)});
    for (const Argument& other : arguments)
      if (llvm::is_contained(other.names, added.names.front())) return;
    for (Argument& other : arguments)
      if (other.isShape && other.value == added.value)
        return other.names.push_back(std::move(added.names.front()));
    arguments.push_back(std::move(added));
  };
  if (call.grows != kNoValue) add(call.grows, call.firstFailing);
  for (const auto [size, value] : call.sizes)
    if (const Value& input = structure.program()[size];
        isWorthNaming(input, value) && value != input.usual)
      add(size, value);
  std::vector<std::string> items;
  items.reserve(arguments.size());
  for (const Argument& argument : arguments)
    items.push_back(llvm::join(argument.names, ", ") + " = " + argument.value);
  return items;
}

}  // namespace widthlint
