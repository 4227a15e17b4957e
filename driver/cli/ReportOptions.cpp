#include "driver/cli/ReportOptions.h"

#include "driver/cli/Commands.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

namespace widthlint {

namespace cl = llvm::cl;

ColorFlag::ColorFlag(cl::SubCommand& command)
    : color_("color", cl::sub(command), cl::desc("When to colour the text report"),
             cl::init(Color::Auto),
             cl::values(clEnumValN(Color::Auto, "auto", "on a terminal, unless NO_COLOR is set"),
                        clEnumValN(Color::Always, "always", "also in a pipe"),
                        clEnumValN(Color::Never, "never", "plain text"))) {}

void ColorFlag::apply() const {
  const bool isWelcome = llvm::sys::Process::StandardOutHasColors() &&
                         llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty();
  llvm::outs().enable_colors(color_ == Color::Auto ? isWelcome : color_ == Color::Always);
}

ReportOptions::ReportOptions(cl::SubCommand& command)
    : format_("format", cl::sub(command), cl::desc("The form of the report"),
              cl::init(&formats().front())),
      color_(command),
      trace_("trace", cl::sub(command),
             cl::desc("In the text report, show each finding's whole chain and witness")),
      strict_("strict", cl::sub(command),
              cl::desc("Exit with status 2 if a file was only partly analyzed")),
      gate_(command) {
  for (const Format& format : formats())
    format_.getParser().addLiteralOption(format.name, &format, format.summary);
}

int ReportOptions::finish(Report report) const {
  llvm::Error error = keepNew(report, std::nullopt);
  const int status = print(report, std::nullopt);
  return error ? fail(std::move(error)) : status;
}

int ReportOptions::print(Report& report, const std::optional<Comparison>& diff) const {
  color_.apply();
  report.showsTraces = trace_;
  format_.getValue()->write(report, llvm::outs());
  llvm::outs().flush();
  return format_.getValue()->carriesVerdict ? kExitClean : exitStatusOf(report, diff);
}

int ReportOptions::exitStatusOf(const Report& report, const std::optional<Comparison>& diff) const {
  int status = kExitClean;
  if (llvm::any_of(report.findings, [&](const auto& finding) { return gate_.fails(finding); }) ||
      !report.unusedSuppressions.empty())
    status = kExitFindings;
  for (const FileStatus& file : report.files) {
    // With a diff, only gaps that are new in the changed files fail the run.
    const bool mustBeComplete = strict_ && (!diff || diff->lessCovered.contains(file.path));
    if (file.status() == Coverage::Failed || (file.status() == Coverage::Partial && mustBeComplete))
      status = fail(llvm::createStringError(printable(file.path + " was " + describeGap(file))));
  }
  return status;
}

std::string workingDirectory() {
  llvm::SmallString<256> path;
  if (llvm::sys::fs::real_path(".", path)) return "/";
  return std::string(path);
}

}  // namespace widthlint
