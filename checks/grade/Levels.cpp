#include "checks/grade/Levels.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Process.h"

namespace widthlint {
namespace {

enum class Influence { None, Lowers, Caps, Infers, Raises };

Influence influenceOf(Why why) {
  switch (why) {
    case Why::OrdinarySizes: return Influence::None;
    case Why::InferredRole:
    case Why::GuessedElementType: return Influence::Caps;
    case Why::InferredLaunch:
    case Why::EarlierRelease:
    case Why::GuessedInput: return Influence::Infers;
    case Why::WeakGuard:
    case Why::WideSibling:
    case Why::LayoutsDiffer: return Influence::Raises;
    default: return Influence::Lowers;
  }
}

Influence influenceOf(const Reason& reason) {
  static const llvm::StringMap<Influence> kEffects = [] {
    llvm::StringMap<Influence> effects;
    for (const auto [index, info] : llvm::enumerate(allReasons()))
      effects[info.id] = influenceOf(static_cast<Why>(index));
    const std::string ignored = llvm::sys::Process::GetEnv("WIDTHLINT_IGNORE_REASONS").value_or("");
    for (const llvm::StringRef id : llvm::split(ignored, ',')) effects.erase(id.trim());
    return effects;
  }();
  return kEffects.lookup(reason.id);
}

constexpr std::string_view kLowNote = "low: ";

}  // namespace

void grade(Finding& finding) {
  const auto firstThat = [&](Influence influence) -> const Reason* {
    const auto found = std::ranges::find_if(
        finding.reasons, [&](const Reason& reason) { return influenceOf(reason) == influence; });
    return found == finding.reasons.end() ? nullptr : &*found;
  };
  std::erase_if(finding.notes, [](const std::string& note) { return note.starts_with(kLowNote); });
  if (const Reason* doubt = firstThat(Influence::Lowers)) {
    finding.level = Level::Low;
    finding.notes.push_back(std::string(kLowNote) + doubt->text);
    return;
  }
  const bool isSupported = firstThat(Influence::Raises) || !firstThat(Influence::Infers);
  finding.level = isSupported && !firstThat(Influence::Caps) ? Level::High : Level::Medium;
}

void regrade(Finding& finding, Reason reason) {
  finding.reasons.push_back(std::move(reason));
  grade(finding);
}

std::string_view describeEffect(Why why) {
  constexpr std::string_view kEffects[] = {
      "leaves the level to the other reasons; alone, it gives high", "makes a finding low",
      "keeps a finding below high",
      "makes a finding medium, unless another reason makes it high or low",
      "makes a finding high, unless another reason makes it low or keeps it below high"};
  return kEffects[static_cast<size_t>(influenceOf(why))];
}

}  // namespace widthlint
