#include "checks/summary/Summary.h"

#include <set>

#include "checks/model/Traversal.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

/// Of one argument or guard. Anything larger is the merged history of many branches.
constexpr size_t kMostValuesBehindOne = 200;
constexpr size_t kMostGuards = 64;

using Inputs = std::set<ValueId>;

std::vector<ValueId> sizesOf(const Summary::Tensor& tensor) {
  std::vector<ValueId> sizes{tensor.count, tensor.lastOffset};
  llvm::append_range(sizes, llvm::make_second_range(tensor.axes));
  std::erase(sizes, kNoValue);
  return sizes;
}

bool meets(const Inputs& inputs, const auto& values) {
  return llvm::any_of(values, [&](ValueId id) { return inputs.contains(id); });
}

class Slicer {
 public:
  Slicer(Summary draft, const Program& program, const OriginTable& origins)
      : summary_(std::move(draft)), program_(program), origins_(origins) {
    summary_.origins = {Origin{}};
  }

  OutgoingCall run(std::string callee, GuardId path) && {
    std::erase_if(summary_.bindings, [&](const Summary::Binding& binding) {
      const std::optional<Inputs> inputs = inputsOf(binding.value);
      if (inputs) relevant_.insert(inputs->begin(), inputs->end());
      return !inputs;
    });
    keepGuards(path);
    OutgoingCall call{std::move(callee), "", informedFields()};
    if (call.fields.empty()) return call;

    for (Summary::Binding& binding : summary_.bindings)
      binding = {binding.place, copyValue(binding.value), copyOrigin(binding.origin)};
    for (Guard& guard : summary_.guards)
      guard = {.condition = copyValue(guard.condition),
               .origin = copyGuardOrigin(guard.origin),
               .negated = guard.negated};
    std::erase_if(summary_.tensors, [&](const Summary::Tensor& tensor) {
      return !meets(relevant_, sizesOf(tensor));
    });
    for (Summary::Tensor& tensor : summary_.tensors) {
      for (ValueId& size : llvm::make_second_range(tensor.axes)) size = copyValue(size);
      tensor.count = copyValue(tensor.count);
      tensor.lastOffset = copyValue(tensor.lastOffset);
    }
    call.summary = encode(std::move(summary_));
    return call;
  }

 private:
  /// Nothing if the value is too large to carry.
  std::optional<Inputs> inputsOf(ValueId root) const {
    Inputs inputs;
    size_t count = 0;
    Traversal(program_.values)
        .visit(
            root, [&](ValueId) { return ++count <= kMostValuesBehindOne; },
            [&](ValueId id) {
              if (program_[id].op == Op::Input) inputs.insert(id);
            });
    return count <= kMostValuesBehindOne ? std::optional(inputs) : std::nullopt;
  }

  /// Keeps the guards that share an input, or a tensor, with an argument or with another such
  /// guard.
  void keepGuards(GuardId path) {
    std::map<GuardId, Inputs> open;
    for (; path != kAlways && open.size() < kMostGuards; path = program_.guards[path].parent)
      if (std::optional<Inputs> inputs = inputsOf(program_.guards[path].condition))
        open[path] = std::move(*inputs);
    std::set<GuardId> kept;
    for (size_t known = SIZE_MAX; std::exchange(known, relevant_.size()) != relevant_.size();) {
      for (const Summary::Tensor& tensor : summary_.tensors)
        if (const auto sizes = sizesOf(tensor); !tensor.places.empty() || meets(relevant_, sizes))
          relevant_.insert(sizes.begin(), sizes.end());
      for (const auto& [guard, inputs] : open) {
        if (!meets(relevant_, inputs) || !kept.insert(guard).second) continue;
        relevant_.insert(inputs.begin(), inputs.end());
        guarded_.insert(inputs.begin(), inputs.end());
      }
    }
    for (const GuardId guard : kept) summary_.guards.push_back(program_.guards[guard]);
  }

  std::vector<std::string> informedFields() {
    std::set<std::string> fields;
    for (const Summary::Tensor& tensor : summary_.tensors) {
      const std::vector<ValueId> sizes = sizesOf(tensor);
      if (!meets(guarded_, sizes)) continue;
      guarded_.insert(sizes.begin(), sizes.end());
      if (!tensor.places.empty()) fields.insert("");
    }
    for (const auto& [place, value, origin] : summary_.bindings) {
      const ValueId source = program_.skipCopies(value);
      if (program_[source].op == Op::Input && !guarded_.contains(source)) continue;
      const auto field = llvm::find_if(llvm::reverse(place.path), [](const std::string& step) {
        return !llvm::isDigit(step.front());
      });
      fields.insert(field == place.path.rend() ? "" : *field);
    }
    return {fields.begin(), fields.end()};
  }

  OriginId copyOrigin(OriginId origin) {
    if (origin == kNoOrigin) return origin;
    const auto [entry, isNew] = originIds_.try_emplace(origin, summary_.origins.size());
    if (isNew) summary_.origins.push_back(origins_.describe(origin));
    return entry->second;
  }

  /// The caller's own guards lose their function: they count as the callee's, unlike a helper's.
  OriginId copyGuardOrigin(OriginId id) {
    if (id == kNoOrigin) return id;
    Origin& origin = summary_.origins.emplace_back(origins_.describe(id));
    if (origin.function == origins_.describe(program_.entry).function) origin.function.clear();
    return summary_.origins.size() - 1;
  }

  ValueId copyValue(ValueId root) {
    if (root == kNoValue) return root;
    traversal_.visit(root, [&](ValueId id) {
      Value value = program_[id];
      for (unsigned index = 0; index < operandCount(value.op); ++index)
        value.operands[index] = valueIds_[value.operands[index]];
      value.origin = copyOrigin(value.origin);
      // What the caller loads or cannot follow is as free for the callee as its parameter was.
      if (value.op == Op::Input && !value.type.isBool() &&
          (value.kind == InputKind::Unknown || value.kind == InputKind::Table))
        value.kind = InputKind::Parameter;
      valueIds_[id] = summary_.values.size();
      summary_.values.push_back(std::move(value));
    });
    return valueIds_[root];
  }

  Summary summary_;
  const Program& program_;
  const OriginTable& origins_;
  Traversal traversal_{program_.values};
  Inputs relevant_;
  Inputs guarded_;
  std::map<ValueId, ValueId> valueIds_;
  std::map<OriginId, OriginId> originIds_;
};

}  // namespace

OutgoingCall summarize(std::string callee, Summary draft, GuardId path, const Program& program,
                       const OriginTable& origins) {
  return Slicer(std::move(draft), program, origins).run(std::move(callee), path);
}

}  // namespace widthlint
