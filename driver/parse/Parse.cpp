#include "driver/parse/Parse.h"

#include "checks/config/Words.h"
#include "checks/engine/FragmentBuilder.h"
#include "checks/rules/AbiMismatch.h"
#include "clang/Lex/Preprocessor.h"
#include "driver/parse/ErrorLog.h"
#include "driver/parse/GapFinder.h"
#include "driver/parse/Pass.h"
#include "driver/parse/StandIns.h"
#include "driver/parse/branches/Plan.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace widthlint {
namespace {

using llvm::StringRef;

/// Each pass learns from the errors of the one before. Hardly any file gains from more.
constexpr int kMostPasses = 3;
/// Each crash costs another pass, and leaks the memory of its own.
constexpr size_t kMostCrashes = 8;

std::string describeCrash(const Pass& pass, Outline::Index at) {
  const clang::PresumedLoc place =
      pass.preprocessor().getSourceManager().getPresumedLoc(pass.code()[at].getLocation());
  return "the compiler crashed at " + llvm::sys::path::filename(place.getFilename()).str() + ":" +
         std::to_string(place.getLine());
}

llvm::StringSet<> namesIn(const Outline& code) {
  llvm::StringSet<> names;
  for (Outline::Index at = 0; at < code.size(); ++at)
    if (code.is(at, tok::identifier)) names.insert(code.name(at));
  return names;
}

std::vector<clang::Token> projectTokensOf(const Outline& code) {
  std::vector<clang::Token> tokens;
  for (Outline::Index at = 0; at + 1 < code.size(); ++at)
    if (code.isProjectCode(at) && !code[at].isAnnotation()) tokens.push_back(code[at]);
  return tokens;
}

class Reader {
 public:
  explicit Reader(ParseRequest request) : request_(std::move(request)) {}

  llvm::Expected<Gaps> read(UseAst use) {
    request_.setup.hidesTorch = true;
    // A switch for the tests that the shortcuts change no finding.
    request_.setup.hidesCxxLibrary =
        isCxxDialect(request_.setup.language) &&
        !(hasCxxLibrary() && llvm::sys::Process::GetEnv("WIDTHLINT_NO_PRUNING"));
    if (llvm::Error error = preprocess()) return error;
    makePlan();
    if (llvm::Error error = chooseFirstBuild()) return error;
    const bool readsOthers = plan_ && request_.readsAllBranches;
    if (llvm::Error error = parse(use, {.mayHaveOthers = readsOthers}, {})) return error;
    if (readsOthers) readOtherBuilds(use);
    return gaps_.take();
  }

 private:
  bool hasCxxLibrary() const {
    return !request_.setup.installation.cxxLibraryDirs(request_.setup.language).empty();
  }

  /// Takes the installed C++ library from now on. False if there is nothing to change to.
  bool showCxxLibrary() {
    return hasCxxLibrary() && std::exchange(request_.setup.hidesCxxLibrary, false);
  }

  void makePlan() {
    const std::vector<Inclusion>& inclusions = pass_->survey().inclusions;
    if (!Plan::isNeeded(inclusions, pass_->preprocessor().getLangOpts())) return;
    const auto definitionOf = [&](StringRef name) { return pass_->externalDefinition(name); };
    Environment environment{definitionOf, {}, pass_->preprocessor().getLangOpts()};
    for (const StringRef flag : request_.setup.flags.macros)
      environment.decided.insert(flag.drop_front(2).take_while(isWordLetter).str());
    plan_.emplace(inclusions, environment, request_.wantedLines);
  }

  llvm::Error chooseFirstBuild() {
    if (!plan_) return llvm::Error::success();
    if (!request_.readsAllBranches) switches_ = plan_->showing(request_.wantedLine);
    if (switches_.empty() && request_.mayGuessFlags && plan_->lacksFirstCode())
      switches_ = plan_->next();
    if (switches_.empty()) return llvm::Error::success();
    if (llvm::Error error = preprocess()) return error;
    plan_->record(switches_, &pass_->survey().inclusions.front());
    return llvm::Error::success();
  }

  void readOtherBuilds(UseAst use) {
    while (request_.hasBudget() && !(switches_ = plan_->next()).empty()) {
      if (llvm::errorToBool(preprocess())) {
        plan_->record(switches_, nullptr);
        continue;
      }
      const Plan::News news = plan_->record(switches_, &pass_->survey().inclusions.front());
      if (news.lines.empty()) continue;
      const Variant variant{false, news.reachesEverywhere ? Focus() : news.lines};
      if (llvm::Error error = parse(use, variant, news.lines))
        gaps_.add({GapKind::Branch, request_.setup.mainFile, news.lines.front().first,
                   "this branch was not read: " + llvm::toString(std::move(error))});
    }
    for (Gap& gap : plan_->gaps(request_.setup.mainFile)) gaps_.add(std::move(gap));
  }

