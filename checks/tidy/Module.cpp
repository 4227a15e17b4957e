#include "checks/model/Catalog.h"
#include "checks/model/Wording.h"
#include "checks/tidy/UnitAnalysis.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"

namespace widthlint {
namespace {

using clang::DiagnosticIDs;
using clang::tidy::ClangTidyContext;

constexpr llvm::StringLiteral kLevelOption = "widthlint.Level";

/// Editors take whatever is in square brackets for the name of the check.
std::string withoutBrackets(std::string text) {
  llvm::replace(text, '[', '(');
  llvm::replace(text, ']', ')');
  return text;
}

llvm::Expected<TidyRequest> requestOf(const ClangTidyContext& tidy) {
  TidyRequest request;
  for (const CheckInfo& check : kChecks) {
    if (!tidy.isCheckEnabled(check.name)) request.disabledChecks.emplace(check.name);
  }
  const std::string level = tidy.getOptions().CheckOptions.lookup(kLevelOption).Value;
  request.level = levelNamed(level);
  if (!level.empty() && !request.level)
    return llvm::createStringError(kLevelOption + " is high, medium or low, not '" + level + "'");
  return request;
}

/// The one analysis of a translation unit, which its checks share.
class SharedReport {
 public:
  /// clang-tidy makes the checks of one unit together, and destroys them before the next.
  static std::shared_ptr<SharedReport> forCurrentUnit() {
    thread_local std::weak_ptr<SharedReport> current;
    std::shared_ptr<SharedReport> shared = current.lock();
    if (!shared) current = shared = std::make_shared<SharedReport>();
    return shared;
  }

  const UnitReport& get(clang::ASTContext& context, ClangTidyContext& tidy) {
    if (report_) return *report_;
    report_.emplace();
    if (llvm::Error error = analyze(context, tidy))
      tidy.configurationDiag("%0", DiagnosticIDs::Error)
          << withoutBrackets(llvm::toString(std::move(error)));
    if (report_->file.status() != Coverage::Complete && !tidy.isCheckEnabled(kNotAnalyzed))
      llvm::errs() << "widthlint: " << report_->file.path << ": " << describeGap(report_->file)
                   << '\n';
    return *report_;
  }

 private:
  llvm::Error analyze(clang::ASTContext& context, const ClangTidyContext& tidy) {
    auto request = requestOf(tidy);
    if (!request) return request.takeError();
    return analyzeForTidy(context, *request).moveInto(*report_);
  }

  std::optional<UnitReport> report_;
};

class WidthCheck : public clang::tidy::ClangTidyCheck {
 public:
  WidthCheck(llvm::StringRef name, ClangTidyContext* tidy)
      : ClangTidyCheck(name, tidy), name_(name), tidy_(*tidy) {}

  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap& options) override {
    options[kLevelOption] = tidy_.getOptions().CheckOptions.lookup(kLevelOption);
  }

  void registerMatchers(clang::ast_matchers::MatchFinder* finder) override {
    finder->addMatcher(clang::ast_matchers::translationUnitDecl(), this);
  }

  void check(const clang::ast_matchers::MatchFinder::MatchResult& result) override {
    const clang::SourceManager& sources = *result.SourceManager;
    const UnitReport& report = shared_->get(*result.Context, tidy_);
    if (name_ == kNotAnalyzed && report.file.status() != Coverage::Complete)
      say({}, describeGap(report.file), DiagnosticIDs::Warning, sources);
    for (const Finding& finding : report.findings) {
      if (finding.check == name_) show(finding, sources);
    }
  }

 private:
  clang::DiagnosticBuilder say(const Site& site, std::string text, DiagnosticIDs::Level level,
                               const clang::SourceManager& sources) {
    const clang::CharSourceRange range = rangeOf(site, sources);
    const clang::SourceLocation start =
        range.isValid() ? range.getBegin() : sources.getLocForStartOfFile(sources.getMainFileID());
    return diag(start, "%0", level) << withoutBrackets(std::move(text)) << range;
  }

  static std::vector<clang::FixItHint> hintsOf(const Fix& fix,
                                               const clang::SourceManager& sources) {
    std::vector<clang::FixItHint> hints;
    for (const Edit& edit : fix.edits) {
      const clang::CharSourceRange range = rangeOf(edit, sources);
      if (range.isInvalid()) return {};
      hints.push_back(clang::FixItHint::CreateReplacement(range, edit.replacement));
    }
    return hints;
  }

  void show(const Finding& finding, const clang::SourceManager& sources) {
    const Fix fix = finding.fix.value_or(Fix());
    const std::vector<clang::FixItHint> hints = hintsOf(fix, sources);
    const bool safe = !fix.unsafeBecause;
    say(finding.site, describeHeadline(finding), DiagnosticIDs::Warning, sources)
        << (safe ? llvm::ArrayRef(hints) : llvm::ArrayRef<clang::FixItHint>());
    for (const TraceStep& step : finding.trace)
      say(step.site, describeStep(step), DiagnosticIDs::Note, sources);
    for (const std::string& detail : describeDetails(finding))
      say(finding.site, detail, DiagnosticIDs::Note, sources);
    // clang-tidy applies the fix of a note only under --fix-notes.
    if (!safe && !hints.empty())
      say(finding.site, "unsafe fix, made by --fix-notes: " + *fix.unsafeBecause,
          DiagnosticIDs::Note, sources)
          << hints;
  }

  std::string name_;
  ClangTidyContext& tidy_;
  std::shared_ptr<SharedReport> shared_ = SharedReport::forCurrentUnit();
};

class WidthModule : public clang::tidy::ClangTidyModule {
 public:
  void addCheckFactories(clang::tidy::ClangTidyCheckFactories& factories) override {
    for (const CheckInfo& check : kChecks) factories.registerCheck<WidthCheck>(check.name);
    factories.registerCheck<WidthCheck>(kNotAnalyzed);
  }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): this is how a plugin registers.
const clang::tidy::ClangTidyModuleRegistry::Add<WidthModule> kRegistration(
    "widthlint", "Integer-width bugs in GPU kernel code.");

}  // namespace
}  // namespace widthlint
