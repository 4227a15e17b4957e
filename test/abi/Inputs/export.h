// The shape of an exported header. Tests choose the types with -D.
#include <stdint.h>

#ifndef SHAPE
#define SHAPE int32_t
#endif
#ifndef STRIDE
#define STRIDE int64_t
#endif
#ifndef RANK
#define RANK 2
#endif
#ifndef SCALAR
#define SCALAR int32_t
#endif

typedef struct {
  void* data;
  SHAPE shapes[RANK];
  STRIDE strides[1];
} Tensor;

void _mlir_blur__mlir_ciface_run(void** args, int32_t count);

static inline int32_t blur(Tensor* image, SCALAR radius) {
  int32_t status = 0;
  void* args[3] = {image, &radius, &status};
  _mlir_blur__mlir_ciface_run(args, 3);
  return status;
}
