#include "checks/grade/Levels.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Process.h"

namespace widthlint {
namespace {

enum class Influence { None, Lowers, Caps, Infers, Raises };

Influence influenceOf(ReasonKind kind) {
  switch (kind) {
    case ReasonKind::OrdinarySizes: return Influence::None;
    case ReasonKind::InferredRole:
    case ReasonKind::GuessedElementType: return Influence::Caps;
    case ReasonKind::InferredLaunch:
    case ReasonKind::EarlierRelease:
    case ReasonKind::GuessedInput: return Influence::Infers;
    case ReasonKind::WeakGuard:
    case ReasonKind::WideSibling:
    case ReasonKind::LayoutsDiffer: return Influence::Raises;
    default: return Influence::Lowers;
  }
}

Influence influenceOf(const Reason& reason) {
  static const llvm::StringMap<Influence> kEffects = [] {
    llvm::StringMap<Influence> effects;
    for (const ReasonInfo& info : allReasons()) effects[info.id] = influenceOf(info.kind);
    const std::string ignored = ignoredReasons();
    for (const llvm::StringRef id : llvm::split(ignored, ',')) effects.erase(id.trim());
    return effects;
  }();
  return kEffects.lookup(reason.id);
}

constexpr std::string_view kLowNote = "low: ";

}  // namespace

std::string ignoredReasons() {
  return llvm::sys::Process::GetEnv("WIDTHLINT_IGNORE_REASONS").value_or("");
}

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

bool hasReason(const Finding& finding, ReasonKind kind) {
  return std::ranges::any_of(finding.reasons, [&](const Reason& each) { return each.is(kind); });
}

void regrade(Finding& finding, Reason reason) {
  finding.reasons.push_back(std::move(reason));
  grade(finding);
}

std::string_view describeEffect(ReasonKind kind) {
  switch (influenceOf(kind)) {
    case Influence::None: return "leaves the level to the other reasons; alone, it gives high";
    case Influence::Lowers: return "makes a finding low";
    case Influence::Caps: return "keeps a finding below high";
    case Influence::Infers:
      return "makes a finding medium, unless another reason makes it high or low";
    case Influence::Raises:
      return "makes a finding high, unless another reason makes it low or keeps it below high";
  }
  llvm_unreachable("every influence is listed");
}

}  // namespace widthlint
