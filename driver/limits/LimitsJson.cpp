#include "driver/limits/LimitsReport.h"
#include "driver/report/JsonText.h"

namespace widthlint {
namespace {

constexpr int kSchema = 1;

class Writer {
 public:
  explicit Writer(llvm::raw_ostream& out) : out_(out, 2) {}

  void write(const LimitsReport& report) {
    out_.object([&] {
      out_.attribute("schema", kSchema);
      out_.attributeArray("limits", [&] {
        for (const EntryLimit& row : report.rows) out_.object([&] { fields(row); });
      });
      std::vector<Gap> failed;
      for (const FileStatus& file : report.failedFiles) llvm::append_range(failed, file.gaps);
      gaps(failed);
      texts("remarks", report.remarks);
    });
  }

 private:
  void text(llvm::StringRef key, std::string_view value) { out_.attribute(key, toJsonText(value)); }

  void texts(llvm::StringRef key, const std::vector<std::string>& values) {
    if (values.empty()) return;
    out_.attributeArray(key, [&] {
      for (const std::string& value : values) out_.value(toJsonText(value));
    });
  }

  void place(const std::string& file, unsigned line) {
    text("file", file);
    out_.attribute("line", line);
  }

  void gaps(const std::vector<Gap>& gaps) {
    if (gaps.empty()) return;
    out_.attributeArray("gaps", [&] {
      for (const Gap& gap : gaps)
        out_.object([&] {
          text("kind", toString(gap.kind));
          place(gap.file, gap.line);
          text("reason", gap.reason);
        });
    });
  }

  void fields(const EntryLimit::Failure& failure) {
    text("first_failing", toString(failure.size));
    text("bytes", toString(failure.bytes));
    text("effect", toString(failure.effect));
    text("summary", failure.summary);
    texts("when", failure.when);
    out_.attributeObject("cause", [&] {
      const LimitCause& cause = failure.cause;
      text("check", cause.check);
      place(cause.site.file, cause.site.line);
      text("function", cause.function);
      if (cause.kernel) text("kernel", *cause.kernel);
      text("message", cause.message);
    });
  }

  void fields(const EntryLimit& row) {
    text("entry", row.entry);
    place(row.site.file, row.site.line);
    out_.attribute("grows", row.grows ? toJsonText(*row.grows) : llvm::json::Value(nullptr));
    texts("grows_with", row.growsWith);
    texts("layout", row.layout);
    out_.attributeObject("sizes", [&] {
      for (const auto& [name, value] : row.sizes) text(validUtf8(name), toString(value));
    });
    if (row.failure)
      fields(*row.failure);
    else
      for (const char* key : {"first_failing", "bytes", "cause"}) out_.attribute(key, nullptr);
    if (row.largestAccepted) text("largest_accepted", toString(*row.largestAccepted));
    gaps(row.gaps);
  }

  llvm::json::OStream out_;
};

}  // namespace

void writeLimitsJson(const LimitsReport& report, llvm::raw_ostream& out) {
  Writer(out).write(report);
  out << '\n';
}

}  // namespace widthlint
