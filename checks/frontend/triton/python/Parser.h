#pragma once

// Python's grammar changes with each release, so CPython itself parses the source, in a child
// process that never runs it.

#include <sys/types.h>

#include "checks/frontend/triton/python/Syntax.h"
#include "llvm/Support/Error.h"

namespace widthlint::python {

/// CPython's parser, in an isolated child process that starts at the first request and then stays.
/// The interpreter is $WIDTHLINT_PYTHON, or else `python3` on the path.
class Parser {
 public:
  Parser() = default;
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() { stop(); }

  llvm::Expected<Node> parse(std::string_view source);

 private:
  llvm::Error start();
  void stop();
  bool send(std::string_view bytes) const;
  std::optional<std::string> receive() const;

  pid_t process_ = 0;
  int socket_ = -1;
};

}  // namespace widthlint::python
