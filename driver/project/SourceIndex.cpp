#include "driver/project/SourceIndex.h"

#include "checks/config/Words.h"
#include "driver/project/Skim.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

using llvm::StringRef;

/// Drops a leading pair of brackets with all that is between them.
bool skipBrackets(StringRef& text, char open, char close) {
  constexpr size_t kLongestList = 4096;
  text = text.ltrim();
  int depth = 0;
  for (size_t at = 0; text.starts_with(open) && at < std::min(text.size(), kLongestList); ++at) {
    if (text[at] == ';') return false;
    depth += (text[at] == open) - (text[at] == close);
    if (depth != 0) continue;
    text = text.drop_front(at + 1).ltrim();
    return true;
  }
  return false;
}

void classify(StringRef before, StringRef after, SourceIndex::Mention& mention) {
  skipBrackets(after, '<', '>');
  if (!skipBrackets(after, '(', ')')) {
    mention.isUse = true;
    return;
  }
  for (const StringRef qualifier : {"const", "noexcept", "override"})
    if (after.consume_front(qualifier)) after = after.ltrim();
  if (after.starts_with('{')) {
    mention.isDefinition = true;
    return;
  }
  before = before.rtrim();
  const StringRef line = before.substr(before.rfind('\n') + 1).ltrim();
  const StringRef word =
      line.take_back(llvm::find_if_not(llvm::reverse(line), isWordLetter) - line.rbegin());
  const bool followsType = !word.empty() && !line.starts_with('#') &&
                           !llvm::is_contained({"return", "else", "do", "throw"}, word);
  // `float* f(x);` and `__launch_bounds__(32) f(x);`, but also `b * f(x);`.
  const bool mayFollowType =
      followsType ||
      (line.ends_with(")") ? line.contains("__")
                           : !line.empty() && StringRef("*&>").contains(line.back()) &&
                                 !line.ends_with("->") && !line.contains('='));
  mention.isDefinition |= after.starts_with(':') || after.starts_with("->");
  mention.isPrototype |= mayFollowType && after.starts_with(';');
  mention.isUse |= !followsType || !after.starts_with(';');
}

/// False for a word that the body of a macro only calls, as logging and checking macros do.
bool mayDeclare(StringRef before, StringRef after) {
  SourceIndex::Mention mention;
  classify(before, (after + ";").str(), mention);
  return mention.isDefinition || mention.isPrototype || !after.ltrim().starts_with('(');
}

}  // namespace

SourceIndex::Mention& SourceIndex::mention(StringRef word) {
  std::vector<Mention>& all = mentions_[word];
  const auto file = static_cast<unsigned>(fileNames_.size() - 1);
  if (all.empty() || all.back().file != file) all.push_back({file});
  return all.back();
}

void SourceIndex::addC(StringRef text) {
  const std::string code = withoutComments(text);
  for (StringRef line : llvm::split(code, '\n')) {
    line = line.trim();
    const bool isDirective = line.consume_front("#");
    line = line.ltrim();
    if (isDirective && line.consume_front("include")) {
      includers_[llvm::sys::path::filename(line.trim("\"<> \t"))].push_back(fileNames_.size() - 1);
    } else if (isDirective && line.consume_front("define")) {
      const StringRef macro = line.ltrim().take_while(isWordLetter);
      StringRef body = line.ltrim().drop_front(macro.size());
      if (body.starts_with('(')) skipBrackets(body, '(', ')');
      forEachWord(body, [&](StringRef word) {
        const size_t at = word.data() - body.data();
        macrosWith_[word][macro.str()] |=
            mayDeclare(body.take_front(at), body.drop_front(at + word.size()));
      });
    } else {
      forEachWord(line, [&](StringRef word) {
        if (llvm::isDigit(word.front())) return;
        const size_t at = word.data() - code.data();
        classify(StringRef(code).take_front(at), StringRef(code).drop_front(at + word.size()),
                 mention(word));
      });
    }
  }
}

void SourceIndex::add(StringRef path, StringRef text) {
  fileNames_.push_back(llvm::sys::path::filename(path).str());
  if (path.ends_with(".py"))
    forEachWord(text, [&](StringRef word) { mention(word).isUse = true; });
  else
    addC(text);
}

std::vector<SourceIndex::Mention> SourceIndex::mentionsOf(StringRef name) const {
  std::map<unsigned, Mention> byFile;
  // The name and the macros that lead to it, with whether each may expand to a declaration of it.
  std::vector<std::pair<std::string, bool>> words{{name.str(), false}};
  for (size_t next = 0; next < words.size(); ++next) {
    const auto [word, declares] = words[next];
    if (const auto found = mentions_.find(word); found != mentions_.end())
      for (const Mention& each : found->second) {
        Mention& sum = byFile.try_emplace(each.file, each).first->second;
        sum.isUse |= next > 0;
        sum.isPrototype |= declares || each.isPrototype;
        sum.isDefinition |= declares || each.isDefinition;
      }
    if (const auto macros = macrosWith_.find(word); macros != macrosWith_.end())
      for (const auto& [macro, declaresWord] : macros->second)
        if (const std::pair outer(macro, declares || declaresWord);
            !llvm::is_contained(words, outer))
          words.push_back(outer);
  }
  const auto all = llvm::make_second_range(byFile);
  return {all.begin(), all.end()};
}

std::set<unsigned> SourceIndex::includersOf(StringRef path) const {
  std::set<unsigned> files;
  for (std::vector<StringRef> open{llvm::sys::path::filename(path)}; !open.empty();) {
    const auto found = includers_.find(open.back());
    open.pop_back();
    if (found == includers_.end()) continue;
    for (const unsigned file : found->second)
      if (files.insert(file).second) open.emplace_back(fileNames_[file]);
  }
  return files;
}

}  // namespace widthlint
