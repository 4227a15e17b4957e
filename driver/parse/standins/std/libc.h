// The C library's names in namespace `std`.
#pragma once
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#if __has_include(<features.h>)
#include <ctype.h>
#include <errno.h>
#include <time.h>
#endif

#include "cmath.h"

namespace std {
using ::abort; using ::exit; using ::atexit; using ::getenv; using ::rand; using ::srand;
using ::malloc; using ::calloc; using ::realloc; using ::aligned_alloc; using ::free;
using ::atoi; using ::atol; using ::atoll; using ::atof; using ::strtol; using ::strtoll;
using ::strtoul; using ::strtoull; using ::strtof; using ::strtod; using ::labs; using ::llabs;
using ::memcpy; using ::memmove; using ::memset; using ::memcmp; using ::strlen; using ::strcmp;
using ::strncmp; using ::strcpy; using ::strncpy; using ::strchr; using ::strstr; using ::strerror;
using ::FILE; using ::fopen; using ::fclose; using ::fread; using ::fwrite; using ::fflush;
using ::printf; using ::fprintf; using ::sprintf; using ::snprintf; using ::sscanf; using ::puts;
using ::isalnum; using ::isalpha; using ::isdigit; using ::isspace; using ::tolower; using ::toupper;
using ::time_t; using ::time; using ::tm; using ::localtime; using ::strftime; using ::clock;
}  // namespace std
