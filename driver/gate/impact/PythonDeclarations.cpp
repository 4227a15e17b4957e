// A Python file's declarations are its top-level statements, and each name of each import.

#include "driver/gate/impact/Declarations.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

using llvm::StringRef;
using Tokens = llvm::ArrayRef<SourceToken>;

bool isImport(Tokens line) { return line.front().text == "import" || line.front().text == "from"; }

Tokens takeLine(Tokens& rest) {
  const size_t size =
      1 + rest.drop_front().take_until(std::mem_fn(&SourceToken::startsLine)).size();
  return std::exchange(rest, rest.drop_front(size)).take_front(size);
}

Tokens takeUntil(Tokens& rest, StringRef end) {
  const Tokens part = rest.take_until([&](const SourceToken& token) { return token.text == end; });
  rest = rest.drop_front(std::min(part.size() + 1, rest.size()));
  return part;
}

std::string spelled(Tokens tokens) {
  std::string text;
  for (const SourceToken& token : tokens)
    if (token.text != "(" && token.text != ")") text += token.text;
  return text;
}

void addImports(Tokens line, std::vector<Declaration>& found) {
  const LineRange lines{line.front().line, line.back().line};
  const bool takesNames = line.front().text == "from";
  line = line.drop_front();
  const std::string module = takesNames ? spelled(takeUntil(line, "import")) : "";
  while (!line.empty()) {
    Tokens alias =
        takeUntil(line, ",").drop_while([](const auto& each) { return each.text == "("; });
    const Tokens name = takeUntil(alias, "as");
    if (spelled(name).empty()) continue;
    Declaration import{.lines = lines,
                       .defines = {(alias.empty() ? name : alias).front().text},
                       .source = takesNames ? module : spelled(name)};
    if (takesNames) import.uses = {name.front().text};
    import.hash = llvm::hash_combine(module, spelled(name), import.defines.front());
    found.push_back(std::move(import));
  }
}

/// What a line at the module's level binds or alters: `f` in `def f`, `a` and `b` in `a, b.c = x`.
void addTargets(Tokens line, Declaration& declaration) {
  if (line.front().text == "async") line = line.drop_front();
  if (line.size() < 2 || line.front().text == "@") return;
  if (line.front().text == "def" || line.front().text == "class")
    return declaration.defines.push_back(line[1].text);
  size_t end = 1;
  int depth = 0;
  for (const auto [at, token] : llvm::enumerate(line)) {
    if (StringRef("([{").contains(token.text.front())) ++depth;
    if (StringRef(")]}").contains(token.text.front())) --depth;
    if (depth == 0 && (token.text == "=" || token.text == "in")) end = at;
    if (depth == 0 && token.text == "as") end = line.size();
  }
  for (const SourceToken& token : line.take_front(end))
    if (token.isName &&
        !llvm::is_contained({"if", "elif", "else", "for", "with", "as"}, token.text))
      declaration.defines.push_back(token.text);
}

}  // namespace

std::vector<Declaration> declarationsOfPython(Tokens tokens) {
  std::vector<Declaration> found;
  std::vector<Declaration> imports;
  bool isDecorated = false;
  std::optional<unsigned> body;  // The indent of the function or class whose lines these are.
  while (!tokens.empty()) {
    const Tokens line = takeLine(tokens);
    const SourceToken& first = line.front();
    if (isImport(line)) addImports(line, imports);
    if (isImport(line) && first.indent == 0) continue;
    const bool continues = first.indent > 0 || isDecorated ||
                           llvm::is_contained({"elif", "else", "except", "finally"}, first.text);
    if (!continues || found.empty()) found.emplace_back();
    Declaration& declaration = found.back();
    declaration.hash = llvm::hash_combine(declaration.hash, first.indent);
    addTokens(line, declaration);
    if (body && first.indent > *body) continue;
    body.reset();
    isDecorated = first.text == "@";
    addTargets(line, declaration);
    if (llvm::is_contained({"def", "class", "async"}, first.text)) body = first.indent;
  }
  llvm::append_range(found, imports);
  return found;
}

}  // namespace widthlint
