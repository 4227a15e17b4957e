#include "driver/gate/impact/LinkFacts.h"

#include "checks/config/Words.h"
#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

using llvm::hash_combine;

// Uses of a symbol that have no arguments to hash. Any two different values would do.
constexpr size_t kAddressTaken = 1;
constexpr size_t kUnknownCall = 2;

size_t hashOf(Int number) {
  return hash_combine(static_cast<uint64_t>(number), static_cast<uint64_t>(number >> 64));
}

class Hasher {
 public:
  explicit Hasher(const Body& body)
      : body_(body), program_(body.program), values_(program_.values.size()) {}

  /// Without `__LINE__`, which every failed check passes on.
  size_t ofArguments(const CallSite& call) {
    const Site site = body_.describe(call.origin).site;
    std::vector<SnapshotId> arguments = call.before;
    std::erase_if(arguments, [&](SnapshotId id) {
      const ValueId number = id == kNoSnapshot ? kNoValue : program_.snapshots[id].number;
      const std::optional<Int> constant =
          number == kNoValue ? std::nullopt : program_.constantOf(number);
      return constant && site.line <= *constant && *constant <= site.endLine;
    });
    return ofSnapshots(arguments);
  }

  size_t ofValue(ValueId root) {
    if (root == kNoValue) return 0;
    traversal_.visit(root, [&](ValueId id) {
      const Value& value = program_[id];
      // An input's name tells it from the others, but one for unknown code may hold a line number.
      std::string name = value.op == Op::Input ? value.name : "";
      if (value.kind == InputKind::Unknown || value.kind == InputKind::Iteration)
        std::erase_if(name, llvm::isDigit);
      size_t hash = hash_combine(value.op, value.type.bits, value.type.isSigned, value.kind,
                                 hashOf(value.low), hashOf(value.high), name);
      for (const ValueId operand : operandsOf(value)) hash = hash_combine(hash, values_[operand]);
      values_[id] = value.op == Op::Copy ? values_[value.operands[0]] : hash;
    });
    return values_[root];
  }

  size_t ofSnapshots(llvm::ArrayRef<SnapshotId> ids) {
    size_t hash = 0;
    for (const SnapshotId id : ids) hash = hash_combine(hash, ofSnapshot(id));
    return hash;
  }

  std::set<size_t> conditionsOf(GuardId guard) {
    if (guard == kUnreachable) return {0};
    std::set<size_t> conditions;
    for (; guard != kAlways; guard = program_.guards[guard].parent)
      conditions.insert(ofValue(program_.guards[guard].condition));
    return conditions;
  }

 private:
  /// A part that nothing has set is the same as one that was never read.
  size_t ofSnapshot(SnapshotId id) {
    if (id == kNoSnapshot) return 0;
    if (const auto [known, isNew] = snapshots_.try_emplace(id); !isNew) return known->second;
    const Snapshot& snapshot = program_.snapshots[id];
    size_t hash = ofValue(snapshot.number) + ofSnapshot(snapshot.base);
    for (const auto& [name, part] : snapshot.parts)
      if (const size_t inner = isUnset(part, snapshot) ? 0 : ofSnapshot(part))
        hash += hash_combine(name, inner);
    return snapshots_[id] = hash;
  }

  bool isUnset(SnapshotId part, const Snapshot& owner) const {
    const ValueId number = part == kNoSnapshot ? kNoValue : program_.snapshots[part].number;
    return number != kNoValue && program_[number].op == Op::Input && !owner.name.empty() &&
           program_[number].name.starts_with(owner.name) &&
           program_[number].name == program_.snapshots[part].name;
  }

  const Body& body_;
  const Program& program_;
  Traversal traversal_{program_.values};
  std::vector<size_t> values_;
  std::map<SnapshotId, size_t> snapshots_;
};

Fact callIn(const Function& caller, const Program& program, const CallSite& call, Hasher& hasher) {
  size_t hash = hash_combine(caller.name, caller.exposure, caller.escapes, caller.boundAs.size(),
                             call.callee.signature, call.isPrivateRoute, hasher.ofArguments(call),
                             llvm::hash_combine_range(call.keywords), call.hasHiddenArguments);
  if (call.launch != kOnHost)
    for (const auto* sizes :
         {&program.launches[call.launch].grid, &program.launches[call.launch].block})
      for (const ValueId size : *sizes) hash = hash_combine(hash, hasher.ofValue(size));
  return {hash, hasher.conditionsOf(call.guard)};
}

/// Whether the earlier call may check or compute the arguments of the later.
bool mayPrepare(const Program& program, const CallSite& earlier, const CallSite& later) {
  return !earlier.isLaunch && later.guard != kUnreachable && earlier.guard != kUnreachable &&
         (program.isUnder(later.guard, earlier.guard) || earlier.result != kNoSnapshot);
}

