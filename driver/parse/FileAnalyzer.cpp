#include "driver/parse/FileAnalyzer.h"

#include "checks/config/TextFile.h"
#include "checks/frontend/library/Library.h"
#include "clang/Lex/Token.h"
#include "driver/parse/CompileDatabase.h"
#include "driver/parse/FileSnapshot.h"
#include "driver/parse/KernelStrings.h"
#include "driver/parse/Parse.h"
#include "driver/parse/PathNames.h"
#include "driver/parse/SourceView.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

/// Code for Qualcomm's Hexagon, whose pointers have 32 bits, is known by its SDK's headers.
Settings forTarget(Settings settings, const Accesses& accesses) {
  const auto isOfHexagon = [](llvm::StringRef header) {
    header = llvm::sys::path::filename(header);
    return header.starts_with("hexagon_") || header.starts_with("HAP_") || header == "qurt.h";
  };
  if (llvm::any_of(accesses.searched, isOfHexagon) || llvm::any_of(accesses.read, isOfHexagon))
    settings.largestBuffer = std::min(settings.largestBuffer, kInt32.max());
  return settings;
}

void keepGapsOf(const FilePart& part, const std::string& path, Gaps& gaps) {
  std::erase_if(gaps.found, [&](const Gap& gap) {
    return gap.file == path && gap.kind != GapKind::Branch && !part.needs({gap.line, gap.line});
  });
  gaps.functions = gaps.kernels = {};
}

}  // namespace

struct FileAnalyzer::State {
  ParseOptions options;
  ProjectIndex project;
  Installation installation;
  Preambles preambles;
  std::optional<CompileDatabase> database;
  std::optional<std::string> lastSetup;  ///< As the last fingerprint describes it.
  /// By the installed folders, since those decide what may be read.
  std::map<std::vector<std::string>, llvm::IntrusiveRefCntPtr<FileSnapshot>> snapshots;

  llvm::IntrusiveRefCntPtr<FileSnapshot> snapshotFor(const Setup& setup) {
    if (!options.keepsSnapshot) snapshots.clear();
    auto& snapshot = snapshots[setup.installation.includeDirs(Language::Cxx)];
    if (!snapshot) snapshot = llvm::makeIntrusiveRefCnt<FileSnapshot>();
    return snapshot;
  }

  Setup setupFor(const std::string& path) const {
    Setup setup{.mainFile = path, .installation = installation};
    if (database) setup.flags = database->flagsFor(path);
    llvm::SmallString<256> here;
    std::ignore = llvm::sys::fs::current_path(here);
    setup.flags.read(options.flags, here);
    setup.installation.adopt(setup.flags, options.root);
    setup.installation.trust();
    return setup;
  }

  Setup setupFor(const std::string& path, const std::string& text) const {
    Setup setup = setupFor(path);
    setup.language = setup.flags.language ? *setup.flags.language : detectLanguage(path, text);
    return setup;
  }
};

FileAnalyzer::FileAnalyzer(std::unique_ptr<State> state) : state_(std::move(state)) {}
FileAnalyzer::~FileAnalyzer() = default;

llvm::Expected<std::unique_ptr<FileAnalyzer>> FileAnalyzer::create(const ParseOptions& options) {
  auto state = std::make_unique<State>(State{options, ProjectIndex(options.root),
                                             Installation::find(options.root),
                                             Preambles(options.preambleFolder)});
  if (options.buildFolder) {
    auto database = CompileDatabase::load(*options.buildFolder);
    if (!database) return database.takeError();
    state->database = std::move(*database);
  }
  return std::unique_ptr<FileAnalyzer>(new FileAnalyzer(std::move(state)));
}

std::string FileAnalyzer::fingerprint(const std::string& path,
                                      const std::vector<std::string>& searched) const {
  // Only a compile database sets files apart.
  if (state_->database || !state_->lastSetup) {
    const Setup setup = state_->setupFor(path);
    state_->lastSetup = setup.flags.describe() +
                        llvm::join(setup.installation.includeDirs(Language::Cxx), "\n") +
                        std::to_string(setup.installation.toolkitVersion().value_or(0));
  }
  std::string text = *state_->lastSetup;
  for (const std::string& name : searched)
    text += "\n" + llvm::join(state_->project.filesNamed(name), "\n");
  return text;
}

