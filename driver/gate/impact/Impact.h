#pragma once

// Finds what a change can affect, so that a gate judges no more. The sources say what it reaches
// within each file (Reach.h, Imports.h). Those parts are analyzed on both sides, and where their
// facts for the link step differ (LinkFacts.h), the callers or callees are taken in, until nothing
// is added.

#include "driver/gate/impact/LinkFacts.h"
#include "driver/gate/impact/Reach.h"
#include "driver/project/Configurations.h"
#include "driver/project/LinkedProject.h"

namespace widthlint {

class Impact {
 public:
  using Parts = Reach::Parts;

  /// `options` must have a cache, which keeps what is analyzed here for the run that follows.
  Impact(ProjectOptions options, std::string top, Scans& scans)
      : options_(std::move(options)), top_(std::move(top)), scans_(scans) {}

  llvm::Error find();

  /// The files to judge, by absolute path, whether or not the run's paths hold them.
  Parts parts(Side side);

  /// Takes in the code at a line of the later side, so that the earlier side shows its old faults.
  void addLine(const std::string& path, unsigned line);

  /// Where the file was. Nothing for a new one.
  std::optional<std::string> earlierPathOf(const std::string& path) const;

 private:
  struct Revision {
    Configurations configurations;
    std::map<std::string, SourceFile> sources;  ///< With all Python files.
    std::set<std::string> judged;               ///< Those that a full run reports on.
  };

  bool mayAffectAnything();
  llvm::Error discover(Side side);
  void findMoves();
  llvm::Expected<std::string> settingsOf(Side side, const std::optional<std::string>& path,
                                         Analyses& analyses,
                                         std::vector<std::string>& forcedIncludes);
  llvm::Error compareSettings();
  void addModules();
  llvm::Error followLinks();
  llvm::Expected<LinkFacts> factsOf(Side side, const Parts& parts);
  void addUnfollowed(const BySide<LinkFacts>& facts);
  void link(Side side, const Parts& parts, llvm::function_ref<void(LinkedProject&)> ask);
  Reach& reach();

  ProjectOptions options_;
  std::string top_;
  Scans& scans_;
  BySide<Revision> sides_;
  std::map<std::string, std::string> moves_;  ///< From the later path to the earlier.
  std::vector<Reach::Unit> units_;
  std::optional<Reach> reach_;
  std::set<std::string> modules_;       ///< Python files to judge.
  std::set<std::string> plainModules_;  ///< Those that matter only as callers.
};

/// `ProjectOptions::parts` lists only the files that are judged in part.
Impact::Parts withoutWholeFiles(Impact::Parts parts);

}  // namespace widthlint
