widthlint_library(library widthlint-config)
widthlint_embed(widthlint-library libraryFiles data *.yaml)
