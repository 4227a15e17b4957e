#pragma once

#include "checks/model/Finding.h"
#include "driver/editor/Job.h"
#include "driver/editor/Positions.h"

namespace widthlint {

/// What an editor is shown of one document, in the protocol's terms.
struct Presentation {
  llvm::json::Array diagnostics;
  llvm::json::Array actions;  ///< Quick fixes; each names its diagnostic.
};

/// For a document whose analysis gave nothing at all.
Presentation presentFailure(const std::string& reason);

class Presenter {
 public:
  /// `path` is how findings name the job's document.
  Presenter(const Job& job, std::string path);

  /// The document's text, or that of another file.
  const std::string& textOf(const std::string& file);

  Presentation present(const UnitReport& report);

 private:
  bool isDocument(const std::string& file) const;
  std::string uriOf(const std::string& file) const;
  llvm::json::Value rangeOf(const Site& site);
  llvm::json::Value relatedLocation(const Site& site, const std::string& message);
  const Site* placeInDocument(const Finding& finding) const;
  llvm::json::Value diagnosticOf(const Finding& finding, const Site& place);
  llvm::json::Value actionOf(const std::string& title, const Fix& fix, bool isPreferred,
                             const llvm::json::Value& diagnostic);

  const Job& job_;
  std::string path_;
  Encoding encoding_;
  std::map<std::string, std::string> texts_;
};

}  // namespace widthlint
