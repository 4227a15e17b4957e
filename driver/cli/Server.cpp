#include "driver/editor/Server.h"

#include "driver/cli/Commands.h"
#include "driver/cli/ReportOptions.h"
#include "driver/editor/Worker.h"
#include "driver/report/Paths.h"
#include "llvm/Support/FileSystem.h"

namespace widthlint {
namespace {

namespace cl = llvm::cl;

struct ServerOptions {
  cl::SubCommand command{"server",
                         "Speak the Language Server Protocol on standard input and output."};
  cl::sub in{command};

  cl::opt<std::string> buildFolder{"p", in, cl::value_desc("folder"),
                                   cl::desc("Take flags from this folder's compile_commands.json")};
  cl::opt<bool> stdio{"stdio", in, cl::desc("No effect; some editors pass it")};
  cl::opt<bool> worker{"worker", in, cl::Hidden};
};

}  // namespace

int runServer(Arguments arguments) {
  static ServerOptions options;
  if (!parseOptions(arguments)) return kExitTrouble;
  if (options.worker) return runWorker();
  const std::string program = llvm::sys::fs::getMainExecutable(arguments[0], &options);
  std::optional<std::string> buildFolder;
  if (!options.buildFolder.empty())
    buildFolder = absolutePath(options.buildFolder.getValue(), workingDirectory());
  serveEditor({program, "server", "--worker"}, buildFolder);
}

}  // namespace widthlint
