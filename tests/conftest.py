import os

# Two test processes share the cores; idle BLAS threads would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
