// Baselines of other releases, whose entries may name any narrow line of a finding's chain.

#include <gmock/gmock.h>

#include "driver/gate/baseline/FunctionSpans.h"
#include "driver/gate/baseline/KnownFindings.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

namespace widthlint {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

class BaselineChain : public testing::Test {
 protected:
  void SetUp() override {
    llvm::SmallString<128> folder;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("widthlint", folder));
    report.root = folder.str();
    write("host.cpp",
          "void run(long n) {\n"
          "  int count = n;\n"
          "  int pitch = n * 2;\n"
          "}\n"
          "void copy(long n) {\n"
          "  int count = n;\n"
          "}\n");
    write("kernel.cu", "void fill(int count) {\n  x[row * count] = 0;\n}\n");
  }

  void TearDown() override { EXPECT_FALSE(llvm::sys::fs::remove_directories(report.root)); }

  void write(const std::string& name, llvm::StringRef text) {
    std::error_code error;
    llvm::raw_fd_ostream(report.root + "/" + name, error) << text;
  }

  /// A finding in the kernel, whose chain has narrow steps on these lines of another file.
  ReportedFinding& find(const std::vector<unsigned>& lines, const std::string& file = "host.cpp") {
    ReportedFinding& finding = report.findings.emplace_back();
    finding.check = "width-narrow-offset";
    finding.level = Level::High;
    finding.function = "fill";
    finding.fingerprint = "new";
    finding.site = {"kernel.cu", 2};
    for (const unsigned line : lines)
      finding.trace.push_back({.site = {file, line}, .narrow = true});
    return finding;
  }

  KnownFinding& list(const std::string& function, const std::string& code,
                     const std::string& file = "host.cpp") {
    listed.push_back({file, function, "width-truncated-size", code, "old", Level::Medium, true});
    return listed.back();
  }

  std::vector<bool> known() { return recognizeFindings(report, listed).isKnown; }

  std::vector<std::string> namesAround(const std::string& file, unsigned line) {
    SourceCache sources(report.root);
    FunctionSpans spans(sources);
    const std::vector<std::string_view> names = spans.namesAround(file, line);
    return {names.begin(), names.end()};
  }

  Report report;
  std::vector<KnownFinding> listed;
};

TEST_F(BaselineChain, FollowsABugToAnotherFileCheckAndLevel) {
  list("ops::run<float>", "int count = n;");
  find({2});
  EXPECT_THAT(known(), ElementsAre(true));
}

TEST_F(BaselineChain, IsExactWithinOneRelease) {
  list("run", "int count = n;").isFromOtherRelease = false;
  find({2});
  EXPECT_THAT(known(), ElementsAre(false));
}

TEST_F(BaselineChain, NeedsANarrowStep) {
  list("run", "int count = n;");
  find({2}).trace[0].narrow = false;
  EXPECT_THAT(known(), ElementsAre(false));
}

TEST_F(BaselineChain, TellsEqualLinesApartByTheirFunction) {
  list("run", "int count = n;");
  find({6});
  EXPECT_THAT(known(), ElementsAre(false));
}

TEST_F(BaselineChain, AWrapDoesNotStandForAnotherFault) {
  list("run", "int count = n;");
  find({2}).check = "width-zero-divisor";
  EXPECT_THAT(known(), ElementsAre(false));
}

TEST_F(BaselineChain, SpendsEachEntryOnceAndOnItsOwnLineFirst) {
  list("fill", "x[row * count] = 0;", "kernel.cu").check = "width-narrow-offset";
  find({2}, "kernel.cu").site = {"host.cpp", 3};
  find({});
  EXPECT_THAT(known(), ElementsAre(false, true));
}

TEST_F(BaselineChain, LeavesAFindingItsOnlyEntry) {
  list("run", "int count = n;");
  list("run", "int pitch = n * 2;");
  find({2, 3});
  find({2});
  EXPECT_THAT(known(), ElementsAre(true, true));
}

// Comparing each entry with each finding would take minutes here.
TEST_F(BaselineChain, PairsManyEqualLines) {
  std::string text;
  for (unsigned number = 0; number < 30'000; ++number) {
    text += "void f" + std::to_string(number) + "(long n) {\n  int count = n;\n}\n";
    list("f" + std::to_string(number), "int count = n;", "many.cpp");
    find({3 * number + 2}, "many.cpp");
  }
  write("many.cpp", text);
  EXPECT_THAT(known(), Each(true));
}

TEST_F(BaselineChain, FindsTheFunctionsAroundALine) {
  write("a.cu",
        "namespace ops {\n"
        "template <typename T>\n"
        "void first(T n,\n"
        "           Options options = {}) {\n"
        "  puts(\"}\"); /* } */ put('}', 1'000); // }\n"
        "  each(n, [&](int i) { use(i); });\n"
        "}\n"
        "void declared(int n);\n"
        "void second() { first(1); }\n"
        "}\n");
  for (const unsigned line : {3, 4, 5, 6, 7})
    EXPECT_THAT(namesAround("a.cu", line), Contains("first"));
  EXPECT_THAT(namesAround("a.cu", 8), IsEmpty());
  EXPECT_THAT(namesAround("a.cu", 9), ElementsAre("second"));
  EXPECT_THAT(namesAround("a.cu", 99), IsEmpty());

  write("a.py", "class A:\n  def first(\n    n,\n  ):\n# note\n    pass\n  def second(): pass\n");
  EXPECT_THAT(namesAround("a.py", 6), ElementsAre("first"));
  EXPECT_THAT(namesAround("a.py", 7), Not(Contains("first")));
}

}  // namespace
}  // namespace widthlint
