#include "driver/parse/Pass.h"

#include "checks/frontend/clang/Contracts.h"
#include "clang/Basic/Stack.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Parse/Parser.h"
#include "clang/Sema/SemaCUDA.h"
#include "clang/Serialization/ASTWriter.h"
#include "driver/parse/Compiler.h"
#include "driver/parse/CrashGuard.h"
#include "driver/parse/ErrorLog.h"
#include "driver/parse/Overrides.h"
#include "driver/parse/PathNames.h"
#include "driver/parse/Unknowns.h"
#include "driver/parse/tokens/MetalSyntax.h"
#include "driver/parse/tokens/SpacedLaunches.h"
#include "driver/parse/tokens/WindowsLong.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Process.h"

namespace widthlint {
namespace {

using llvm::StringRef;

/// Macros can expand without bound, and every token is kept in memory.
constexpr size_t kMostTokens = 20'000'000;
/// Pages that stay untouched cost nothing, and copying the tokens to grow costs a fifth of lexing.
constexpr size_t kUsualTokens = 1 << 20;
constexpr size_t kUsualTokensInPreamble = 1 << 23;
constexpr size_t kUsualBytesOfPreamble = 32 << 20;
/// The parser and the analysis recurse once for each level.
constexpr unsigned kDeepestNesting = 256;

bool isProjectFile(const clang::SourceManager& sources, clang::FileID file) {
  const auto entry = sources.getFileEntryRefForID(file);
  return file == sources.getMainFileID() ||
         (entry && !isInside(entry->getName(), folders::kVirtual) &&
          !sources.isInSystemHeader(sources.getLocForStartOfFile(file)));
}

class Watcher : public clang::PPCallbacks {
 public:
  Watcher(const clang::SourceManager& sources, SourceView& view, Overrides& overrides,
          Survey& survey)
      : sources_(sources), view_(view), overrides_(overrides), survey_(survey) {}

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind, clang::FileID,
                        clang::SourceLocation) override {
    inMainFile_ = file == sources_.getMainFileID();
    if (const auto entry = sources_.getFileEntryRefForID(file))
      view_.setIncluder(joinPath("/", entry->getName()));
    const bool isOfProject = isProjectFile(sources_, file);
    overrides_.enter(isOfProject);
    if (isOfProject && reason == LexedFileChangeReason::EnterFile) addInclusion(file);
  }

  bool FileNotFound(StringRef spelling) override {
    std::vector<std::string>& missing = survey_.missingHeaders;
    if (!llvm::is_contained(missing, spelling))
      missing.insert(inMainFile_ ? missing.begin() + missingFromMainFile_++ : missing.end(),
                     spelling.str());
    return true;
  }

  void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation) override {
    const auto [file, offset] = sources_.getDecomposedLoc(range.getBegin());
    if (const auto found = inclusions_.find(file); found != inclusions_.end())
      survey_.inclusions[found->second].skipped.emplace_back(
          offset, sources_.getFileOffset(range.getEnd()));
  }

 private:
  void addInclusion(clang::FileID file) {
    Inclusion inclusion{sources_.getBufferData(file), inMainFile_ ? -1 : 0};
    // Forwarding files and third-party headers may lie between it and its includer.
    for (auto place = sources_.getDecomposedIncludedLoc(file); place.first.isValid();
         place = sources_.getDecomposedIncludedLoc(place.first)) {
      if (!inclusions_.contains(place.first)) continue;
      inclusion.includer = inclusions_[place.first];
      inclusion.includedAt = place.second;
      break;
    }
    inclusions_[file] = static_cast<int>(survey_.inclusions.size());
    survey_.inclusions.push_back(std::move(inclusion));
  }

  const clang::SourceManager& sources_;
  SourceView& view_;
  Overrides& overrides_;
  Survey& survey_;
  llvm::DenseMap<clang::FileID, int> inclusions_;
  bool inMainFile_ = true;
  int missingFromMainFile_ = 0;
};

/// What the `wanted` macros may expand to, short of pasting tokens.
llvm::StringSet<> namesInMacros(const clang::Preprocessor& preprocessor, NameFilter wanted) {
  std::vector<const clang::IdentifierInfo*> open;
  for (const auto& macro : preprocessor.macros())
    if (wanted(macro.first->getName())) open.push_back(macro.first);
  llvm::StringSet<> names;
  while (!open.empty()) {
    const clang::MacroInfo* macro = preprocessor.getMacroInfo(open.back());
    open.pop_back();
    for (const clang::Token& token : macro ? macro->tokens() : llvm::ArrayRef<clang::Token>())
      if (const clang::IdentifierInfo* name = token.getIdentifierInfo())
        if (names.insert(name->getName()).second) open.push_back(name);
  }
  return names;
}

Owner ownerOf(const clang::SourceManager& sources, clang::SourceLocation place) {
  if (sources.getFileID(place) == sources.getMainFileID()) return Owner::MainFile;
  if (isInside(sources.getFilename(place), folders::kBuiltIn)) return Owner::StandIn;
  return sources.isInSystemHeader(place) ? Owner::ThirdParty : Owner::Project;
}

}  // namespace

