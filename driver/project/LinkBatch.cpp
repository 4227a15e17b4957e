#include "driver/project/LinkBatch.h"

#include "checks/engine/Findings.h"
#include "checks/grade/Levels.h"
#include "driver/project/Packing.h"
#include "driver/project/QueryLog.h"
#include "driver/project/Threads.h"
#include "llvm/ADT/SmallVectorExtras.h"

// In the cache, each file is its number in the log, a blank and a packed field.

namespace widthlint {
namespace {

Analyses::Job jobOf(const QueryLog& log) {
  return {log.fileAt(0).path, log.digestOfLinked() + ignoredReasons()};
}

std::optional<GradedFiles> decodeFiles(llvm::StringRef bytes, const QueryLog& log, unsigned jobs) {
  GradedFiles files;
  std::vector<llvm::StringRef> fields;
  for (size_t number = 0; !bytes.consumeInteger(10, number) && bytes.consume_front(" ");) {
    files.emplace_back(&log.fileAt(number), GradedFile());
    fields.push_back(takeField(bytes));
  }
  std::atomic<bool> isWhole = true;
  forEachIndexInThreads(jobs, files.size(), [&](size_t index) {
    if (const std::optional<std::string> unpacked = unpack(fields[index]))
      files[index].second = decodeGradedFile(*unpacked);
    else
      isWhole = false;
  });
  return isWhole ? std::optional(std::move(files)) : std::nullopt;
}

std::optional<GradedFiles> recall(llvm::ArrayRef<const Fragment*> batch, Project& project,
                                  Analyses& analyses, unsigned jobs) {
  // Each stored variant numbers the files in its own way.
  std::optional<QueryLog> log(std::in_place, batch, project, analyses);
  const std::optional<std::string> bytes =
      analyses.recall(jobOf(*log), [&](const std::vector<std::string>& lines) {
        return log.emplace(batch, project, analyses).replay(lines);
      });
  return bytes ? decodeFiles(*bytes, *log, jobs) : std::nullopt;
}

}  // namespace

GradedFiles linkBatch(llvm::ArrayRef<const Fragment*> batch, Project& project, Analyses& analyses,
                      unsigned jobs) {
  auto results =
      llvm::map_to_vector(batch, [&](const Fragment* file) { return analyses.find(file->path); });
  // A run on a selection reads other files as it goes, and is seldom repeated.
  const bool isCached = analyses.hasCache() && !project.readsOnDemand();
  if (auto known = isCached ? recall(batch, project, analyses, jobs) : std::nullopt) {
    llvm::for_each(results, std::mem_fn(&FileResult::dropFaults));
    return std::move(*known);
  }

  QueryLog log(batch, project, analyses);
  forEachInThreads(jobs, results, std::mem_fn(&FileResult::unpackFaults));
  std::vector<LinkedFile> linked =
      link(llvm::map_to_vector(results, [](FileResult* each) { return &each->fragment; }),
           isCached ? log : project);
  GradedFiles files(linked.size());
  std::vector<std::string> fields(linked.size());
  forEachIndexInThreads(jobs, linked.size(), [&](size_t index) {
    files[index] = {linked[index].fragment, gradeOutcome(std::move(linked[index].outcome))};
    if (isCached) fields[index] = pack(encode(files[index].second));
    if (index < results.size()) results[index]->dropFaults();
  });
  if (!isCached || !log.isRepeatable()) return files;
  std::string bytes;
  for (const auto [file, field] : llvm::zip(linked, fields))
    bytes += std::to_string(log.numberOf(*file.fragment)) + " " + field;
  analyses.remember(jobOf(log), log.lines(), bytes);
  return files;
}

}  // namespace widthlint
