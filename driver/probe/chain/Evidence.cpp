#include "driver/probe/chain/Evidence.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace widthlint::probing {

namespace json = llvm::json;

json::Object confirmedBy(const std::string& summary) {
  return json::Object{{"verdict", "confirmed"}, {"summary", summary}};
}

json::Object refutedBy(const std::string& summary) {
  return json::Object{{"verdict", "refuted"}, {"summary", summary}};
}

json::Object skippedFor(const std::string& reason) {
  const std::string text = json::isUTF8(reason) ? reason : json::fixUTF8(reason);
  return json::Object{{"verdict", "skipped"}, {"summary", text}, {"reason", text}};
}

json::Object inconclusiveFor(const std::string& reason) {
  json::Object evidence = skippedFor(reason);
  evidence["verdict"] = "inconclusive";
  return evidence;
}

void markLatent(json::Object& evidence) {
  evidence["verdict"] = "latent";
  evidence["summary"] = textAt(evidence, "summary") +
                        ": the signed overflow is undefined behaviour, which happened to work";
}

bool isUndefined(const Finding& finding, const Replay& replay, const Inputs& inputs) {
  // Triton's integers wrap.
  return !finding.site.file.ends_with(".py") && replay.failsOnlyBySignedOverflow(inputs);
}

std::string textAt(const json::Object& object, llvm::StringRef key) {
  return object.getString(key).value_or("").str();
}

void addNote(json::Object& evidence, const std::string& note) {
  if (!evidence.getArray("notes")) evidence["notes"] = json::Array();
  evidence.getArray("notes")->push_back(note);
}

json::Object namedInputs(const Replay& replay, const Inputs& inputs) {
  json::Object named;
  for (size_t i = 0; i < inputs.size(); ++i)
    named[std::string(replay.input(i).name)] = toString(inputs[i]);
  return named;
}

std::optional<std::string> describeOutOfRange(const Replay& replay, const Inputs& witness) {
  const std::optional<size_t> position = replay.outOfRange(witness);
  if (!position) return std::nullopt;
  const Value& input = replay.input(*position);
  return llvm::formatv("{0} cannot be {1}: it lies between {2} and {3}", input.name,
                       toString(witness[*position]), toString(input.low), toString(input.high))
      .str();
}

void ControlLog::agreed(const Control& control, Int value) {
  entries_.push_back(
      json::Object{{"name", control.name}, {"outcome", "agreed"}, {"value", toString(value)}});
  agreed_.push_back(control.name);
}

void ControlLog::disagreed(const Control& control, const std::string& how) {
  entries_.push_back(
      json::Object{{"name", control.name}, {"outcome", "disagreed"}, {"reason", how}});
  if (!disagreement_) disagreement_ = "the control '" + control.name + "' failed: " + how;
}

void ControlLog::notRun(const Control& control, const std::string& reason) {
  entries_.push_back(
      json::Object{{"name", control.name}, {"outcome", "not run"}, {"reason", reason}});
}

void ControlLog::addTo(json::Object& evidence) && {
  if (disagreement_)
    evidence = inconclusiveFor(*disagreement_);
  else
    addNote(evidence, agreed_.empty() ? "no control could be run"
                                      : "controls agree: " + llvm::join(agreed_, ", "));
  evidence["controls"] = std::move(entries_);
  evidence["repeats"] = kRepeats;
}

}  // namespace widthlint::probing
