#include "driver/gate/impact/Reach.h"

#include "llvm/ADT/DenseSet.h"

namespace widthlint {
namespace {

using llvm::StringRef;
using Declarations = llvm::DenseSet<const Declaration*>;

bool uses(const Declaration& declaration, StringRef name) {
  return std::ranges::binary_search(declaration.uses, name);
}

Focus linesOf(const Scan& file, const Declarations& chosen) {
  Focus lines;
  for (const Declaration& declaration : file.declarations)
    if (chosen.contains(&declaration)) lines.push_back(declaration.lines);
  return lines;
}

/// With what they use in the file, at any depth, and whatever might define that.
Declarations withDependencies(const Scan& file, Declarations chosen) {
  llvm::StringMap<std::vector<const Declaration*>> definitions;
  std::vector<const Declaration*> open(chosen.begin(), chosen.end());
  for (const Declaration& declaration : file.declarations) {
    for (const StringRef name : declaration.defines) definitions[name].push_back(&declaration);
    if (declaration.isOpaque || declaration.source) chosen.insert(&declaration);
  }
  while (!open.empty()) {
    const Declaration* user = open.back();
    open.pop_back();
    for (const StringRef name : user->uses)
      if (const auto found = definitions.find(name); found != definitions.end())
        for (const Declaration* definition : found->second)
          if (chosen.insert(definition).second) open.push_back(definition);
  }
  return chosen;
}

std::vector<const Scan*> without(llvm::ArrayRef<const Scan*> all,
                                 llvm::ArrayRef<const Scan*> some) {
  std::vector<const Scan*> rest;
  std::ranges::set_difference(all, some, std::back_inserter(rest));
  return rest;
}

}  // namespace

/// The declarations that one file sees on one side, and that a change reaches.
class Reach::Closure {
 public:
  Closure(Reach& reach, const File& file, Side side) : reach_(reach), file_(file), side_(side) {}

  void addName(StringRef name) {
    if (names_.insert(name).second) open_.push_back(name);
  }

  /// A declaration of `home`, which may be of the other side.
  void add(const Declaration& declaration, const Scan& home, Side side) {
    if (!reached_.insert(&declaration).second) return;
    isWhole_ |= declaration.isOpaque && !addExpansion(declaration, side);
    addName(nameOfHeader(home.path));
    for (const StringRef name : declaration.defines) addName(name);
    if (!declaration.source) return;
    // The header may now be read in other builds, or under other macros.
    for (const Scan* header : reach_.includes_[side]->targetsOf(declaration, home))
      for (const Declaration& inner : header->declarations)
        if (!inner.source) add(inner, *header, side);
  }

  /// Nothing if all of the file is reached.
  std::optional<Declarations> finish() && {
    while (!open_.empty() && !isWhole_)
      for (const auto& [home, declaration] : reach_.users_->of(open_.pop_back_val()))
        if (file_.sees(side_, home)) add(*declaration, *home, side_);
    return isWhole_ ? std::nullopt : std::optional(std::move(reached_));
  }

 private:
  /// Adds what the use of a macro defines. False if that is not known.
  bool addExpansion(const Declaration& use, Side side) {
    bool isKnown = false;
    if (!use.expands) return false;
    for (const auto& [home, macro] : reach_.users_->of(*use.expands)) {
      if (!macro->isMacro || macro->defines.front() != *use.expands || !file_.sees(side, home))
        continue;
      if (!macro->definesWhenUsed) return false;
      isKnown = true;
      for (const StringRef name : *macro->definesWhenUsed)
        for (const StringRef each : name == "*" ? llvm::ArrayRef(use.uses) : llvm::ArrayRef(name))
          addName(each);
    }
    return isKnown;
  }

