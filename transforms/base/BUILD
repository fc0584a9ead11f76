"""The base classes of transforms, and the helpers and options that they share."""

load("//tools/build:defs.bzl", "PUBLIC", "ff_library", "ff_proto")

package(default_visibility = ["//:from_transforms"])

ff_library(
    name = "picture_transform",
    implementation_deps = [
        ":same_scene",
        ":scenes",
        "//core/data:clip_facts",
        "//core/data:lists",
    ],
    visibility = PUBLIC,
    deps = [
        ":missing_key",
        "//transforms:picture_edits",
        "//transforms:transform",
    ],
)

ff_library(
    name = "border",
    implementation_deps = [
        "//kernels:level_planes",
        "//render:stage",
    ],
    deps = ["//transforms:picture_edits"],
)

ff_library(
    name = "dense_maps",
    implementation_deps = [
        "//kernels:aligned_floats",
        "//kernels:band_rows",
        "//transforms:picture_edits",
    ],
    deps = ["//core/data:sample"],
)

ff_library(
    name = "flow",
    deps = [
        ":border",
        "//core/data:sample",
        "//kernels:homography",
    ],
)

ff_library(
    name = "image_options",
    srcs = [],
    deps = [
        ":color_proto",
        "//decode:image_decoder",
    ],
)

ff_library(
    name = "missing_key",
    srcs = [],
    deps = [
        "//core:status",
        "//core:status_marks",
    ],
)

ff_proto(name = "backend_proto")

ff_proto(name = "color_proto")

ff_proto(name = "interpolation_proto")

ff_proto(name = "padding_proto")

ff_library(
    name = "annotation_axes",
    implementation_deps = [
        ":dense_maps",
        ":joining",
    ],
    deps = ["//core/data:sample"],
)

ff_library(
    name = "same_scene",
    deps = ["//core/data:sample"],
)

ff_library(
    name = "view_count",
    implementation_deps = ["//core:limits"],
    precompiled = "protobuf",
    deps = ["//core/config:registry_internals"],
)

ff_library(
    name = "annotations",
    implementation_deps = [
        ":annotation_axes",
        "//core/data:clip_facts",
    ],
    deps = [
        "//core:status",
        "//core/data:sample",
    ],
)

ff_library(
    name = "finish_tracks",
    implementation_deps = [
        ":annotation_axes",
        ":annotations",
    ],
    deps = ["//core/data:sample"],
)

ff_library(
    name = "geometric_transform",
    precompiled = "protobuf",
    visibility = PUBLIC,
    deps = [
        ":backend_proto",
        ":interpolation_proto",
        ":picture_transform",
        "//transforms:geometry",
    ],
)

ff_library(
    name = "sequence",
    precompiled = "protobuf",
    deps = ["//transforms:compose"],
)

ff_library(
    name = "amount_range",
    srcs = [],
    deps = ["//core:random"],
)

ff_library(
    name = "warping",
    implementation_deps = [
        "//kernels:float_warp",
        "//kernels:swap_bytes",
        "//kernels:warp",
        "//render:scratch",
        "//render:stage",
    ],
    deps = [
        "//core/data:picture",
        "//kernels:homography",
    ],
)

ff_library(
    name = "perspective",
    implementation_deps = [
        ":annotations",
        ":dense_maps",
        ":flow",
        ":warping",
        "//transforms:picture_edits",
    ],
    deps = [
        "//kernels:homography",
        "//transforms:geometry",
    ],
)

ff_library(
    name = "joining",
    implementation_deps = ["//render:stage"],
    deps = ["//core/data:picture"],
)

ff_library(
    name = "scenes",
    implementation_deps = [
        ":annotations",
        "//core:status_marks",
        "//core/data:lists",
    ],
    deps = ["//core/data:sample"],
)
