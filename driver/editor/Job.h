#pragma once

#include "checks/model/Origin.h"
#include "llvm/Support/JSON.h"

namespace widthlint {

/// A request to analyze one state of one open document.
struct Job {
  std::string uri;
  std::string path;
  std::string text;
  std::string encoding = "utf-16";
  std::optional<std::string> workspace;    ///< The folder that the editor has open.
  std::optional<std::string> buildFolder;  ///< Where the user says that compile_commands.json is.
  /// Changes when files on disk may have, so that what was learned of the project is dropped.
  int64_t diskRevision = 0;
  /// The edited lines, if only the code around them is to be analyzed.
  std::optional<LineRange> focus;
  std::map<std::string, std::string> unsaved;  ///< The texts of other documents, by their paths.
};

llvm::json::Value toJSON(const Job& job);
bool fromJSON(const llvm::json::Value& json, Job& job, llvm::json::Path path);

}  // namespace widthlint
