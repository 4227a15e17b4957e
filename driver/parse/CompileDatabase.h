#pragma once

#include <map>

#include "driver/parse/Flags.h"
#include "llvm/Support/Error.h"

namespace widthlint {

/// A compile_commands.json. Its commands are only ever read.
class CompileDatabase {
 public:
  /// `path` is the file or its folder.
  static llvm::Expected<CompileDatabase> load(const std::string& path);

  /// The flags of the first command for `file`. A file that has none, such as a header, borrows
  /// them from the nearest file that has.
  Flags flagsFor(const std::string& file) const;

 private:
  struct Command {
    std::string folder;
    std::vector<std::string> arguments;
  };
  std::map<std::string, Command> commands_;
};

}  // namespace widthlint
