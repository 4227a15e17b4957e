#include "driver/gate/Revisions.h"

#include "checks/config/Configuration.h"
#include "checks/config/FileKinds.h"
#include "checks/config/TextFile.h"
#include "driver/project/Discovery.h"

namespace widthlint {
namespace {

using Kind = TreeEntry::Kind;
using llvm::sys::path::filename;

bool isSourceName(const std::string& path) { return isCFamilyFile(path) || isPythonFile(path); }

/// The rare other file that a source includes is fetched when it is read.
bool isSurelyRead(const std::string& path, const TreeEntry& entry) {
  return entry.kind == Kind::Link || isSourceName(path) || filename(path) == kConfigurationName ||
         filename(path) == ".gitignore";
}

class Reader {
 public:
  Reader(const Repository& repository, Index index)
      : repository_(repository), index_(std::move(index)) {}

  Listing workingTree() const {
    Listing listing = index_.staged;
    for (const std::string& path : index_.edited) listing[path].id.reset();
    for (const std::string& path : index_.untracked)
      if (isSourceName(path)) listing[path];
    return listing;
  }

  llvm::Expected<Revisions> read(const BySide<Listing>& listings) && {
    for (const std::string& path : index_.untracked)
      if (!listings.before.contains(path) && !listings.after.contains(path) && isHeaderFile(path))
        revisions_.bystanders.insert(full(path));
    for (const Side side : kSides) {
      for (const auto& [path, entry] : listings[side]) {
        const auto other = listings[opposite(side)].find(path);
        if (other != listings[opposite(side)].end() && other->second == entry) continue;
        (entry.kind == Kind::Submodule ? revisions_.submodules : revisions_.changed)
            .insert(full(path));
      }
      revisions_.trees[side] = treeOf(listings[side], listings[opposite(side)]);
    }
    if (auto error = repository_.readBlobs(wanted_).moveInto(*blobs_)) return error;
    return std::move(revisions_);
  }

 private:
  std::string full(const std::string& path) const { return repository_.top() + "/" + path; }

  bool isOnDisk(const std::string& path, const TreeEntry& entry) const {
    const auto staged = index_.staged.find(path);
    return !entry.id || entry.kind == Kind::Submodule ||
           (staged != index_.staged.end() && staged->second == entry &&
            !index_.edited.contains(path) && !index_.notOnDisk.contains(path));
  }

  llvm::IntrusiveRefCntPtr<SourceTree> treeOf(const Listing& listing, const Listing& other) {
    auto tree = llvm::makeIntrusiveRefCnt<SourceTree>();
    const auto hide = [&](const std::string& path) {
      if (!listing.contains(path)) tree->set(full(path), SourceTree::Kind::Absent);
    };
    for (const auto& [path, entry] : index_.staged)
      if (entry.kind != Kind::Submodule) hide(path);
    for (const std::string& path : index_.untracked)
      if (other.contains(path) || (isSourceName(path) && !isHeaderFile(path))) hide(path);
    for (const auto& [path, entry] : listing) {
      if (isOnDisk(path, entry)) continue;
      if (isSurelyRead(path, entry)) wanted_.insert(*entry.id);
      tree->set(full(path),
                entry.kind == Kind::Link ? SourceTree::Kind::Link : SourceTree::Kind::File,
                loaderOf(*entry.id));
    }
    return tree;
  }

  SourceTree::Loader loaderOf(const std::string& id) const {
    return [repository = shared_, blobs = blobs_, id]() -> std::optional<std::string> {
      if (const auto known = blobs->find(id); known != blobs->end()) return known->second;
      auto read = llvm::expectedToOptional(repository->readBlobs({id}));
      return read ? std::optional((*read)[id]) : std::nullopt;
    };
  }

  using Blobs = std::map<std::string, std::string>;

  const Repository& repository_;
  std::shared_ptr<const Repository> shared_ = std::make_shared<Repository>(repository_);
  Index index_;
  Revisions revisions_;
  std::set<std::string> wanted_;
  std::shared_ptr<Blobs> blobs_ = std::make_shared<Blobs>();
};

bool isUsable(const std::string& text, const std::string& path, bool isNamed) {
  if (path.ends_with(".json")) return true;
  return (isNamed || filename(path) == kConfigurationName) &&
         !llvm::errorToBool(parseConfiguration(text, path).takeError());
}

/// A change may well add the settings that the run names, or repair a configuration. The earlier
/// side then takes them from the later.
void mendSettings(Revisions& revisions, const std::set<std::string>& settings) {
  const auto textIn = [&](Side side, const std::string& path) {
    const SourceTree::Use use(revisions.trees[side]);
    return llvm::expectedToOptional(readFile(path, kMostSourceMebibytes));
  };
  for (const std::string& path : revisions.changed) {
    const bool isNamed = settings.contains(path);
    if (!isNamed && llvm::sys::path::stem(path) != llvm::sys::path::stem(kConfigurationName))
      continue;
    const std::optional<std::string> before = textIn(Side::Before, path);
    if (before ? isUsable(*before, path, isNamed) : !isNamed) continue;
    std::optional<std::string> after = textIn(Side::After, path);
    revisions.trees.before->set(path, after ? SourceTree::Kind::File : SourceTree::Kind::Absent,
                                [after] { return after; });
  }
}

}  // namespace

llvm::Expected<Revisions> readRevisions(const Repository& repository, const Change& change,
                                        const std::set<std::string>& settings) {
  auto base = change.startsAtBase ? repository.commitOf(change.base)
                                  : repository.branchPoint(change.base, change.tip);
  if (!base) return base.takeError();
  auto index = repository.readIndex();
  if (!index) return index.takeError();
  BySide<Listing> listings{.after = index->staged};
  Reader reader(repository, std::move(*index));
  if (auto error = repository.listingOf(*base).moveInto(listings.before)) return error;
  if (change.end == Change::End::WorkingTree) listings.after = reader.workingTree();
  if (change.end == Change::End::Commit) {
    auto tip = repository.commitOf(change.tip);
    if (!tip) return tip.takeError();
    if (auto error = repository.listingOf(*tip).moveInto(listings.after)) return error;
  }
  auto revisions = std::move(reader).read(listings);
  if (revisions) mendSettings(*revisions, settings);
  return revisions;
}

}  // namespace widthlint
