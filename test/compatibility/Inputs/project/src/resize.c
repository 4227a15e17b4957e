void resize(float* data, long count) {}
