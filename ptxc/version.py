__version__ = "0.1.0"
CUDA_RELEASE = "12.8"  # whose language and API the headers offer
