#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <thread>

#include "driver/project/Cache.h"
#include "llvm/Support/FileSystem.h"

namespace widthlint {
namespace {

class CacheTest : public testing::Test {
 protected:
  void SetUp() override {
    llvm::SmallString<128> folder;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("widthlint-cache-test", folder));
    folder_ = std::string(folder);
    write("k.cu", "source");
    write("k.h", "header");
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::string path(const std::string& name) const { return folder_ + "/" + name; }
  void write(const std::string& name, const std::string& text) const {
    std::ofstream(path(name)) << text;
  }

  /// Each cache object stands for one run.
  Cache open() const { return llvm::cantFail(Cache::open(folder_)); }

  void store(Cache cache, llvm::StringRef context = "") const {
    const Dependencies dependencies{{path("k.cu"), path("k.h")}, {path("absent.h")}, {"absent.h"}};
    llvm::cantFail(cache.store(
        cache.keyFor(path("k.cu"), context), dependencies,
        [](const std::vector<std::string>& searched) { return "flags " + searched.at(0); },
        "result", folder_));
  }

  std::optional<Cache::Hit> find(llvm::StringRef context = "",
                                 const std::string& flags = "flags ") const {
    Cache cache = open();
    return cache.find(
        cache.keyFor(path("k.cu"), context),
        [&](const std::vector<std::string>& searched) { return flags + searched.at(0); });
  }

  bool hits(llvm::StringRef context = "", const std::string& flags = "flags ") const {
    const std::optional<Cache::Hit> hit = find(context, flags);
    return hit && hit->result == "result" && hit->moved.empty();
  }

  std::filesystem::path entry() const {
    return std::filesystem::directory_iterator(open().folder() + "/results")->path();
  }

 private:
  std::string folder_;
};

TEST_F(CacheTest, GoesByContent) {
  store(open());
  EXPECT_TRUE(hits());
  write("k.h", "HEADER");
  EXPECT_FALSE(hits());
  write("k.h", "header");
  EXPECT_TRUE(hits());
  write("k.cu", "SOURCE");
  EXPECT_FALSE(hits());
}

TEST_F(CacheTest, FollowsCodePastNewComments) {
  write("k.h", "int a;\nint b;\n");
  store(open());
  write("k.h", "int a;  // One.\n\n/* Two. */\nint b;\n");
  write("k.cu", "// Three.\nsource");
  std::optional<Cache::Hit> hit = find();
  ASSERT_TRUE(hit);
  MovedCode& moved = hit->moved;
  Site site{path("k.h"), 1, 5, 2, 6};
  Edit edit{path("k.h"), 11, 1, "c"};
  std::string key = "macro " + path("k.h") + ":2:5:6 under " + path("k.cu") + ":1:1:7";
  moved.move(site);
  moved.move(edit);
  moved.move(key);
  EXPECT_EQ(site, (Site{path("k.h"), 1, 5, 4, 6}));
  EXPECT_EQ(edit.offset, 32U);
  EXPECT_EQ(key, "macro " + path("k.h") + ":4:5:6 under " + path("k.cu") + ":2:1:7");
  EXPECT_FALSE(moved.hasFailed());

  // It would overwrite the new comments.
  Edit across{path("k.h"), 4, 8, "a, b"};
  moved.move(across);
  EXPECT_TRUE(moved.hasFailed());
}

TEST_F(CacheTest, MissesWhenCommentsChangeTheCode) {
  write("k.h", "#define A 1 \\\n+ 2\n");
  store(open());
  for (const char* text :
       {"#define A 1\n+ 2\n", "#define A 1 \\\n\n+ 2\n", "// \\\n#define A 1 \\\n+ 2\n",
        "// widthlint: assume n < 4\n#define A 1 \\\n+ 2\n"}) {
    write("k.h", text);
    EXPECT_FALSE(find()) << text;
  }
}

TEST_F(CacheTest, NoticesSettingsFlagsAndANewHeader) {
  store(open());
  EXPECT_FALSE(hits("other settings"));
  EXPECT_FALSE(hits("", "other flags "));
  write("absent.h", "");
  EXPECT_FALSE(hits());
}

TEST_F(CacheTest, KeepsNothingFromAFileThatChangedDuringTheRun) {
  Cache cache = open();
  std::this_thread::sleep_for(std::chrono::milliseconds(30));  // File times are coarse.
  write("k.h", "saved while the old text was being analyzed");
  store(std::move(cache));
  EXPECT_FALSE(hits());
}

TEST_F(CacheTest, DamageIsAMiss) {
  store(open());
  const auto size = static_cast<std::streamoff>(std::filesystem::file_size(entry()));
  for (const std::streamoff offset : {std::streamoff{0}, size / 2, size - 1}) {
    std::fstream(entry()).seekp(offset).put('!');
    EXPECT_FALSE(hits()) << offset;
    store(open());
    EXPECT_TRUE(hits());
  }
  std::filesystem::resize_file(entry(), 0);
  EXPECT_FALSE(hits());
}

TEST_F(CacheTest, DropsTheLeastRecentlyUsedAndNothingElse) {
  store(open(), "old");
  const uint64_t size = std::filesystem::file_size(entry());
  std::filesystem::last_write_time(entry(), last_write_time(entry()) - std::chrono::hours(1));
  store(open(), "new");
  std::filesystem::remove_all(open().folder() + "/lines");
  open().shrinkTo(size);
  EXPECT_FALSE(hits("old"));
  EXPECT_TRUE(hits("new"));
  open().shrinkTo(0);
  EXPECT_FALSE(hits("new"));
  EXPECT_TRUE(std::filesystem::exists(path("k.cu")));
}

}  // namespace
}  // namespace widthlint
