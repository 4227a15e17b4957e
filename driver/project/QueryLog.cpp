#include "driver/project/QueryLog.h"

#include "driver/parse/Digest.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

/// The blank-separated fields of a line. `Verdicts` has a digit for each answer of `isEnough`.
enum Field : uint8_t { KindOfQuery, Flag, Home, Verdicts, DigestOfAnswer, Name };
constexpr size_t kFields = 6;

char digitOf(bool truth) { return truth ? '1' : '0'; }

}  // namespace

size_t QueryLog::numberOf(const Fragment& file) {
  const auto [entry, isNew] = numbers_.try_emplace(&file, files_.size());
  if (isNew) files_.push_back(&file);
  return entry->second;
}

std::string QueryLog::digestOf(const Files& files) {
  std::string text(1, digitOf(files.isComplete));
  for (const Fragment* file : files.fragments) {
    text += std::to_string(numberOf(*file)) + " ";
    for (const bool flag : {file->isTest, file->isNamed, file->lostCode, file->hasFailed})
      text += digitOf(flag);
    text += analyses_.find(file->path, !file->isNamed)->digest + file->path + '\0';
  }
  return widthlint::digestOf({text});
}

std::pair<Project::Files, std::string> QueryLog::ask(
    Query query, llvm::function_ref<bool(const Fragment&)> isEnough) {
  Files shown;
  std::string verdicts;
  const auto test = [&](const Fragment& file) {
    shown.fragments.push_back(&file);
    verdicts += digitOf(isEnough(file));
    return verdicts.back() == digitOf(true);
  };
  const auto& [kind, flag, home, name] = query;
  Files files;
  switch (kind) {
    case Kind::Callers:
      files = project_.callersOf({.name = name, .isDeclaredInHeader = flag}, home);
      break;
    case Kind::Definers: files = project_.definersOf(name, home, flag); break;
    case Kind::PythonUsers: files = project_.pythonUsersOf(name, home); break;
    case Kind::Includers:
      files = flag ? project_.includersOf(name, home, test) : project_.includersOf(name, home, {});
  }
  llvm::append_range(shown.fragments, files.fragments);
  shown.isComplete = files.isComplete;
  const std::string number = std::to_string(numberOf(home));
  return {std::move(files), llvm::join_items(' ', static_cast<char>(kind), digitOf(flag), number,
                                             verdicts, digestOf(shown), name)};
}

Project::Files QueryLog::log(Query query, llvm::function_ref<bool(const Fragment&)> isEnough) {
  auto [files, line] = ask(query, isEnough);
  if (logged_.insert(line).second) lines_.push_back(std::move(line));
  return std::move(files);
}

bool QueryLog::replay(const std::vector<std::string>& lines) {
  return llvm::all_of(lines, [&](llvm::StringRef line) {
    llvm::SmallVector<llvm::StringRef, kFields> fields;
    line.split(fields, ' ', /*MaxSplit=*/kFields - 1);
    size_t home = 0;
    if (fields.size() != kFields || fields[Home].getAsInteger(10, home) || home >= files_.size())
      return false;
    llvm::StringRef verdicts = fields[Verdicts];
    // Past its verdicts, the answer differs whatever else is read.
    const auto isEnough = [&](const Fragment&) { return !verdicts.consume_front("0"); };
    const std::string name = fields[Name].str();
    const Query query{static_cast<Kind>(line.front()), fields[Flag] == "1", *files_[home], name};
    return ask(query, isEnough).second == line;
  });
}

Project::Files QueryLog::callersOf(const Function& function, const Fragment& home) {
  return log({Kind::Callers, function.isDeclaredInHeader, home, function.name});
}

Project::Files QueryLog::definersOf(const std::string& name, const Fragment& user, bool mayLeave) {
  return log({Kind::Definers, mayLeave, user, name});
}

Project::Files QueryLog::pythonUsersOf(const std::string& name, const Fragment& home) {
  return log({Kind::PythonUsers, false, home, name});
}

Project::Files QueryLog::includersOf(const std::string& name, const Fragment& home,
                                     llvm::function_ref<bool(const Fragment&)> isEnough) {
  return log({Kind::Includers, static_cast<bool>(isEnough), home, name}, isEnough);
}

void QueryLog::decide(std::span<Task> tasks) {
  project_.decide(tasks);
  isRepeatable_ &= llvm::all_of(tasks, [](const Task& task) { return task.outcome.has_value(); });
}

}  // namespace widthlint
