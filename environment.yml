# The build's toolchain and libraries. tools/lock_environments turns this into environment.lock, which
# tools/bazel installs on first use.
# A build follows its version after a space, as py-rattler refuses a second "=".
channels:
  - conda-forge
  - nodefaults
dependencies:
  - aws-c-auth=1.0.0
  - aws-c-sdkutils=1.0.0
  - bazel=7.7.1
  - benchmark=1.9.5
  - cli11=2.7.2
  - ffmpeg ==8.1.1 gpl*
  - giflib=6.1.3
  - gmock=1.17.0
  - gtest=1.17.0
  - gxx=14.4.0
  - libabseil=20260107.1
  - libavif=1.4.1
  # OpenCV links a BLAS that framefeed never calls. This one is small and starts no threads.
  - libblas * *netlib
  - libcurl=8.23.0
  - libdeflate=1.25
  - libhwy=1.4.0
  - libjpeg-turbo=3.2.0
  - libopencv ==4.13.0 headless*
  - libpng=1.6.59
  - libprotobuf=6.33.5
  - libtiff=4.7.2
  - libutf8proc=2.11.3
  - libwebp-base=1.6.0
  - nanobind=2.12.0
  - patchelf=0.19.2
  - pugixml=1.15
  - python=3.12.15
  - simdjson=4.6.11
  - sysroot_linux-64=2.28
  - yaml-cpp=0.8.0
  - zlib=1.3.2
  - zstd=1.5.7
