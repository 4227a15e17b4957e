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
        "result"));
  }

  bool hits(llvm::StringRef context = "", const std::string& flags = "flags ") const {
    Cache cache = open();
    return cache.find(cache.keyFor(path("k.cu"), context),
                      [&](const std::vector<std::string>& searched) {
                        return flags + searched.at(0);
                      }) == "result";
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
  open().shrinkTo(size);
  EXPECT_FALSE(hits("old"));
  EXPECT_TRUE(hits("new"));
  open().shrinkTo(0);
  EXPECT_FALSE(hits("new"));
  EXPECT_TRUE(std::filesystem::exists(path("k.cu")));
}

}  // namespace
}  // namespace widthlint
