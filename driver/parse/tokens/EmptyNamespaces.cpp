#include "driver/parse/tokens/EmptyNamespaces.h"

namespace widthlint {

using Index = Outline::Index;

bool EmptyNamespaces::drop(Index at, Tokens& written) {
  const Index opener = code_.partner(at);
  if (opener >= at || code_.regionInside(opener) != Outline::Region::Namespace ||
      code_.owner(at) != Owner::ThirdParty)
    return false;
  Index keyword = opener - 1;
  while (code_.is(keyword, tok::identifier, tok::coloncolon)) --keyword;
  if (!code_.is(keyword, tok::kw_namespace) || !code_.startsStatement(keyword)) return false;
  std::string path;
  for (Index name = opener - 1; name > keyword; name -= 2) path += ":" + code_.name(name).str();
  for (unsigned space = code_.namespaceAt(keyword); space != 0;
       space = code_.namespaces()[space].parent)
    path += ":" + code_.namespaces()[space].name.str();
  if (declared_.insert(path).second ||
      written.all.back().getLocation() != code_[opener].getLocation())
    return false;
  written.dropBack(opener + 1 - keyword);
  return true;
}

}  // namespace widthlint
