#pragma once

// What a change can reach through the source of C and C++ files: the declarations of a file that
// use, at any depth, a name whose visible declarations differ between the two sides. What it
// reaches through calls between files is for the link step to say; see LinkFacts.h.

#include "driver/gate/impact/Includes.h"
#include "driver/gate/impact/NameUsers.h"
#include "driver/parse/FilePart.h"

namespace widthlint {

class Reach {
 public:
  /// One file that is analyzed by itself. It has no path on the side that lacks it.
  struct Unit {
    BySide<std::optional<std::string>> path;
    BySide<std::vector<std::string>> forcedIncludes;
    bool isWhole = false;  ///< Something besides the sources has changed for it.
  };
  using Parts = std::map<std::string, FilePart>;

  Reach(Scans& scans, const std::string& top, const std::vector<Unit>& units);

  /// The files that have something to judge, with those parts.
  Parts parts(Side side);

  /// Takes in the declarations at a line, and their callers in that file, on both sides.
  void addLine(Side side, const std::string& path, unsigned line);
  /// Takes in whatever uses the name, in any file.
  void addUsersOf(llvm::StringRef name) { changedNames_.insert(name); }
  /// Takes in what uses the name in the files that share no header with `path` that declares it.
  void addStrangersTo(llvm::StringRef name, Side side, const std::string& path);

 private:
  struct File {
    Unit unit;
    BySide<const Scan*> scan;
    BySide<std::vector<const Scan*>> visible;
    std::set<size_t> added;  ///< The hashes of declarations.

    bool sees(Side side, const Scan* other) const {
      return std::ranges::binary_search(visible[side], other);
    }
  };
  class Closure;

  bool movesItsIncludes(const File& file);
  void addDifferences(const File& file, Side side, Closure& closure);
  std::optional<FilePart> partOf(const File& file, Side side);

  BySide<std::unique_ptr<Includes>> includes_;
  std::vector<File> files_;
  BySide<std::map<const Scan*, File*>> byScan_;
  Scans& scans_;
  std::optional<NameUsers> users_;
  llvm::StringSet<> changedNames_;
};

}  // namespace widthlint
