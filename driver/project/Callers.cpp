#include "driver/project/Callers.h"

#include "checks/config/Words.h"
#include "driver/parse/Language.h"
#include "driver/project/Digest.h"
#include "driver/report/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

using llvm::StringRef;

/// Each summary costs an analysis of the callee.
constexpr size_t kMostSummaries = 8;

StringRef plainNameOf(StringRef callee) { return unqualified(callee.rsplit('/').first); }

bool concerns(const OutgoingCall& call, const std::set<std::string>& inputs) {
  return llvm::any_of(call.fields, [&](const std::string& field) {
    return field.empty() ||
           llvm::any_of(inputs, [&](StringRef input) { return input.contains("." + field); });
  });
}

}  // namespace

void CallerIndex::add(const std::string& path, Linkage found) { found_[path] = std::move(found); }

void CallerIndex::ask(const Report& part) {
  const std::string& file = part.files.front().path;
  for (const Callee& callee : found_[file].callees) {
    Question question{file, callee.name};
    for (const Finding& finding : part.findings)
      if (finding.chain && finding.entry.line == callee.site.line &&
          finding.entry.column == callee.site.column && finding.entry.file == file)
        for (const Value& node : finding.chain->nodes)
          if (node.op == Op::Input) question.inputs.insert(node.name);
    if (!question.inputs.empty()) questions_.push_back(std::move(question));
  }
}

void CallerIndex::scan(const std::vector<SourceFile>& sources) {
  if (mentions_) return;
  mentions_.emplace();
  for (const Question& question : questions_) (*mentions_)[plainNameOf(question.callee).str()];
  for (const SourceFile& source : sources) {
    // The small sizes that tests pass say nothing of a library's real users.
    if (isPythonFile(source.path) || isTestOrExample(relativePath(source.path, source.projectTop)))
      continue;
    const std::string text = llvm::expectedToOptional(readSource(source.path)).value_or("");
    forEachWord(text, [&](StringRef word) {
      const auto users = mentions_->find(std::string_view(word));
      if (users != mentions_->end() && (users->second.empty() || users->second.back() != &source))
        users->second.push_back(&source);
    });
  }
}

std::vector<const SourceFile*> CallerIndex::missingSources(const std::vector<SourceFile>& sources) {
  if (questions_.empty() || found_.size() >= sources.size()) return {};
  scan(sources);
  std::set<const SourceFile*> missing;
  for (const auto& [name, users] : *mentions_)
    for (const SourceFile* user : users)
      if (!found_.contains(user->path)) missing.insert(user);
  return {missing.begin(), missing.end()};
}

std::vector<std::string> CallerIndex::summariesFor(const Question& question) {
  std::set<std::string> summaries;
  bool isInformed = false;
  for (const SourceFile* user : mentions_->find(plainNameOf(question.callee).str())->second) {
    const Linkage& found = found_[user->path];
    bool isExplained =
        user->path == question.file || isHeaderFile(user->path) ||
        llvm::is_contained(llvm::map_range(found.callees, std::mem_fn(&Callee::name)),
                           question.callee);
    for (const OutgoingCall& call : found.calls) {
      if (call.callee != question.callee) continue;
      summaries.insert(call.summary);
      isInformed |= concerns(call, question.inputs);
      isExplained = true;
    }
    // It takes the address, binds it to Python, or calls it in code that was not analyzed.
    if (!isExplained) return {};
  }
  if (!isInformed || summaries.contains("") || summaries.size() > kMostSummaries) return {};
  return {summaries.begin(), summaries.end()};
}

std::map<std::string, CallerIndex::Callers> CallerIndex::answer(
    const std::vector<SourceFile>& sources) {
  std::set<std::string> summarized;
  for (const auto& [path, found] : found_)
    for (const OutgoingCall& call : found.calls)
      if (!call.summary.empty()) summarized.insert(call.callee);
  std::map<std::string, Callers> byFile;
  for (const Question& question : questions_) {
    if (!summarized.contains(question.callee)) continue;
    scan(sources);
    if (std::vector<std::string> summaries = summariesFor(question); !summaries.empty())
      byFile[question.file][question.callee] = std::move(summaries);
  }
  return byFile;
}

std::string digestOfCallers(const CallerIndex::Callers& callers) {
  std::vector<StringRef> parts;
  for (const auto& [callee, summaries] : callers) {
    parts.emplace_back(callee);
    llvm::append_range(parts, summaries);
  }
  return digestOf(parts);
}

}  // namespace widthlint
