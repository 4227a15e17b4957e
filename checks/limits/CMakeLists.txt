widthlint_library(limits widthlint-sizes widthlint-explain)
