widthlint_library(probe-device ${CMAKE_DL_LIBS})
