#include "checks/config/CheckNames.h"
#include "checks/config/Suggestion.h"
#include "checks/grade/Levels.h"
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
  cl::SubCommand command{"explain",
                         "Describe a check or a reason for a level, or list the checks."};
  cl::opt<std::string> check{cl::Positional, cl::sub(command),
                             cl::desc("[CHECK | REASON | reasons]")};
};

/// One reason, or with "reasons", a list of all. False for any other word.
bool explainReasons(const std::string& word) {
  for (const ReasonInfo& reason : allReasons()) {
    if (word == "reasons")
      llvm::outs() << llvm::left_justify(reason.id, 24) << reason.summary << '\n';
    if (word != reason.id) continue;
    llvm::outs() << reason.id << ": " << reason.summary << "\n\n"
                 << reason.description << "\n\nThis reason " << describeEffect(reason.kind)
                 << ".\n";
    return true;
  }
  return word == "reasons";
}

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
    // A check's short name may be that of a reason too.
    if (llvm::any_of(allReasons(), [&](const ReasonInfo& reason) {
          return options.check.getValue() == reason.id;
        })) {
      llvm::outs() << "\n## The reason of this name\n\n";
      explainReasons(options.check);
    }
    return kExitClean;
  }
  if (explainReasons(options.check)) return kExitClean;
  std::vector<std::string_view> known = checksMatching("*");
  for (const ReasonInfo& reason : allReasons()) known.emplace_back(reason.id);
  return fail(llvm::createStringError(describeUnknown("check", options.check, known)));
}

}  // namespace widthlint
