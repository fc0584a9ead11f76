"""Transforms that change pixels where they are."""

load("//tools/build:defs.bzl", "PUBLIC", "ff_component", "ff_library")
load("//transforms:family.bzl", "transform_family")

package(default_visibility = ["//:from_transforms"])

OF_OPERATIONS = [
    "color_jitter",
    "gaussian_blur",
    "random_adjust_sharpness",
    "random_autocontrast",
    "random_channel_permutation",
    "random_equalize",
    "random_grayscale",
    "random_invert",
    "random_photometric_distort",
    "random_posterize",
    "random_solarize",
    "random_solarize_add",
]

OF_GREY = [
    "grayscale",
    "rgb",
]

TRANSFORMS = OF_OPERATIONS + OF_GREY + [
    "gaussian_noise",
    "random_erasing",
    "random_hsv",
]

ff_library(
    name = "operations",
    implementation_deps = [
        "//kernels:color_mix",
        "//kernels:filters",
    ],
    deps = ["//render:frame_operation"],
)

ff_library(
    name = "color_transform",
    srcs = [],
    visibility = PUBLIC,
    deps = [
        ":operations",
        "//render:stage",
        "//transforms/base:picture_transform",
        "//transforms/base:warping",
    ],
)

[ff_component(
    name = name,
    implementation_deps = [
        ":color_transform",
        "//transforms/base:amount_range",
    ],
    deps = ["//transforms:transform"],
) for name in OF_OPERATIONS]

ff_library(
    name = "noise",
    deps = ["//core:random"],
)

ff_component(
    name = "random_erasing",
    implementation_deps = [":noise"],
    deps = ["//transforms/base:geometric_transform"],
)

ff_component(
    name = "random_hsv",
    implementation_deps = [
        ":color_transform",
        "//kernels:hsv",
        "//transforms/base:amount_range",
    ],
    deps = ["//transforms:transform"],
)

ff_component(
    name = "gaussian_noise",
    implementation_deps = [
        "//core:text_hash",
        "//kernels:normal_noise",
    ],
    deps = ["//transforms/base:picture_transform"],
)

ff_library(
    name = "grey_channels",
    implementation_deps = [
        "//core/threads:interrupt",
        "//core/threads:work_meter",
        "//kernels:band_renderer",
        "//kernels:luma",
        "//render:scratch",
    ],
    deps = ["//core/data:picture"],
)

[ff_component(
    name = name,
    implementation_deps = [":grey_channels"],
    deps = ["//transforms/base:picture_transform"],
) for name in OF_GREY]

transform_family(
    name = "transforms",
    components = TRANSFORMS,
)
