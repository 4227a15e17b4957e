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
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SHA256.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"
#include "llvm/Support/xxhash.h"

namespace widthlint {
namespace {

using llvm::StringRef;

constexpr StringRef kFormat = "widthlint preamble 2";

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
  setup.mainFile = joinPath(folders::kBuiltIn, "preamble.h");
  setup.flags.includeDirs.clear();
  setup.flags.forcedIncludes.clear();
  setup.hasPreamble = false;
  return setup;
}

std::string keyFor(const Setup& setup, StringRef umbrella) {
  llvm::SHA256 hash;
  hash.update(llvm::join_items('\n', kFormat, clang::getClangFullVersion(), umbrella,
                               llvm::join(compilerArguments(setup), "\n")));
  for (const EmbeddedFile& file : standInFiles()) hash.update(StringRef(file.content));
  return llvm::toHex(hash.final(), /*LowerCase=*/true);
}

/// Null on failure.
std::unique_ptr<llvm::MemoryBuffer> build(const Setup& setup, StringRef umbrella, NameFilter wanted,
                                          const ProjectIndex& project) {
  const std::string text = "#include <" + umbrella.str() + ">\n";
  Accesses accesses;
  auto view = llvm::makeIntrusiveRefCnt<SourceView>(setup, project, accesses);
  view->addFile(setup.mainFile, text);
  auto owner = std::make_unique<Pass>(setup, view, Pass::Goal::Preamble);
  Pass& pass = *owner;
  if (llvm::errorToBool(pass.preprocess(wanted))) return nullptr;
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
  const clang::SourceManager& sources = pass.preprocessor().getSourceManager();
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

/// Nothing if it is damaged.
std::optional<Preamble> unpack(std::unique_ptr<llvm::MemoryBuffer> storage) {
  Trailer trailer;
  if (storage->getBufferSize() < sizeof trailer) return std::nullopt;
  const StringRef bytes = storage->getBuffer().drop_back(sizeof trailer);
  std::memcpy(&trailer, bytes.end(), sizeof trailer);
  if (trailer.checksum != llvm::xxh3_64bits(bytes) || trailer.precompiledSize == 0)
    return std::nullopt;
  const StringRef rest = bytes.substr(trailer.precompiledSize);
  Preamble preamble{std::move(storage), bytes.take_front(trailer.precompiledSize),
                    rest.take_front(trailer.namesSize),
                    rest.substr(trailer.namesSize + trailer.omittedSize)};
  preamble.omittedNames.insert_range(
      llvm::split(rest.substr(trailer.namesSize, trailer.omittedSize), ' '));
  return preamble;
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

std::optional<StringRef> umbrellaAmong(const std::set<std::string>& headers) {
  for (const StringRef umbrella : kUmbrellas)
    if (headers.contains(umbrella.str())) return umbrella;
  return std::nullopt;
}

const Preamble* Preambles::find(StringRef umbrella, const Setup& setup) {
  const std::string key = keyFor(sharedSetup(setup), umbrella);
  // What is on disk is quick to load again.
  if (folder_) std::erase_if(byKey_, [&](const auto& other) { return other.first != key; });
  std::optional<Preamble>& known = byKey_[key];
  if (folder_)
    if (auto stored = llvm::MemoryBuffer::getFile(joinPath(*folder_, key), /*IsText=*/false,
                                                  /*RequiresNullTerminator=*/false))
      known = unpack(std::move(*stored));
  if (known && !isCurrent(*known)) known.reset();
  return known ? &*known : nullptr;
}

const Preamble* Preambles::extend(StringRef umbrella, const Setup& setup,
                                  const llvm::StringSet<>& names, const ProjectIndex& project) {
  const std::string key = keyFor(sharedSetup(setup), umbrella);
  std::optional<Preamble>& known = byKey_[key];
  // One file needs a fraction of it. But nearly every further file would ask for another name.
  const auto wanted = [&](StringRef name) {
    return known || name == "operator" || names.contains(name);
  };
  auto bytes = build(sharedSetup(setup), umbrella, wanted, project);
  known = bytes ? unpack(std::move(bytes)) : std::nullopt;
  if (!known) return nullptr;
  // A cache that cannot be written only costs time.
  if (folder_ && !llvm::sys::fs::create_directories(*folder_))
    llvm::consumeError(writeAtomically(joinPath(*folder_, key), known->storage->getBuffer()));
  return &*known;
}

}  // namespace widthlint
