// The parts of the C++ library that most GPU projects use. A file that needs more is read again
// with the installed library; see driver/parse/StandardLibrary.h.
#pragma once
#include "libc.h"
#include "services.h"