class Pass::Action : public clang::ASTFrontendAction {
 public:
  explicit Action(Goal goal) : goal_(goal) {}

  clang::TranslationUnitKind getTranslationUnitKind() override {
    return goal_ == Goal::Preamble ? clang::TU_Prefix : clang::TU_Complete;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        StringRef) override {
    if (goal_ == Goal::Ast) return makeUnknownsKeeper();
    output->Data.reserve(kUsualBytesOfPreamble);
    return std::make_unique<clang::PCHGenerator>(
        compiler.getPreprocessor(), compiler.getModuleCache(), "preamble", "", output,
        compiler.getCodeGenOpts(), llvm::ArrayRef<std::shared_ptr<clang::ModuleFileExtension>>(),
        /*AllowASTWithErrors=*/true, /*IncludeTimestamps=*/false);
  }

  std::shared_ptr<clang::PCHBuffer> output = std::make_shared<clang::PCHBuffer>();

 private:
  Goal goal_;
};

Pass::Pass(const Setup& setup, llvm::IntrusiveRefCntPtr<SourceView> view, Goal goal)
    : goal_(goal),
      language_(setup.language),
      targetsWindows_(setup.flags.targetsWindows),
      insertions_(setup.insertions),
      view_(std::move(view)),
      errors_(std::make_unique<ErrorLog>()),
      compiler_(makeCompiler(setup, *view_, *errors_)),
      action_(std::make_unique<Action>(goal)) {
  impliedNames_.insert_range(setup.describedMethods);
}

Pass::~Pass() {
  parser_.reset();
  if (!action_->getCurrentInput().isEmpty()) action_->EndSourceFile();
}

llvm::Error Pass::preprocess(const Switches& switches) {
  if (!compiler_->createTarget() ||
      !action_->BeginSourceFile(*compiler_, compiler_->getFrontendOpts().Inputs.front()))
    return llvm::createStringError("the compiler could not start: " + errors_->lastUnplaced());
  compiler_->createSema(action_->getTranslationUnitKind(), nullptr);
  // The parser handles pragmas as they are lexed, so it must exist first.
  parser_ = std::make_unique<clang::Parser>(compiler_->getPreprocessor(), compiler_->getSema(),
                                            /*SkipFunctionBodies=*/true);
  errors_->watch(compiler_->getSema());
  // Comments are read before there is a scope to report them in.
  compiler_->getSema().CurContext = context().getTranslationUnitDecl();
  clang::noteBottomOfStack();
  overrides_ = std::make_unique<Overrides>(preprocessor(), switches);
  if (llvm::Error error = lex().moveInto(lexed_)) return error;
  llvm::append_range(survey_.missingHeaders, view_->sketchedHeaders());
  survey_.lacksCxxHeader = view_->lacksCxxHeader();
  survey_.hiddenHeaders = view_->hiddenHeaders();
  return llvm::Error::success();
}

llvm::Error Pass::prune(NameFilter wanted) {
  if (code_) return llvm::Error::success();
  for (const Inclusion& file : survey_.inclusions)
    forEachWordOfContracts(file.text, [&](StringRef word) { impliedNames_.insert(word); });
  Tokens all = std::move(lexed_);
  if (compiler_->getLangOpts().CUDA) joinSpacedLaunches(all);
  // OpenCL and Metal fix the width of `long` themselves.
  if (targetsWindows_ && language_ != Language::OpenCl && language_ != Language::Metal)
    narrowLong(all, preprocessor());
  if (language_ == Language::Metal || !insertions_.empty()) translate(all);
  const Outline outline(all);
  if (outline.deepestNesting() > kDeepestNesting)
    return llvm::createStringError("brackets nest deeper than the limit of " +
                                   llvm::Twine(kDeepestNesting));
  // OpenCL's built-in functions look up types that no code names, and C is quick anyway.
  const bool keepsAll = !compiler_->getLangOpts().CPlusPlus;
  const llvm::StringSet<> inMacros =
      wanted ? namesInMacros(preprocessor(), wanted) : llvm::StringSet<>();
  // A switch for the tests that pruning changes no finding.
  if (llvm::sys::Process::GetEnv("WIDTHLINT_NO_PRUNING"))
    pruned_ = {all};
  else
    pruned_ = widthlint::prune(outline, [&](StringRef name) {
      return keepsAll || (wanted && wanted(name)) || inMacros.contains(name) ||
             impliedNames_.contains(name);
    });
  code_.emplace(pruned_.tokens);
  return llvm::Error::success();
}

llvm::StringSet<> Pass::usedNames() const {
  llvm::StringSet<> names = namesIn(code());
  names.insert_range(impliedNames_.keys());
  return names;
}

