#include "checks/repair/Idiom.h"

#include "llvm/ADT/StringExtras.h"

namespace widthlint::repair {

using namespace clang;
using llvm::StringRef;

namespace {

constexpr StringRef kMessage = "\"the input is too large for 32-bit indices\"";

/// Whether the macro is described as one that ends the call unless its first argument holds.
bool isCheck(StringRef name, const Source& source) {
  if (name != name.upper() || name.contains("KERNEL") || name.contains("RETURN") ||
      name.contains("INTERNAL"))
    return false;
  const LibraryFunction* entry = source.unit.library.find(name);
  return entry && entry->known.name == name && entry->known.ensures == "$0";
}

/// The use whose parenthesis is at `open`, unless it needs more than a condition and a message.
std::optional<Idiom> idiomAt(llvm::ArrayRef<RawToken> tokens, size_t open) {
  int depth = 0;
  for (size_t at = open; at + 1 < tokens.size(); ++at) {
    depth += (tokens[at].text == "(") - (tokens[at].text == ")");
    if (depth == 0) return Idiom{tokens[open - 1].text};
    if (depth == 1 && tokens[at].text == ",") {
      if (!tokens[at + 1].text.starts_with('"') && tokens[at + 1].text != "#") break;
      return Idiom{tokens[open - 1].text, true};
    }
  }
  return std::nullopt;
}

std::optional<Idiom> idiomOf(FileID file, const Source& source) {
  const llvm::ArrayRef<RawToken> tokens = source.tokensOf(file);
  std::optional<Idiom> best;
  size_t most = 0;
  for (size_t at = 1; at + 1 < tokens.size(); ++at) {
    if (!tokens[at].isWord || tokens[at + 1].text != "(" || tokens[at - 1].text == "define" ||
        !isCheck(tokens[at].text, source))
      continue;
    const size_t uses = source.find(tokens[at].text, file).size();
    if (const std::optional<Idiom> idiom = uses > most ? idiomAt(tokens, at + 1) : std::nullopt) {
      best = idiom;
      most = uses;
    }
  }
  if (!best && llvm::any_of(std::array{"torch", "ATen"},
                            [&](StringRef word) { return !source.find(word, file).empty(); }))
    return Idiom{"TORCH_CHECK", true};
  return best;
}

}  // namespace

std::vector<Header> headersFor(const std::string& size, const std::string& limit) {
  std::vector<Header> headers;
  if (StringRef(size).contains("int64_t")) headers.push_back(Header::Integers);
  if (limit.ends_with("_MAX")) headers.push_back(Header::Limits);
  return headers;
}

Check checkOf(const std::string& size, const std::string& limit, const FunctionDecl* function,
              const Source& source) {
  const auto [known, isNew] = source.idioms.try_emplace(source.fileOf(function->getLocation()));
  std::optional<Idiom>& idiom = known->second;
  if (isNew)
    forEachProjectFile(known->first, source, [&](FileID file) {
      idiom = idiomOf(file, source);
      return idiom.has_value();
    });
  Check check{.headers = headersFor(size, limit)};
  if (idiom) {
    check.text = (idiom->macro + "(" + size + " <= " + limit + (idiom->takesMessage ? ", " : "") +
                  (idiom->takesMessage ? kMessage : "") + ");")
                     .str();
    return check;
  }
  const LangOptions& language = source.context.getLangOpts();
  const auto* type = function->getType()->getAs<FunctionProtoType>();
  const bool mayThrow = language.CPlusPlus && language.CXXExceptions && !function->isExternC() &&
                        !isa<CXXDestructorDecl>(function) &&
                        !(type && type->hasNoexceptExceptionSpec());
  check.text = "if (" + size + " > " + limit + ") " +
               (mayThrow ? ("throw std::length_error(" + kMessage + ");").str() : "abort();");
  check.headers.push_back(mayThrow ? Header::Exceptions : Header::Abort);
  return check;
}

}  // namespace widthlint::repair
