#include "driver/cli/Commands.h"
#include "driver/probe/Command.h"

namespace widthlint {

int runProbe(Arguments arguments) {
  static llvm::cl::SubCommand subcommand{"probe", "Run the findings of a JSON report."};
  static const ProbeCommand command(subcommand);
  if (!parseOptions(arguments)) return kExitTrouble;
  Bundle bundle;
  if (auto error = command.load().moveInto(bundle)) return fail(std::move(error));
  bool confirmed = false;
  if (auto error = command.run(bundle).moveInto(confirmed)) return fail(std::move(error));
  return confirmed ? kExitFindings : kExitClean;
}

}  // namespace widthlint
