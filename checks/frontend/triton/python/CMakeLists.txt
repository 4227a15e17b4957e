widthlint_library(python widthlint-model)
widthlint_embed(widthlint-python pythonScripts . dump_syntax.py)
