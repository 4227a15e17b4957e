#pragma once

#include "checks/model/Finding.h"
#include "driver/probe/chain/Controls.h"
#include "llvm/Support/JSON.h"

namespace widthlint::probing {

/// How often each observation is made. All of them must match bit for bit.
constexpr int kRepeats = 3;

/// These start a finding's `probe` object.
llvm::json::Object confirmedBy(const std::string& summary);
llvm::json::Object refutedBy(const std::string& summary);
llvm::json::Object skippedFor(const std::string& reason);
/// The run neither showed the bug nor ruled it out.
llvm::json::Object inconclusiveFor(const std::string& reason);

/// For a run that was right only because a compiler computed a signed overflow in more bits.
void markLatent(llvm::json::Object& evidence);
/// Whether all that goes wrong at these inputs is signed overflow, in a language that leaves it
/// undefined.
bool isUndefined(const Finding& finding, const Replay& replay, const Inputs& inputs);

/// The string at `key`, or an empty one.
std::string textAt(const llvm::json::Object& object, llvm::StringRef key);
/// Adds a sentence for people, after the summary.
void addNote(llvm::json::Object& evidence, const std::string& note);

llvm::json::Object namedInputs(const Replay& replay, const Inputs& inputs);
/// Why the witness is no input of the chain at all, or nothing.
std::optional<std::string> describeOutOfRange(const Replay& replay, const Inputs& witness);

/// Keeps the outcomes of a probe's controls.
class ControlLog {
 public:
  void agreed(const Control& control, Int value);
  void disagreed(const Control& control, const std::string& how);
  void notRun(const Control& control, const std::string& reason);

  /// Adds them to `evidence`, whose verdict does not stand if one of them disagreed.
  void addTo(llvm::json::Object& evidence) &&;

 private:
  llvm::json::Array entries_;
  std::vector<std::string> agreed_;
  std::optional<std::string> disagreement_;  ///< The first.
};

}  // namespace widthlint::probing