Fact checksOf(const Program& program, Hasher& hasher) {
  const Interface& interface = program.interface;
  Fact effects{0, hasher.conditionsOf(interface.exit)};
  for (const CallSite& call : program.calls)
    if (call.guard != kUnreachable && interface.exit != kUnreachable &&
        program.isUnder(interface.exit, call.guard))
      effects.conditions.insert(hash_combine(call.callee.name, hasher.ofArguments(call)));
  return effects;
}

std::set<Fact> sizesOf(const Program& program) {
  std::set<Fact> facts;
  Traversal traversal(program.values);
  const auto addInputs = [&](ValueId root) {
    traversal.visit(root, [&](ValueId id) {
      if (program[id].op == Op::Input && isFromCaller(program[id].kind))
        facts.insert({llvm::hash_value(program[id].name)});
    });
  };
  for (const Sink& sink : program.sinks)
    if (sink.isUse) addInputs(sink.value);
  return facts;
}

/// With the structs that it points to.
size_t hashOf(const Layout& layout, const Boundaries& boundaries, int depth) {
  constexpr int kDeepestPointer = 2;  // A struct may point to itself.
  size_t hash = layout.size;
  for (const Leaf& leaf : layout.leaves) {
    hash = hash_combine(hash, leaf.offset, leaf.size, leaf.kind, leaf.name);
    if (!leaf.record) continue;
    if (const auto record = boundaries.records.find(*leaf.record);
        record != boundaries.records.end() && depth < kDeepestPointer)
      hash = hash_combine(hash, hashOf(record->second, boundaries, depth + 1));
  }
  return hash;
}

}  // namespace

void LinkFacts::add(const std::string& path, const FileResult& file, bool isTest) {
  for (const Boundaries& boundaries : llvm::make_second_range(file.report.boundaries))
    for (const Signature& function : boundaries.linked) {
      if (function.name == "main") continue;  // Each is another program's.
      size_t hash = 0;
      for (const Layout& slot : function.slots)
        hash = hash_combine(hash, hashOf(slot, boundaries, 0));
      const std::string name = unqualified(function.name).str();
      layouts[name].insert({hash});
      filesByLayout[name].insert(path);
    }
  if (isTest) return;

  const Fragment& fragment = file.fragment;
  followed.insert(fragment.followed.begin(), fragment.followed.end());
  for (const Binding& binding : fragment.bindings)
    uses[binding.symbol].insert({llvm::hash_value(binding.name)});
  for (const PythonSignature& signature : fragment.pythonSignatures)
    for (const auto [position, parameter] : llvm::enumerate(signature.parameters))
      uses[signature.name].insert({hash_combine(
          position, parameter.name, static_cast<int64_t>(parameter.defaultValue.value_or(-1)))});
  for (const std::string& symbol : fragment.escapedSymbols) uses[symbol].insert({kAddressTaken});
  for (const Function& function : fragment.functions) {
    if (!function.body) {
      // Too large to be carried, so it vouches for nothing.
      for (const std::string& callee : function.callees) uses[callee].insert({kUnknownCall});
      continue;
    }
    const Body body = decodeBody(*function.body);
    const Program& program = body.program;
    Hasher hasher(body);
    for (const CallSite& call : program.calls) {
      Fact fact = callIn(function, program, call, hasher);
      for (const CallSite* earlier = program.calls.data(); earlier != &call; ++earlier) {
        if (!mayPrepare(program, *earlier, call)) continue;
        fact.conditions.insert(hash_combine(earlier->callee.name, hasher.ofArguments(*earlier)));
        laterCalls[earlier->callee.name].insert(call.callee.name);
      }
      uses[call.callee.name].insert(std::move(fact));
    }
    if (!function.symbol) continue;
    outputs[function.symbol->name].insert(
        {hash_combine(hasher.ofSnapshots(program.interface.result),
                      hasher.ofSnapshots(program.interface.after))});
    checks[function.symbol->name].insert(checksOf(program, hasher));
    sizes[function.symbol->name].merge(sizesOf(program));
    callees[function.symbol->name].insert(function.callees.begin(), function.callees.end());
  }
}

std::set<std::string> weakened(const LinkFacts::BySymbol& before,
                               const LinkFacts::BySymbol& after) {
  std::set<std::string> symbols;
  for (const auto& [symbol, facts] : after) {
    const auto old = before.find(symbol);
    const auto wasKnown = [&](const Fact& fact) {
      return llvm::any_of(old->second, [&](const Fact& earlier) {
        return earlier.values == fact.values &&
               std::ranges::includes(fact.conditions, earlier.conditions);
      });
    };
    if (old == before.end() || !llvm::all_of(facts, wasKnown)) symbols.insert(symbol);
  }
  return symbols;
}

}  // namespace widthlint
