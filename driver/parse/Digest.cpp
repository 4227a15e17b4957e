#include "driver/parse/Digest.h"

#include <link.h>

#include <span>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"

namespace widthlint {

std::string digestOf(llvm::ArrayRef<llvm::StringRef> parts) {
  llvm::BLAKE3 hash;
  for (const llvm::StringRef part : parts) {
    hash.update(std::to_string(part.size()) + ":");
    hash.update(part);
  }
  return llvm::toHex(hash.final<20>(), /*LowerCase=*/true);
}

// The notes hold the linker's build id, a hash of the code. Unlike a time stamp it survives
// reinstalling, so a cache restored in CI stays valid.
std::string programIdentity() {
  std::vector<llvm::StringRef> notes;
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t /*size*/, void* found) {
        const llvm::StringRef name = object->dlpi_name;
        if (!name.empty() && !name.contains("clang") && !name.contains("LLVM")) return 0;
        for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum))
          if (segment.p_type == PT_NOTE)
            static_cast<std::vector<llvm::StringRef>*>(found)->emplace_back(
                // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers
                reinterpret_cast<const char*>(object->dlpi_addr + segment.p_vaddr),
                segment.p_memsz);
        return 0;
      },
      &notes);
  return digestOf(notes);
}

}  // namespace widthlint
