#include "checks/config/Quantity.h"
#include "driver/cli/ProjectFlags.h"
#include "driver/cli/ReportOptions.h"
#include "driver/limits/FindLimits.h"

namespace widthlint {
namespace {

namespace cl = llvm::cl;

enum class Form { Text, Json, Markdown, Html };

struct LimitsOptions {
  cl::SubCommand command{"limits", "Give the first failing size of each entry point."};
  cl::sub in{command};

  ProjectFlags project{command};
  cl::list<std::string> set{"set", in, cl::value_desc("name=integer"),
                            cl::desc("Fix a size, such as heads=40 or q.shape[1]=40")};
  cl::list<std::string> grow{"grow", in, cl::value_desc("name"),
                             cl::desc("Grow only this size; several grow together")};
  cl::list<std::string> entries{"entry", in, cl::value_desc("name"),
                                cl::desc("Only this entry point; * stands for any letters")};
  cl::opt<bool> all{"all", in, cl::desc("In the text report, show every row")};
  cl::opt<Form> format{
      "format", in, cl::desc("The form of the report"), cl::init(Form::Text),
      cl::values(clEnumValN(Form::Text, "text", "for people"),
                 clEnumValN(Form::Json, "json", "for scripts"),
                 clEnumValN(Form::Markdown, "markdown", "a table for a project's docs"),
                 clEnumValN(Form::Html, "html", "one page with a chart"))};
  ColorFlag color{command};
};

llvm::Expected<LimitQuery> queryOf(const LimitsOptions& options) {
  LimitQuery query{.grow = {options.grow.begin(), options.grow.end()}};
  for (const llvm::StringRef text : options.set) {
    const auto [written, number] = text.rsplit('=');
    const std::string name = written.trim().str();
    const std::optional<Int> value = parseCount(number.trim());
    if (name.empty() || !value)
      return llvm::createStringError("--set takes NAME=INTEGER, such as cols=4096, not '" + text +
                                     "'");
    if (llvm::is_contained(query.grow, name))
      return llvm::createStringError("'" + name + "' cannot be both set and grown");
    // The last one counts, as with any option that is repeated.
    query.set.insert(query.set.begin(), {name, *value});
  }
  return query;
}

}  // namespace

int runLimits(Arguments arguments) {
  static LimitsOptions options;
  const auto [own, flags] = splitAtDashes(arguments);
  if (!parseOptions(own)) return kExitTrouble;
  auto query = queryOf(options);
  if (!query) return fail(query.takeError());
  auto report = findLimits(options.project.read(flags), *query, options.entries);
  if (!report) return fail(report.takeError());
  options.color.apply();
  switch (options.format.getValue()) {
    case Form::Text: writeLimitsText(*report, options.all, llvm::outs()); break;
    case Form::Json: writeLimitsJson(*report, llvm::outs()); break;
    case Form::Markdown: writeLimitsMarkdown(*report, llvm::outs()); break;
    case Form::Html: writeLimitsHtml(*report, llvm::outs()); break;
  }
  llvm::outs().flush();
  int status = kExitClean;
  for (const FileStatus& file : report->failedFiles)
    status = fail(llvm::createStringError(file.path + " was " + describeGap(file)));
  return status;
}

}  // namespace widthlint
