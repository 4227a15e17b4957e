#pragma once

// What the link step makes of some files follows from those files and from the answers to its
// queries, such as "who calls `scale`?". So the queries are logged with a digest of each answer. If
// a later run gets the same answers, the earlier result stands, as with a build system's traces.

#include "driver/project/Analyses.h"
#include "llvm/ADT/StringSet.h"

namespace widthlint {

class QueryLog : public Project {
 public:
  QueryLog(llvm::ArrayRef<const Fragment*> linked, Project& project, Analyses& analyses)
      : project_(project), analyses_(analyses) {
    digestOfLinked_ = digestOf({.fragments = linked.vec()});
  }

  const std::string& digestOfLinked() const { return digestOfLinked_; }
  const std::vector<std::string>& lines() const { return lines_; }
  /// False if a worker failed, which it may not do next time.
  bool isRepeatable() const { return isRepeatable_; }

  /// Asks another run's queries, up to the first with a new answer. So it reads no file that
  /// linking would not have read. True if all answers are as before.
  bool replay(const std::vector<std::string>& lines);

  /// The linked files and then those in the answers are numbered as they are met.
  size_t numberOf(const Fragment& file);
  const Fragment& fileAt(size_t number) const { return *files_[number]; }

  Files callersOf(const Function& function, const Fragment& home) override;
  Files definersOf(const std::string& name, const Fragment& user, bool mayLeave) override;
  Files pythonUsersOf(const std::string& name, const Fragment& home) override;
  Files includersOf(const std::string& name, const Fragment& home,
                    llvm::function_ref<bool(const Fragment&)> isEnough) override;
  bool readsOnDemand() const override { return project_.readsOnDemand(); }
  void decide(std::span<Task> tasks) override;

 private:
  enum class Kind : char { Callers = 'c', Definers = 'd', PythonUsers = 'p', Includers = 'i' };
  struct Query {
    Kind kind;
    bool flag;  ///< `isDeclaredInHeader`, `mayLeave`, or that there is an `isEnough`.
    const Fragment& home;
    const std::string& name;
  };

  /// Also gives the query's line.
  std::pair<Files, std::string> ask(Query query,
                                    llvm::function_ref<bool(const Fragment&)> isEnough);
  Files log(Query query, llvm::function_ref<bool(const Fragment&)> isEnough = nullptr);
  std::string digestOf(const Files& files);

  Project& project_;
  Analyses& analyses_;
  std::vector<const Fragment*> files_;
  llvm::DenseMap<const Fragment*, size_t> numbers_;
  std::string digestOfLinked_;
  std::vector<std::string> lines_;
  llvm::StringSet<> logged_;
  bool isRepeatable_ = true;
};

}  // namespace widthlint
