void clear_volume(float* x, int planes, int area);
void clear_video(float* x, int frames, int height, int width) {
  int area = height * width;
  clear_volume(x, frames, area);
}
