# A consumer's own protobuf and Abseil, both of other releases than framefeed's.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libabseil=20250127.1
  - libprotobuf=5.29.3
