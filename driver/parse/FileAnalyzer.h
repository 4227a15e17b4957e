#pragma once

// Gets a usable Clang AST from a kernel file with no set-up: often there is no compile database, no
// CUDA Toolkit and no framework headers. It guesses the flags, finds the project's headers, puts
// stand-ins in the place of missing libraries, and recovers from unknown names. Code that it still
// cannot read is recorded as a gap, so that it is never reported as clean.

#include <memory>

#include "checks/engine/AnalyzeAst.h"
#include "driver/parse/FilePart.h"
#include "driver/parse/Flags.h"
#include "llvm/Support/Error.h"

namespace clang {
class Token;
}

namespace widthlint {

struct ParseOptions {
  std::string root;                        ///< The project's top folder, absolute.
  std::optional<std::string> buildFolder;  ///< Holds compile_commands.json, or is that file.
  std::vector<std::string> flags;          ///< Compiler flags for every file.
  /// Keeps precompiled preambles, which are written atomically and may be deleted at any time.
  /// Without it, they last only as long as the FileAnalyzer.
  std::optional<std::string> preambleFolder;
  /// Each header is then read from disk once, and later edits are not seen.
  bool keepsSnapshot = false;
};

/// What a result depends on, besides the settings and FileAnalyzer::fingerprint().
struct Dependencies {
  std::vector<std::string> read;      ///< Absolute paths, the source file included.
  std::vector<std::string> missed;    ///< Absolute paths that were tried and did not exist.
  std::vector<std::string> searched;  ///< File names that were looked for all over the project.
  /// Those that were read through a preamble, which knows the digest of each.
  std::vector<std::pair<std::string, std::string>> precompiled;
};

struct AnalyzedFile {
  UnitAnalysis unit;  ///< Its paths are absolute.
  Dependencies dependencies;
};

/// Takes CUDA, HIP, OpenCL, C and C++ files from their names to their fragments. Create it once,
/// before forking; each process may then analyze any number of files, one at a time.
class FileAnalyzer {
 public:
  /// Lists the project's headers and reads the compile database. Fails if that is unreadable.
  static llvm::Expected<std::unique_ptr<FileAnalyzer>> create(const ParseOptions& options);
  ~FileAnalyzer();

  /// Changes whenever the flags of `path`, the installed toolkits, or the project files that bear
  /// the `searched` names change. Parses nothing.
  std::string fingerprint(const std::string& path, const std::vector<std::string>& searched) const;

  Flags flagsFor(const std::string& path) const;

  /// `path` is absolute. `content`, if given, stands in for what is on disk. With a `focus` the
  /// result is a quick first look; that of a `part` is what the whole file would give for it.
  AnalyzedFile analyze(const std::string& path, const Settings& settings,
                       std::optional<std::string_view> content = std::nullopt,
                       const Focus& focus = {}, const FilePart& part = {});

  /// Reads the file as `analyze` does, and hands over its AST and the project's tokens in it.
  /// The branch of an `#if` that holds `line` is switched on; 0 asks for none.
  using Inspector = llvm::function_ref<void(clang::ASTContext&, llvm::ArrayRef<clang::Token>)>;
  llvm::Error inspect(const std::string& path, unsigned line, Inspector use);

 private:
  struct State;
  explicit FileAnalyzer(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace widthlint
