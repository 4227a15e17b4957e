// The part of OpenCL's host interface that sizes buffers and launches kernels.
#pragma once
#include <stddef.h>
#include <stdint.h>

#define CL_SUCCESS 0
#define CL_FALSE 0
#define CL_TRUE 1
#define CL_API_CALL
#define CL_CALLBACK

typedef int8_t cl_char;
typedef uint8_t cl_uchar;
typedef int16_t cl_short;
typedef uint16_t cl_ushort, cl_half;
typedef int32_t cl_int;
typedef uint32_t cl_uint, cl_bool;
typedef int64_t cl_long;
typedef uint64_t cl_ulong, cl_mem_flags;
typedef float cl_float;
typedef double cl_double;
typedef struct _cl_platform_id* cl_platform_id;
typedef struct _cl_device_id* cl_device_id;
typedef struct _cl_context* cl_context;
typedef struct _cl_command_queue* cl_command_queue;
typedef struct _cl_mem* cl_mem;
typedef struct _cl_program* cl_program;
typedef struct _cl_kernel* cl_kernel;
typedef struct _cl_event* cl_event;

cl_mem clCreateBuffer(cl_context, cl_mem_flags, size_t size, void* host, cl_int* error);
cl_program clCreateProgramWithSource(cl_context, cl_uint count, const char** strings,
                                     const size_t* lengths, cl_int* error);
cl_kernel clCreateKernel(cl_program, const char* name, cl_int* error);
cl_int clSetKernelArg(cl_kernel, cl_uint index, size_t size, const void* value);
cl_int clEnqueueNDRangeKernel(cl_command_queue, cl_kernel, cl_uint axes, const size_t* offset,
                              const size_t* global, const size_t* local, cl_uint waits,
                              const cl_event* events, cl_event* event);
cl_int clFinish(cl_command_queue), clReleaseKernel(cl_kernel), clReleaseMemObject(cl_mem);
