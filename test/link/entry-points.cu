// RUN: expect-findings %s
// One small caller never vouches for a function that others can call.

#define FILL(name) \
  static __global__ void name(float* x, int cols)

FILL(exported_kernel) { x[blockIdx.x * cols] = 0; }  // finds: narrow-offset high
extern "C" void exported(float* x, int rows, int cols) { exported_kernel<<<rows, 1>>>(x, cols); }
void warm_up(float* x) { exported(x, 8, 8); }

FILL(linked_kernel) { x[blockIdx.x * cols] = 0; }  // finds: narrow-offset high
void clear_matrix(float* x, int rows, int cols) { linked_kernel<<<rows, 1>>>(x, cols); }
void clear_vector(float* x, int n) { clear_matrix(x, n, 1); }

FILL(method_kernel) { x[blockIdx.x * cols] = 0; }  // finds: narrow-offset high
struct Plan {
  explicit Plan(float* x);
  void run(float* x, int rows, int cols);
};
void Plan::run(float* x, int rows, int cols) { method_kernel<<<rows, 1>>>(x, cols); }
Plan::Plan(float* x) { run(x, 1, 1); }

using Launcher = void (*)(float*, int, int);
void enlist(Launcher launcher);

FILL(handed_kernel) { x[blockIdx.x * cols] = 0; }  // finds: narrow-offset high
static void handed(float* x, int rows, int cols) { handed_kernel<<<rows, 1>>>(x, cols); }
void hand_over(float* x) {
  handed(x, 1, 1);
  enlist(handed);
}

FILL(listed_kernel) { x[blockIdx.x * cols] = 0; }  // finds: narrow-offset high
static void listed(float* x, int rows, int cols) { listed_kernel<<<rows, 1>>>(x, cols); }
Launcher table[] = {listed};
void try_listed(float* x) { listed(x, 1, 1); }

template <int Cols>
__global__ void instantiated(float* x) { x[blockIdx.x * Cols] = 0; }  // finds: narrow-offset medium
template __global__ void instantiated<8192>(float*);
void try_instance(float* x) { instantiated<1><<<1, 1>>>(x); }

// The complete set of a function's callers does.
FILL(hidden_kernel) { x[blockIdx.x * cols] = 0; }
static void hidden(float* x, int rows, int cols) { hidden_kernel<<<rows, 1>>>(x, cols); }
void try_hidden(float* x) { hidden(x, 8, 8); }

// Asking the runtime about a kernel is no launch out of sight.
__global__ void tuned_kernel(float* x, int cols) { x[blockIdx.x * cols] = 0; }
void tuned(float* x) {
  cudaFuncSetAttribute(tuned_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  tuned_kernel<<<8, 1>>>(x, 8);
}
