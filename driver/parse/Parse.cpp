#include "driver/parse/Parse.h"

#include "checks/config/Words.h"
#include "checks/engine/FragmentBuilder.h"
#include "checks/rules/AbiMismatch.h"
#include "clang/Lex/Preprocessor.h"
#include "driver/parse/ErrorLog.h"
#include "driver/parse/GapFinder.h"
#include "driver/parse/PassSequence.h"
#include "driver/parse/StandIns.h"
#include "driver/parse/branches/Plan.h"
#include "llvm/Support/Path.h"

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
    if (llvm::Error error = restart()) return error;
    makePlan();
    if (llvm::Error error = chooseFirstBuild()) return error;
    const bool readsOthers = plan_ && request_.readsAllBranches;
    if (llvm::Error error = parse(use, {.mayHaveOthers = readsOthers}, {})) return error;
    if (readsOthers) readOtherBuilds(use);
    return gaps_.take();
  }

 private:
  void makePlan() {
    const std::vector<Inclusion>& inclusions = pass().survey().inclusions;
    if (!Plan::isNeeded(inclusions, pass().preprocessor().getLangOpts())) return;
    const auto definitionOf = [&](StringRef name) { return pass().externalDefinition(name); };
    Environment environment{definitionOf, {}, pass().preprocessor().getLangOpts()};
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
    if (llvm::Error error = restart()) return error;
    plan_->record(switches_, &pass().survey().inclusions.front());
    return llvm::Error::success();
  }

  void readOtherBuilds(UseAst use) {
    while (request_.hasBudget() && !(switches_ = plan_->next()).empty()) {
      if (llvm::errorToBool(restart())) {
        plan_->record(switches_, nullptr);
        continue;
      }
      const Plan::News news = plan_->record(switches_, &pass().survey().inclusions.front());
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
    const auto parseAgain = [&] {
      llvm::Error error = restart();
      return error ? std::move(error) : parse(use, variant, newLines);
    };
    // With no header missing, a name that seems undeclared is more likely misjudged.
    bool trustsGuesses = !pass().survey().missingHeaders.empty();
    Corrections corrections;
    std::vector<std::string> crashes;
    for (int passes = 1;;) {
      const Setup& setup = request_.setup;
      const auto trusts = [&](StringRef name) { return trustsGuesses || belongsToStandIn(name); };
      Repaired repaired =
          repair(pass().code(), pass().preprocessor(),
                 {isCxxDialect(setup.language), passes_.precompiledNames(), corrections, trusts});
      if (repaired.lacksStandardName && passes_.showCxxLibrary()) return parseAgain();
      const bool wasRepaired = repaired.hasUnknownNames || !crashes.empty();
      const bool doubted = repaired.doubted;
      const std::optional<Outline::Index> crash = pass().parse(std::move(repaired));
      if (crash) crashes.push_back(describeCrash(pass(), *crash));
      // At the end of the file only instantiations are left, and their templates can serve.
      if (crash && *crash + 2 < pass().code().size()) {
        passes_.leakCurrent();
        corrections.fatal.insert(*crash);
        if (crashes.size() > kMostCrashes) return llvm::createStringError(crashes.back());
      } else if (crash || passes++ == kMostPasses || !learn(corrections, doubted)) {
        if (!crash && ((pass().errors().mayBlameStandIn() && passes_.showCxxLibrary()) ||
                       passes_.restoreMeasuredClasses()))
          return parseAgain();
        if (request_.projectTokens) *request_.projectTokens = projectTokensOf(pass().code());
        use(pass().context(), variant);
        gaps_.read(pass(), {wasRepaired, corrections.fatal, newLines});
        if (crash) passes_.leakCurrent();
        return llvm::Error::success();
      } else if (pass().errors().lacksStandardName() && passes_.showCxxLibrary()) {
        return parseAgain();
      } else {
        trustsGuesses = true;
      }
      if (llvm::Error error = restart()) return error;
    }
  }

  /// Whether another pass would do better.
  bool learn(Corrections& corrections, bool doubted) const {
    Corrections learned = corrections;
    const bool isNew = pass().errors().correct(pass().code(), learned);
    // The errors of code that was not repaired are mostly echoes of each other.
    if (doubted) return isNew || pass().errors().hasAnyInMainFile();
    corrections = std::move(learned);
    return isNew;
  }

  llvm::Error restart() { return passes_.restart(switches_); }
  Pass& pass() const { return passes_.current(); }

  ParseRequest request_;
  PassSequence passes_{request_};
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
