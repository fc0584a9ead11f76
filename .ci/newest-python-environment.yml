# The newest Python that conda-forge has.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python ==3.15.1 *_cp315