  Reach& reach_;
  const File& file_;
  Side side_;
  llvm::DenseSet<StringRef> names_;
  llvm::SmallVector<StringRef> open_;
  Declarations reached_;
  bool isWhole_ = false;
};

Reach::Reach(Scans& scans, const std::string& top, const std::vector<Unit>& units)
    : includes_{std::make_unique<Includes>(scans, Side::Before, top),
                std::make_unique<Includes>(scans, Side::After, top)},
      scans_(scans) {
  std::set<const Scan*> all;
  files_.reserve(units.size());
  for (const Unit& unit : units) {
    File& file = files_.emplace_back(unit);
    for (const Side side : kSides) {
      file.scan[side] = unit.path[side] ? scans.at(side, *unit.path[side]) : nullptr;
      if (!file.scan[side]) continue;
      file.visible[side] =
          includes_[side]->visibleFrom(*file.scan[side], unit.forcedIncludes[side]);
      all.insert(file.visible[side].begin(), file.visible[side].end());
      byScan_[side][file.scan[side]] = &file;
    }
    file.unit.isWhole |= !file.scan.before || !file.scan.after || movesItsIncludes(file);
  }
  users_.emplace(all);
}

/// Whether a file that moved may now include other headers: of several with one name, the nearest
/// is taken.
bool Reach::movesItsIncludes(const File& file) {
  return file.unit.path.before != file.unit.path.after &&
         llvm::any_of(file.scan.after->declarations, [&](const Declaration& declaration) {
           return declaration.source &&
                  includes_.after->targetsOf(declaration, *file.scan.after).size() > 1;
         });
}

void Reach::addDifferences(const File& file, Side side, Closure& closure) {
  for (const Side own : kSides) {
    const std::vector<const Scan*> homes = without(file.visible[own], file.visible[opposite(own)]);
    const std::vector<const Declaration*> changed =
        declarationsNotIn(homes, without(file.visible[opposite(own)], file.visible[own]));
    auto home = homes.begin();
    for (const Declaration* declaration : changed) {
      while (!llvm::is_contained(llvm::make_pointer_range((*home)->declarations), declaration))
        ++home;
      // What a header that comes or goes includes is compared like any other file.
      const bool comesWithFile = declaration->source && !declaration->isOpaque &&
                                 *home != file.scan[own] &&
                                 !file.sees(opposite(own), scans_.at(opposite(own), (*home)->path));
      if (!comesWithFile) closure.add(*declaration, **home, own);
    }
    // Whether a function is an entry point depends on who takes its address, and on whether
    // anything still calls it.
    const std::array<const Scan*, 1> self{file.scan[own]};
    const std::array<const Scan*, 1> other{file.scan[opposite(own)]};
    const std::vector<const Declaration*> others = declarationsNotIn(other, self);
    for (const Declaration* user : declarationsNotIn(self, other))
      for (const Declaration& used : file.scan[side]->declarations)
        if (user->hasCode && used.hasCode && llvm::any_of(used.defines, [&](StringRef name) {
              return uses(*user, name) && llvm::none_of(others, [&](const Declaration* each) {
                       return uses(*each, name);
                     });
            }))
          closure.add(used, *file.scan[side], side);
  }
}

std::optional<FilePart> Reach::partOf(const File& file, Side side) {
  if (file.unit.isWhole) return FilePart();
  const Scan& scan = *file.scan[side];
  Closure closure(*this, file, side);
  if (file.visible.before != file.visible.after) addDifferences(file, side, closure);
  for (const StringRef name : changedNames_.keys()) closure.addName(name);
  for (const Declaration& declaration : scan.declarations)
    if (file.added.contains(declaration.hash)) closure.add(declaration, scan, side);
  const std::optional<Declarations> reached = std::move(closure).finish();
  if (!reached) return FilePart();

  Declarations starts;
  size_t withCode = 0;
  for (const Declaration& declaration : scan.declarations) {
    withCode += declaration.hasCode;
    if (declaration.hasCode && reached->contains(&declaration)) starts.insert(&declaration);
  }
  if (starts.empty()) return std::nullopt;
  // The whole file's result may well be in the cache.
  if (starts.size() == withCode) return FilePart();
  return FilePart{linesOf(scan, starts), linesOf(scan, withDependencies(scan, starts))};
}

Reach::Parts Reach::parts(Side side) {
  Parts parts;
  for (const File& file : files_) {
    if (!file.unit.path[side]) continue;
    if (std::optional<FilePart> part = partOf(file, side)) parts[*file.unit.path[side]] = *part;
  }
  return parts;
}

void Reach::addLine(Side side, const std::string& path, unsigned line) {
  const auto found = byScan_[side].find(scans_.at(side, path));
  if (found == byScan_[side].end()) return;
  for (const Declaration* declaration : found->first->at(line))
    if (declaration->hasCode) found->second->added.insert(declaration->hash);
}

void Reach::addStrangersTo(StringRef name, Side side, const std::string& path) {
  const auto own = byScan_[side].find(scans_.at(side, path));
  if (own == byScan_[side].end()) return;
  const std::vector<NameUsers::User> users = users_->of(name);
  for (const auto& [home, declaration] : users) {
    const auto other = byScan_[side].find(home);
    if (other == byScan_[side].end() || other == own || !declaration->hasCode) continue;
    const auto isDeclaredFor = [&](const File& one, const File& two) {
      return llvm::any_of(users, [&](const NameUsers::User& user) {
        return llvm::is_contained(user.declaration->defines, name) && one.sees(side, user.file) &&
               two.sees(side, user.file);
      });
    };
    if (isDeclaredFor(*other->second, *other->second) &&
        !isDeclaredFor(*other->second, *own->second))
      other->second->added.insert(declaration->hash);
  }
}

}  // namespace widthlint
