// A call of a C++ extension becomes a CallSite, into which the link step splices the function.

#include "checks/frontend/triton/Interpreter.h"
#include "checks/model/TensorSizes.h"
#include "llvm/ADT/StringRef.h"

namespace widthlint::triton {
namespace {

bool hasPrivatePart(llvm::StringRef dotted) {
  return dotted.starts_with('_') || dotted.contains("._");
}

/// The name under which C++ binds the function: no module, and no overload.
llvm::StringRef boundName(llvm::StringRef dotted) {
  if (dotted.consume_front("torch.ops.")) return dotted.split('.').second.split('.').first;
  return dotted.substr(dotted.rfind('.') + 1);
}

const Node* keywordIn(const Node& call, std::string_view name) {
  for (const Node& keyword : call[2].children)
    if (keyword.text == name) return &keyword[0];
  return nullptr;
}

}  // namespace

SnapshotId Interpreter::snapshotOf(const Object& object) {
  if (const auto* unknown = object.as<UnknownRef>()) {
    const auto [entry, isNew] = snapshots_.try_emplace(*unknown);
    if (isNew) entry->second = builder_.addSnapshot({.name = (*unknown)->name});
    // Until its uses show which it is, it is both a number and a tensor.
    Snapshot snapshot = builder_.program().snapshots[entry->second];
    if (const auto number = arithmetic_.integer(object)) snapshot.number = number->id;
    for (const auto& [key, size] : tensors_.knownSizes(**unknown))
      if (!snapshot.parts.contains(key))
        snapshot.parts[key] = builder_.addSnapshot({.number = size});
    builder_.replaceSnapshot(entry->second, std::move(snapshot));
    return entry->second;
  }
  if (const auto* tuple = object.as<Tuple>()) {
    Snapshot array;
    for (size_t index = 0; index < tuple->size(); ++index)
      if (const SnapshotId element = snapshotOf(current((*tuple)[index])); element != kNoSnapshot)
        array.parts[std::to_string(index)] = element;
    // C++ may take it as a tuple or as a container.
    const SnapshotId elements = builder_.addSnapshot(array);
    array.parts[kPointeePart] = elements;
    return builder_.addSnapshot(std::move(array));
  }
  const auto* choice = object.as<Choice>();
  if (choice && (choice->ifTrue.as<None>() || choice->ifFalse.as<None>()))
    return snapshotOf(choice->ifTrue.as<None>() ? choice->ifFalse : choice->ifTrue);
  const std::optional<Integer> number = arithmetic_.integer(object);
  return number ? builder_.addSnapshot({.number = number->id}) : kNoSnapshot;
}

Object Interpreter::callExtension(std::string_view name, const Call& made) {
  const Object result = callUnknown(made);
  if (isCovered() || !builder_.reachable()) return result;
  const Arguments& arguments = made.arguments;
  const bool isWritten = made.node.is(Syntax::Call);
  CallSite site{.callee = {.name = boundName(name).str(),
                           .signature = llvm::StringRef(name).rsplit('.').first.str()},
                .origin = made.origin,
                .guard = builder_.guard(),
                .isPrivateRoute = hasPrivatePart(name)};
  // Nothing is known from a sequence of unknown length on.
  const size_t known = arguments.spreads.empty() ? SIZE_MAX : arguments.spreads.front();
  const bool isSpelled = isWritten && made.node[1].children.size() == arguments.positional.size();
  for (size_t index = 0; index < arguments.positional.size(); ++index) {
    site.before.push_back(index < known ? snapshotOf(arguments.positional[index]) : kNoSnapshot);
    site.argumentOrigins.push_back(isSpelled ? at(made.node[1][index]) : made.origin);
  }
  site.hasHiddenArguments = !arguments.spreads.empty();
  for (const auto& [keyword, value] : arguments.keywords) {
    if (keyword == Arguments::kUnknownKeywords) {
      site.hasHiddenArguments = true;
      continue;
    }
    const Node* written = isWritten ? keywordIn(made.node, keyword) : nullptr;
    site.keywords.emplace_back(keyword);
    site.before.push_back(snapshotOf(value));
    site.argumentOrigins.push_back(written ? at(*written) : made.origin);
  }
  site.before.push_back(kNoSnapshot);
  site.argumentOrigins.push_back(kNoOrigin);
  site.after.resize(site.before.size(), kNoSnapshot);
  site.result = snapshotOf(result);
  builder_.addCall(std::move(site));
  return result;
}

/// `load(name="ops", ...)` gives a module that has no Python source.
Object Interpreter::loadExtension(const Call& made) {
  const Object* name = made.arguments.find(0, "name");
  return Symbol{"." +
                std::string(name && name->as<Text>() ? name->as<Text>()->value : "extension")};
}

}  // namespace widthlint::triton
