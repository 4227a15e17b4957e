#pragma once

#include <string>

namespace widthlint {

/// A line on standard error that counts finished files, and is erased at the end.
class Progress {
 public:
  Progress(bool isShown, size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance(const std::string& file);

 private:
  void draw(const std::string& file) const;

  bool isShown_;
  size_t total_;
  size_t done_ = 0;
};

}  // namespace widthlint
