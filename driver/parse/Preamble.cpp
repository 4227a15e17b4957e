#include "driver/parse/Preamble.h"

#include "checks/config/TextFile.h"
#include "clang/Basic/Version.h"
#include "clang/Lex/Preprocessor.h"
#include "driver/parse/Compiler.h"
#include "driver/parse/Digest.h"
#include "driver/parse/Pass.h"
#include "driver/parse/PathNames.h"
#include "driver/parse/StandIns.h"
#include "driver/parse/tokens/DeclaredNames.h"
#include "driver/parse/tokens/HiddenState.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"
#include "llvm/Support/xxhash.h"

namespace widthlint {
namespace {

using llvm::StringRef;

constexpr StringRef kFormat = "widthlint preamble 4";

/// Each includes those after it.
constexpr StringRef kUmbrellas[] = {"torch/extension.h", "torch/torch.h", "torch/all.h",
                                    "torch/script.h",    "torch/types.h", "ATen/ATen.h"};

/// Ends a stored preamble, whose parts come before it in this order.
struct Trailer {
  uint64_t precompiledSize = 0;
  uint64_t namesSize = 0;
  uint64_t omittedSize = 0;
  uint64_t checksum = 0;
};

std::string stamp(StringRef path) {
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(path, status)) return "missing";
  return std::to_string(status.getSize()) + "@" +
         std::to_string(status.getLastModificationTime().time_since_epoch().count());
}

/// Files that differ only in their own folders and forced includes share a preamble.
Setup sharedSetup(Setup setup) {
  setup.mainFile = joinPath(folders::kVirtual, "preamble/main.h");
  setup.flags.includeDirs.clear();
  setup.flags.forcedIncludes.clear();
  setup.hasPreamble = false;
  setup.snapshot = nullptr;  // Its inputs are stamped as they are now.
  // A build may give each file its own macros. The stand-ins and the C library test only these.
  if (setup.hidesCxxLibrary)
    std::erase_if(setup.flags.macros, [](StringRef flag) {
      const StringRef name = flag.drop_front(2).split('=').first;
      return !name.starts_with('_') && name != "NDEBUG";
    });
  return setup;
}

std::string keyFor(const Setup& setup, StringRef source) {
  static const std::string kStandIns = [] {
    std::string digest;
    for (const EmbeddedFile& file : standInFiles()) digest = digestOf({digest, file.content});
    return digest;
  }();
  return digestOf({kFormat, clang::getClangFullVersion(), kStandIns, source,
                   setup.flags.targetsWindows ? "windows" : "",
                   llvm::join(compilerArguments(setup), "\n")});
}

/// A later pass cannot find these files, so the preamble must hold their text.
void embedVirtualFiles(clang::SourceManager& sources) {
  for (const auto& [file, content] :
       llvm::make_range(sources.fileinfo_begin(), sources.fileinfo_end()))
    if (const std::string path = joinPath("/", file.getName());
        isInside(path, folders::kVirtual) && !isInside(path, folders::kBuiltIn))
      sources.setFileIsTransient(file);
}

/// Null on failure.
std::unique_ptr<llvm::MemoryBuffer> build(const Setup& setup, const std::string& source,
                                          NameFilter wanted, const ProjectIndex& project) {
  Accesses accesses;
  auto view = llvm::makeIntrusiveRefCnt<SourceView>(setup, project, accesses);
  // Only what a system header includes counts as a library's code.
  view->addFile(joinPath(folders::kPreferred, "widthlint/preamble.h"), source);
  view->addFile(setup.mainFile, "#include <widthlint/preamble.h>\n");
  auto owner = std::make_unique<Pass>(setup, view, Pass::Goal::Preamble);
  Pass& pass = *owner;
  if (llvm::errorToBool(pass.preprocess()) || llvm::errorToBool(pass.prune(wanted))) return nullptr;
  clang::SourceManager& sources = pass.preprocessor().getSourceManager();
  embedVirtualFiles(sources);
  const std::vector<Head> heads = readHeads(pass.code());
  const std::string names = DeclaredNames(pass.code(), heads).summary();
  if (pass.parse({.tokens = pass.code().tokens()})) {
    llvm::BuryPointer(std::move(owner));
    return nullptr;
  }

  const std::string omitted = llvm::join(pass.omittedNames(), " ");
  llvm::SmallVector<char, 0> bytes = pass.takePrecompiled();
  Trailer trailer{bytes.size(), names.size(), omitted.size()};
  llvm::raw_svector_ostream out(bytes);
  out << names << omitted;
  for (const auto& [file, content] :
       llvm::make_range(sources.fileinfo_begin(), sources.fileinfo_end()))
    if (const std::string path = joinPath("/", file.getName()); accesses.read.contains(path))
      if (const std::optional<StringRef> read = content->getBufferDataIfLoaded())
        out << stamp(path) << ' ' << digestOf(*read) << ' ' << path << '\n';
  trailer.checksum = llvm::xxh3_64bits(out.str());
  out.write(reinterpret_cast<const char*>(&trailer), sizeof trailer);
  return std::make_unique<llvm::SmallVectorMemoryBuffer>(std::move(bytes),
                                                         /*RequiresNullTerminator=*/false);
}

/// Null if it is damaged.
std::shared_ptr<const Preamble> unpack(std::unique_ptr<llvm::MemoryBuffer> storage) {
  Trailer trailer;
  if (storage->getBufferSize() < sizeof trailer) return nullptr;
  const StringRef bytes = storage->getBuffer().drop_back(sizeof trailer);
  std::memcpy(&trailer, bytes.end(), sizeof trailer);
  if (trailer.checksum != llvm::xxh3_64bits(bytes) || trailer.precompiledSize == 0) return nullptr;
  const StringRef rest = bytes.substr(trailer.precompiledSize);
  Preamble preamble{std::move(storage), bytes.take_front(trailer.precompiledSize),
                    rest.take_front(trailer.namesSize),
                    rest.substr(trailer.namesSize + trailer.omittedSize)};
  if (trailer.omittedSize > 0)
    preamble.omittedNames.insert_range(
        llvm::split(rest.substr(trailer.namesSize, trailer.omittedSize), ' '));
  return std::make_shared<Preamble>(std::move(preamble));
}

bool isCurrent(const Preamble& preamble) {
  return llvm::all_of(llvm::split(preamble.inputs.rtrim('\n'), '\n'), [](StringRef line) {
    const auto [then, rest] = line.split(' ');
    return stamp(rest.split(' ').second) == then;
  });
}

}  // namespace

