#include "checks/repair/Source.h"

#include "checks/config/UnsavedFiles.h"
#include "checks/model/Traversal.h"
#include "llvm/Support/Path.h"

namespace widthlint::repair {

using namespace clang;

void Source::observe(const Program& program) {
  Traversal traversal(program.values);
  const auto isExact = [&](ValueId id) {
    return !program[id].type.isBool() && program[id].mixing == Mixing::None;
  };
  const auto addOrigin = [&](OriginId origin) {
    if (origin == kNoOrigin || !indexOrigins_.insert(origin).second) return;
    const AstOrigins::Node& node = origins.node(origin);
    if (const auto* expression = dyn_cast_or_null<Expr>(node.statement))
      indexPlaces_.insert(macros.placeOf(bare(expression)));
    else if (node.declaration)
      indexPlaces_.insert({macros.tokenIdOf(node.declaration), 1});
  };
  llvm::DenseSet<GuardId> guards;
  Traversal tests(program.values);
  const auto add = [&](ValueId id) { addOrigin(program[id].origin); };
  for (const Sink& sink : program.sinks) {
    // What code out of sight does with a value is not known to be indexing.
    if (sink.kind == SinkKind::Size || sink.kind == SinkKind::Divisor) continue;
    traversal.visit(sink.value, isExact, add);
    if (sink.kind == SinkKind::BoundsTest || sink.kind == SinkKind::LoopStep)
      addOrigin(sink.origin);
    if (sink.kind != SinkKind::Access || program.constantOf(program.sourceOf(sink.value))) continue;
    for (GuardId id = sink.guard; id != kAlways && guards.insert(id).second;
         id = program.guards[id].parent)
      tests.visit(
          program.guards[id].condition, [&](ValueId each) { return program[each].type.isBool(); },
          [&](ValueId each) {
            if (isOrdering(program[each].op)) add(each);
          });
  }
  for (const auto& [variable, update] : program.unsolved)
    if (traversal.saw(variable)) traversal.visit(update.next, isExact, add);
}

bool Source::isIndex(const Expr* expression) const {
  return indexPlaces_.contains(macros.placeOf(bare(expression)));
}

bool Source::isIndex(const ValueDecl* declaration) const {
  return declaration && indexPlaces_.contains({macros.tokenIdOf(declaration), 1});
}

const Occurrences& Source::occurrences() const {
  if (!occurrences_) occurrences_.emplace(context, origins, macros);
  return *occurrences_;
}

const Source::Text& Source::textOf(FileID file) const {
  const auto [entry, isNew] = texts_.try_emplace(file);
  Text& text = entry->second;
  if (!isNew) return text;
  text.bytes = sources.getBufferData(file);
  if (file != sources.getMainFileID())
    if (const auto saved = sourceFileSystem()->getBufferForFile(pathOf(file));
        saved && (*saved)->getBufferSize() == text.bytes.size())
      text.bytes = (*saved)->getBuffer();
  text.tokens = rawTokensOf(text.bytes, context.getLangOpts());
  for (const auto [position, token] : llvm::enumerate(text.tokens))
    if (token.isWord) text.words[token.text].push_back(position);
  return text;
}

llvm::ArrayRef<RawToken> Source::tokensOf(FileID file) const { return textOf(file).tokens; }

llvm::ArrayRef<unsigned> Source::find(llvm::StringRef word, FileID file) const {
  const auto& words = textOf(file).words;
  const auto found = words.find(word);
  if (found == words.end()) return {};
  return found->second;
}

std::string Source::pathOf(FileID file) const {
  llvm::SmallString<256> path = sources.getFilename(sources.getLocForStartOfFile(file));
  sources.getFileManager().makeAbsolutePath(path);
  llvm::sys::path::remove_dots(path, true);
  return path.str().str();
}

}  // namespace widthlint::repair
