#include "checks/frontend/triton/Entries.h"

#include "llvm/ADT/StringRef.h"

namespace widthlint::triton {
namespace {

constexpr unsigned kMostPasses = 10;

/// What a body calls, not counting the functions and classes that it defines.
struct Calls {
  bool launches = false;
  std::set<std::string_view> names;
};

Calls callsIn(const Node& body) {
  Calls calls;
  walk(body, [&](const Node& node) {
    if (node.is(Syntax::Call)) {
      const auto isGrid = [](const Node& keyword) { return keyword.text == "grid"; };
      calls.launches |= node[0].is(Syntax::Subscript) ||
                        (node[0].text == "run" && std::ranges::any_of(node[2].children, isGrid));
      if (node[0].is(Syntax::Name)) calls.names.insert(node[0].text);
    }
    return !node.is(Syntax::Function) && !node.is(Syntax::Class);
  });
  return calls;
}

/// Tests and benchmarks call a wrapper with a few small shapes, which must not vouch for it.
bool isDemonstration(const Node& function) {
  const llvm::StringRef name = llvm::StringRef(function.text).ltrim('_');
  return name == "main" || name.starts_with("test") || name.starts_with("bench") ||
         name.starts_with("example") || name.starts_with("demo");
}

/// Keeps the source order, but moves each function behind those that call it, and tests last.
std::vector<const Node*> callersFirst(std::vector<const Node*> pending,
                                      const std::map<const Node*, Calls>& calls) {
  std::vector<const Node*> ordered;
  while (!pending.empty()) {
    auto next = std::ranges::find_if(pending, [&](const Node* callee) {
      return std::ranges::none_of(pending, [&](const Node* caller) {
        const bool encloses =
            caller->begin.line < callee->begin.line && callee->end.line <= caller->end.line;
        if (isDemonstration(*caller) != isDemonstration(*callee)) return isDemonstration(*callee);
        return caller != callee && (encloses || calls.at(caller).names.contains(callee->text));
      });
    });
    if (next == pending.end()) next = pending.begin();
    ordered.push_back(*next);
    pending.erase(next);
  }

  return ordered;
}

}  // namespace

std::vector<Entry> findEntries(Unit& unit) {
  Lessons lessons;
  Interpreter interpreter(unit, lessons, nullptr);
  std::map<const Node*, Calls> calls;
  std::vector<const Node*> hosts;
  std::vector<const Node*> kernels;
  for (const Node* function : unit.module.functions()) {
    calls[function] = callsIn((*function)[1]);
    (interpreter.isJit(*function) ? kernels : hosts).push_back(function);
  }
  std::set<std::string_view> launchers;
  const auto isWrapper = [&](const Node* function) {
    const Calls& made = calls.at(function);
    return made.launches || (!isDemonstration(*function) &&
                             std::ranges::any_of(made.names, [&](std::string_view name) {
                               return launchers.contains(name);
                             }));
  };
  for (size_t before = SIZE_MAX; before != launchers.size();) {
    before = launchers.size();
    for (const Node* function : hosts)
      if (isWrapper(function)) launchers.insert(function->text);
  }
  std::erase_if(hosts, std::not_fn(isWrapper));
  std::vector<Entry> entries;
  for (const Node* function : callersFirst(std::move(hosts), calls)) {
    // A decorator may register a function under another name.
    const bool isPrivate = function->text.starts_with('_') && !function->text.ends_with("__") &&
                           (*function)[2].children.empty();
    entries.push_back({function, false, isPrivate ? Exposure::Private : Exposure::Public,
                       isDemonstration(*function)});
  }
  if (callsIn(unit.module.tree()).launches) entries.push_back({.isSample = true});
  for (const Node* function : callersFirst(std::move(kernels), calls))
    entries.push_back({function, true, Exposure::Project});
  return entries;
}

Lowered lowerEntry(Unit& unit, const Node* entry) {
  Lessons lessons;
  for (unsigned pass = 1;; ++pass) {
    lessons.changed = false;
    Lowered lowered = Interpreter(unit, lessons, entry).lower(entry);
    if (!lessons.changed) return lowered;
    if (pass < kMostPasses) continue;
    lowered.gaps.insert("the types in '" + (entry ? entry->text : "the top level") +
                        "' could not be settled");
    return lowered;
  }
}

}  // namespace widthlint::triton
