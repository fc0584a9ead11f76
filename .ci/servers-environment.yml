# The servers that the tests of remote sources start on loopback.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - nginx=1.31.1
  - openssl=3.6.5
  - seaweedfs=4.18
