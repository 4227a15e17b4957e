#include "driver/limits/FindLimits.h"

#include "checks/config/Suggestion.h"
#include "checks/engine/Findings.h"
#include "checks/frontend/library/Library.h"
#include "checks/link/WholeEntries.h"
#include "checks/sizes/Names.h"
#include "driver/parse/Digest.h"
#include "driver/project/Configurations.h"
#include "driver/project/LinkedProject.h"
#include "driver/report/Paths.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

/// A project has hundreds of names, and a message has room for a few.
constexpr size_t kMostChoices = 12;

llvm::Error unknownName(std::string_view what, const std::string& name,
                        const std::map<std::string, size_t>& uses) {
  if (uses.empty())
    return llvm::createStringError("unknown " + std::string(what) + " '" + name +
                                   "'; these files have no entry point that computes");
  auto choices = llvm::to_vector_of<std::string_view>(llvm::make_first_range(uses));
  std::ranges::sort(choices, {}, [&](std::string_view choice) {
    return std::pair(-static_cast<int64_t>(uses.at(std::string(choice))), choice);
  });
  return llvm::createStringError(describeUnknown(what, name, choices, kMostChoices));
}

/// Instantiations and `#if` branches make several functions of one entry point.
void addRow(EntryLimit row, std::vector<EntryLimit>& rows) {
  const auto same = llvm::find_if(rows, [&](const EntryLimit& other) {
    return other.grows == row.grows && other.layout == row.layout;
  });
  if (same == rows.end()) return rows.push_back(std::move(row));
  if (row.failure && (!same->failure || row.failure->size < same->failure->size))
    std::swap(row, *same);
  llvm::append_range(same->gaps, row.gaps);
}

class Run {
 public:
  Run(const ProjectOptions& options, const LimitQuery& query) : options_(options), query_(query) {}

  llvm::Expected<LimitsReport> run(llvm::ArrayRef<std::string> wanted) {
    if (auto error = configurations_.open(options_)) return error;
    auto sources =
        discoverSources(options_.root, options_.paths, configurations_, /*takesAllPython=*/true);
    if (!sources) return sources.takeError();
    if (auto error =
            analyses_.analyze(llvm::to_vector(llvm::make_pointer_range(std::as_const(*sources)))))
      return error;
    LinkedProject project(options_, {*sources, *sources}, configurations_, analyses_);
    std::vector<const Fragment*> fragments;
    for (const SourceFile& source : *sources) {
      const Fragment* fragment = project.fragmentOf(source);
      const FileStatus& status = analyses_.find(source.path)->report.files.front();
      if (status.status() == Coverage::Failed)
        makeRelative(report_.failedFiles.emplace_back(status), options_.root);
      else if (!fragment->isTest || isNamed(source.path))
        fragments.push_back(fragment);
    }
    WholeEntries linker(fragments, project);
    std::vector<Definition> entries = linker.entryPoints();
    if (auto error = select(entries, wanted)) return error;
    std::erase_if(entries, [&](Definition entry) { return !linker.link(entry).computes; });

    addRows(entries, search(entries, linker), linker);
    analyses_.shrinkCache();
    return finish();
  }

 private:
  /// A test is no entry point, unless the paths name it or its folder.
  bool isNamed(const std::string& path) const {
    return llvm::any_of(options_.paths, [&](const std::string& given) {
      const std::string start = withRealFolder(absolutePath(given, options_.root));
      return start == path ||
             (isInside(path, start) && !isTestOrExample(relativePath(path, start)));
    });
  }

  static llvm::Error select(std::vector<Definition>& entries, llvm::ArrayRef<std::string> wanted) {
    std::map<std::string, size_t> names;
    for (const Definition entry : entries) names[entry.function->name];
    for (const std::string& pattern : wanted)
      if (llvm::none_of(names, [&](const auto& name) { return namesSize(pattern, name.first); }))
        return unknownName("entry point", pattern, names);
    std::erase_if(entries, [&](Definition entry) {
      return !wanted.empty() && llvm::none_of(wanted, [&](const std::string& pattern) {
        return namesSize(pattern, entry.function->name);
      });
    });
    return llvm::Error::success();
  }

  const Configuration& configurationOf(Definition entry) {
    return llvm::cantFail(configurations_(entry.file->path));
  }

