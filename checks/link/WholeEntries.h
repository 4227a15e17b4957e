#pragma once

// The link step from the top down, for `limits`. The first failure of an entry point is the first
// of everything that it runs, so each callee's open sinks are spliced into its callers until the
// entry is one program.

#include "checks/link/Callees.h"
#include "llvm/ADT/SetVector.h"

namespace widthlint {

struct WholeEntry {
  Body body;
  std::vector<Gap> gaps;  ///< In any function that it runs, and the calls that were not linked.
  llvm::SetVector<const Function*> parts;  ///< What the body is made of.
  std::set<const Fragment*> files;
  bool computes = false;
};

class WholeEntries {
 public:
  /// The fragments must have been made with `Settings::keepsEntriesWhole`.
  WholeEntries(std::span<const Fragment* const> files, Project& project);

  /// The functions of the files that nothing else in them answers for.
  std::vector<Definition> entryPoints();
  const WholeEntry& link(Definition function);

 private:
  std::vector<Definition> calleesOf(const CallSite& call, const Fragment& home);
  void addBindings(const Fragment& file);

  std::span<const Fragment* const> files_;
  Project& project_;
  Callees callees_{project_};
  std::set<const Fragment*> withBindings_;
  /// By their names in Python: the symbol of a function, and the file that binds it.
  std::multimap<std::string, std::pair<std::string, const Fragment*>> bindings_;
  std::multimap<std::string, Definition> boundInOwnFile_;
  std::map<const Function*, WholeEntry> linked_;
  std::set<const Function*> open_;
};

}  // namespace widthlint
