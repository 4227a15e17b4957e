#include "driver/parse/branches/HeaderWidths.h"

#include <map>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

namespace widthlint {
namespace {

using llvm::StringRef;

struct Definition {
  unsigned offset = 0;  ///< Of its branch.
  bool isWide = false;
  std::string owner;
};

/// By name, where the definitions differ in width.
using Definitions = std::map<std::string, std::vector<Definition>>;

class DefinitionReader {
 public:
  explicit DefinitionReader(StringRef text) : text_(text) {}

  Definitions read(Lexemes rest) && {
    while (!rest.empty()) {
      size_t length = 1;
      if (rest.front().is(tok::hash)) {
        length += rest.drop_front().take_until(std::mem_fn(&Lexeme::startsLine)).size();
        readDirective(rest.take_front(length), rest.drop_front(length));
      } else {
        while (length < rest.size() && !rest[length].is(tok::hash) &&
               !rest[length - 1].is(tok::semi, tok::l_brace, tok::r_brace))
          ++length;
        readDeclaration(rest.take_front(length));
      }
      rest = rest.drop_front(length);
    }
    std::erase_if(found_, [](const auto& entry) {
      const std::vector<Definition>& all = entry.second;
      return llvm::none_of(all, [&](const Definition& other) {
        return other.isWide != all.front().isWide && other.offset != all.front().offset;
      });
    });
    return std::move(found_);
  }

 private:
  void readDirective(Lexemes line, Lexemes following) {
    const StringRef keyword = line.size() > 1 ? line[1].text : "";
    if (!open_.empty() && (keyword.starts_with("el") || keyword == "endif")) {
      open_.pop_back();
      owner_.reset();
    }
    if ((keyword.starts_with("if") || keyword.starts_with("el")) && !following.empty())
      open_.push_back(following.front().text.begin() - text_.begin());
    if (keyword == "define" && line.size() > 3) {
      const Macro macro = readMacro(line[2], line.drop_front(3));
      if (llvm::any_of(macro.body, namesIntegerType) ||
          (macro.takesArguments && holdsArithmetic(macro.body)))
        add(line[2].text, macro.body);
    }
  }

  void readDeclaration(Lexemes piece) {
    if (piece.back().is(tok::r_brace)) owner_.reset();
    if (piece.back().is(tok::l_brace) && !open_.empty())
      for (const auto [at, lexeme] : llvm::enumerate(piece.drop_back()))
        if ((lexeme.text == "struct" || lexeme.text == "class") &&
            piece[at + 1].is(tok::identifier))
          owner_ = piece[at + 1].text.str() + (piece[at + 2].is(tok::less) ? "<" : "");
    if (!piece.back().is(tok::semi)) return;
    const Lexemes head = piece.take_until(
        [](const Lexeme& lexeme) { return lexeme.is(tok::equal, tok::l_square, tok::semi); });
    if (head.size() < 2 ||
        llvm::any_of(head, [](const Lexeme& lexeme) { return lexeme.is(tok::l_paren); }))
      return;
    const Lexemes type =
        head.front().text == "using" ? piece.drop_front(head.size()) : head.drop_back();
    if (llvm::any_of(type, namesIntegerType)) add(head.back().text, type);
  }

  void add(StringRef name, Lexemes text) {
    if (!open_.empty())
      found_[name.str()].push_back(
          {open_.back(), llvm::any_of(text, namesWideType), owner_.value_or(name.str())});
  }

  StringRef text_;
  std::vector<unsigned> open_;
  std::optional<std::string> owner_;
  Definitions found_;
};

}  // namespace

std::vector<WidthChoice> skippedWidthsIn(const Inclusion& header,
                                         const clang::LangOptions& language) {
  std::vector<WidthChoice> choices;
  if (header.skipped.empty()) return choices;
  // Most files of a project include the same headers.
  thread_local std::map<uint64_t, Definitions> known;
  const auto [entry, isNew] = known.try_emplace(llvm::xxh3_64bits(header.text));
  if (isNew)
    entry->second = DefinitionReader(header.text).read(splitIntoLexemes(header.text, language));
  for (const auto& [name, definitions] : entry->second)
    for (const Definition& skipped : definitions)
      if (header.skips(skipped.offset) && llvm::any_of(definitions, [&](const Definition& taken) {
            return !header.skips(taken.offset) && taken.isWide != skipped.isWide;
          }))
        choices.push_back({skipped.offset, name, skipped.owner});
  return choices;
}

}  // namespace widthlint
