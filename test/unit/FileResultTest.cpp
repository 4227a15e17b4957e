#include <gtest/gtest.h>

#include "driver/project/FileResult.h"
#include "driver/report/Json.h"

namespace widthlint {
namespace {

Report withRecordOfSize(const std::string& path, uint64_t size) {
  Report report{.files = {{path}}};
  Boundaries& boundaries = report.boundaries[path];
  boundaries.linked.push_back({.symbol = "launch", .name = "launch"});
  boundaries.records["Shape"] = {.type = "Shape", .size = size, .leaves = {{.size = size}}};
  return report;
}

TEST(FileResultTest, EachFileKeepsItsOwnRecords) {
  ResultDecoder decoder;
  for (const Report& report : {withRecordOfSize("a.cu", 4), withRecordOfSize("b.cu", 8),
                               withRecordOfSize("c.cu", 4), Report{.files = {{"d.cu"}}}}) {
    const FileResult result = decoder.decode(report.files.front().path, encodeResult({report, {}}));
    EXPECT_EQ(toCompactJson(result.report), toCompactJson(report));
  }
}

TEST(FileResultTest, CutRecordsFailTheFile) {
  std::string bytes = encodeResult({withRecordOfSize("a.cu", 4), {}});
  bytes.resize(bytes.find("Shape"));
  const FileStatus file = ResultDecoder().decode("a.cu", bytes).report.files.at(0);
  EXPECT_EQ(file.path, "a.cu");
  EXPECT_EQ(file.status(), Coverage::Failed);
}

}  // namespace
}  // namespace widthlint
