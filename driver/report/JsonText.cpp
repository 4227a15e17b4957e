#include "driver/report/JsonText.h"

#include "checks/config/TextFile.h"

namespace widthlint {
namespace {

/// LLVM's parser recurses. No file that widthlint writes nests a quarter as deep.
constexpr int kMostDepth = 64;

bool isNestedTooDeep(llvm::StringRef text) {
  int depth = 0;
  bool inString = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (inString && c == '\\') ++i;
    if (c == '"') inString = !inString;
    if (inString) continue;
    if (c == ']' || c == '}') --depth;
    if ((c == '[' || c == '{') && ++depth > kMostDepth) return true;
  }
  return false;
}

}  // namespace

// In UTF-8, U+F780 to U+F7FF are EF 9E 80 to EF 9F BF.

std::string toJsonText(std::string_view bytes) {
  std::string text;
  size_t bad = 0;
  while (!llvm::json::isUTF8(bytes, &bad)) {
    const auto byte = static_cast<unsigned char>(bytes[bad]);
    text += bytes.substr(0, bad);
    text += {'\xEF', byte < 0xC0 ? '\x9E' : '\x9F', static_cast<char>(0x80 | (byte & 0x3F))};
    bytes.remove_prefix(bad + 1);
  }
  return text.append(bytes);
}

std::string fromJsonText(std::string_view text) {
  std::string bytes;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\xEF' && i + 2 < text.size() &&
        (text[i + 1] == '\x9E' || text[i + 1] == '\x9F')) {
      bytes += static_cast<char>(text[i + 2] | (text[i + 1] == '\x9F' ? 0x40 : 0));
      i += 2;
    } else {
      bytes += text[i];
    }
  }
  return bytes;
}

llvm::Expected<llvm::json::Value> parseJsonFile(llvm::StringRef bytes) {
  auto text = decodeText(bytes);
  if (!text) return text.takeError();
  if (llvm::StringRef(*text).trim().empty()) return llvm::createStringError("the file is empty");
  if (isNestedTooDeep(*text))
    return llvm::createStringError("nested deeper than " + llvm::Twine(kMostDepth) + " levels");
  auto value = llvm::json::parse(*text);
  if (!value) return llvm::createStringError("invalid JSON: " + toString(value.takeError()));
  return value;
}

}  // namespace widthlint
