#include "driver/cli/FixFlags.h"

#include "driver/report/Paths.h"

namespace widthlint {

namespace cl = llvm::cl;

FixFlags::FixFlags(cl::SubCommand& command)
    : fix_("fix", cl::sub(command), cl::desc("Widen the narrow steps, and report what remains")),
      unsafe_("unsafe-fixes", cl::sub(command),
              cl::desc("Also edit macros, shared structs and visible signatures")),
      guard_("guard", cl::sub(command),
             cl::desc("Repair by a check of the sizes on the host, and not by widening")),
      printPatch_("print-patch", cl::sub(command),
                  cl::desc("Print what --fix would change in place of the report")) {}

llvm::Expected<Report> FixFlags::run(const ProjectOptions& project, FindingFilter filter) const {
  if (!fix_ && !printPatch_)
    return llvm::createStringError(llvm::Twine(guard_ ? "--guard" : "--unsafe-fixes") +
                                   " needs --fix or --print-patch");
  llvm::Expected<FixResult> result = fixProject(project, {unsafe_, guard_, filter});
  if (!result) return result.takeError();
  if (printPatch_)
    llvm::outs() << patchOf(result->draft, project.root);
  else if (auto error = result->draft.save())
    return error;
  else
    for (const auto& [path, text] : result->draft.changes())
      llvm::errs() << "widthlint: fixed " << printable(relativePath(path, project.root)) << '\n';
  for (const std::string& remark : result->remarks)
    llvm::errs() << "widthlint: " << printable(remark) << '\n';
  return std::move(printPatch_ ? result->before : result->after);
}

}  // namespace widthlint
