#include "checks/config/CheckNames.h"
#include "checks/config/Suggestion.h"
#include "checks/model/Catalog.h"
#include "checks/model/EmbeddedFile.h"
#include "driver/cli/Commands.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Format.h"

namespace widthlint {

/// docs/checks/NAME.md.
std::span<const EmbeddedFile> checkPages();

namespace {

namespace cl = llvm::cl;

struct ExplainOptions {
  cl::SubCommand command{"explain", "Describe a check, or list them all."};
  cl::opt<std::string> check{cl::Positional, cl::sub(command), cl::desc("[CHECK]")};
};

}  // namespace

int runExplain(Arguments arguments) {
  static ExplainOptions options;
  if (!parseOptions(arguments)) return kExitTrouble;
  if (options.check.empty()) {
    for (const CheckInfo& check : kChecks)
      llvm::outs() << llvm::left_justify(check.name, 24) << check.summary << '\n';
    return kExitClean;
  }
  for (const EmbeddedFile& page : checkPages()) {
    if (page.name != options.check + ".md" && page.name != "width-" + options.check + ".md")
      continue;
    llvm::outs() << page.content;
    return kExitClean;
  }
  return fail(
      llvm::createStringError(describeUnknown("check", options.check, checksMatching("*"))));
}

}  // namespace widthlint
