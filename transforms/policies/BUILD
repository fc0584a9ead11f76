"""Transforms that draw from many kinds of step."""

load("//tools/build:defs.bzl", "ff_component", "ff_library")
load("//transforms:family.bzl", "transform_family")

package(default_visibility = ["//:from_transforms"])

SEQUENCES = [
    "auto_augment",
    "rand_augment",
    "trivial_augment_wide",
]

TRANSFORMS = SEQUENCES + ["aug_mix"]

ff_library(
    name = "policy",
    implementation_deps = [
        "//render:stage",
        "//transforms:geometry",
        "//transforms/base:warping",
    ],
    deps = [
        "//render:frame_operation",
        "//transforms/base:picture_transform",
    ],
)

[ff_library(
    name = name,
    implementation_deps = [
        "//core:distributions",
        "//transforms/base:warping",
        "//transforms/color:operations",
    ],
    deps = [":policy"],
) for name in [
    "timm_policy",
    "torchvision_steps",
]]

[ff_component(
    name = name,
    implementation_deps = [
        ":timm_policy",
        ":torchvision_steps",
    ],
    proto_deps = ["//transforms/base:interpolation_proto"],
    deps = ["//transforms/base:geometric_transform"],
) for name in SEQUENCES]

ff_component(
    name = "aug_mix",
    implementation_deps = [
        ":torchvision_steps",
        "//core:distributions",
        "//kernels:cross_fade",
        "//render:stage",
        "//transforms/base:warping",
    ],
    proto_deps = ["//transforms/base:interpolation_proto"],
    deps = ["//transforms/base:geometric_transform"],
)

transform_family(
    name = "transforms",
    components = TRANSFORMS,
)
