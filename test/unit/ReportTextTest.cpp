#include <gtest/gtest.h>

#include "driver/report/Essentials.h"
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

TEST(Essentials, ADeclarationStandsForItsInitializerUnlessItIsWider) {
  const TraceStep product{Stage::Offset, {"k.cu", 3, 9, 3, 14}, 32, true, "a * b"};
  const TraceStep narrow{Stage::Offset, {"k.cu", 3, 1, 3, 14}, 32, true, "int x = a * b"};
  const TraceStep wide{Stage::Offset, {"k.cu", 3, 1, 3, 14}, 64, false, "i64 x = a * b"};
  const TraceStep access{Stage::Access, {"k.cu", 3, 5, 3, 15}, 32, false, "out[a * b]"};
  ASSERT_EQ(essentialSteps({product, narrow}).size(), 1U);
  EXPECT_EQ(essentialSteps({product, narrow})[0].text, narrow.text);
  EXPECT_EQ(essentialSteps({product, wide}).size(), 2U);
  EXPECT_EQ(essentialSteps({product, access}).size(), 2U);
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
