// A breaking call as its caller would write it.

#include "checks/sizes/Arguments.h"
#include "checks/sizes/SizeModel.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

namespace widthlint {

std::string SizeModel::nameOf(ValueId size) const {
  // A size of a temporary, such as `x.view(1).size(0)`, is better known by its variable.
  static const llvm::Regex kPath("^[^().]+([.][^().]+){0,2}(\\([-_a-zA-Z0-9]*\\))?$");
  const std::string& name = program_[size].name;
  const ValueId variable = inputNames_->of(size).variable;
  if (variable != kNoValue && !kPath.match(name)) return program_[variable].name;
  const size_t field = name.rfind(")[].");
  return name.empty() ? "unknown" : field == std::string::npos ? name : name.substr(field + 4);
}

std::string SizeModel::spell(ValueId size, const OriginTable& origins) const {
  // A longer expression would crowd the size out of the finding's first line.
  constexpr size_t kMostLetters = 60;
  const OriginId origin = program_[size].origin;
  const bool isNamed = !program_[size].name.empty() || inputNames_->of(size).variable != kNoValue;
  if (isNamed || origin == kNoOrigin) return nameOf(size);
  const std::string text = origins.describe(origin).text;
  return text.empty() || text.size() > kMostLetters ? nameOf(size) : text;
}

std::vector<std::string> SizeModel::spell(const BreakingCall& call, const OriginTable& origins) {
  return spellArguments(*structure_, call, [&](ValueId size) { return spell(size, origins); });
}

BreakingSize SizeModel::describe(const BreakingCall& call, const OriginTable& origins) {
  BreakingSize size{.firstFailing = call.firstFailing, .bytes = call.bytes};
  if (call.grows != kNoValue) size.grows = spell(call.grows, origins);
  for (const auto [id, value] : call.sizes)
    if (id != call.grows && isWorthNaming(program_[id], value))
      size.sizes.try_emplace(spell(id, origins), value);
  if (size.grows) size.sizes.erase(*size.grows);
  if (call.grows == kNoValue || program_[call.grows].axis.measure != Measure::Sizes) return size;
  // The axes that the code does not name are only known as a part of the count.
  const llvm::ArrayRef<ValueId> tensor = structure_->tensorOf(call.grows);
  const auto* count = llvm::find_if(
      tensor, [&](ValueId id) { return program_[id].axis.measure == Measure::Count; });
  if (count == tensor.end() || program_[call.grows].kind != InputKind::Count) return size;
  size.grows = spell(*count, origins);
  for (const ValueId member : tensor)
    if (member != call.grows && call.sizes.contains(member))
      size.firstFailing *= call.sizes.at(member);
  return size;
}

}  // namespace widthlint
