"""Transforms that move pictures, and with them their boxes, masks and keypoints."""

load("//tools/build:defs.bzl", "ff_component", "ff_library")
load("//transforms:family.bzl", "transform_family")

package(default_visibility = ["//:from_transforms"])

PLAIN = [
    "fixed_size_crop",
    "pad",
    "random_size_crop",
    "random_vertical_flip",
    "random_zoom_out",
]

INTERPOLATING = [
    "letterbox",
    "random_affine",
    "random_perspective",
    "random_rotation",
    "random_shortest_size",
    "scale_jitter",
]

OF_CORNERS = [
    "five_crop",
    "ten_crop",
]

TRANSFORMS = PLAIN + INTERPOLATING + OF_CORNERS + ["padding_mask"]

ff_component(
    name = "padding_mask",
    implementation_deps = ["//transforms/base:scenes"],
    deps = ["//transforms/base:picture_transform"],
)

ff_library(
    name = "corner_crops",
    srcs = [],
    deps = ["//transforms:geometry"],
)

[ff_component(
    name = name,
    implementation_deps = [":corner_crops"],
    deps = ["//transforms/base:geometric_transform"],
) for name in OF_CORNERS]

[ff_component(
    name = name,
    proto_deps = ["//transforms/base:padding_proto"],
    deps = ["//transforms/base:geometric_transform"],
) for name in PLAIN]

[ff_component(
    name = name,
    implementation_deps = [
        "//transforms/base:amount_range",
        "//transforms/base:warping",
    ] + (["//transforms/base:perspective"] if name == "random_perspective" else []),
    proto_deps = ["//transforms/base:interpolation_proto"],
    deps = ["//transforms/base:geometric_transform"],
) for name in INTERPOLATING]

transform_family(
    name = "transforms",
    components = TRANSFORMS,
)
