// Reads the lists of library names in vocabulary.txt, which is part of the program.

#include "checks/frontend/triton/Vocabulary.h"

#include <set>
#include <span>
#include <vector>

#include "checks/model/EmbeddedFile.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {

std::span<const EmbeddedFile> pythonVocabulary();

namespace triton {
namespace {

std::vector<std::set<std::string_view>> readLists() {
  std::vector<std::set<std::string_view>> lists;
  for (const llvm::StringRef line : llvm::split(pythonVocabulary().front().content, '\n')) {
    if (line.starts_with('['))
      lists.emplace_back();
    else if (!line.empty() && !line.starts_with('#'))
      for (const llvm::StringRef word : llvm::split(line, ' ')) lists.back().insert(word);
  }
  return lists;
}

}  // namespace

bool isListed(Words list, std::string_view word) {
  static const std::vector<std::set<std::string_view>> kLists = readLists();
  return kLists[static_cast<size_t>(list)].contains(word);
}

bool isExtension(std::string_view dotted) {
  if (dotted.starts_with("torch.ops.")) return !dotted.starts_with("torch.ops.aten.");
  const std::string_view package = dotted.substr(0, dotted.find('.'));
  return !isListed(Words::ModelledPackages, package) && !isListed(Words::OtherPackages, package);
}

}  // namespace triton
}  // namespace widthlint
