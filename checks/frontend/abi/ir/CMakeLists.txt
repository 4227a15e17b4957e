# Apart from the rest, because it needs LLVM's IRReader, which the plugin does without.
widthlint_library(abi-ir widthlint-model)
