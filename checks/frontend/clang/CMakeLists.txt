widthlint_library(clang widthlint-library widthlint-model)
file(GLOB models CONFIGURE_DEPENDS models/*.cpp)
target_sources(widthlint-clang PRIVATE ${models})
widthlint_precompile(widthlint-clang clang)
