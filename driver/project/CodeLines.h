#pragma once

// An edit to comments or blank lines changes no result, but it moves the lines and byte offsets
// that results name. These tables say whether an edit was of that kind, and where the code went.

#include <map>

#include "checks/link/Fragment.h"
#include "driver/report/Paths.h"
#include "llvm/ADT/StringRef.h"

namespace widthlint {

/// The lines of a file that hold tokens, each from its start to the end of its last token.
struct CodeLines {
  struct Line {
    uint32_t number = 0;
    uint32_t offset = 0;
    uint32_t length = 0;
    uint32_t gapBefore = 0;  ///< A hash of the comments and blanks since the line before.
  };

  /// Equal for two texts if they have the same lines of code.
  std::string digest;
  std::vector<Line> lines;  ///< The last one is empty, and stands for the end of the file.

  /// Nothing for a file whose comments or line numbers may mean something.
  static std::optional<CodeLines> of(llvm::StringRef path, llvm::StringRef text);

  std::string encode() const;
  static CodeLines decode(llvm::StringRef bytes);
};

/// Carries positions from older texts of some files to their present ones.
class MovedCode : public Relocation {
 public:
  void add(const std::string& path, CodeLines before, CodeLines now);
  bool empty() const { return files_.empty(); }

  /// A position lay among the changed comments, so only a new analysis can tell where it belongs.
  bool hasFailed() const { return hasFailed_; }

  void move(Site& site) override;
  void move(Gap& gap) override;
  void move(Edit& edit) override;
  void move(std::string& text) override;

 private:
  struct File {
    CodeLines before;
    CodeLines now;

    std::optional<unsigned> lineOf(unsigned old) const;
  };

  const File* find(std::string path);
  void moveLine(const File& file, unsigned& line);
  /// A name without a folder can only be followed if it is that of `home`.
  void movePlaces(std::string& text, std::optional<llvm::StringRef> home);

  std::map<std::string, File> files_;  ///< By their real paths.
  std::set<std::string> names_;
  RealPaths realPaths_;
  bool hasFailed_ = false;
};

}  // namespace widthlint
