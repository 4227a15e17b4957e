#include "driver/parse/Parse.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "driver/parse/Compiler.h"
#include "driver/parse/PathNames.h"
#include "driver/parse/SourceView.h"

namespace widthlint {
namespace {

using llvm::StringRef;
using Use = llvm::function_ref<void(clang::ASTContext&)>;

class ErrorLog : public clang::DiagnosticConsumer {
 public:
  explicit ErrorLog(Gaps& gaps) : gaps_(gaps) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override {
    if (level < clang::DiagnosticsEngine::Error || diagnostic.getLocation().isInvalid()) return;
    const clang::SourceManager& sources = diagnostic.getSourceManager();
    if (!sources.isInMainFile(diagnostic.getLocation()) || gaps_.errors++ > 0) return;
    llvm::SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    gaps_.firstError = "line " +
                       std::to_string(sources.getExpansionLineNumber(diagnostic.getLocation())) +
                       ": " + message.str().str();
  }

 private:
  Gaps& gaps_;
};

class IncludeWatcher : public clang::PPCallbacks {
 public:
  IncludeWatcher(const clang::SourceManager& sources, SourceView& view, Gaps& gaps)
      : sources_(sources), view_(view), gaps_(gaps) {}

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason,
                        clang::SrcMgr::CharacteristicKind, clang::FileID,
                        clang::SourceLocation) override {
    if (auto entry = sources_.getFileEntryRefForID(file))
      view_.setIncluder(joinPath("/", entry->getName()));
  }

  bool FileNotFound(StringRef spelling) override {
    if (!llvm::is_contained(gaps_.missingHeaders, spelling))
      gaps_.missingHeaders.push_back(spelling.str());
    return true;
  }

 private:
  const clang::SourceManager& sources_;
  SourceView& view_;
  Gaps& gaps_;
};

class Consumer : public clang::ASTConsumer {
 public:
  explicit Consumer(Use use) : use_(use) {}

  bool shouldSkipFunctionBody(clang::Decl* function) override {
    const clang::SourceManager& sources = function->getASTContext().getSourceManager();
    const clang::SourceLocation place = sources.getExpansionLoc(function->getLocation());
    return sources.isInSystemHeader(place) &&
           !isWithin(sources.getFilename(place), folders::kBuiltIn);
  }

  void HandleTranslationUnit(clang::ASTContext& context) override { use_(context); }

 private:
  Use use_;
};

class Action : public clang::ASTFrontendAction {
 public:
  Action(SourceView& view, Gaps& gaps, Use use) : view_(view), gaps_(gaps), use_(use) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        StringRef) override {
    compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<IncludeWatcher>(compiler.getSourceManager(), view_, gaps_));
    return std::make_unique<Consumer>(use_);
  }

 private:
  SourceView& view_;
  Gaps& gaps_;
  Use use_;
};

}  // namespace

Gaps parse(const Setup& setup, SourceView& view, Use use) {
  Gaps gaps;
  ErrorLog errors(gaps);
  Arguments arguments = languageArguments(setup);
  llvm::append_range(arguments, projectArguments(setup));
  llvm::append_range(arguments, thirdPartyArguments(setup));
  Action action(view, gaps, use);
  makeCompiler(arguments, setup.mainFile, view, errors)->ExecuteAction(action);
  return gaps;
}

}  // namespace widthlint
