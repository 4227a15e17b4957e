#include "driver/project/KernelMacros.h"

#include "driver/parse/SourceTokens.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

using Tokens = llvm::ArrayRef<SourceToken>;

bool definesKernel(Tokens body) {
  const auto* keyword = llvm::find_if(body, [&](const SourceToken& token) {
    const bool isBeforeVoid = &token + 1 != body.end() && (&token + 1)->text == "void";
    return token.text == "__global__" || token.text == "__kernel" ||
           (token.text == "kernel" && isBeforeVoid);
  });
  // A prototype or an explicit instantiation has no body.
  return std::any_of(keyword, body.end(),
                     [](const SourceToken& token) { return token.text == "{"; });
}

}  // namespace

std::map<std::string, Site> findKernelMacros(const std::string& path, const std::string& text,
                                             const FilePart& part) {
  std::map<std::string, Site> macros;
  std::vector<SourceToken> code = tokensOfC(text);
  for (const Tokens directive : takeDirectives(code))
    if (directive.size() > 2 && directive.front().text == "define" && definesKernel(directive) &&
        part.needs({directive.front().line, directive.back().line}))
      macros.try_emplace(directive[1].text.str(), Site{path, directive[1].line});
  if (!macros.empty())
    for (const SourceToken& token : code) macros.erase(token.text.str());
  return macros;
}

}  // namespace widthlint
