// `index_t i = row * cols` is a bug or not by the width of `index_t`, but `Element sum = a * b`
// is none at any width. Where neither type is declared, only their use tells them apart.

#include "checks/frontend/clang/OpenTypes.h"

#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

/// Such a type may also size a call out of sight, which no element does.
bool namesIndex(llvm::StringRef name) {
  return (name.contains_insensitive("idx") || name.contains_insensitive("index")) &&
         !name.contains_insensitive("iter") && !name.contains_insensitive("indexer");
}

bool isIndexArithmetic(const Sink& sink) {
  // An access to no buffer is a sum that was dereferenced, so one of its terms is a pointer.
  if (sink.kind == SinkKind::Access) return !sink.target.empty();
  return sink.kind != SinkKind::Size && sink.kind != SinkKind::Divisor;
}

}  // namespace

OpenType* FreeIndexTypes::named(const void* owner, llvm::StringRef name, bool isMissing) {
  return &types_.try_emplace({owner, name.str()}, OpenType{name.str(), isMissing}).first->second;
}

OpenType* FreeIndexTypes::parameter(const void* owner, llvm::StringRef name) {
  OpenType* type = named(owner, name, /*isMissing=*/false);
  if (namesIndex(name)) type->isIndex = wereMet = true;
  return type;
}

void OpenValues::add(ValueId value, OpenType* type) {
  if (type) typeOf_[value] = type;
}

void OpenValues::finish(Program& program) {
  if (typeOf_.empty()) return;
  Traversal traversal(program.values);
  const auto follow = [&](ValueId root, bool isIndex) {
    // Elements that are compared may pick an index, but are no part of it.
    const auto isNumber = [&](ValueId id) { return !program[id].type.isBool(); };
    traversal.visit(root, isNumber, [&](ValueId id) {
      OpenType* type = typeOf_.lookup(id);
      if (!type) return;
      program.values[id].isUnread |= type->isMissing;
      type->isIndex |= isIndex;
      types_.wereMet |= isIndex;
    });
  };
  for (const Sink& sink : program.sinks)
    if (isIndexArithmetic(sink)) follow(sink.value, true);
  for (const Sink& sink : program.sinks) follow(sink.value, false);
  // These may reach index arithmetic in another file.
  for (const Snapshot& snapshot : program.snapshots)
    if (snapshot.number != kNoValue) follow(snapshot.number, false);
}

}  // namespace widthlint
