#pragma once

// The declarations of the files of two revisions. A file that is the same in both is read once.

#include <array>
#include <set>

#include "checks/config/SourceTree.h"
#include "driver/gate/impact/Declarations.h"

namespace widthlint {

enum class Side { Before, After };
inline constexpr std::array kSides{Side::Before, Side::After};
inline Side opposite(Side side) { return side == Side::Before ? Side::After : Side::Before; }

template <typename Item>
struct BySide {
  Item before{};
  Item after{};

  Item& operator[](Side side) { return side == Side::Before ? before : after; }
  const Item& operator[](Side side) const { return side == Side::Before ? before : after; }
};

struct Scan {
  std::string path;  ///< Without links.
  std::string text;
  std::vector<Declaration> declarations;  ///< Their `uses` are sorted, each once.
  size_t hash = 0;                        ///< Equal for texts that differ only in their layout.

  std::vector<SourceToken> tokens() const;
  /// The declarations with a part of the line.
  std::vector<const Declaration*> at(unsigned line) const;
};

class Scans {
 public:
  using Trees = BySide<llvm::IntrusiveRefCntPtr<SourceTree>>;

  /// The absolute paths in `changed` are all that may differ between the trees.
  Scans(Trees trees, std::set<std::string> changed)
      : trees_(std::move(trees)), changed_(std::move(changed)) {}

  const Trees& trees() const { return trees_; }
  const std::set<std::string>& changed() const { return changed_; }

  /// Null if that side has no such file. What cannot be read is one opaque declaration.
  const Scan* at(Side side, const std::string& path);

  /// Whether the file was added, removed, or changed in more than its layout.
  bool differs(const std::string& path);

 private:
  Trees trees_;
  std::set<std::string> changed_;
  BySide<std::map<std::string, const Scan*>> byPath_;
  std::map<std::pair<std::string, Side>, Scan> scans_;
};

/// The declarations of `own` that `others` lack, counting copies.
std::vector<const Declaration*> declarationsNotIn(llvm::ArrayRef<const Scan*> own,
                                                  llvm::ArrayRef<const Scan*> others);

}  // namespace widthlint
