# Formatters and linters. They live apart from the toolchain, which users install too.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - actionlint=1.7.12
  - buildifier=8.5.1
  - clang-format=22.1.0
  - clang-tools=22.1.0
  - clang=22.1.0
  - ruff=0.16.9
  - shellcheck=0.11.0
