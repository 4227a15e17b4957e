add_subdirectory(python)
widthlint_library(triton widthlint-config widthlint-model widthlint-python)
widthlint_embed(widthlint-triton pythonVocabulary . vocabulary.txt)
