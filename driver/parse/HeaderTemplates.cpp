#include "driver/parse/HeaderTemplates.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Regex.h"

namespace widthlint {

std::string headerFromTemplate(llvm::StringRef text) {
  // A directive of the build, or a line that it fills in as a whole; or a placeholder, with its
  // name.
  static const llvm::Regex kForBuild(
      R"(^[[:blank:]]*(#[[:blank:]]*(cmake|meson)define.*|@[A-Za-z0-9_]+@[[:space:]]*)$|@([A-Za-z0-9_]+)@|\$\{([A-Za-z0-9_]+)})",
      llvm::Regex::Newline);
  std::string header = text.str();
  for (llvm::StringRef rest = text; !rest.empty();) {
    llvm::StringRef line;
    std::tie(line, rest) = rest.split('\n');
    line = line.rtrim('\r');
    for (llvm::SmallVector<llvm::StringRef> match; kForBuild.match(line, &match);
         line = line.drop_front(match[0].end() - line.begin())) {
      const llvm::StringRef name = match[3].empty() ? match[4] : match[3];
      header.replace(match[0].begin() - text.begin(), match[0].size(),
                     name.empty() ? std::string(match[0].size(), ' ')
                                  : std::string(match[0].size() - name.size(), '_') + name.str());
    }
  }
  return header;
}

}  // namespace widthlint
