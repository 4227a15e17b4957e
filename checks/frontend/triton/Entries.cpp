// Picks the functions of a file from which the analysis starts, and lowers them.

#include "checks/frontend/triton/Entries.h"

#include "checks/frontend/triton/Exposures.h"
#include "checks/frontend/triton/Reach.h"

namespace widthlint::triton {
namespace {

/// Each lowers the whole entry again. If the types have not settled by then, that is a gap.
constexpr unsigned kMostPasses = 12;

/// Keeps the source order, but moves each entry behind those that mention it, and samples last.
std::vector<Entry> callersFirst(const Module& module, const std::vector<Entry>& entries) {
  std::map<std::string_view, std::set<size_t>> mentionedBy;
  for (size_t index = 0; index < entries.size(); ++index)
    if (!entries[index].isSample)
      walk((*entries[index].function)[1], [&](const Node& node) {
        if (node.is(Syntax::Name) || node.is(Syntax::Attribute) || node.is(Syntax::Function))
          mentionedBy[node.text].insert(index);
        return true;
      });
  std::vector<Entry> ordered;
  std::vector<bool> isPlaced(entries.size());
  const auto place = [&](const auto& self, size_t index) -> void {
    if (isPlaced[index]) return;
    isPlaced[index] = true;
    const Node& function = *entries[index].function;
    for (const size_t caller : mentionedBy[function.text]) self(self, caller);
    if (const Node* type = module.outline().classOf(function))
      for (const size_t caller : mentionedBy[type->text]) self(self, caller);
    ordered.push_back(entries[index]);
  };
  for (const bool samples : {false, true})
    for (size_t index = 0; index < entries.size(); ++index)
      if (entries[index].isSample == samples) place(place, index);
  return ordered;
}

/// A check takes such a function for an entry of its own. The limits of its caller lack it.
void admitEscapes(Unit& unit, Lowered& lowered) {
  Inferences inferences;
  Interpreter interpreter(unit, inferences, nullptr);
  Reach reach(interpreter);
  for (const auto& [function, module] : lowered.escaped)
    // Autograd runs `backward` later, in a call of its own.
    if (function->text != "backward" &&
        (interpreter.isJit(*module, *function) || reach.leadsToDevice(*module, *function)))
      lowered.program.gaps.push_back({GapKind::Unsupported, lowered.program.entry,
                                      "a use of '" + function->text + "' was not followed"});
}

}  // namespace

std::vector<Entry> findEntries(Unit& unit) {
  const Module& module = unit.module;
  Inferences inferences;
  Interpreter interpreter(unit, inferences, nullptr);
  Reach reach(interpreter);
  std::vector<Entry> hosts;
  std::vector<Entry> kernels;
  for (const Node* function : module.functions()) {
    if (interpreter.isJit(module, *function))
      kernels.push_back({function, true, exposureOf(module, *function, true)});
    else if (reach.leadsToDevice(module, *function))
      hosts.push_back(
          {function, false, exposureOf(module, *function, false), isSample(module, *function)});
  }
  std::vector<Entry> entries;
  if (reach.leadsToDevice(module, module.tree())) entries.push_back({.isSample = true});
  for (const std::vector<Entry>* group : {&hosts, &kernels})
    for (const Entry& entry : callersFirst(module, *group)) entries.push_back(entry);
  return entries;
}

Lowered lowerEntry(Unit& unit, const Node* entry) {
  Inferences inferences;
  for (unsigned pass = 1;; ++pass) {
    inferences.changed = false;
    Lowered lowered = Interpreter(unit, inferences, entry).lower(entry);
    if (!inferences.changed && unit.keepsEntriesWhole) admitEscapes(unit, lowered);
    if (!inferences.changed) return lowered;
    if (pass < kMostPasses) continue;
    lowered.program.gaps.push_back(
        {GapKind::Budget, lowered.program.entry,
         "the types in '" + (entry ? entry->text : "the top level") + "' could not be settled"});
    return lowered;
  }
}

}  // namespace widthlint::triton
