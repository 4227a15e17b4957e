#pragma once

#include "clang/Basic/Diagnostic.h"
#include "driver/parse/tokens/Repair.h"

namespace clang {
class Sema;
}

namespace widthlint {

/// Keeps the compiler's errors, which are never printed as such.
class ErrorLog : public clang::DiagnosticConsumer {
 public:
  void watch(const clang::Sema& sema) { sema_ = &sema; }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override;

  /// Adds what the errors say about the tokens of `code`. False if they say nothing new.
  bool correct(const Outline& code, Corrections& corrections) const;

  struct Error {
    clang::SourceLocation place;
    std::string message;
  };

  /// Those in the project's files that may have cost code.
  const std::vector<Error>& inProject() const { return inProject_; }
  bool hasAnyInMainFile() const { return hasAnyInMainFile_; }
  const std::string& lastUnplaced() const { return lastUnplaced_; }
  /// See StandardLibrary.h. No repair may answer the first, since it would hide the cause.
  bool lacksStandardName() const { return lacksStandardName_; }
  bool mayBlameStandIn() const { return mayBlameStandIn_; }
  unsigned count() const { return count_; }

 private:
  const clang::Sema* sema_ = nullptr;
  std::set<clang::SourceLocation> undeclared_;
  std::set<clang::SourceLocation> misread_;
  std::vector<Error> inProject_;
  bool hasAnyInMainFile_ = false;
  bool lacksStandardName_ = false;
  bool mayBlameStandIn_ = false;
  bool isOfLoss_ = false;  ///< The last error may have cost code, so its notes count.
  std::string lastUnplaced_;
  unsigned count_ = 0;
};

}  // namespace widthlint
