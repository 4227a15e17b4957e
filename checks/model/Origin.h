#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace widthlint {

/// A piece of source. Lines and byte columns count from 1; the end is one past the last byte.
struct Site {
  std::string file;  ///< Absolute, until a report is written.
  unsigned line = 0;
  unsigned column = 0;
  unsigned endLine = 0;
  unsigned endColumn = 0;

  friend auto operator<=>(const Site&, const Site&) = default;
};

/// Files may disagree on where an expression ends, as when a macro differs between them.
inline Site startOf(const Site& site) { return {site.file, site.line, site.column}; }

inline bool encloses(const Site& outer, const Site& inner) {
  return outer.file == inner.file &&
         std::pair(outer.line, outer.column) <= std::pair(inner.line, inner.column) &&
         std::pair(inner.endLine, inner.endColumn) <= std::pair(outer.endLine, outer.endColumn);
}

struct LineRange {
  unsigned first = 0;
  unsigned last = 0;
};

/// Lines of a main file, such as those of an edit. An analysis then starts only from the functions
/// there and from their callers. Empty for the whole file.
using Focus = std::vector<LineRange>;

/// A front end's handle for an expression or declaration. Equal handles mean the same piece of
/// source, though one piece may have a handle per template instantiation.
using OriginId = uint32_t;
constexpr OriginId kNoOrigin = 0;

struct Origin {
  Site site;
  std::string text;         ///< The source, on one line.
  std::string function;     ///< The function that contains it, or empty.
  bool thirdParty = false;  ///< In a system header or a stand-in, where users cannot change it.
  /// The project's macro or type alias that spells it, if one does, and that definition's text.
  Site definition;
  std::string definitionText;
};

/// Describes origins on demand: few of them ever reach a report.
class OriginTable {
 public:
  virtual ~OriginTable() = default;
  virtual Origin describe(OriginId origin) const = 0;
};

}  // namespace widthlint
