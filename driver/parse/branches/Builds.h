#pragma once

#include <deque>
#include <set>

#include "driver/parse/branches/Directives.h"
#include "driver/parse/branches/Switches.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

namespace widthlint {

/// What the flags, the compiler and third-party headers say of macros.
struct Environment {
  /// The text of a `#define` after that word. Nothing if they do not define the name.
  llvm::function_ref<std::optional<std::string>(llvm::StringRef name)> definitionOf;
  std::set<std::string, std::less<>> decided;  ///< Named by `-D` or `-U`.
  const clang::LangOptions& language;
};

/// The builds that a file can have: which macros they may set, and which branches each then takes.
class Builds {
 public:
  struct Outcome {
    llvm::BitVector taken;  ///< By branch.
    unsigned errors = 0;    ///< How many `#error` directives it meets,
    unsigned errorsInMainFile = 0;
  };

  struct Solutions {
    std::vector<Switches> found;  ///< Each sets as few macros as can be.
    bool areAll = false;          ///< If none was found, no build has the branch.
  };

  /// It follows the branches of the main file, and those of headers that are `wanted`.
  Builds(const Directives& directives, const Environment& environment, std::vector<int> wanted);

  const Outcome& outcomeOf(const Switches& switches);

  /// Builds that take the branch, and that no `#error` of the main file refuses.
  Solutions solve(int branch);

  /// Whether one `#if` tests both macros. They are then likely alternatives, such as two vendors.
  bool areTestedTogether(llvm::StringRef one, llvm::StringRef other) const;

 private:
  using Names = llvm::SetVector<llvm::StringRef>;

  /// What decides whether some branches are taken.
  struct Causes {
    Names names;
    llvm::DenseSet<int> branches;
    bool onlyCompare = true;  ///< Trying the constants that they name then tries everything.
  };

  struct Name {
    std::vector<const Directive*> definitions;  ///< In the project.
    const Macro* external = nullptr;
    llvm::DenseSet<int> tests;  ///< The first branches of the `#if` directives that name it.
    std::set<int64_t> constants;
    bool isValue = false;
    bool isCalled = false;
    std::vector<Switch> choices;
  };

  Causes causesOf(std::vector<int> branches, const Environment* environment = nullptr);
  void readExternal(llvm::StringRef name, const Environment& environment);
  void readCondition(const Branch& branch);
  bool isFree(llvm::StringRef name, const Environment& environment) const;
  void listChoices(llvm::StringRef name);
  bool search(int branch, llvm::ArrayRef<llvm::StringRef> names, size_t count, Switches& switches,
              std::vector<Switches>& found);
  Outcome run(const Switches& switches, bool learnsCalls);

  const Directives& directives_;
  llvm::DenseMap<llvm::StringRef, Name> names_;
  std::vector<const Directive*> relevant_;
  llvm::BitVector callResults_;  ///< By branch: what makes its condition come out as it did.
  std::deque<std::string> externalTexts_;
  std::deque<Macro> externals_;
  std::map<Switches, Outcome> outcomes_;
  size_t trialsLeft_ = 0;
};

}  // namespace widthlint
