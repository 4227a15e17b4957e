#include "driver/report/LineHash.h"

#include <map>

#include "checks/config/Lines.h"
#include "checks/model/Wording.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace widthlint {

// A line's hash is a polynomial over the 100 UTF-16 units from its start, blanks left out, followed
// by how often that value has occurred so far.
std::vector<std::string> gitHubLineHashes(std::string_view text) {
  constexpr size_t kWindow = 100;
  constexpr uint64_t kBase = 37;
  constexpr llvm::UTF16 kEndOfFile = 0xFFFF;

  std::vector<llvm::UTF16> units;
  std::vector<size_t> starts;
  std::vector<std::string_view> lines = splitLines(text);
  if (text.empty() || text.ends_with('\n') || text.ends_with('\r')) lines.emplace_back();
  for (const std::string_view line : lines) {
    starts.push_back(units.size());
    llvm::SmallVector<llvm::UTF16> wide;
    llvm::convertUTF8ToUTF16String(validUtf8(line), wide);
    llvm::copy_if(wide, std::back_inserter(units), [](auto c) { return c != ' ' && c != '\t'; });
    units.push_back('\n');
  }
  units.back() = kEndOfFile;
  units.resize(units.size() + kWindow);

  std::vector<std::string> hashes;
  std::map<uint64_t, unsigned> occurrences;
  for (const size_t start : starts) {
    uint64_t hash = 0;
    for (size_t at = start; at < start + kWindow; ++at) hash = hash * kBase + units[at];
    hashes.push_back(llvm::utohexstr(hash, /*LowerCase=*/true) + ":" +
                     std::to_string(++occurrences[hash]));
  }
  return hashes;
}

}  // namespace widthlint
