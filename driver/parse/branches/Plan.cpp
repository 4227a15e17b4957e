// Covers the skipped branches of a file with few builds: a greedy set cover, in which independent
// switches share a pass. A branch with a guard or a wider type is kept out of the passes for other
// branches, since it would hide their faults in the builds that lack it.

#include "driver/parse/branches/Plan.h"

#include "driver/parse/branches/HeaderWidths.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

/// After so many passes, it counts for more that each branch is read at all.
constexpr int kMostCarefulVariants = Plan::kMostVariants / 2;

llvm::ArrayRef<Inclusion> copyTexts(std::vector<Inclusion>& inclusions,
                                    std::deque<std::string>& texts) {
  for (Inclusion& inclusion : inclusions) inclusion.text = texts.emplace_back(inclusion.text);
  return inclusions;
}

}  // namespace

bool Plan::isNeeded(llvm::ArrayRef<Inclusion> inclusions, const clang::LangOptions& language) {
  return !inclusions.empty() &&
         (!inclusions.front().skipped.empty() ||
          llvm::any_of(inclusions.drop_front(), [&](const Inclusion& header) {
            return !skippedWidthsIn(header, language).empty();
          }));
}

/// Such a branch is placed at the main file's `#include` that leads to it.
std::vector<int> Plan::readHeaderWidths(llvm::ArrayRef<Inclusion> inclusions,
                                        const clang::LangOptions& language) {
  // The header's own analysis covers the uses in it.
  const auto isUsed = [&](llvm::StringRef name, llvm::StringRef header) {
    const bool isTemplate = name.consume_back("<");
    const auto isNamed = [&](const Lexeme& lexeme) {
      return lexeme.text == name && (!isTemplate || *lexeme.text.end() == '<');
    };
    const auto isNamedOutside = [&](const Lexeme& lexeme) {
      return isNamed(lexeme) && (std::less()(lexeme.text.begin(), header.begin()) ||
                                 std::less()(header.end(), lexeme.text.begin()));
    };
    return llvm::any_of(directives_.code, isNamed) ||
           llvm::any_of(directives_.namesInHeaders, isNamedOutside) ||
           llvm::any_of(directives_.all, [&](const Directive& directive) {
             return llvm::any_of(directive.macro.body, isNamed);
           });
  };
  std::vector<int> found;
  for (int header = 1; header < std::ssize(inclusions); ++header) {
    const Inclusion* outermost = &inclusions[header];
    while (outermost->includer > 0) outermost = &inclusions[outermost->includer];
    for (const WidthChoice& choice : skippedWidthsIn(inclusions[header], language)) {
      const auto branch = llvm::find_if(directives_.branches, [&](const Branch& each) {
        return each.inclusion == header && each.offset == choice.offset;
      });
      const llvm::StringRef text = inclusions[header].text;
      if (branch == directives_.branches.end() || !isUsed(choice.name, text) ||
          !isUsed(choice.owner, text))
        continue;
      branch->line = branch->lastLine =
          1 + inclusions.front().text.take_front(outermost->includedAt).count('\n');
      found.push_back(static_cast<int>(branch - directives_.branches.begin()));
      contents_[found.back()].defines = true;
    }
  }
  return found;
}

Plan::Plan(std::vector<Inclusion> inclusions, const Environment& environment, const Focus& wanted)
    : directives_(copyTexts(inclusions, texts_), environment.language),
      contents_(readContents(directives_)),
      headerWidths_(readHeaderWidths(inclusions, environment.language)),
      builds_(directives_, environment, headerWidths_) {
  for (int id = 0; id < std::ssize(contents_); ++id) {
    const Branch& branch = directives_.branches[id];
    showsCode_ |= branch.wasTaken && contents_[id].hasStatements;
    const bool picksWidth = llvm::is_contained(headerWidths_, id);
    if (!picksWidth && (!branch.isInMainFile || branch.wasTaken || !contents_[id].matters))
      continue;
    const auto overlaps = [&](LineRange lines) {
      return lines.first <= branch.lastLine && branch.line <= lines.last;
    };
    if (!picksWidth && !wanted.empty() && llvm::none_of(wanted, overlaps)) continue;
    Builds::Solutions solutions = builds_.solve(id);
    // A header's test of the compiler or the platform is settled by how this file is compiled.
    const auto changesCompiler = [](const Switches& switches) {
      return llvm::any_of(switches, [](const auto& each) { return each.first.starts_with('_'); });
    };
    if (picksWidth && std::erase_if(solutions.found, changesCompiler) != 0) solutions.areAll = true;
    if (!solutions.found.empty() || !solutions.areAll)
      targets_.push_back({id, std::move(solutions)});
  }
}

bool Plan::lacksFirstCode() {
  return (!showsCode_ || builds_.outcomeOf({}).errorsInMainFile != 0) &&
         llvm::any_of(targets_, [&](const Target& target) {
           return directives_.branches[target.branch].isInMainFile;
         });
}

Switches Plan::showing(unsigned line) {
  for (int id = static_cast<int>(contents_.size()) - 1; id > 0; --id) {
    const Branch& branch = directives_.branches[id];
    if (!branch.isInMainFile || branch.isImplied || line <= branch.line || line >= branch.lastLine)
      continue;
    if (branch.wasTaken) break;
    const std::vector<Switches> found = builds_.solve(id).found;
    return found.empty() ? Switches() : found.front();
  }
  return {};
}

