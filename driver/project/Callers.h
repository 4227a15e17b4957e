#pragma once

#include <set>

#include "checks/summary/Summary.h"
#include "driver/project/Discovery.h"
#include "driver/report/Report.h"

namespace widthlint {

/// Decides which functions are judged by their callers in other files. Only a function that has a
/// finding is looked at, and only if every source that names it was seen to call it. The answers
/// do not depend on which part of the sources a run reports on.
class CallerIndex {
 public:
  using Callers = decltype(Linkage::callers);

  /// Takes what the analysis of a file found. Paths are absolute.
  void add(const std::string& path, Linkage found);
  const Linkage& foundIn(const std::string& path) { return found_[path]; }
  /// Marks the functions behind the findings of an added file.
  void ask(const Report& part);

  /// The sources that name a marked function, and that were not added yet.
  std::vector<const SourceFile*> missingSources(const std::vector<SourceFile>& sources);

  /// By file, the summaries with which to analyze it again. `sources` are the same as above.
  std::map<std::string, Callers> answer(const std::vector<SourceFile>& sources);

 private:
  struct Question {
    std::string file;
    std::string callee;
    std::set<std::string> inputs;  ///< The names in the findings' chains.
  };

  void scan(const std::vector<SourceFile>& sources);
  std::vector<std::string> summariesFor(const Question& question);

  std::map<std::string, Linkage> found_;
  std::vector<Question> questions_;
  /// By a function's plain name, the sources whose text has it. Filled on first need.
  std::optional<std::map<std::string, std::vector<const SourceFile*>, std::less<>>> mentions_;
};

std::string digestOfCallers(const CallerIndex::Callers& callers);

}  // namespace widthlint
