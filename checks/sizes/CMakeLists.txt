widthlint_library(sizes widthlint-analysis widthlint-config)
widthlint_embed(widthlint-sizes sizeWords . words.txt)
