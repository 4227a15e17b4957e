#include "driver/cli/ReportOptions.h"

#include "driver/cli/Commands.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

namespace widthlint {

namespace cl = llvm::cl;

ReportOptions::ReportOptions(cl::SubCommand& command)
    : format_("format", cl::sub(command), cl::desc("The form of the report"),
              cl::init(&formats().front())),
      color_("color", cl::sub(command), cl::desc("When to colour the text report"),
             cl::init(Color::Auto),
             cl::values(clEnumValN(Color::Auto, "auto", "on a terminal, unless NO_COLOR is set"),
                        clEnumValN(Color::Always, "always", "also in a pipe"),
                        clEnumValN(Color::Never, "never", "plain text"))),
      strict_("strict", cl::sub(command),
              cl::desc("Exit with status 2 if a file was only partly analyzed")) {
  for (const Format& format : formats())
    format_.getParser().addLiteralOption(format.name, &format, format.summary);
}

bool ReportOptions::wantsColor() const {
  if (color_ != Color::Auto) return color_ == Color::Always;
  return llvm::sys::Process::StandardOutHasColors() &&
         llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty();
}

int ReportOptions::finish(const Report& report) const {
  llvm::outs().enable_colors(wantsColor());
  format_.getValue()->write(report, llvm::outs());
  llvm::outs().flush();

  int status = kExitClean;
  if (!report.findings.empty() || !report.unusedSuppressions.empty()) status = kExitFindings;
  for (const FileStatus& file : report.files) {
    if (file.status == Coverage::Failed)
      status = fail(llvm::createStringError(file.path + " was not analyzed: " + file.reason));
    else if (file.status == Coverage::Partial && strict_)
      status = fail(llvm::createStringError(file.path + " was partly analyzed: " + file.reason));
  }
  return status;
}

std::string workingDirectory() {
  llvm::SmallString<256> path;
  if (llvm::sys::fs::real_path(".", path)) return "/";
  return std::string(path);
}

}  // namespace widthlint
