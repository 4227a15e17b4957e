#pragma once

// What the link step would take from some files for judging others, without positions or names of
// variables. Where the facts of two revisions differ, the change reaches across files.

#include <set>

#include "driver/project/FileResult.h"

namespace widthlint {

/// Values, and the conditions that hold with them, as hashes of their structure.
struct Fact {
  size_t values = 0;
  std::set<size_t> conditions;

  friend auto operator<=>(const Fact&, const Fact&) = default;
};

struct LinkFacts {
  using BySymbol = std::map<std::string, std::set<Fact>>;

  BySymbol uses;     ///< The calls, bindings and escapes of other files' functions.
  BySymbol outputs;  ///< What a function gives its callers.
  BySymbol checks;   ///< What holds once it returns.
  BySymbol sizes;    ///< One for each input that it uses as a size.
  BySymbol layouts;  ///< By plain name: how the arguments of a linked function are laid out.
  std::map<std::string, std::set<std::string>> filesByLayout;
  std::map<std::string, std::set<std::string>> callees;  ///< Of the functions that have a symbol.
  /// What is called on the way on from a call of the symbol, and so may rely on its checks.
  std::map<std::string, std::set<std::string>> laterCalls;
  std::set<Site> followed;  ///< The functions that were expanded.

  void add(const std::string& path, const FileResult& file, bool isTest);
};

/// The symbols with a fact that `before` lacks, unless it only has more conditions than one there.
std::set<std::string> weakened(const LinkFacts::BySymbol& before, const LinkFacts::BySymbol& after);

}  // namespace widthlint
