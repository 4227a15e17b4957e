widthlint_library(python widthlint-config)
widthlint_embed(widthlint-python pythonScripts . dump_syntax.py)
