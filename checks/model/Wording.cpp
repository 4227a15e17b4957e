#include "checks/model/Wording.h"

#include "llvm/Support/JSON.h"

namespace widthlint {

std::string_view toString(Level level) {
  constexpr std::string_view kNames[] = {"low", "medium", "high"};
  return kNames[static_cast<size_t>(level)];
}

std::string_view toString(Stage stage) {
  constexpr std::string_view kNames[] = {"shape", "stride", "counter", "offset",
                                         "guard", "launch", "access"};
  return kNames[static_cast<size_t>(stage)];
}

std::string_view toString(Coverage coverage) {
  constexpr std::string_view kNames[] = {"complete", "partial", "failed"};
  return kNames[static_cast<size_t>(coverage)];
}

std::string_view toString(GapKind kind) {
  constexpr std::string_view kNames[] = {"failed",      "syntax",   "unresolved", "branch",
                                         "unsupported", "contract", "budget",     "unspecified"};
  return kNames[static_cast<size_t>(kind)];
}

std::string_view toString(Effect effect) {
  constexpr std::string_view kNames[] = {"silent-corruption", "crash", "hang", "rejected-launch",
                                         "wrong-size"};
  return kNames[static_cast<size_t>(effect)];
}

std::optional<Effect> effectNamed(std::string_view name) {
  for (const Effect effect : {Effect::SilentCorruption, Effect::Crash, Effect::Hang,
                              Effect::RejectedLaunch, Effect::WrongSize})
    if (toString(effect) == name) return effect;
  return std::nullopt;
}

std::string describeEffect(Effect effect) {
  std::string text(toString(effect));
  std::ranges::replace(text, '-', ' ');
  return text;
}

std::optional<Level> levelNamed(std::string_view name) {
  for (const Level level : {Level::Low, Level::Medium, Level::High})
    if (toString(level) == name) return level;
  return std::nullopt;
}

std::string roughBytes(Int bytes) {
  constexpr std::array kUnits{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB"};
  size_t unit = 0;
  Int tenths = bytes * 10;
  for (; tenths >= 10235 && unit + 1 < kUnits.size(); ++unit) tenths = (tenths + 512) / 1024;
  const bool isWhole = tenths >= 100 || tenths % 10 == 0;
  return (isWhole ? toString((tenths + 5) / 10)
                  : toString(tenths / 10) + "." + toString(tenths % 10)) +
         " " + kUnits[unit];
}

std::string describeBreakingSize(const BreakingSize& size) {
  std::string text =
      size.grows ? "from " + *size.grows + " = " + toString(size.firstFailing) : "at any size";
  const char* separator = ", with ";
  for (const auto& [name, value] : size.sizes)
    text += std::exchange(separator, ", ") + name + " = " + toString(value);
  return text + " (" + roughBytes(size.bytes) + ")";
}

const std::string& firstSentenceOf(const Finding& finding) {
  return finding.summary ? *finding.summary : finding.message;
}

std::string describeHeadline(const Finding& finding) {
  return std::string(toString(finding.level)) + ": " + firstSentenceOf(finding);
}

std::string describeStep(const TraceStep& step) {
  std::string text(toString(step.stage));
  if (step.bits > 1) text += ", " + std::to_string(step.bits) + " bits";
  if (step.narrow) text += ", must widen";
  return text + ": " + step.text;
}

std::vector<std::string> describeDetails(const Finding& finding) {
  std::vector<std::string> details = finding.notes;
  if (finding.summary) details.insert(details.begin(), finding.message);
  if (finding.guardHint)
    details.push_back("the narrow code is right if the host checks " + *finding.guardHint);
  if (!finding.fix && finding.noFixBecause)
    details.push_back("there is no fix, since " + *finding.noFixBecause);
  return details;
}

std::optional<std::string> describeLackOfFix(const Finding& finding) {
  if (!finding.fix && finding.noFixBecause) return "none, since " + *finding.noFixBecause;
  if (!finding.fix || !finding.fix->unsafeBecause) return std::nullopt;
  const std::vector<std::string>& files = finding.fix->awaited;
  return "unsafe, since " + *finding.fix->unsafeBecause +
         (files.empty() ? "" : " (" + files.front() + (files.size() > 1 ? " and others)" : ")"));
}

std::string describeGap(const FileStatus& file) {
  return (file.status() == Coverage::Failed ? "not analyzed: " : "partly analyzed: ") +
         file.reason();
}

std::string shortened(std::string_view text, size_t mostBytes) {
  if (text.size() <= mostBytes) return std::string(text);
  size_t end = mostBytes - 3;
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;  // Never split a UTF-8 sequence.
  return std::string(text.substr(0, end)) + "...";
}

std::string validUtf8(std::string_view bytes) {
  return llvm::json::isUTF8(bytes) ? std::string(bytes) : llvm::json::fixUTF8(bytes);
}

}  // namespace widthlint
