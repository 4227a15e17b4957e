void launch_planes(float* x, int planes, int area);
void clear_volume(float* x, int planes, int area) { launch_planes(x, planes, area); }
