#include "clang/Basic/TargetInfo.h"
#include "clang/Basic/TargetOptions.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/ModuleLoader.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "driver/parse/branches/Plan.h"
#include "driver/parse/tokens/Prune.h"
#include "driver/parse/tokens/Repair.h"
#include "driver/parse/tokens/SpacedLaunches.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace {

using namespace widthlint;

/// A preprocessor that is never asked to read a file, since the input may name any.
struct Compiler {
  explicit Compiler(llvm::StringRef text) {
    std::vector<std::string> includes;
    clang::LangOptions::setLangDefaults(language, clang::Language::CUDA,
                                        llvm::Triple(target.Triple), includes,
                                        clang::LangStandard::lang_gnucxx20);
    sources.setMainFileID(sources.createFileID(llvm::MemoryBuffer::getMemBufferCopy(text)));
    preprocessor.emplace(options, diagnostics, language, sources, headers, loader);
    preprocessor->Initialize(*info);
    preprocessor->EnterMainSourceFile();
  }

  /// A `@` ends the third-party headers, and a second one the project's.
  Tokens lex() {
    const clang::FileID file = sources.getMainFileID();
    clang::Lexer lexer(file, sources.getBufferOrFake(file), sources, language);
    Owner owner = Owner::ThirdParty;
    Tokens tokens;
    for (clang::Token token; tokens.all.empty() || tokens.all.back().isNot(tok::eof);) {
      lexer.LexFromRawLexer(token);
      if (token.is(tok::raw_identifier)) preprocessor->LookUpIdentifierInfo(token);
      if (*sources.getCharacterData(token.getLocation()) == '@')
        owner = owner == Owner::ThirdParty ? Owner::Project : Owner::MainFile;
      else
        tokens.add(token, owner);
    }
    return tokens;
  }

  clang::LangOptions language;
  clang::DiagnosticOptions diagnosticOptions;
  clang::DiagnosticsEngine diagnostics{clang::DiagnosticIDs::create(), diagnosticOptions,
                                       new clang::IgnoringDiagConsumer};
  clang::TargetOptions target{.Triple = "x86_64-unknown-linux-gnu"};
  llvm::IntrusiveRefCntPtr<clang::TargetInfo> info =
      clang::TargetInfo::CreateTargetInfo(diagnostics, target);
  clang::FileManager files{{}, llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>()};
  clang::SourceManager sources{diagnostics, files};
  clang::HeaderSearchOptions searchOptions;
  clang::HeaderSearch headers{searchOptions, sources, diagnostics, language, info.get()};
  clang::TrivialModuleLoader loader;
  clang::PreprocessorOptions options;
  std::optional<clang::Preprocessor> preprocessor;
};

size_t countMainFile(const Tokens& tokens) { return llvm::count(tokens.owners, Owner::MainFile); }

void pruneAndRepair(Compiler& compiler) {
  Tokens tokens = compiler.lex();
  joinSpacedLaunches(tokens);
  const Pruned pruned = prune(Outline(tokens), [](llvm::StringRef) { return false; });
  if (pruned.tokens.all.empty() || pruned.tokens.all.back().isNot(tok::eof) ||
      countMainFile(pruned.tokens) != countMainFile(tokens))
    abort();
  const Outline code(pruned.tokens);
  for (const bool isCxx : {true, false}) {
    Corrections corrections;
    if (code.size() > 2 && code.size() % 4 == 0) corrections.fatal = {code.size() / 2};
    const auto trustsAll = [](llvm::StringRef) { return true; };
    const Repaired repaired =
        repair(code, *compiler.preprocessor, {isCxx, "", corrections, trustsAll});
    if (repaired.tokens.back().isNot(tok::eof)) abort();
  }
}

void planPasses(const std::string& text, const clang::LangOptions& language) {
  const auto definitionOf = [](llvm::StringRef name) -> std::optional<std::string> {
    if (name != "__CUDA_ARCH__") return std::nullopt;
    return "__CUDA_ARCH__ 900";
  };
  const Inclusion skipsAll{.text = text, .skipped = {{0, UINT_MAX}}};
  const Inclusion skipsNone{.text = text};
  Plan plan({skipsAll}, {definitionOf, {}, language}, {});
  int passes = 0;
  for (Switches switches; !(switches = plan.next()).empty();
       plan.record(switches, passes % 2 ? &skipsAll : &skipsNone))
    if (++passes > Plan::kMostVariants) abort();
  plan.gaps("fuzz.cu");
}

}  // namespace

// Pruning keeps all of the main file, no step loses the end of the file, and plans end.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's entry point
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const std::string text(data, size);
  Compiler compiler(text);
  pruneAndRepair(compiler);
  planPasses(text, compiler.language);
  return 0;
}
