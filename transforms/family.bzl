"""What each package of augmentations has besides its components."""

load("//tools/build:defs.bzl", "ff_library")
load("//tools/build:shared_tests.bzl", "ff_component_tests")

def transform_family(name, components):
    """Defines a library of all the components, and a test for each.

    Args:
      name: The library's name.
      components: The names of targets in this package.
    """
    ff_library(name = name, srcs = [], hdrs = [], deps = components)
    ff_component_tests(
        name = name + "_tests",
        components = components,
        deps = ["//tests/support:pictures", "//transforms:all_transforms"],
    )
