widthlint_library(analysis widthlint-model)
