// SYCL kernels are linked to their ranges. Ids are 64 bits wide until they are stored.
// RUN: expect-findings %s
// Only the sample holds them back.
// RUN: exits 1 env WIDTHLINT_IGNORE_REASONS=unproven-language widthlint check --level high %s \
// RUN:   | grep 'warning: high' | count 4

#include <sycl/sycl.hpp>

void lambda(sycl::queue& queue, float* x, int rows, int cols) {
  queue.parallel_for(sycl::range<2>(rows, cols), [=](sycl::id<2> at) {
    int row = at[0], col = at[1];
    x[row * cols + col] = 0;  // finds: narrow-offset low "sampled"
  });
}

void wideIds(sycl::queue& queue, float* x, int rows, int cols) {
  queue.parallel_for(sycl::range<2>(rows, cols),
                     [=](sycl::item<2> at) { x[at.get_id(0) * cols + at.get_id(1)] = 0; });
}

void smallRange(sycl::queue& queue, float* x) {
  queue.parallel_for(sycl::range<1>(4096), [=](auto at) {
    int row = at;
    x[row * 4096] = 0;
  });
}

void genericLambda(sycl::queue& queue, float* x, size_t count) {
  queue.parallel_for(count, [=](auto at) {
    int i = at;  // finds: truncated-size low "sampled"
    x[i] = 0;
  });
}

template <class T>
struct Rows {
  void operator()(sycl::nd_item<1> item) const {
    int row = item.get_group(0);
    int col = item.get_local_id(0);
    x_[row * cols_ + col] = 0;  // finds: narrow-offset low "sampled"
  }
  T* x_;
  int cols_;
};

void functor(sycl::queue& queue, float* x, int rows, int cols) {
  queue.submit([&](sycl::handler& group) {
    group.parallel_for(sycl::nd_range<1>(size_t(rows) * 256, 256), Rows<float>{x, cols});
  });
}

void accessors(sycl::queue& queue, sycl::buffer<float, 1>& data, int rows, int cols) {
  queue.submit([&](sycl::handler& group) {
    sycl::accessor x(data, group, sycl::write_only);
    sycl::local_accessor<float, 1> tile(cols, group);
    group.parallel_for(sycl::nd_range<1>(size_t(rows) * 64, 64), [=](sycl::nd_item<1> item) {
      int row = item.get_group(0), lane = item.get_local_id(0);
      tile[lane * 4] = 0;
      x[row * cols + lane] = 0;  // finds: late-widening low "sampled"
    });
  });
}

void guarded(sycl::queue& queue, float* x, int rows, int cols) {
  if (int64_t(rows) * cols > INT_MAX) return;
  queue.parallel_for(sycl::range<2>(rows, cols), [=](sycl::id<2> at) {
    int row = at[0], col = at[1];
    x[row * cols + col] = 0;
  });
}
