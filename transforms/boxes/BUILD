"""Transforms that look at boxes."""

load("//tools/build:defs.bzl", "ff_component", "ff_library")
load("//transforms:family.bzl", "transform_family")

package(default_visibility = ["//:from_transforms"])

TRANSFORMS = [
    "convert_bounding_box_format",
    "fit_boxes_to_masks",
    "random_iou_crop",
    "sanitize_bounding_boxes",
]

ff_library(
    name = "each_boxes",
    srcs = [],
    deps = [
        "//transforms:geometry",
        "//transforms/base:annotations",
        "//transforms/base:scenes",
    ],
)

[ff_component(
    name = name,
    implementation_deps = [":each_boxes"],
    deps = ["//transforms/base:geometric_transform"],
) for name in TRANSFORMS]

transform_family(
    name = "transforms",
    components = TRANSFORMS,
)
