# Counts the instructions of the kernels.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - valgrind=3.27.1