bool Plan::isPending(const Target& target) const {
  return !(variants_ < kMostCarefulVariants ? target.isSettled : target.wasShown) &&
         !target.solutions.found.empty();
}

bool Plan::mayHide(int other, int branch) const {
  const Content& content = contents_[other];
  if (content.defines || (content.guards && content.function)) return true;
  if (!content.widens || !content.function) return false;
  return content.function == contents_[branch].function ||
         directives_.branches[other].parent == branch;
}

/// Whether the build takes the branch, and beside it nothing that may hide its faults and that one
/// of its own builds lacks.
bool Plan::serves(const Switches& switches, const Target& target) {
  const llvm::BitVector& taken = builds_.outcomeOf(switches).taken;
  if (!taken[target.branch]) return false;
  if (variants_ >= kMostCarefulVariants) return true;
  return llvm::any_of(target.solutions.found, [&](const Switches& own) {
    const llvm::BitVector& needed = builds_.outcomeOf(own).taken;
    return llvm::none_of(targets_, [&](const Target& other) {
      return taken[other.branch] && !needed[other.branch] && mayHide(other.branch, target.branch);
    });
  });
}

std::vector<Plan::Target*> Plan::servedBy(const Switches& switches) {
  std::vector<Target*> served;
  for (Target& target : targets_)
    if (isPending(target) && serves(switches, target) &&
        (!target.goesAlone || llvm::is_contained(target.solutions.found, switches)))
      served.push_back(&target);
  return served;
}

std::optional<Switches> Plan::join(const Switches& one, const Switches& other) {
  Switches both = one;
  for (const auto& [name, choice] : other) {
    const auto [entry, isNew] = both.try_emplace(name, choice);
    const auto isAlternative = [&](const auto& old) {
      return !other.contains(old.first) && builds_.areTestedTogether(name, old.first);
    };
    if (isNew ? llvm::any_of(one, isAlternative) : entry->second != choice) return std::nullopt;
  }
  if (builds_.outcomeOf(both).errors >
      std::max(builds_.outcomeOf(one).errors, builds_.outcomeOf(other).errors))
    return std::nullopt;
  return both;
}

/// Adds the switches of `target`, if no other branch is the worse for it.
void Plan::extend(Switches& switches, const Target& target) {
  const std::vector<Target*> served = servedBy(switches);
  if (llvm::is_contained(served, &target)) return;
  for (const Switches& own : target.solutions.found) {
    std::optional<Switches> both = join(switches, own);
    if (!both) continue;
    const std::vector<Target*> now = servedBy(*both);
    if (now.size() == served.size() || !std::ranges::includes(now, served)) continue;
    switches = std::move(*both);
    return;
  }
}

Switches Plan::next() {
  Switches best;
  if (variants_ >= kMostVariants) return best;
  size_t most = 0;
  std::set<Switches> tried;
  for (const Target& target : targets_)
    for (const Switches& own : target.solutions.found)
      if (isPending(target) && tried.insert(own).second)
        if (const size_t count = servedBy(own).size(); count > most)
          std::tie(best, most) = std::tuple(own, count);
  for (const Target& target : targets_)
    if (isPending(target) && !best.empty()) extend(best, target);
  return best;
}

Plan::News Plan::record(const Switches& switches, const Inclusion* mainFile) {
  News news;
  const std::vector<Target*> expected = servedBy(switches);
  for (Target& target : targets_) {
    const Branch& branch = directives_.branches[target.branch];
    const bool isExpected = llvm::is_contained(expected, &target);
    const bool isTaken =
        mainFile && (branch.isInMainFile ? branch.isTakenIn(*mainFile)
                                         : builds_.outcomeOf(switches).taken[target.branch]);
    if (!isTaken) {
      if (!isExpected) continue;
      std::erase(target.solutions.found, switches);
      target.goesAlone = target.wasRefused = true;
    } else if (isExpected || !target.wasShown) {
      target.wasShown = true;
      target.isSettled = isExpected || !builds_.outcomeOf(switches).taken[target.branch];
      news.lines.push_back({branch.line, branch.lastLine});
      news.reachesEverywhere |= contents_[target.branch].defines;
    }
  }
  ++variants_;
  return news;
}

std::vector<Gap> Plan::gaps(const std::string& file) const {
  std::vector<Gap> gaps;
  unsigned reportedUpTo = 0;
  for (const Target& target : targets_) {
    const Branch& branch = directives_.branches[target.branch];
    if (target.wasShown || branch.line < reportedUpTo) continue;
    reportedUpTo = branch.lastLine;
    const std::string cause =
        target.solutions.found.empty() || target.wasRefused
            ? "no macros were found that switch it on"
        : variants_ < kMostVariants
            ? "the file's other branches have used up its budget"
            : "the file needs more than " + std::to_string(kMostVariants) + " extra passes";
    gaps.push_back({GapKind::Branch, file, branch.line,
                    "the code under `" + branch.directive.str() + "` was not read: " + cause +
                        "; give the flags of a build that has it, with -p BUILD_DIR or --"});
  }
  return gaps;
}

}  // namespace widthlint
