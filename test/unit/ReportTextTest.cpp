#include <gtest/gtest.h>

#include "driver/report/JsonText.h"
#include "driver/report/Report.h"
#include "driver/report/Snippet.h"

namespace widthlint {
namespace {

TEST(Snippet, MarksLineUpAfterTabsAndWideCharacters) {
  const Snippet snippet = makeSnippet("\t/*\u884c*/ a * b;", 9, 14);
  EXPECT_EQ(snippet.text, "        /*\u884c*/ a * b;");
  EXPECT_EQ(snippet.marks, "               ^~~~~");
}

TEST(Snippet, EscapesWhatATerminalWouldObey) {
  const Snippet snippet = makeSnippet("\x1b[2J\xe9 n", 6, 7);
  EXPECT_EQ(snippet.text, "\\x1b[2J\\xe9 n");
  EXPECT_EQ(snippet.marks, "            ^");
  EXPECT_EQ(printable("a\n::error \u00e9"), "a\\x0a::error \u00e9");
}

TEST(Snippet, CutsALongLineAroundTheMark) {
  const Snippet snippet =
      makeSnippet(std::string(5000, 'a') + "X" + std::string(5000, 'b'), 5000, 0);
  EXPECT_LT(snippet.text.size(), 200U);
  EXPECT_EQ(snippet.text.find('X'), snippet.marks.find('^'));
}

TEST(JsonText, CarriesAnyBytes) {
  EXPECT_EQ(toJsonText("caf\u00e9"), "caf\u00e9");
  for (int byte = 0; byte < 256; ++byte) {
    const std::string bytes = std::string("\u00e9") + static_cast<char>(byte) + "x";
    EXPECT_TRUE(llvm::json::isUTF8(toJsonText(bytes))) << byte;
    EXPECT_EQ(fromJsonText(toJsonText(bytes)), bytes) << byte;
  }
}

}  // namespace
}  // namespace widthlint
