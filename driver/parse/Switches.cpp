#include "driver/parse/Switches.h"

#include "checks/config/Words.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

using llvm::StringRef;

/// The words of the directive that begins `block`, without those that it negates.
std::vector<StringRef> wantedWords(StringRef block) {
  std::vector<StringRef> words;
  bool negated = false;
  while (!block.empty() && !block.starts_with("\n") && !block.starts_with("/")) {
    const StringRef word = block.take_while(isWordLetter);
    if (!word.empty() && word != "defined" && !std::exchange(negated, false)) words.push_back(word);
    negated |= block.starts_with("!") && !block.starts_with("!=");
    if (!block.consume_front("\\\n") && !block.consume_front("\\\r\n"))
      block = block.drop_front(std::max<size_t>(word.size(), 1));
  }
  return words;
}

/// The compiler's own macros are not the build's to set, and other platforms need other headers.
bool isBuildSwitch(StringRef word) {
  return llvm::isUpper(word.front()) && !word.contains("VERSION") &&
         llvm::none_of<std::initializer_list<StringRef>>(
             {"WIN", "ROCM", "HIP", "MUSA", "SYCL", "DOXYGEN"},
             [&](StringRef platform) { return word.contains(platform); });
}

bool holdsKernels(StringRef block) {
  return block.contains("__global__") || block.contains("<<<") || block.contains("__kernel ");
}

}  // namespace

std::vector<Flags> flagsThatMayReveal(const std::vector<std::string>& skippedBlocks,
                                      size_t fileSize, const Flags& flags) {
  constexpr size_t kSmallestBody = 1000;
  Flags switched = flags;
  unsigned architecture = 0;
  size_t largestBody = kSmallestBody;
  for (const StringRef block : skippedBlocks) {
    const std::vector<StringRef> words = wantedWords(block);
    if (words.empty() || (words.front() != "if" && words.front() != "ifdef")) continue;
    for (const auto [word, next] : llvm::zip(words, llvm::drop_begin(words))) {
      unsigned number = 0;
      if (word == "__CUDA_ARCH__" && !next.getAsInteger(10, number) && block.size() > largestBody)
        std::tie(architecture, largestBody) = std::tuple(number, block.size());
      const auto isSet = [&](StringRef macro) { return macro.substr(2).split('=').first == next; };
      if (isBuildSwitch(next) && (holdsKernels(block) || 2 * block.size() > fileSize) &&
          llvm::none_of(switched.macros, isSet))
        switched.macros.push_back("-D" + next.str());
    }
  }
  std::vector<Flags> candidates;
  if (switched.macros != flags.macros) candidates.push_back(switched);
  if (architecture && !flags.architecture)
    candidates.emplace_back(flags).architecture = architecture;
  return candidates;
}

std::string directiveThatHidesMost(const std::vector<std::string>& skippedBlocks, size_t fileSize) {
  for (const StringRef block : skippedBlocks) {
    const StringRef directive = block.split('\n').first.trim();
    if (2 * block.size() > fileSize && directive != "#if 0" && block.contains(')') &&
        block.contains('{'))
      return directive.str();
  }
  return "";
}

}  // namespace widthlint
