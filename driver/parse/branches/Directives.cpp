// Reads the conditions and macros of the project's files, also those that the preprocessor skipped.
// Headers count because the switches that a main file tests are often derived there from others.

#include "driver/parse/branches/Directives.h"

#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

using llvm::StringRef;
using Kind = Directive::Kind;

std::vector<Lexeme> conditionOf(StringRef keyword, Lexemes rest) {
  if (keyword == "else") return {{tok::numeric_constant, "1"}};
  if (!keyword.ends_with("def") || rest.empty()) return rest.vec();
  const Lexeme defined{tok::identifier, "defined"};
  if (keyword.ends_with("ndef")) return {{tok::exclaim, "!"}, defined, rest.front()};
  return {defined, rest.front()};
}

bool isOnlyForDebugging(const Branch& branch) {
  return branch.previous < 0 && branch.wasTaken &&
         llvm::any_of(
             branch.condition, [](const Lexeme& lexeme) { return lexeme.text == "NDEBUG"; });
}

class FileReader {
 public:
  FileReader(Directives& result, llvm::ArrayRef<Inclusion> inclusions, int index, int around,
             const clang::LangOptions& language)
      : result_(result),
        inclusions_(inclusions),
        language_(language),
        file_(inclusions[index]),
        isMain_(index == 0),
        around_(around),
        current_(around),
        counted_(file_.text.begin()) {
    for (int other = static_cast<int>(inclusions.size()) - 1; other > index; --other)
      if (inclusions[other].includer == index) includes_.push_back(other);
  }

  void read() {
    const std::vector<Lexeme> lexemes = splitIntoLexemes(file_.text, language_);
    for (Lexemes rest = lexemes; !rest.empty();) {
      readIncludesUpTo(offsetOf(rest.front()));
      const size_t length =
          1 + rest.drop_front().take_until(std::mem_fn(&Lexeme::startsLine)).size();
      const Lexemes line = rest.take_front(length);
      rest = rest.drop_front(length);
      if (!line.front().is(tok::hash))
        readCode(line);
      else if (length > 1)
        readDirective(line, rest);
    }
    readIncludesUpTo(file_.text.size());
    while (current_ != around_) close(lineAt(file_.text.end()));
  }

 private:
  unsigned offsetOf(const Lexeme& lexeme) const { return lexeme.text.begin() - file_.text.begin(); }

  unsigned lineAt(const char* place) {
    return line_ += std::count(std::exchange(counted_, place), place, '\n');
  }

  void readIncludesUpTo(unsigned offset) {
    while (!includes_.empty() && inclusions_[includes_.back()].includedAt <= offset)
      FileReader(result_, inclusions_, includes_.pop_back_val(), current_, language_).read();
  }

  void readCode(Lexemes line) {
    if (isMain_) {
      llvm::append_range(result_.code, line);
      result_.branchOfCode.resize(result_.code.size(), current_);
    } else {
      llvm::copy_if(line, std::back_inserter(result_.namesInHeaders),
                    [](const Lexeme& lexeme) { return lexeme.is(tok::identifier); });
    }
  }

  void readDirective(Lexemes line, Lexemes following) {
    const StringRef keyword = line[1].text;
    const Lexemes rest = line.drop_front(2);
    if (llvm::is_contained({"if", "ifdef", "ifndef"}, keyword)) {
      open(-1, line, following);
    } else if (current_ != around_ && (keyword.starts_with("el") || keyword == "endif")) {
      const int previous = close(lineAt(line.front().text.begin()));
      if (keyword != "endif")
        open(previous, line, following);
      else if (isMain_ && isOnlyForDebugging(result_.branches[previous]))
        implyElse(previous);
    } else if (keyword == "error") {
      result_.all.push_back({Kind::Error, current_});
    } else if (keyword == "undef" && !rest.empty()) {
      result_.all.push_back({Kind::Undefine, current_, rest.front().text});
    } else if (keyword == "define" && !rest.empty()) {
      const StringRef name = rest.front().text;
      // An include guard differs in that the file's content follows it.
      const bool isDefault =
          following.size() > 1 && following[0].is(tok::hash) &&
          llvm::is_contained({"endif", "else", "elif"}, following[1].text) &&
          llvm::any_of(result_.branches[current_].condition,
                       [&](const Lexeme& lexeme) { return lexeme.text == name; });
      result_.all.push_back(
          {Kind::Define, current_, name, readMacro(rest.front(), rest.drop_front()), isDefault});
    }
  }

  void open(int previous, Lexemes line, Lexemes following) {
    const int id = static_cast<int>(result_.branches.size());
    const char* start = line.front().text.begin();
    const unsigned offset = following.empty() ? file_.text.size() : offsetOf(following.front());
    result_.branches.push_back(
        {.parent = std::exchange(current_, id),
         .previous = previous,
         .first = previous < 0 ? id : result_.branches[previous].first,
         .condition = conditionOf(line[1].text, line.drop_front(2)),
         .isInMainFile = isMain_,
         .inclusion = static_cast<int>(&file_ - inclusions_.data()),
         .wasTaken = !file_.skips(offset),
         .offset = offset,
         .firstLexeme = result_.code.size(),
         .line = lineAt(start),
         .directive = StringRef(start, line.back().text.end() - start).split('\n').first.rtrim()});
    result_.all.push_back({Kind::Branch, id});
  }

  void implyElse(int written) {
    Branch branch = result_.branches[written];
    branch.previous = written;
    branch.condition = conditionOf("else", {});
    branch.wasTaken = false;
    branch.isImplied = true;
    branch.firstLexeme = result_.code.size();
    result_.all.push_back({Kind::Branch, static_cast<int>(result_.branches.size())});
    result_.branches.push_back(std::move(branch));
  }

  int close(unsigned line) {
    result_.branches[current_].lastLine = line;
    return std::exchange(current_, result_.branches[current_].parent);
  }

  Directives& result_;
  llvm::ArrayRef<Inclusion> inclusions_;
  const clang::LangOptions& language_;
  const Inclusion& file_;
  bool isMain_;
  int around_;
  int current_;
  llvm::SmallVector<int> includes_;  ///< The next one is last.
  const char* counted_;
  unsigned line_ = 1;
};

}  // namespace

bool Inclusion::skips(unsigned offset) const {
  return llvm::any_of(skipped,
                      [&](auto range) { return range.first < offset && offset < range.second; });
}

Directives::Directives(llvm::ArrayRef<Inclusion> inclusions, const clang::LangOptions& language)
    : branches{{.isInMainFile = true}} {
  FileReader(*this, inclusions, 0, 0, language).read();
}

}  // namespace widthlint