/// Makes a translation unit that Clang can parse.
void Pass::translate(Tokens& tokens) const {
  const clang::SourceManager& sources = compiler_->getSourceManager();
  if (language_ == Language::Metal) dropHalfSuffixes(tokens, preprocessor());
  const Outline code(tokens);
  Edits edits(code, preprocessor());
  for (const auto& [offset, words] : insertions_) {
    Outline::Index at = 0;
    while (at + 1 < code.size() &&
           (code.owner(at) != Owner::MainFile ||
            sources.getFileOffset(sources.getExpansionLoc(code[at].getLocation())) < offset))
      ++at;
    edits.insert(at, words);
  }
  if (language_ == Language::Metal) rewriteMetal(code, edits);
  tokens = edits.apply();
}

llvm::Expected<Tokens> Pass::lex() {
  clang::Preprocessor& preprocessor = compiler_->getPreprocessor();
  const clang::SourceManager& sources = compiler_->getSourceManager();
  preprocessor.addPPCallbacks(std::make_unique<Watcher>(sources, *view_, *overrides_, survey_));
  preprocessor.EnterMainSourceFile();
  if (clang::ExternalASTSource* preamble = context().getExternalSource())
    preamble->StartTranslationUnit(&compiler_->getASTConsumer());

  Tokens tokens;
  tokens.all.reserve(goal_ == Goal::Preamble ? kUsualTokensInPreamble : kUsualTokens);
  clang::FileID file;
  Owner owner = Owner::StandIn;
  clang::Token token;
  do {
    if (tokens.all.size() > kMostTokens)
      return llvm::createStringError("expands to more than the limit of " +
                                     llvm::Twine(kMostTokens / 1'000'000) + " million tokens");
    preprocessor.Lex(token);
    // A hint may name unknown constants, and would wrap its loop in another node.
    if (token.is(tok::annot_pragma_loop_hint)) continue;
    const clang::SourceLocation place = sources.getExpansionLoc(token.getLocation());
    if (file.isInvalid() || !sources.isInFileID(place, file)) {
      file = sources.getFileID(place);
      owner = ownerOf(sources, place);
    }
    overrides_->hideInvented(token);
    tokens.add(token, owner);
  } while (token.isNot(tok::eof));
  return tokens;
}

std::optional<Outline::Index> Pass::parse(Repaired repaired) {
  // Looking ahead must never run off the end.
  constexpr size_t kEndMarks = 64;
  parsed_ = std::move(repaired.tokens);
  parsed_.resize(parsed_.size() + kEndMarks, parsed_.back());
  compiler_->getPreprocessor().EnterTokenStream(parsed_, /*DisableMacroExpansion=*/true,
                                                /*IsReinject=*/true);
  compiler_->getSema().CurContext = nullptr;
  parser_->Initialize();
  // Host and device code are read in one pass, so each side may call the other.
  compiler_->getSema().CUDA().PushForceHostDevice();
  if (goal_ == Goal::Ast) declareUnknowns(compiler_->getSema(), repaired);

  // Clang was not written for dependent types outside templates, and now and then trips on one.
  const bool finished = runGuarded([&] {
    clang::Parser::DeclGroupPtrTy group;
    clang::Sema::ModuleImportState imports{};
    for (bool atEnd = parser_->ParseFirstTopLevelDecl(group, imports); !atEnd;)
      atEnd = parser_->ParseTopLevelDecl(group, imports);
    compiler_->getASTConsumer().HandleTranslationUnit(context());
  });
  return finished ? std::nullopt : std::optional(lastTokenRead());
}

Outline::Index Pass::lastTokenRead() const {
  const std::vector<clang::Token>& tokens = code_->tokens();
  const clang::SourceManager& sources = compiler_->getSourceManager();
  for (clang::SourceLocation place = parser_->getCurToken().getLocation();;
       place = sources.getImmediateSpellingLoc(place)) {
    const auto next = std::ranges::find(tokens, place, &clang::Token::getLocation);
    if (next != tokens.end() || !place.isMacroID())
      return static_cast<Outline::Index>(next - tokens.begin()) - 1;
  }
}

clang::Preprocessor& Pass::preprocessor() const { return compiler_->getPreprocessor(); }

std::optional<std::string> Pass::externalDefinition(StringRef name) const {
  const clang::SourceManager& sources = compiler_->getSourceManager();
  for (const clang::MacroDirective* directive =
           preprocessor().getLocalMacroDirectiveHistory(preprocessor().getIdentifierInfo(name));
       directive; directive = directive->getPrevious()) {
    if (isProjectFile(sources, sources.getFileID(directive->getLocation()))) continue;
    const clang::MacroInfo* macro = directive->getMacroInfo();
    if (!macro) break;
    std::string text = name.str();
    if (macro->isFunctionLike()) {
      text += "(";
      for (const clang::IdentifierInfo* parameter : macro->params())
        text += parameter->getName().str() + ",";
      text += ")";
    }
    for (const clang::Token& token : macro->tokens())
      text += " " + preprocessor().getSpelling(token);
    return text;
  }
  return std::nullopt;
}

clang::ASTContext& Pass::context() const { return compiler_->getASTContext(); }

llvm::SmallVector<char, 0> Pass::takePrecompiled() { return std::move(action_->output->Data); }

}  // namespace widthlint
