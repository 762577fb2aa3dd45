import os

from intel_pipeline.garbage import collect_less_often

# Read on import by torch and BLAS. Each worker has one core, on which more threads only spin.
os.environ.setdefault("OMP_NUM_THREADS", "1")
collect_less_often()