std::vector<std::pair<std::string, std::string>> Preamble::inputDigests() const {
  std::vector<std::pair<std::string, std::string>> digests;
  for (const StringRef line : llvm::split(inputs.rtrim('\n'), '\n')) {
    const auto [digest, path] = line.split(' ').second.split(' ');
    digests.emplace_back(path, digest);
  }
  return digests;
}

std::optional<std::string> torchPreambleFor(const std::set<std::string>& headers) {
  for (const StringRef umbrella : kUmbrellas)
    if (headers.contains(umbrella.str()))
      return ("struct " + kOmittedType + " {};\n#include <" + umbrella + ">\n").str();
  return std::nullopt;
}

std::optional<std::string> standInPreambleFor(const std::set<std::string>& standIns) {
  if (standIns.empty()) return std::nullopt;
  std::string source;
  for (const StringRef file : kLargeStandIns)
    if (standIns.contains(file.str())) source += includeLine(joinPath(folders::kBuiltIn, file));
  return source;
}

std::shared_ptr<const Preamble> Preambles::find(const std::string& source,
                                                const Setup& setup) const {
  const std::string key = keyFor(sharedSetup(setup), source);
  std::shared_ptr<const Preamble> known;
  if (const auto kept = byKey_.find(key); kept != byKey_.end())
    known = kept->second;
  else if (folder_)
    if (auto stored = llvm::MemoryBuffer::getFile(joinPath(*folder_, key), /*IsText=*/false,
                                                  /*RequiresNullTerminator=*/false))
      known = unpack(std::move(*stored));
  return known && isCurrent(*known) ? known : nullptr;
}

std::shared_ptr<const Preamble> Preambles::make(const std::string& source, const Setup& setup,
                                                NameFilter wanted, const ProjectIndex& project) {
  const Setup shared = sharedSetup(setup);
  std::unique_ptr<llvm::MemoryBuffer> bytes = build(shared, source, wanted, project);
  std::shared_ptr<const Preamble> made = bytes ? unpack(std::move(bytes)) : nullptr;
  if (!made) return nullptr;
  const std::string key = keyFor(shared, source);
  const bool isStored =
      folder_ && !llvm::sys::fs::create_directories(*folder_) &&
      !llvm::errorToBool(writeAtomically(joinPath(*folder_, key), made->storage->getBuffer()));
  if (isStored)
    byKey_.erase(key);
  else
    byKey_[key] = made;
  return made;
}

}  // namespace widthlint
