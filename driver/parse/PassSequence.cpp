#include "driver/parse/PassSequence.h"

#include "driver/parse/ShrunkClasses.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/Process.h"

namespace widthlint {
namespace {

using llvm::StringRef;

bool anyName(StringRef /*name*/) { return true; }

bool serves(const Preamble& preamble, const Pass& pass) {
  const auto isOmitted = [&](StringRef name) { return preamble.omittedNames.contains(name); };
  return preamble.omittedNames.empty() || llvm::none_of(pass.usedNames().keys(), isOmitted);
}

}  // namespace

PassSequence::PassSequence(ParseRequest& request) : request_(request) {
  // A switch for the tests that the shortcuts change no finding.
  const bool takesShortcuts = !llvm::sys::Process::GetEnv("WIDTHLINT_NO_PRUNING");
  const bool isCxx = isCxxDialect(setup_.language);
  setup_.hidesTorch = true;
  setup_.hidesCxxLibrary = isCxx && (takesShortcuts || !hasCxxLibrary());
  // Metal's headers are rewritten with its code, and a Python file keeps no preamble for strings.
  setup_.hidesStandIns =
      isCxx && takesShortcuts && setup_.language != Language::Metal && !setup_.isInString;
}

llvm::Error PassSequence::restart(const Switches& switches) {
  do {
    if (std::exchange(hasChanged_, false))
      if (llvm::Error error = choosePreamble()) return error;
    if (llvm::Error error = preprocess(switches)) return error;
    adaptTo(pass_->survey());
  } while (hasChanged_);
  if (llvm::Error error = pass_->prune()) return error;
  if (!preamble_ || serves(*preamble_, *pass_)) return llvm::Error::success();
  // Nearly every further file would ask for another name.
  makePreamble(anyName);
  return restart(switches);
}

void PassSequence::leakCurrent() { llvm::BuryPointer(std::move(pass_)); }

bool PassSequence::hasCxxLibrary() const {
  return !setup_.installation.cxxLibraryDirs(setup_.language).empty();
}

bool PassSequence::showCxxLibrary() {
  const bool changes = hasCxxLibrary() && std::exchange(setup_.hidesCxxLibrary, false);
  hasChanged_ |= changes;
  return changes;
}

bool PassSequence::restoreMeasuredClasses() {
  if (!preamble_ || preamble_->omittedNames.empty() || !measuresShrunkClass(pass_->context()))
    return false;
  makePreamble(anyName);
  return true;
}

std::optional<std::string> PassSequence::preambleSource() const {
  if (!hidden_.ofTorch.empty()) return torchPreambleFor(hidden_.ofTorch);
  // Few files need the installed C++ library, and pruning it for each costs less than its preamble.
  return setup_.hidesCxxLibrary ? standInPreambleFor(hidden_.standIns) : std::nullopt;
}

llvm::Error PassSequence::choosePreamble() {
  const std::optional<std::string> source = preambleSource();
  std::shared_ptr<const Preamble> stored =
      source ? request_.preambles.find(*source, setup_) : nullptr;
  if (stored || !source) {
    use(std::move(stored));
  } else if (hidden_.ofTorch.empty()) {
    makePreamble(anyName);
  } else {
    // One file needs a fraction of PyTorch.
    if (llvm::Error error = pass_->prune()) return error;
    const llvm::StringSet<> names = pass_->usedNames();
    makePreamble([&](StringRef name) { return names.contains(name); });
  }
  return llvm::Error::success();
}

void PassSequence::makePreamble(NameFilter wanted) {
  pass_.reset();
  const std::optional<std::string> source = preambleSource();
  use(source ? request_.preambles.make(*source, setup_, wanted, request_.project) : nullptr);
}

void PassSequence::use(std::shared_ptr<const Preamble> preamble) {
  pass_.reset();
  preamble_ = std::move(preamble);
  setup_.hasPreamble = preamble_ != nullptr;
  if (preamble_)
    for (auto& input : preamble_->inputDigests())
      request_.accesses.precompiled.insert(std::move(input));
}

llvm::Error PassSequence::preprocess(const Switches& switches) {
  pass_.reset();
  auto view = llvm::makeIntrusiveRefCnt<SourceView>(setup_, request_.project, request_.accesses);
  view->addFile(setup_.mainFile, request_.text);
  if (preamble_) view->addFile(folders::kPreamble, preamble_->precompiled);
  pass_ = std::make_unique<Pass>(setup_, view);
  return pass_->preprocess(switches);
}

void PassSequence::adaptTo(const Survey& survey) {
  const HiddenHeaders& met = survey.hiddenHeaders;
  hidden_.standIns.insert(met.standIns.begin(), met.standIns.end());
  hidden_.ofTorch.insert(met.ofTorch.begin(), met.ofTorch.end());
  setup_.hidesStandIns = false;
  // Another branch of an `#if` may be the first to include PyTorch.
  setup_.hidesTorch = hidden_.ofTorch.empty();
  hasChanged_ |= !met.empty();
  if (!met.ofTorch.empty() || survey.lacksCxxHeader) showCxxLibrary();
}

}  // namespace widthlint
