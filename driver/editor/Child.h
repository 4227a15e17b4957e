#pragma once

#include <sys/types.h>

#include "driver/editor/Channel.h"

namespace widthlint {

/// A program that is spoken to over its standard input and output.
class Child {
 public:
  static llvm::Expected<std::unique_ptr<Child>> start(std::vector<std::string> words);

  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  Channel& channel() { return channel_; }
  void hangUp();
  /// The status as `waitpid` gives it.
  int wait() const;

 private:
  Child(int input, int output) : input_(input), output_(output), channel_(input, output) {}

  int input_;
  int output_;
  Channel channel_;
  pid_t process_ = 0;
};

}  // namespace widthlint