Flags FileAnalyzer::flagsFor(const std::string& path) const { return state_->setupFor(path).flags; }

llvm::Error FileAnalyzer::inspect(const std::string& path, unsigned line, Inspector use) {
  llvm::Expected<std::string> text = readFile(path, kMostSourceMebibytes);
  if (!text) return inFile(path, text.takeError());
  Setup setup = state_->setupFor(path, *text);
  Accesses accesses;
  std::vector<clang::Token> tokens;
  return parse({std::move(setup), *text, !state_->database, state_->project, state_->preambles,
                accesses, /*readsAllBranches=*/false, &tokens, line},
               [&](clang::ASTContext& context, const Variant&) { use(context, tokens); })
      .takeError();
}

AnalyzedFile FileAnalyzer::analyze(const std::string& path, const Settings& settings,
                                   std::optional<std::string_view> content, const Focus& focus,
                                   const FilePart& part) {
  AnalyzedFile result;
  result.dependencies.read = {path};
  llvm::Expected<std::string> text =
      content ? std::string(*content) : readFile(path, kMostSourceMebibytes);
  if (!text) {
    result.unit.report.file = failedFile(path, llvm::toString(text.takeError()));
    return result;
  }
  if (isShaderFile(path) || isUnreadHostFile(path)) {
    strings::EmbeddedKernels unread;
    unread.addUnread(path, 1,
                     isShaderFile(path)
                         ? "is a shader, which is not analyzed"
                         : "may hold kernels in strings, but its language is not read");
    result.unit.report.file = {.path = path, .gaps = unread.gaps, .kernelsSeen = 1};
    return result;
  }
  Setup setup = state_->setupFor(path, *text);
  setup.snapshot = state_->snapshotFor(setup);
  setup.describedMethods = methodsInDescriptions(settings);
  // A first look must be quick, so it makes do with the stand-in for the C++ library.
  if (!focus.empty() && setup.installation.torchDirs.empty())
    for (const std::string& folder : setup.installation.cxxLibraryDirs(Language::Cxx))
      std::erase(setup.installation.systemDirs, folder);
  Accesses accesses{.read = {path}};
  Effort effort{.describesCalls = focus.empty(), .isOfPart = !part.isWhole()};
  auto gaps = parse({setup, *text, !state_->database, state_->project, state_->preambles, accesses,
                     /*readsAllBranches=*/focus.empty() && !settings.isContext, nullptr,
                     focus.empty() ? 0 : focus.front().first, part.reads,
                     [&] { return effort.allowsAnotherPass(); }},
                    [&](clang::ASTContext& context, const Variant& variant) {
                      if (variant.isFirst && variant.mayHaveOthers) effort.repeats.emplace();
                      const Focus& ofPass = variant.isFirst ? focus : variant.lines;
                      addPass(analyzeAst(context, forTarget(settings, accesses), effort,
                                         part.isWhole() ? ofPass : part.starts),
                              variant, result.unit);
                    });
  result.unit.report.file.path = result.unit.fragment.path = path;
  if (gaps) {
    if (!part.isWhole()) keepGapsOf(part, path, *gaps);
    accountFor(*gaps, result.unit.report.file);
    addEmbeddedKernels(strings::findEmbeddedInC(path, *text),
                       {std::move(setup), *text, /*mayGuessFlags=*/true, state_->project,
                        state_->preambles, accesses},
                       settings, result.unit);
  } else {
    result.unit.report.file = failedFile(path, llvm::toString(gaps.takeError()));
  }
  result.dependencies = {{accesses.read.begin(), accesses.read.end()},
                         {accesses.missed.begin(), accesses.missed.end()},
                         {accesses.searched.begin(), accesses.searched.end()},
                         {accesses.precompiled.begin(), accesses.precompiled.end()}};
  return result;
}

}  // namespace widthlint
