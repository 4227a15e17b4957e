#include "driver/parse/SourceView.h"

#include "checks/config/UnsavedFiles.h"
#include "driver/parse/HeaderTemplates.h"
#include "driver/parse/PathNames.h"
#include "driver/parse/StandIns.h"
#include "driver/parse/StandardLibrary.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

using llvm::StringRef;

/// Headers of the C library and the kernel, which some projects imitate for other platforms.
bool isPlatformHeader(StringRef spelling) {
  return llvm::is_contained({"sys", "bits", "linux", "asm", "gnu"}, spelling.split('/').first);
}

}  // namespace

std::string includeLine(StringRef path) { return ("#include \"" + path + "\"\n").str(); }

SourceView::SourceView(Setup setup, const ProjectIndex& project, Accesses& accesses)
    : ProxyFileSystem(setup.snapshot ? setup.snapshot : sourceFileSystem()),
      setup_(std::move(setup)),
      project_(project),
      accesses_(accesses),
      includer_(setup_.mainFile) {
  for (const EmbeddedFile& file : standInFiles())
    addFile(joinPath(folders::kBuiltIn, file.name), file.content);
}

void SourceView::addFile(StringRef path, StringRef content) {
  memory_.addFileNoOwn(path, 0, llvm::MemoryBufferRef(content, path));
  inMemory_.insert(path.str());
}

bool SourceView::isInAny(llvm::ArrayRef<std::string> dirs, StringRef spelling) {
  return llvm::any_of(dirs, [&](StringRef dir) {
    auto found = status(joinPath(dir, spelling));
    return found && found->isRegularFile();
  });
}

bool SourceView::isThirdParty(StringRef spelling) {
  return findStandIn(spelling) || smallStandardHeader(spelling) ||
         needsWholeCxxStandIn(spelling, false) || isInAny(setup_.flags.systemDirs, spelling) ||
         isInAny(installedDirs_, spelling);
}

/// Gives the path of the header's template, which then reads as the header.
std::optional<std::string> SourceView::generate(StringRef spelling) {
  for (const char* suffix : kTemplateSuffixes) {
    const std::string name = spelling.str() + suffix;
    accesses_.searched.insert(llvm::sys::path::filename(name).str());
    std::optional<std::string> path = project_.resolve(name, includer_);
    if (!path) continue;
    if (inMemory_.contains(*path)) return path;
    const auto text = getBufferForFile(*path);
    if (!text) continue;
    memory_.addFile(*path, 0,
                    llvm::MemoryBuffer::getMemBufferCopy(headerFromTemplate((*text)->getBuffer())));
    inMemory_.insert(*path);
    sketchedHeaders_.insert(spelling.str());
    return path;
  }
  return std::nullopt;
}

std::optional<std::string> SourceView::forwardToProject(StringRef spelling, bool quoted) {
  const bool fromProject = isInside(includer_, project_.root()) || includer_ == setup_.mainFile;
  // LibTorch or a conda environment often lies inside the checkout.
  const auto holdsIncluder = [&](StringRef folder) {
    return isInside(includer_, folder) && !isInside(setup_.mainFile, folder);
  };
  if (!fromProject || llvm::any_of(installedDirs_, holdsIncluder)) return std::nullopt;
  const StandIn* standIn = findStandIn(spelling);
  if (isInAny(setup_.flags.includeDirs, spelling) || isInAny(setup_.flags.systemDirs, spelling)) {
    superseded_.insert(standIn);
    return std::nullopt;
  }
  if (standIn && standIn->use == StandIn::Use::Always) return std::nullopt;

  // A bare name that a library has too, such as "error.h", is the project's only if all else fits.
  bool contested = !spelling.contains('/') && isThirdParty(spelling);
  if ((contested && !quoted) || isPlatformHeader(spelling)) return std::nullopt;
  accesses_.searched.insert(llvm::sys::path::filename(spelling).str());
  std::optional<std::string> path = project_.resolve(spelling, includer_);
  if (!path && !isThirdParty(spelling)) path = generate(spelling);
  if (!path || (contested && !isLikelyIncludeDir(llvm::sys::path::parent_path(*path), includer_)))
    return std::nullopt;
  superseded_.insert(standIn);
  return (isVendored(*path, project_.root(), setup_.mainFile) ? "#pragma GCC system_header\n"
                                                              : "") +
         includeLine(*path);
}

