// For machines without C headers: the least that index arithmetic needs.
#pragma once
#include <float.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#ifndef assert
__attribute__((noreturn)) void __wl_assertion_failed(void);
#define assert(...) ((__VA_ARGS__) ? (void)0 : __wl_assertion_failed())
#endif

#if !__has_include(<features.h>)
__attribute__((noreturn)) void abort(void), exit(int);
void *malloc(size_t size), *calloc(size_t count, size_t size), free(void*);
void *memcpy(void* to, const void* from, size_t size), *memset(void* to, int value, size_t size);
int printf(const char*, ...);
#ifndef __cplusplus
int abs(int);
float sqrtf(float), expf(float), logf(float), fabsf(float), fmaxf(float, float),
    fminf(float, float), floorf(float), ceilf(float), powf(float, float), tanhf(float);
double sqrt(double), exp(double), log(double), fabs(double), floor(double), ceil(double);
#endif
#endif
