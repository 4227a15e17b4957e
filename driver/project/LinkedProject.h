#pragma once

// Answers the link step's questions from a checkout. The run's own files are analyzed as they are
// asked for, and so are a few others: what a run on one file cannot afford to read, it does not
// know, and the link step then assumes the worst.

#include "driver/project/Analyses.h"
#include "driver/project/SourceIndex.h"

namespace widthlint {

class LinkedProject : public Project {
 public:
  struct Sources {
    std::vector<SourceFile> inPaths;  ///< All that the run's paths hold. Sorted, as are the others.
    std::vector<SourceFile>
        named;  ///< Those of them that the run, or one of its shards, reports on.
  };

  LinkedProject(const ProjectOptions& options, Sources sources, ConfigurationOf configurationOf,
                Analyses& analyses)
      : options_(options),
        sources_(std::move(sources)),
        configurationOf_(configurationOf),
        analyses_(analyses) {}

  /// Indexes the checkout ahead of the first question, if the run is all but sure to ask one.
  void prepare() {
    if (!index_ && !namesFiles_ && !options_.skipsLink && !readsOnDemand()) buildIndex();
  }

  /// The fragment of an analyzed file, with what the project knows of it filled in.
  const Fragment* fragmentOf(const SourceFile& source);

  /// Makes a fix safe if no other file minds the signatures that it changes. Else notes those
  /// files.
  void resolveSharedNames(Fix& fix);

  /// A gap for each of the file's `kernelMacros` that no file of the run expands.
  std::vector<Gap> unexpandedKernelsOf(const Fragment& home);

  /// The C and C++ files that may bind a function to this name of Python.
  Files bindersOf(const std::string& name);

  Files callersOf(const Function& function, const Fragment& home) override;
  Files definersOf(const std::string& name, const Fragment& user, bool mayLeave) override;
  Files pythonUsersOf(const std::string& name, const Fragment& home) override;
  Files includersOf(const std::string& name, const Fragment& home,
                    llvm::function_ref<bool(const Fragment&)> isEnough) override;
  bool readsOnDemand() const override { return sources_.named.size() < sources_.inPaths.size(); }
  void decide(std::span<Task> tasks) override { analyses_.decide(tasks); }

 private:
  struct File {
    SourceFile source;
    bool isTest = false;
    bool isInPaths = false;
    bool isNamed = false;
    bool hasBranches = false;
    bool isRest = false;  ///< It stands for what the file before it has outside its `FilePart`.
    size_t bytes = 0;
  };
  using Filter = llvm::function_ref<bool(const File&, SourceIndex::Mention)>;

  void buildIndex();
  const Fragment* fragmentOf(const File& file);
  File describe(const SourceFile& source) const;
  std::vector<const File*> mentioning(const std::string& name, const Fragment& home,
                                      Filter isWanted);
  std::vector<const File*> otherUsersOf(const std::string& name, const SharedName& shared) const;
  Files load(std::vector<const File*> files);

  const ProjectOptions& options_;
  Sources sources_;
  ConfigurationOf configurationOf_;
  Analyses& analyses_;
  std::vector<File> files_;  ///< In the order of the index.
  std::optional<SourceIndex> index_;
  std::set<const File*> readOutside_;
  std::map<std::tuple<std::string, bool, bool>, Files> definers_;
  bool namesFiles_ = options_.namesFiles();
};

}  // namespace widthlint
