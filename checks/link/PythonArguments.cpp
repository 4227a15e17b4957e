#include "checks/link/PythonArguments.h"

#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

/// The lists of a call and of an interface end in a method's object.
size_t countOf(const Exchange& exchange) { return std::max<size_t>(exchange.before.size(), 1) - 1; }

size_t countPositional(const CallSite& call) { return countOf(call) - call.keywords.size(); }

/// Nothing if Python would reject the call.
std::optional<std::vector<PythonArgument>> match(const CallSite& call,
                                                 const PythonSignature& signature) {
  const size_t positional = countPositional(call);
  std::vector<PythonArgument> arguments;
  size_t matched = 0;
  for (const auto [position, parameter] : llvm::enumerate(signature.parameters)) {
    PythonArgument& argument = arguments.emplace_back();
    if (const auto keyword = llvm::find(call.keywords, parameter.name);
        keyword != call.keywords.end()) {
      if (position < positional && !call.hasHiddenArguments) return std::nullopt;
      argument.given = positional + (keyword - call.keywords.begin());
      ++matched;
    } else if (position < positional) {
      argument.given = position;
    } else if (!call.hasHiddenArguments) {
      argument.defaultValue = parameter.defaultValue;
    }
  }
  return matched == call.keywords.size() ? std::optional(std::move(arguments)) : std::nullopt;
}

}  // namespace

std::vector<PythonArgument> argumentsByParameter(const CallSite& call, const Program& callee,
                                                 const Fragment& home, Project& project) {
  std::vector<PythonArgument> positional(countPositional(call));
  for (const auto [position, argument] : llvm::enumerate(positional)) argument.given = position;
  const size_t parameters = countOf(callee.interface);
  if (call.keywords.empty() && positional.size() >= parameters) return positional;

  Project::Files files =
      project.callersOf({.name = call.callee.name, .isDeclaredInHeader = true}, home);
  if (!files.isComplete) return positional;
  files.fragments.push_back(&home);
  std::optional<std::vector<PythonArgument>> agreed;
  for (const Fragment* file : files.fragments)
    for (const PythonSignature& signature : file->pythonSignatures) {
      if (signature.name != call.callee.name || signature.parameters.size() != parameters) continue;
      std::optional<std::vector<PythonArgument>> arguments = match(call, signature);
      if (!arguments) continue;
      if (agreed && agreed != arguments) return positional;
      agreed = std::move(arguments);
    }
  return agreed.value_or(positional);
}

}  // namespace widthlint
