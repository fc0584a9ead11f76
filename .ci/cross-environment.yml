# A compiler for aarch64, and an emulator of it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_impl_linux-aarch64=14.3.0
  - qemu-execve-aarch64=10.2.2
  - sysroot_linux-aarch64=2.28