std::string SourceView::includeStandIn(StringRef file) {
  if (!setup_.hidesStandIns || !llvm::is_contained(kLargeStandIns, file))
    return includeLine(joinPath(folders::kBuiltIn, file));
  hidden_.standIns.insert(file.str());
  return "\n";
}

std::optional<std::string> SourceView::forwardToStandIn(StringRef spelling, bool preferred) {
  if (preferred && setup_.hidesCxxLibrary) {
    const bool isInstalled = isInAny(setup_.installation.cxxLibraryDirs(setup_.language), spelling);
    if (needsWholeCxxStandIn(spelling, isInstalled)) return includeStandIn(kCxxStandIn);
    if (std::optional<std::string> text = smallStandardHeader(spelling)) return text;
    lacksCxxHeader_ |= isInstalled;
  }
  const StandIn* standIn = findStandIn(spelling);
  if (!standIn || setup_.language == Language::OpenCl ||
      preferred == (standIn->use == StandIn::Use::AsLastResort))
    return std::nullopt;
  if (standIn->use == StandIn::Use::WithoutTorch && !setup_.installation.torchDirs.empty()) {
    if (!setup_.hidesTorch || !isInAny(setup_.installation.torchDirs, spelling))
      return std::nullopt;
    hidden_.ofTorch.insert(spelling.str());
    return "\n";
  }
  if (standIn->isSketch && superseded_.contains(standIn)) return std::nullopt;
  if (standIn->isSketch) sketchedHeaders_.insert(spelling.str());
  if (!standIn->file) return "\n";
  std::string text = includeStandIn(*standIn->file);
  if (spelling.consume_front("cuda/std/"))
    text += llvm::formatv("#if __has_include(<{0}>)\n#include <{0}>\n#endif\n", spelling).str();
  return text;
}

/// The text of the virtual file at `path`, if there is one.
std::optional<std::string> SourceView::forwarder(StringRef path) {
  auto within = [&](StringRef folder) {
    return isInside(path, folder) && path.consume_front(folder) && path.consume_front("/");
  };
  if (within(folders::kQuoted)) return forwardToProject(path, true);
  if (within(folders::kAngled)) return forwardToProject(path, false);
  if (within(folders::kPreferred)) return forwardToStandIn(path, true);
  if (within(folders::kFallback)) return forwardToStandIn(path, false);
  // The toolkit's libraries include its runtime from their own folder.
  const std::optional<std::string>& toolkit = setup_.installation.toolkitInclude;
  if (toolkit && within(*toolkit)) return forwardToStandIn(path, true);
  return std::nullopt;
}

llvm::ErrorOr<llvm::vfs::Status> SourceView::status(const llvm::Twine& path) {
  std::string name = path.str();
  if (inMemory_.contains(name)) return memory_.status(name);
  if (!isInside(name, folders::kVirtual)) {
    auto found = ProxyFileSystem::status(name);
    if (!found) accesses_.missed.insert(joinPath("/", name));
    return found;
  }
  // Clang opens files and asks only about folders, and any virtual name may be a folder.
  return llvm::vfs::Status(name, {0, llvm::hash_value(name)}, {}, 0, 0, 0,
                           llvm::sys::fs::file_type::directory_file, llvm::sys::fs::all_read);
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> SourceView::openFileForRead(
    const llvm::Twine& path) {
  std::string name = path.str();
  if (inMemory_.contains(name)) return memory_.openFileForRead(name);
  if (const std::optional<std::string> text = forwarder(name)) {
    // Stored by content, since the name may step out of its folder with `..`.
    std::string stored = joinPath(folders::kVirtual, std::to_string(llvm::hash_value(*text)));
    memory_.addFile(stored, 0, llvm::MemoryBuffer::getMemBufferCopy(*text));
    return llvm::vfs::File::getWithPath(memory_.openFileForRead(stored), name);
  }
  // Reading a device or a pipe might never end.
  auto found = status(name);
  if (!found || !found->isRegularFile())
    return std::make_error_code(std::errc::no_such_file_or_directory);
  accesses_.read.insert(joinPath("/", name));
  return ProxyFileSystem::openFileForRead(name);
}

}  // namespace widthlint
