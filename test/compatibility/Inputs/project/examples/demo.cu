void load(float* x, int image, int pixels) { x[image * pixels] = 0; }
