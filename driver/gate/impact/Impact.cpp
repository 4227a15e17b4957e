#include "driver/gate/impact/Impact.h"

#include "checks/config/FileKinds.h"
#include "checks/config/Lines.h"
#include "checks/link/Symbols.h"
#include "driver/gate/impact/Callees.h"
#include "driver/gate/impact/Callers.h"
#include "driver/gate/impact/Imports.h"

namespace widthlint {
namespace {

using llvm::StringRef;
using llvm::sys::path::filename;

/// Equal for configurations that differ only in comments, as a new one does from none.
std::string meaningOf(const Configuration& configuration) {
  std::string text;
  for (const StringRef line : splitLines(configuration.text))
    if (!line.trim().empty() && !line.ltrim().starts_with('#') && !line.starts_with("version:"))
      text += line.rtrim().str() + "\n";
  return configuration.path && !text.empty() ? *configuration.path + "\n" + text : text;
}

std::string describe(const Impact::Parts& parts) {
  std::string text;
  for (const auto& [path, part] : parts) text += path + part.describe() + "\n";
  return text;
}

/// The symbols that `facts` has and `others` lacks.
void addMissing(const LinkFacts::BySymbol& facts, const LinkFacts::BySymbol& others,
                std::set<std::string>& symbols) {
  for (const std::string& symbol : llvm::make_first_range(facts))
    if (!others.contains(symbol)) symbols.insert(symbol);
}

using SummaryChanges = std::map<std::string, SummaryChange>;

/// Without new functions, whose callers are new too. With those that pass a change on to their
/// callers.
SummaryChanges changedSummaries(const BySide<LinkFacts>& facts) {
  SummaryChanges changes;
  for (const std::string& symbol : weakened(facts.before.outputs, facts.after.outputs))
    changes[symbol].outputs = true;
  for (const std::string& symbol : weakened(facts.before.checks, facts.after.checks))
    changes[symbol].checks = true;
  for (const std::string& symbol : weakened(facts.before.sizes, facts.after.sizes))
    changes[symbol].uses = true;
  std::erase_if(changes,
                [&](const auto& change) { return !facts.before.outputs.contains(change.first); });
  for (const std::string& symbol : llvm::make_first_range(facts.before.outputs))
    if (!facts.after.outputs.contains(symbol)) changes[symbol] = {true, true, true};
  for (size_t count = 0; std::exchange(count, changes.size()) != changes.size();)
    for (const auto& [caller, callees] : facts.after.callees)
      for (const std::string& callee : callees)
        if (const auto inner = changes.find(callee); inner != changes.end()) {
          SummaryChange& outer = changes[caller];
          outer = {outer.outputs || inner->second.outputs,
                   outer.checks || inner->second.checks || inner->second.outputs,
                   outer.uses || inner->second.uses};
        }
  return changes;
}

}  // namespace

Reach& Impact::reach() {
  if (!reach_) reach_.emplace(scans_, top_, units_);
  return *reach_;
}

bool Impact::mayAffectAnything() {
  return llvm::any_of(scans_.changed(), [&](const std::string& path) {
    return (!isCFamilyFile(path) && !isPythonFile(path)) || scans_.differs(path);
  });
}

llvm::Error Impact::discover(Side side) {
  const SourceTree::Use use(scans_.trees()[side]);
  Revision& revision = sides_[side];
  if (auto error = revision.configurations.open(options_)) return error;
  for (const bool takesAllPython : {false, true}) {
    auto found = discoverSources(top_, {}, revision.configurations, takesAllPython);
    if (!found) return found.takeError();
    for (SourceFile& source : *found) {
      if (!takesAllPython) revision.judged.insert(source.path);
      revision.sources.try_emplace(source.path, source);
    }
  }
  return llvm::Error::success();
}

/// A wrong guess costs only time, since the two files are then compared like any others.
void Impact::findMoves() {
  std::vector<std::string> gone;
  for (const std::string& path : sides_.before.judged)
    if (!scans_.at(Side::After, path)) gone.push_back(path);
  for (const std::string& path : sides_.after.judged) {
    const Scan* scan =
        gone.empty() || scans_.at(Side::Before, path) ? nullptr : scans_.at(Side::After, path);
    if (!scan) continue;
    const auto likeness = [&](const std::string& old) {
      const Scan* earlier = scans_.at(Side::Before, old);
      const bool isAlike =
          earlier && llvm::sys::path::extension(old) == llvm::sys::path::extension(path);
      return std::tuple(
          isAlike && earlier->hash == scan->hash, isAlike && filename(old) == filename(path),
          std::mismatch(old.rbegin(), old.rend(), path.rbegin(), path.rend()).first - old.rbegin());
    };
    const auto best = std::ranges::max_element(gone, {}, likeness);
    if (const auto [isEqual, isNamesake, length] = likeness(*best); !isEqual && !isNamesake)
      continue;
    moves_[path] = *best;
    gone.erase(best);
  }
}

std::optional<std::string> Impact::earlierPathOf(const std::string& path) const {
  if (const auto move = moves_.find(path); move != moves_.end()) return move->second;
  return scans_.at(Side::Before, path) ? std::optional(path) : std::nullopt;
}

/// All besides the sources that decides a file's findings.
llvm::Expected<std::string> Impact::settingsOf(Side side, const std::optional<std::string>& file,
                                               Analyses& analyses,
                                               std::vector<std::string>& forcedIncludes) {
  const auto source = file ? sides_[side].sources.find(*file) : sides_[side].sources.end();
  if (source == sides_[side].sources.end()) return "absent";
  const std::string& path = *file;
  const SourceTree::Use use(scans_.trees()[side]);
  auto configuration = sides_[side].configurations(path);
  if (!configuration) return configuration.takeError();
  std::string settings =
      meaningOf(*configuration) + source->second.problem.value_or("") +
      (isTestOrExample(relativePath(path, top_)) ? "test" : "") +
      (llvm::is_contained(llvm::split(relativePath(path, top_), '/'), "include") ? "public" : "");
  if (isPythonFile(path)) return settings;
  auto flags = analyses.flagsFor(source->second);
  if (!flags) return flags.takeError();
  forcedIncludes = flags->forcedIncludes;
  return settings + flags->describe();
}

llvm::Error Impact::compareSettings() {
  std::set<std::string> unpaired = sides_.before.judged;
  std::vector<Reach::Unit> units;
  for (const std::string& path : sides_.after.judged) {
    const auto move = moves_.find(path);
    const std::string& earlier = move == moves_.end() ? path : move->second;
    units.push_back({{unpaired.erase(earlier) ? std::optional(earlier) : std::nullopt, path}});
  }
  for (const std::string& path : unpaired) units.push_back({{path, std::nullopt}});

  Analyses before(options_, sides_.before.configurations);
  Analyses after(options_, sides_.after.configurations);
  for (Reach::Unit& unit : units) {
    BySide<std::string> settings;
    for (const Side side : kSides)
      if (auto error = settingsOf(side, unit.path[side], side == Side::Before ? before : after,
                                  unit.forcedIncludes[side])
                           .moveInto(settings[side]))
        return error;
    unit.isWhole = settings.before != settings.after;
    // A file is only ever paired with one of the same extension.
    if (!isPythonFile(unit.path.after ? *unit.path.after : *unit.path.before)) {
      units_.push_back(std::move(unit));
      continue;
    }
    for (const Side side : kSides)
      if (unit.isWhole && unit.path[side]) modules_.insert(*unit.path[side]);
  }
  return llvm::Error::success();
}

void Impact::addModules() {
  if (llvm::none_of(scans_.changed(), [&](const std::string& path) {
        return isPythonFile(path) && scans_.differs(path);
      }))
    return;
  for (const Side side : kSides) {
    const Revision& revision = sides_[side];
    std::vector<std::string> files;
    for (const std::string& path : llvm::make_first_range(revision.sources))
      if (isPythonFile(path) &&
          (revision.judged.contains(path) || !isTestOrExample(relativePath(path, top_))))
        files.push_back(path);
    ReachedModules reached = reachedModules(scans_, side, files, [&](const std::string& path) {
      return revision.judged.contains(path) || isTestOrExample(relativePath(path, top_));
    });
    modules_.merge(reached.callees);
    for (const std::string& path : reached.users)
      (revision.judged.contains(path) ? modules_ : plainModules_).insert(path);
  }
}

Impact::Parts Impact::parts(Side side) {
  Parts parts = reach_ ? reach_->parts(side) : Parts();
  for (const std::string& path : modules_)
    if (sides_[side].judged.contains(path)) parts[path];
  return parts;
}

void Impact::addLine(const std::string& path, unsigned line) {
  if (!isPythonFile(path))
    reach().addLine(Side::After, path, line);
  else if (const std::optional<std::string> earlier = earlierPathOf(path))
    modules_.insert(*earlier);
}

llvm::Expected<LinkFacts> Impact::factsOf(Side side, const Parts& parts) {
  const SourceTree::Use use(scans_.trees()[side]);
  Revision& revision = sides_[side];
  ProjectOptions options = options_;
  options.parts = withoutWholeFiles(parts);
  Analyses analyses(options, revision.configurations);
  LinkFacts facts;
  for (const bool areContext : {false, true}) {
    std::vector<const SourceFile*> sources;
    for (const auto& [path, source] : revision.sources) {
      const bool isTest = isTestOrExample(relativePath(path, top_));
      // A test vouches for nothing, so only its later declarations matter.
      if ((areContext ? plainModules_.contains(path) && !parts.contains(path)
                      : parts.contains(path)) &&
          (!isTest || (side == Side::After && !isPythonFile(path))))
        sources.push_back(&source);
    }
    if (auto error = analyses.analyze(sources, areContext)) return error;
    for (const SourceFile* source : sources)
      facts.add(source->path, *analyses.find(source->path),
                isTestOrExample(relativePath(source->path, top_)));
  }
  return facts;
}

llvm::Error Impact::followLinks() {
  for (std::optional<std::string> last;;) {
    const BySide<Parts> now{parts(Side::Before), parts(Side::After)};
    const std::string state = describe(now.before) + describe(now.after);
    if (std::exchange(last, state) == state) break;
    BySide<LinkFacts> facts;
    for (const Side side : kSides)
      if (auto error = factsOf(side, now[side]).moveInto(facts[side])) return error;

    const SummaryChanges summaries = changedSummaries(facts);
    if (!summaries.empty())
      link(Side::After, now.after, [&](LinkedProject& project) {
        for (const auto& [symbol, change] : summaries) {
          const std::optional<std::vector<Site>> callers = relyingCallers(symbol, change, project);
          if (!callers) reach().addUsersOf(plainNameOf(symbol));
          for (const Site& site : callers.value_or(std::vector<Site>()))
            reach().addLine(Side::After, site.file, site.line);
        }
      });
    for (const std::string& name : weakened(facts.before.layouts, facts.after.layouts))
      for (const std::string& path : facts.after.filesByLayout[name])
        reach().addStrangersTo(name, Side::After, path);
    addUnfollowed(facts);

    std::set<std::string> called = weakened(facts.before.uses, facts.after.uses);
    addMissing(facts.before.uses, facts.after.uses, called);
    for (const auto& [symbol, change] : summaries)
      if (change.outputs || change.checks) called.merge(std::set(facts.after.laterCalls[symbol]));
    if (!called.empty())
      link(Side::Before, now.before, [&](LinkedProject& project) {
        for (const Site& site : vouchedCallees(called, project))
          reach().addLine(Side::Before, site.file, site.line);
      });
  }
  return llvm::Error::success();
}

void Impact::link(Side side, const Parts& parts, llvm::function_ref<void(LinkedProject&)> ask) {
  const SourceTree::Use use(scans_.trees()[side]);
  ProjectOptions options = options_;
  options.paths = {top_};
  options.parts = withoutWholeFiles(parts);
  Revision& revision = sides_[side];
  LinkedProject::Sources sources;
  for (const auto& [path, source] : revision.sources) {
    sources.inPaths.push_back(source);
    if (parts.contains(path)) sources.named.push_back(source);
  }
  Analyses analyses(options, revision.configurations);
  LinkedProject project(options, std::move(sources), revision.configurations, analyses);
  ask(project);
}

/// A function of a header is judged with free inputs once nothing expands it.
void Impact::addUnfollowed(const BySide<LinkFacts>& facts) {
  const auto declarationsAt = [&](Side side, const Site& site) {
    const Scan* scan = isPythonFile(site.file) ? nullptr : scans_.at(side, site.file);
    return scan ? scan->at(site.line) : std::vector<const Declaration*>();
  };
  std::set<size_t> followed;
  for (const Site& site : facts.after.followed)
    for (const Declaration* declaration : declarationsAt(Side::After, site))
      followed.insert(declaration->hash);
  for (const Site& site : facts.before.followed)
    for (const Declaration* declaration : declarationsAt(Side::Before, site))
      if (!followed.contains(declaration->hash))
        reach().addLine(Side::Before, site.file, site.line);
}

llvm::Error Impact::find() {
  if (!mayAffectAnything()) return llvm::Error::success();
  for (const Side side : {Side::After, Side::Before})
    if (auto error = discover(side)) return error;
  findMoves();
  if (auto error = compareSettings()) return error;
  addModules();
  if (units_.empty()) return llvm::Error::success();
  if (llvm::any_of(units_, std::mem_fn(&Reach::Unit::isWhole)) ||
      !llvm::all_of(scans_.changed(), isPythonFile))
    reach();
  return followLinks();
}

Impact::Parts withoutWholeFiles(Impact::Parts parts) {
  std::erase_if(parts, [](const auto& entry) { return entry.second.isWhole(); });
  return parts;
}

}  // namespace widthlint
