#include "checks/rules/AsymmetricPaths.h"

#include <algorithm>

#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

std::string withoutTemplateArguments(const std::string& kernel) {
  return kernel.substr(0, kernel.find('<'));
}

/// What is left of a name without the words that tell siblings apart.
std::string familyOf(std::string name) {
  std::erase(name, '_');
  std::ranges::transform(name, name.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  for (const std::string_view word : {"forward", "backward", "fwd", "bwd", "fprop", "bprop",
                                      "gradient", "grad", "inverse", "gather", "scatter"})
    if (const size_t at = name.find(word); at != std::string::npos) name.erase(at, word.size());
  return name;
}

}  // namespace

void AsymmetricPaths::observe(const Program& program) {
  Traversal traversal(program.values);
  for (const Sink& sink : program.sinks) {
    if (sink.kind != SinkKind::Access || sink.launch == kOnHost) continue;
    const Launch& launch = program.launches[sink.launch];
    const std::string name = withoutTemplateArguments(launch.kernel);
    Kernel& kernel = kernels_[name];
    // What the host computes is no part of the kernel.
    std::unordered_set<ValueId> arguments(launch.grid.begin(), launch.grid.end());
    arguments.insert(launch.block.begin(), launch.block.end());
    for (const KernelArgument& argument : launch.arguments) {
      kernel.sizes.insert(argument.name);
      arguments.insert(argument.value);
    }
    if (kernel.wideOffset != kNoOrigin) continue;
    traversal.visit(
        sink.value, [&](ValueId id) { return !arguments.contains(id); },
        [&](ValueId id) {
          const Value& value = program[id];
          if (value.op == Op::Mul && value.type.isWide() && value.origin != kNoOrigin)
            kernel.wideOffset = value.origin;
        });
    if (kernel.wideOffset != kNoOrigin) wideByFamily_[familyOf(name)].insert(name);
  }
}

std::optional<Sibling> AsymmetricPaths::siblingOf(const std::string& kernel) const {
  const auto narrow = kernels_.find(withoutTemplateArguments(kernel));
  if (narrow == kernels_.end() || narrow->second.wideOffset != kNoOrigin) return std::nullopt;
  const auto family = wideByFamily_.find(familyOf(narrow->first));
  if (family == wideByFamily_.end()) return std::nullopt;
  const auto name = std::ranges::find_if(family->second, [&](const std::string& other) {
    return std::ranges::any_of(kernels_.at(other).sizes, [&](const std::string& size) {
      return narrow->second.sizes.contains(size);
    });
  });
  if (name == family->second.end()) return std::nullopt;
  const auto sibling = kernels_.find(*name);

  const std::string difference = "'" + sibling->first +
                                 "' indexes the same sizes in 64 bits, and '" + narrow->first +
                                 "' does not";
  const Origin wide = origins_.describe(sibling->second.wideOffset);
  return Sibling{difference, {Stage::Offset, wide.site, 64, false, wide.text}};
}

}  // namespace widthlint
