// RUN: exits 1 widthlint check --strict %s | FileCheck %s --implicit-check-not=partial
// No build takes a fallback for a macro that the file has just defined, so that is no gap.
#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))
#ifndef CEIL_DIV
#define CEIL_DIV(a, b) ((a + b - 1) / b)
#endif

#define TILE (WARPS * 32)
#if !defined(TILE)
#define TILE 128
#endif

__global__ void clear(float* x, long n) { x[CEIL_DIV(n, 4)] = 0; }

// A body still counts where the macro is expanded, also after a test of its definition.
#define HAS_ROWS (ROWS_VERSION > 2)
#if defined(HAS_ROWS)
#if HAS_ROWS
// CHECK: defined-macros.cu:[[@LINE+1]]:{{.*}}width-narrow-offset
__global__ void rows(float* x, int cols) { x[blockIdx.x * cols] = 0; }
#endif
#endif
