#pragma once

#include <vector>

#include "llvm/Support/Error.h"

namespace widthlint {

/// A YAML value that can be read in any order, with aliases and merge keys resolved.
struct YamlNode {
  enum class Kind { Null, Scalar, List, Map };

  Kind kind = Kind::Null;
  std::string place;  ///< "path:line:column".
  std::string text;
  std::vector<YamlNode> keys;    ///< Maps only; distinct scalars.
  std::vector<YamlNode> values;  ///< A list's items, or the value of each key.

  const YamlNode* find(llvm::StringRef key) const;
  llvm::Error error(const llvm::Twine& problem) const;
};

/// Parses a single document. `path` only names it in errors.
llvm::Expected<YamlNode> parseYaml(llvm::StringRef text, llvm::StringRef path);

}  // namespace widthlint