  std::vector<EntryLimits> search(const std::vector<Definition>& entries, WholeEntries& linker) {
    std::string question;
    for (const FixedSize& size : query_.set)
      question = digestOf({question, size.name, toString(size.value)});
    for (const std::string& name : query_.grow) question = digestOf({question, name});
    std::map<const Function*, std::string> digests;
    auto results = analyses_.compute(
        entries.size(),
        [&](size_t index) {
          const Definition entry = entries[index];
          std::vector<llvm::StringRef> parts{
              gapsOf(linker.link(entry)).empty() ? "limits" : "limits with gaps", question,
              configurationOf(entry).text};
          for (const Function* part : linker.link(entry).parts) {
            const auto [digest, isNew] = digests.try_emplace(part);
            if (isNew) digest->second = digestOf({part->body.value_or("")});
            parts.emplace_back(digest->second);
          }
          return Analyses::Job{entry.file->path, digestOf(parts)};
        },
        [&](size_t index) {
          const Body& body = linker.link(entries[index]).body;
          EntryLimits limits;
          if (body.program.entry == kNoOrigin)
            limits.rows.emplace_back();
          else
            onDeepStack([&] {
              limits = limitsOf(body.program, body,
                                withBuiltInBounds(configurationOf(entries[index]).settings), query_,
                                !gapsOf(linker.link(entries[index])).empty());
            });
          return encode(limits);
        });
    std::vector<EntryLimits> found;
    for (const auto [entry, result] : llvm::zip(entries, results)) {
      const Site& site = entry.function->site;
      if (result)
        found.push_back(decodeLimits(*result));
      else
        found.push_back({.rows = {{.gaps = {{GapKind::Failed, site.file, site.line,
                                             llvm::toString(result.takeError())}}}},
                         .growsNaturally = true});
    }
    return found;
  }

  void addRows(const std::vector<Definition>& entries, std::vector<EntryLimits> found,
               WholeEntries& linker) {
    // `x.shape[0]` may be a batch in one entry point and a width in another, so those in which it
    // does not grow are left out. A variable's name is taken to mean the same in all.
    const bool growsAxis = llvm::any_of(query_.grow, [](const std::string& name) {
      return name.ends_with(']') || name.ends_with(')');
    });
    const bool hasNatural = growsAxis && llvm::any_of(found, [](const EntryLimits& each) {
                              return each.growsNaturally && !each.names.empty();
                            });
    std::map<Site, std::vector<EntryLimit>> byEntry;
    std::set<Site> leftOut;
    for (const auto [entry, limits] : llvm::zip(entries, found)) {
      const Function& function = *entry.function;
      const Settings& settings = configurationOf(entry).settings;
      for (const std::string& name : limits.names) ++names_[name];
      matched_.merge(limits.matched);
      report_.largestBuffer = std::max(report_.largestBuffer, settings.largestBuffer);
      for (const FixedSize& size : settings.shapes) configured_.insert(size.name);
      if (hasNatural && !limits.growsNaturally && !limits.rows.empty()) {
        leftOut.insert(function.site);
        continue;
      }
      for (EntryLimit& row : limits.rows) {
        row.entry = function.name;
        row.site = function.site;
        llvm::append_range(row.gaps, gapsOf(linker.link(entry)));
        addRow(std::move(row), byEntry[function.site]);
      }
    }
    for (auto& [site, rows] : byEntry) std::ranges::move(rows, std::back_inserter(report_.rows));
    if (!leftOut.empty())
      report_.remarks.push_back("left out " + counted(leftOut.size(), "entry point") + " where '" +
                                query_.grow.front() +
                                "' is a size that does not grow; --entry asks about one");
  }

  /// What the parser lost in a file may belong to any of its functions.
  std::vector<Gap> gapsOf(const WholeEntry& entry) {
    std::vector<Gap> gaps = entry.gaps;
    for (const Fragment* file : entry.files)
      llvm::append_range(gaps, analyses_.find(file->path)->report.files.front().gaps);
    return gaps;
  }

  llvm::Expected<LimitsReport> finish() {
    std::vector<std::string> asked = query_.grow;
    for (const FixedSize& size : query_.set) asked.push_back(size.name);
    for (const std::string& name : asked)
      if (!matched_.contains(name) && report_.failedFiles.empty())
        return unknownName("size", name, names_);
    for (const std::string& name : configured_)
      if (!matched_.contains(name))
        report_.remarks.push_back("'" + name +
                                  "' under shapes matches no size of these entry points");
    RealPaths realPaths;
    const auto shorten = [&](std::string& path) {
      realPaths.resolve(path);
      path = relativePath(path, options_.root);
    };
    for (EntryLimit& row : report_.rows) {
      shorten(row.site.file);
      if (row.failure) shorten(row.failure->cause.site.file);
      for (Gap& gap : row.gaps) realPaths.resolve(gap.file);
      FileStatus holder{.gaps = std::move(row.gaps)};
      makeRelative(holder, options_.root);
      row.gaps = std::move(holder.gaps);
    }
    report_.root = options_.root;
    sortRows(report_.rows);
    return std::move(report_);
  }

  const ProjectOptions& options_;
  const LimitQuery& query_;
  Configurations configurations_;
  Analyses analyses_{options_, configurations_};
  LimitsReport report_;
  std::map<std::string, size_t> names_;  ///< With the number of entry points that have each.
  std::set<std::string> matched_;
  std::set<std::string> configured_;
};

}  // namespace

llvm::Expected<LimitsReport> findLimits(ProjectOptions options, const LimitQuery& query,
                                        llvm::ArrayRef<std::string> entries) {
  options.keepsEntriesWhole = true;
  return Run(options, query).run(entries);
}

}  // namespace widthlint
