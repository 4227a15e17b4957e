#include "driver/parse/Parse.h"

#include "clang/Lex/Preprocessor.h"
#include "driver/parse/ErrorLog.h"
#include "driver/parse/Pass.h"
#include "driver/parse/StandIns.h"
#include "driver/parse/Switches.h"
#include "driver/parse/tokens/Head.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

using llvm::StringRef;

/// Each pass learns from the errors of the one before. Hardly any file gains from more.
constexpr int kMostPasses = 3;
constexpr size_t kMostCrashes = 8;

std::string describeCrash(const Pass& pass, Outline::Index at) {
  const clang::PresumedLoc place =
      pass.preprocessor().getSourceManager().getPresumedLoc(pass.code()[at].getLocation());
  return "the compiler crashed at " + llvm::sys::path::filename(place.getFilename()).str() + ":" +
         std::to_string(place.getLine());
}

void countFunctions(const Outline& code, Gaps& gaps) {
  for (const auto& [declaration, head] : llvm::zip(code.declarations(), readHeads(code))) {
    if (!head.isFunction() || !code.is(declaration.last, tok::r_brace) ||
        code.owner(declaration.first) != Owner::MainFile)
      continue;
    ++gaps.functions;
    bool isKernel = hasAttribute(code, declaration.first, head.name, "global");
    for (Outline::Index at = declaration.first; at < head.name; ++at)
      isKernel |= code.is(at, tok::kw___kernel);
    gaps.kernels += isKernel ? 1 : 0;
  }
}

Gaps gapsOf(const Pass& pass, const std::vector<UnknownName>& unknown) {
  Gaps gaps{.missingHeaders = pass.survey().missingHeaders,
            .errors = pass.errors().inMainFile(),
            .compilerErrors = pass.errors().count()};
  llvm::StringSet<> seen;
  for (const Owner owner : {Owner::MainFile, Owner::Project})
    for (const auto& [spelling, at] : unknown)
      if (pass.code().owner(at) == owner && !belongsToStandIn(spelling) &&
          seen.insert(spelling).second)
        gaps.unknownNames.push_back(spelling);
  countFunctions(pass.code(), gaps);
  return gaps;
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
    if (llvm::Error error = chooseSetup()) return error;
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
      const std::vector<UnknownName> unknown = std::move(repaired.unknown);
      const bool doubted = repaired.doubted;
      const std::optional<Outline::Index> crash = pass_->parse(std::move(repaired));
      if (crash) crashes.push_back(describeCrash(*pass_, *crash));
      // At the end of the file only instantiations are left, and their templates can serve.
      if (crash && *crash + 2 < pass_->code().size()) {
        llvm::BuryPointer(std::move(pass_));
        corrections.fatal.insert(*crash);
        if (crashes.size() > kMostCrashes) return llvm::createStringError(crashes.back());
      } else if (crash || passes++ == kMostPasses || !learn(corrections, doubted)) {
        if (request_.projectTokens) *request_.projectTokens = projectTokensOf(pass_->code());
        use(pass_->context(), {});
        Gaps gaps = gapsOf(*pass_, unknown);
        llvm::append_range(gaps.errors, crashes);
        if (request_.mayGuessFlags)
          gaps.hidingDirective =
              directiveThatHidesMost(pass_->survey().skippedBlocks, request_.text.size());
        if (crash) llvm::BuryPointer(std::move(pass_));
        return gaps;
      } else {
        trustsGuesses = true;
      }
      if (llvm::Error error = restart(pass_, setup)) return error;
    }
  }

 private:
  /// Whether another pass would do better.
  bool learn(Corrections& corrections, bool doubted) const {
    Corrections learned = corrections;
    const bool isNew = pass_->errors().correct(pass_->code(), learned);
    // The errors of code that was not repaired are mostly echoes of each other.
    if (doubted) return isNew || !pass_->errors().inMainFile().empty();
    corrections = std::move(learned);
    return isNew;
  }

  llvm::Error restart(std::unique_ptr<Pass>& pass, const Setup& setup) {
    pass.reset();
    auto view = llvm::makeIntrusiveRefCnt<SourceView>(setup, request_.project, request_.accesses);
    view->addFile(setup.mainFile, request_.text);
    if (preamble_) view->addFile(folders::kPreamble, preamble_->precompiled);
    pass = std::make_unique<Pass>(setup, view);
    return pass->preprocess();
  }

  /// Leaves the file preprocessed in the way that shows the most of it.
  llvm::Error chooseSetup() {
    Setup& setup = request_.setup;
    setup.hidesTorch = true;
    if (llvm::Error error = restart(pass_, setup)) return error;
    if (request_.mayGuessFlags)
      for (const Flags& flags :
           flagsThatMayReveal(pass_->survey().skippedBlocks, request_.text.size(), setup.flags))
        tryFlags(flags);
    if (request_.accesses.hiddenHeaders.empty()) return llvm::Error::success();

    setup.hidesTorch = false;
    const StringRef umbrella = umbrellaAmong(request_.accesses.hiddenHeaders);
    if (umbrella.empty()) return restart(pass_, setup);
    if (llvm::Error error = restartWith(request_.preambles.find(umbrella, setup))) return error;

    const llvm::StringSet<> names = namesIn(pass_->code());
    const auto isOmitted = [&](StringRef name) { return preamble_->omittedNames.contains(name); };
    if (preamble_ && llvm::none_of(names.keys(), isOmitted)) return llvm::Error::success();
    pass_.reset();
    return restartWith(request_.preambles.extend(umbrella, setup, names, request_.project));
  }

  llvm::Error restartWith(const Preamble* preamble) {
    preamble_ = preamble;
    request_.setup.hasPreamble = preamble != nullptr;
    if (preamble)
      for (std::string& path : preamble->inputPaths())
        request_.accesses.read.insert(std::move(path));
    return restart(pass_, request_.setup);
  }

  void tryFlags(const Flags& flags) {
    Setup setup = request_.setup;
    setup.flags = flags;
    std::unique_ptr<Pass> pass;
    if (llvm::errorToBool(restart(pass, setup)) ||
        pass->survey().mainFileTokens <= pass_->survey().mainFileTokens)
      return;
    pass_ = std::move(pass);
    request_.setup = std::move(setup);
  }

  ParseRequest request_;
  const Preamble* preamble_ = nullptr;
  std::unique_ptr<Pass> pass_;
};

}  // namespace

llvm::Expected<Gaps> parse(ParseRequest request, UseAst use) {
  return Reader(std::move(request)).read(use);
}

}  // namespace widthlint
