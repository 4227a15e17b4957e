// CUB's algorithms are left unknown. Code that uses them also relies on what they include.
#pragma once
#include "cuda_floats.h"
#include "libcudacxx.h"

#define CUB_VERSION 200800
#define CUB_PTX_WARP_THREADS 32
#define CUB_MIN(a, b) ((b) < (a) ? (b) : (a))
#define CUB_MAX(a, b) ((b) > (a) ? (b) : (a))
