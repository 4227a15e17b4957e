#include "driver/project/LinkedProject.h"

#include "checks/config/Lines.h"
#include "driver/parse/Language.h"
#include "driver/project/Checkout.h"
#include "driver/report/Paths.h"

namespace widthlint {
namespace {

using Mention = SourceIndex::Mention;

/// Files outside the run's paths that are read for one name, and in all if the run names files.
constexpr size_t kMostOutsideForName = 8;
constexpr size_t kMostOutside = 4;
/// Those in its paths that a run on a selection reads for the callers of one function.
constexpr size_t kMostUnselectedCallers = 24;
/// A larger one is not read at all: it would cost more than the run's own files.
constexpr size_t kMostBytesOutside = 64 << 10;

bool contains(const std::vector<SourceFile>& sorted, const std::string& path) {
  return std::ranges::binary_search(sorted, path, {}, &SourceFile::path);
}

bool mayHideCall(const Gap& gap) {
  return gap.kind == GapKind::Syntax || gap.kind == GapKind::Branch ||
         gap.kind == GapKind::Unsupported;
}

/// Directives stay, since they say what the other lines mean.
std::string withoutLines(llvm::StringRef text, const Focus& dropped) {
  std::string rest;
  unsigned number = 0;
  for (const llvm::StringRef line : splitLines(text)) {
    ++number;
    const auto holdsLine = [&](LineRange lines) {
      return lines.first <= number && number <= lines.last;
    };
    if (line.ltrim().starts_with('#') || llvm::none_of(dropped, holdsLine)) rest += line;
    rest += '\n';
  }
  return rest;
}

}  // namespace

LinkedProject::File LinkedProject::describe(const SourceFile& source) const {
  return {source, isTestOrExample(relativePath(source.path, source.projectTop)),
          contains(sources_.inPaths, source.path), contains(sources_.named, source.path)};
}

const Fragment* LinkedProject::fragmentOf(const SourceFile& source) {
  return fragmentOf(describe(source));
}

const Fragment* LinkedProject::fragmentOf(const File& file) {
  const SourceFile& source = file.source;
  FileResult& result = *analyses_.find(source.path, /*asContext=*/!file.isNamed);
  const FileStatus& status = result.report.files.front();
  Fragment& fragment = result.fragment;
  fragment.path = source.path;
  if (!file.isNamed) result.unpackFaults();
  fragment.isTest = file.isTest;
  fragment.isNamed = file.isNamed;
  fragment.hasFailed |= status.status() == Coverage::Failed;
  // Of a file that is only context, just one way through its `#if` directives is read.
  fragment.lostCode = llvm::any_of(status.gaps, mayHideCall) || (!file.isNamed && file.hasBranches);
  return &fragment;
}

void LinkedProject::buildIndex() {
  std::map<std::string, File> all;
  const auto add = [&](const std::vector<std::string>& paths, bool areInPaths) {
    auto found = discoverSources(options_.root, paths, configurationOf_, /*takesAllPython=*/true);
    for (const SourceFile& source :
         llvm::expectedToOptional(std::move(found)).value_or(std::vector<SourceFile>()))
      all.try_emplace(source.path, describe(source)).first->second.isInPaths |= areInPaths;
  };
  add(options_.paths, true);
  // Without git, nothing says where the project ends.
  std::set<std::string> tops;
  for (const SourceFile& source : sources_.named) tops.insert(source.projectTop);
  std::erase_if(tops, [](const std::string& top) { return !isCheckout(top); });
  if (options_.paths.empty()) tops.erase(options_.root);
  for (const std::string& path : options_.paths) tops.erase(absolutePath(path, options_.root));
  if (!tops.empty()) add({tops.begin(), tops.end()}, false);

  index_.emplace();
  for (auto& [path, file] : all) {
    const std::string text = llvm::expectedToOptional(readSource(path)).value_or("");
    index_->add(path, text);
    file.bytes = text.size();
    file.hasBranches =
        !isPythonFile(path) && !isHeaderFile(path) && llvm::StringRef(text).contains("#if");
    files_.push_back(file);
    if (const auto part = options_.parts.find(path); part != options_.parts.end() && file.isNamed) {
      index_->add(path, withoutLines(text, part->second.starts));
      file.isNamed = false;
      file.isRest = true;
      files_.push_back(file);
    }
  }
}

std::vector<const LinkedProject::File*> LinkedProject::mentioning(const std::string& name,
                                                                  const Fragment& home,
                                                                  Filter isWanted) {
  if (!index_) buildIndex();
  std::vector<const File*> found;
  for (const Mention mention : index_->mentionsOf(name)) {
    const File& file = files_[mention.file];
    if ((file.isTest && !home.isTest) || !isWanted(file, mention)) continue;
    // The part that is judged does not have all of the mentions, so the whole file answers.
    if (file.isRest && !found.empty() && found.back() == &file - 1) found.pop_back();
    found.push_back(&file);
  }
  return found;
}

std::vector<const LinkedProject::File*> LinkedProject::otherUsersOf(
    const std::string& name, const SharedName& shared) const {
  std::set<std::string> checked;
  for (const std::string& file : shared.checked) checked.insert(withRealFolder(file));
  const std::set<unsigned> includers = index_->includersOf(shared.header);
  const auto seesHeader = [&](unsigned file) { return includers.contains(file); };
  std::vector<const File*> users;
  for (const Mention mention : index_->mentionsOf(name)) {
    const File& file = files_[mention.file];
    // A header may rely on what its includer has included before.
    if (!file.isRest && !checked.contains(file.source.path) &&
        (shared.header.empty() || seesHeader(mention.file) ||
         llvm::any_of(index_->includersOf(file.source.path), seesHeader)))
      users.push_back(&file);
  }
  return users;
}

void LinkedProject::resolveSharedNames(Fix& fix) {
  const auto names = std::exchange(fix.sharedNames, {});
  const auto isInCheckout = [](const SourceFile& source) { return isCheckout(source.projectTop); };
  // Outside a checkout, nothing says which other files belong with those that were named.
  if (names.empty() || (namesFiles_ && !llvm::all_of(sources_.named, isInCheckout))) return;
  if (!index_) buildIndex();
  std::set<std::string> others;
  for (const auto& [name, shared] : names) {
    std::vector<const File*> users = otherUsersOf(name, shared);
    if (shared.widensOnlyInts)
      for (const Fragment* file : load(users).fragments)
        if (!file->hasFailed && file->indifferentCalls.contains(name))
          std::erase_if(users, [&](const File* user) { return user->source.path == file->path; });
    for (const File* user : users) others.insert(user->source.path);
  }
  fix.awaited.assign(others.begin(), others.end());
  if (others.empty()) fix.unsafeBecause.reset();
}

std::vector<Gap> LinkedProject::unexpandedKernelsOf(const Fragment& home) {
  std::vector<Gap> gaps;
  for (const auto& [name, site] : home.kernelMacros) {
    // A test's expansion is analyzed like any other.
    const std::vector<const File*> users =
        mentioning(name, {.isTest = true}, [](const File&, Mention) { return true; });
    if (llvm::any_of(users, std::mem_fn(&File::isNamed))) continue;
    const std::string why = users.empty()
                                ? "nothing expands it"
                                : "it is expanded only outside this run, as in " +
                                      relativePath(users.front()->source.path, options_.root);
    gaps.push_back({GapKind::Unsupported, home.path, site.line,
                    "the kernel in the macro '" + name + "' was not read: " + why});
  }
  return gaps;
}

Project::Files LinkedProject::load(std::vector<const File*> files) {
  const auto isOutside = [](const File* file) { return !file->isInPaths; };
  std::set<const File*> read = readOutside_;
  llvm::copy_if(files, std::inserter(read, read.end()), isOutside);
  Files result;
  result.isComplete =
      static_cast<size_t>(llvm::count_if(files, isOutside)) <= kMostOutsideForName &&
      (!namesFiles_ || read.size() <= kMostOutside) && llvm::none_of(files, [&](const File* file) {
        return isOutside(file) && file->bytes > kMostBytesOutside;
      });
  if (result.isComplete)
    readOutside_ = std::move(read);
  else
    std::erase_if(files, isOutside);
  for (const bool isNamed : {true, false}) {
    std::vector<const SourceFile*> sources;
    for (const File* file : files)
      if (file->isNamed == isNamed) sources.push_back(&file->source);
    if (llvm::errorToBool(analyses_.analyze(sources, /*areContext=*/!isNamed)))
      return {.isComplete = false};
  }
  for (const File* file : files) result.fragments.push_back(fragmentOf(*file));
  return result;
}

Project::Files LinkedProject::callersOf(const Function& function, const Fragment& home) {
  const auto isOther = [&](const File& file) {
    return file.source.path != home.path && !isPythonFile(file.source.path);
  };
  // Only a file that sees a declaration can call it.
  std::set<unsigned> informed;
  mentioning(function.name, home, [&](const File& file, Mention mention) {
    if (!function.isDeclaredInHeader && isOther(file) && mention.isPrototype) {
      informed.insert(mention.file);
      informed.merge(index_->includersOf(file.source.path));
    }
    return false;
  });
  std::vector<const File*> files =
      mentioning(function.name, home, [&](const File& file, Mention mention) {
        return isOther(file) && mention.isUse &&
               (function.isDeclaredInHeader || informed.contains(mention.file));
      });
  if (std::cmp_greater(llvm::count_if(files, [](const File* file) { return !file->isNamed; }),
                       kMostUnselectedCallers))
    return {.isComplete = false};
  return load(std::move(files));
}

Project::Files LinkedProject::definersOf(const std::string& name, const Fragment& user,
                                         bool mayLeave) {
  const auto [entry, isNew] = definers_.try_emplace({name, user.isTest, mayLeave});
  if (!isNew) return entry->second;
  std::vector<const File*> files = mentioning(name, user, [](const File& file, Mention mention) {
    return mention.isDefinition && !isHeaderFile(file.source.path);
  });
  if (!mayLeave && llvm::any_of(files, [](const File* file) { return !file->isNamed; }))
    return entry->second = {.isComplete = false};
  return entry->second = load(std::move(files));
}

Project::Files LinkedProject::bindersOf(const std::string& name) {
  return load(mentioning(name, Fragment(), [](const File& file, Mention mention) {
    return mention.isUse && isUnitFile(file.source.path);
  }));
}

Project::Files LinkedProject::pythonUsersOf(const std::string& name, const Fragment& home) {
  return load(mentioning(name, home, [&](const File& file, Mention) {
    return isPythonFile(file.source.path) && file.source.path != home.path;
  }));
}

Project::Files LinkedProject::includersOf(const std::string& name, const Fragment& home,
                                          llvm::function_ref<bool(const Fragment&)> isEnough) {
  if (!index_) buildIndex();
  const std::set<unsigned> includers = index_->includersOf(home.path);
  std::vector<const File*> likely = mentioning(name, home, [&](const File&, Mention mention) {
    return mention.isUse && includers.contains(mention.file);
  });
  std::vector<const File*> others;
  llvm::copy_if(likely, std::back_inserter(others),
                [](const File* file) { return !file->isNamed; });
  if (!isEnough) return load(std::move(others));
  // A function is also reached through traits and macros, by files that never name it.
  for (const unsigned file : includers) likely.push_back(&files_[file]);
  std::erase_if(likely, [](const File* file) { return !file->isNamed; });
  for (const bool isAnalyzed : {true, false})
    for (const File* file : likely) {
      if (isAnalyzed != (analyses_.find(file->source.path) != nullptr)) continue;
      const Files one = isAnalyzed ? Files{{fragmentOf(*file)}} : load({file});
      // The run has a context for it, and other files' are not worth reading.
      if (!one.fragments.empty() && isEnough(*one.fragments.front()))
        return {one.fragments, others.empty()};
    }
  return load(std::move(others));
}

}  // namespace widthlint
