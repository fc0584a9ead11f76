# The libraries that the kernels' tests link. They are installed for aarch64.
channels:
  - conda-forge
  - nodefaults
platforms:
  - linux-aarch64
dependencies:
  - libabseil=20260107.1
  - libhwy=1.3.0
