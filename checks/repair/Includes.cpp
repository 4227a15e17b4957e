#include "checks/repair/Includes.h"

#include "checks/frontend/clang/Marks.h"

#include "clang/Tooling/Inclusions/HeaderIncludes.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint::repair {

using namespace clang;
using llvm::StringRef;

namespace {

struct Offer {
  StringRef forCxx;
  StringRef forC;
  std::vector<StringRef> signs;  ///< Words that show that a file has it.
};

Offer offerOf(Header header) {
  switch (header) {
    case Header::Integers:
      // PyTorch's interface is written in these types.
      return {"cstdint",
              "stdint.h",
              {"int64_t", "uint64_t", "uint32_t", "int32_t", "cstdint", "stdint", "cinttypes",
               "inttypes", "torch", "ATen", "c10"}};
    case Header::Limits:
      return {"climits", "limits.h", {"INT_MAX", "UINT_MAX", "climits", "torch", "ATen"}};
    case Header::Exceptions: return {"stdexcept", "stdexcept", {"stdexcept", "runtime_error"}};
    case Header::Abort: return {"cstdlib", "stdlib.h", {"cstdlib", "stdlib", "abort"}};
  }
  llvm_unreachable("every header is listed");
}

/// The project's header of this name, if the unit has read one.
FileID fileSpelled(StringRef spelling, const Source& source) {
  FileID found;
  const std::string tail = "/" + spelling.substr(spelling.rfind("./") + 1).ltrim('/').str();
  // Translating a file may load others from a preamble, and so move this table.
  llvm::SmallVector<FileEntryRef> named;
  for (const auto& entry :
       llvm::make_range(source.sources.fileinfo_begin(), source.sources.fileinfo_end()))
    if (entry.first.getName().ends_with(tail)) named.push_back(entry.first);
  for (const FileEntryRef entry : named) {
    const FileID file = source.sources.translateFile(entry);
    if (file.isValid() && !source.origins.isThirdParty(source.sources.getLocForStartOfFile(file)))
      found = std::max(found, file);
  }
  return found;
}

bool visitFiles(FileID file, const Source& source, llvm::function_ref<bool(FileID)> isEnough,
                std::set<FileID>& seen) {
  if (file.isInvalid() || !seen.insert(file).second) return false;
  if (isEnough(file)) return true;
  const llvm::ArrayRef<RawToken> tokens = source.tokensOf(file);
  return llvm::any_of(source.find("include", file), [&](unsigned at) {
    return at + 1 < tokens.size() && tokens[at + 1].text.starts_with('"') &&
           visitFiles(fileSpelled(tokens[at + 1].text.trim('"'), source), source, isEnough, seen);
  });
}

std::optional<Edit> missingInclude(Header header, FileID file, const Source& source) {
  const LangOptions& language = source.context.getLangOpts();
  const Offer offer = offerOf(header);
  const auto hasIt = [&](FileID each) {
    return llvm::any_of(offer.signs,
                        [&](StringRef word) { return !source.find(word, each).empty(); });
  };
  if (language.OpenCL || isDeviceSource(source.context) || forEachProjectFile(file, source, hasIt))
    return std::nullopt;
  const StringRef whole = source.sources.getBufferData(file);
  StringRef code = whole;
  code.consume_front("\xEF\xBB\xBF");
  const std::string path = source.pathOf(file);
  const bool mayBeC = !language.CPlusPlus || path.ends_with(".h");
  tooling::IncludeStyle style{};
  style.IncludeIsMainSourceRegex = R"(\.(cu|hip)$)";
  style.IncludeCategories = {{"^<[a-z_]+>", 2, 0, false}, {"^<", 1, 0, false}, {".*", 3, 0, false}};
  const std::optional<tooling::Replacement> insertion =
      tooling::HeaderIncludes(path, code, style)
          .insert(mayBeC ? offer.forC : offer.forCxx, true, tooling::IncludeDirective::Include);
  if (!insertion) return std::nullopt;
  const unsigned at = whole.size() - code.size() + insertion->getOffset();
  return Edit{path, at, 0,
              llvm::join(llvm::split(insertion->getReplacementText(), '\n'), whole.detectEOL())};
}

}  // namespace

bool forEachProjectFile(FileID file, const Source& source,
                        llvm::function_ref<bool(FileID)> isEnough) {
  std::set<FileID> seen;
  return visitFiles(file, source, isEnough, seen);
}

std::optional<Edit> includeOf(Header header, FileID file, const Source& source) {
  const auto [known, isNew] = source.includes.try_emplace({file, header});
  if (isNew) known->second = missingInclude(header, file, source);
  return known->second;
}

}  // namespace widthlint::repair
