from setuptools import setup
from torch.utils.cpp_extension import CUDAExtension

setup(ext_modules=[CUDAExtension("other", ["other.cu"]), CUDAExtension("demo_ops", ["fill.cu"])])
