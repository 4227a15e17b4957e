#pragma once

// Starts each pass over one file with the cheapest libraries that serve it: the stand-in for the
// C++ library before the installed one (StandardLibrary.h), and a preamble where there is one
// (Preamble.h). What the preprocessor or the parser meets moves the file on, and never back.

#include "driver/parse/Parse.h"
#include "driver/parse/Pass.h"

namespace widthlint {

class PassSequence {
 public:
  /// Changes the request's `setup` as it goes.
  explicit PassSequence(ParseRequest& request);

  /// Replaces the current pass with one that is ready to parse.
  llvm::Error restart(const Switches& switches);
  Pass& current() const { return *pass_; }
  /// For a pass in which Clang crashed.
  void leakCurrent();

  /// Takes the installed C++ library from now on. False if that changes nothing.
  bool showCxxLibrary();

  /// Takes the whole preamble from now on, if what was parsed measures a class that the pruned one
  /// has shrunk. The pass must then be restarted.
  bool restoreMeasuredClasses();

  /// Those that the current preamble declares, as a summary of DeclaredNames.
  llvm::StringRef precompiledNames() const { return preamble_ ? preamble_->names : ""; }

 private:
  bool hasCxxLibrary() const;
  std::optional<std::string> preambleSource() const;
  llvm::Error choosePreamble();
  void makePreamble(NameFilter wanted);
  void use(std::shared_ptr<const Preamble> preamble);
  llvm::Error preprocess(const Switches& switches);
  void adaptTo(const Survey& survey);

  ParseRequest& request_;
  Setup& setup_ = request_.setup;
  HiddenHeaders hidden_;
  bool hasChanged_ = false;  ///< The libraries are no longer those of the current pass.
  std::shared_ptr<const Preamble> preamble_;
  std::unique_ptr<Pass> pass_;  ///< It reads from the preamble, and so must go first.
};

}  // namespace widthlint
