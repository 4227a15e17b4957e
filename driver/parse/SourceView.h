#pragma once

#include <map>
#include <set>

#include "driver/parse/Installation.h"
#include "driver/parse/ProjectIndex.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace widthlint {

struct StandIn;

/// Include folders that exist only in a SourceView.
namespace folders {
constexpr llvm::StringLiteral kVirtual = "/<widthlint>";
constexpr llvm::StringLiteral kBuiltIn = "/<widthlint>/built-in";     ///< The stand-ins themselves.
constexpr llvm::StringLiteral kQuoted = "/<widthlint>/quoted";        ///< Project files, for "x.h".
constexpr llvm::StringLiteral kAngled = "/<widthlint>/angled";        ///< Project files, for <x.h>.
constexpr llvm::StringLiteral kPreferred = "/<widthlint>/preferred";  ///< Before real headers.
constexpr llvm::StringLiteral kFallback = "/<widthlint>/fallback";    ///< After real headers.
constexpr llvm::StringLiteral kPreamble = "/<widthlint>/built-in/preamble.pch";
}  // namespace folders

std::string includeLine(llvm::StringRef path);

/// How one file is to be read.
struct Setup {
  std::string mainFile;
  Language language = Language::Cxx;
  Flags flags;
  Installation installation;
  bool hidesTorch = false;     ///< The installed PyTorch's headers read as empty.
  bool hidesStandIns = false;  ///< So do the large stand-ins. Both are for choosing a preamble.
  bool hasPreamble = false;
  bool hidesCxxLibrary = false;  ///< Its stand-in serves; see StandardLibrary.h.
  bool isInString = false;       ///< The text is a mirror; see checks/frontend/strings/Literals.h.
  std::vector<std::pair<size_t, std::string>> insertions;  ///< Tokens, by their offset in it.
  std::set<std::string> describedMethods;  ///< Pruning must keep these for the analysis.
  /// Null to read the files anew.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> snapshot = nullptr;
};

/// What was asked of the disk.
struct Accesses {
  std::set<std::string> read;
  std::set<std::string> missed;
  std::set<std::string> searched;
  std::map<std::string, std::string> precompiled;  ///< With their digests.
};

/// The headers that were asked for and read as empty, since a preamble is to hold them.
struct HiddenHeaders {
  std::set<std::string> ofTorch;  ///< As spelled.
  std::set<std::string> standIns;

  bool empty() const { return ofTorch.empty() && standIns.empty(); }
};

/// The files as Clang sees them: the disk, and virtual include folders whose one-line files
/// forward to a stand-in or to the project file that fits the name best.
class SourceView : public llvm::vfs::ProxyFileSystem {
 public:
  SourceView(Setup setup, const ProjectIndex& project, Accesses& accesses);

  /// `content` must outlive the view and end before a NUL byte.
  void addFile(llvm::StringRef path, llvm::StringRef content);

  /// Headers, as spelled, for which only a sketch was at hand.
  const std::set<std::string>& sketchedHeaders() const { return sketchedHeaders_; }

  const HiddenHeaders& hiddenHeaders() const { return hidden_; }

  /// Whether a header was asked for that only the hidden C++ library has.
  bool lacksCxxHeader() const { return lacksCxxHeader_; }

  /// Names the file whose includes are being looked up.
  void setIncluder(llvm::StringRef path) { includer_ = path; }

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;

 private:
  bool isThirdParty(llvm::StringRef spelling);
  bool isInAny(llvm::ArrayRef<std::string> dirs, llvm::StringRef spelling);
  std::optional<std::string> generate(llvm::StringRef spelling);
  std::optional<std::string> forwardToProject(llvm::StringRef spelling, bool quoted);
  std::optional<std::string> forwardToStandIn(llvm::StringRef spelling, bool preferred);
  std::string includeStandIn(llvm::StringRef file);
  std::optional<std::string> forwarder(llvm::StringRef path);

  Setup setup_;
  std::vector<std::string> installedDirs_ = setup_.installation.includeDirs(setup_.language);
  const ProjectIndex& project_;
  Accesses& accesses_;
  std::string includer_;
  llvm::vfs::InMemoryFileSystem memory_;
  std::set<std::string> inMemory_;
  std::set<std::string> sketchedHeaders_;
  HiddenHeaders hidden_;
  bool lacksCxxHeader_ = false;
  std::set<const StandIn*> superseded_;  ///< Some of their real headers were read.
};

}  // namespace widthlint
