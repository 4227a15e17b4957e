#include "driver/cli/Commands.h"

#include "driver/report/Report.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/WithColor.h"

namespace widthlint {

bool parseOptions(Arguments arguments) {
  return llvm::cl::ParseCommandLineOptions(static_cast<int>(arguments.size()), arguments.data(), "",
                                           &llvm::errs());
}

std::pair<Arguments, Arguments> splitAtDashes(Arguments arguments) {
  const Arguments own = arguments.take_until([](llvm::StringRef word) { return word == "--"; });
  return {own, arguments.drop_front(std::min(own.size() + 1, arguments.size()))};
}

int fail(llvm::Error error) {
  llvm::WithColor::error(llvm::errs(), "widthlint")
      << printable(llvm::toString(std::move(error))) << '\n';
  return kExitTrouble;
}

}  // namespace widthlint