  /// Parses what was preprocessed. Code counts as lost only in `newLines`, if there are any.
  llvm::Error parse(UseAst use, const Variant& variant, const Focus& newLines) {
    const auto parseWithCxxLibrary = [&] {
      llvm::Error error = restart();
      return error ? std::move(error) : parse(use, variant, newLines);
    };
    // With no header missing, a name that seems undeclared is more likely misjudged.
    bool trustsGuesses = !pass_->survey().missingHeaders.empty();
    Corrections corrections;
    std::vector<std::string> crashes;
    for (int passes = 1;;) {
      const Setup& setup = request_.setup;
      const auto trusts = [&](StringRef name) { return trustsGuesses || belongsToStandIn(name); };
      Repaired repaired = repair(
          pass_->code(), pass_->preprocessor(),
          {isCxxDialect(setup.language), preamble_ ? preamble_->names : "", corrections, trusts});
      if (repaired.lacksStandardName && showCxxLibrary()) return parseWithCxxLibrary();
      const bool wasRepaired = repaired.hasUnknownNames || !crashes.empty();
      const bool doubted = repaired.doubted;
      const std::optional<Outline::Index> crash = pass_->parse(std::move(repaired));
      if (crash) crashes.push_back(describeCrash(*pass_, *crash));
      // At the end of the file only instantiations are left, and their templates can serve.
      if (crash && *crash + 2 < pass_->code().size()) {
        llvm::BuryPointer(std::move(pass_));
        corrections.fatal.insert(*crash);
        if (crashes.size() > kMostCrashes) return llvm::createStringError(crashes.back());
      } else if (crash || passes++ == kMostPasses || !learn(corrections, doubted)) {
        if (!crash && pass_->errors().mayBlameStandIn() && showCxxLibrary())
          return parseWithCxxLibrary();
        if (request_.projectTokens) *request_.projectTokens = projectTokensOf(pass_->code());
        use(pass_->context(), variant);
        gaps_.read(*pass_, {wasRepaired, corrections.fatal, newLines});
        if (crash) llvm::BuryPointer(std::move(pass_));
        return llvm::Error::success();
      } else if (pass_->errors().lacksStandardName() && showCxxLibrary()) {
        return parseWithCxxLibrary();
      } else {
        trustsGuesses = true;
      }
      if (llvm::Error error = restart()) return error;
    }
  }

  /// Whether another pass would do better.
  bool learn(Corrections& corrections, bool doubted) const {
    Corrections learned = corrections;
    const bool isNew = pass_->errors().correct(pass_->code(), learned);
    // The errors of code that was not repaired are mostly echoes of each other.
    if (doubted) return isNew || pass_->errors().hasAnyInMainFile();
    corrections = std::move(learned);
    return isNew;
  }

  llvm::Error restart() {
    const Setup& setup = request_.setup;
    pass_.reset();
    auto view = llvm::makeIntrusiveRefCnt<SourceView>(setup, request_.project, request_.accesses);
    view->addFile(setup.mainFile, request_.text);
    if (preamble_) view->addFile(folders::kPreamble, preamble_->precompiled);
    pass_ = std::make_unique<Pass>(setup, view);
    return pass_->preprocess(nullptr, switches_);
  }

  /// Starts a pass under `switches_`, with a preamble that serves it if it includes PyTorch.
  llvm::Error preprocess() {
    Setup& setup = request_.setup;
    if (llvm::Error error = restart()) return error;
    if (request_.accesses.hiddenHeaders.empty())
      return pass_->survey().lacksCxxHeader && showCxxLibrary() ? restart()
                                                                : llvm::Error::success();

    showCxxLibrary();

    const std::optional<StringRef> umbrella = umbrellaAmong(request_.accesses.hiddenHeaders);
    if (std::exchange(setup.hidesTorch, false)) {
      if (!umbrella) return restart();
      const Preamble* stored = request_.preambles.find(*umbrella, setup);
      if (llvm::Error error = stored ? restartWith(stored) : extendPreamble(*umbrella))
        return error;
      if (!preamble_) return llvm::Error::success();
    } else if (!preamble_) {
      return llvm::Error::success();
    }

    const auto isOmitted = [&](StringRef name) { return preamble_->omittedNames.contains(name); };
    return llvm::any_of(namesIn(pass_->code()).keys(), isOmitted) ? extendPreamble(*umbrella)
                                                                  : llvm::Error::success();
  }

  /// Restarts with one that serves the names of this pass.
  llvm::Error extendPreamble(StringRef umbrella) {
    const llvm::StringSet<> names = namesIn(pass_->code());
    pass_.reset();
    return restartWith(
        request_.preambles.extend(umbrella, request_.setup, names, request_.project));
  }

  llvm::Error restartWith(const Preamble* preamble) {
    preamble_ = preamble;
    request_.setup.hasPreamble = preamble != nullptr;
    if (preamble) request_.accesses.precompiled = preamble->inputDigests();
    return restart();
  }

  ParseRequest request_;
  const Preamble* preamble_ = nullptr;
  std::unique_ptr<Pass> pass_;
  std::optional<Plan> plan_;
  Switches switches_;
  GapFinder gaps_;
};

}  // namespace

void addPass(UnitAnalysis pass, const Variant& variant, UnitAnalysis& unit) {
  if (variant.isFirst) {
    unit = std::move(pass);
    return;
  }
  for (const Gap& gap : pass.report.file.gaps) unit.report.file.addGap(gap);
  for (Finding& finding : pass.report.findings)
    addMismatch(std::move(finding), unit.report.findings);
  addVariant(unit.fragment, std::move(pass.fragment));
}

llvm::Expected<Gaps> parse(ParseRequest request, UseAst use) {
  return Reader(std::move(request)).read(use);
}

}  // namespace widthlint
