load("//tools/build:defs.bzl", "PUBLIC", "ff_component", "ff_library", "ff_proto", "ff_test")

package(default_visibility = ["//:from_transforms"])

GEOMETRIC = [
    "center_crop",
    "random_crop",
    "random_horizontal_flip",
]

RESAMPLING = [
    "random_resized_crop",
    "resize",
]

PER_PIXEL = [
    "normalize",
    "video_to_tensor",
]

TRANSFORMS = GEOMETRIC + RESAMPLING + PER_PIXEL + ["compose"]

ff_library(
    name = "transform",
    srcs = [],
    visibility = PUBLIC,
    deps = [
        "//core:random",
        "//core:sample",
        "//core:status",
    ],
)

ff_library(
    name = "picture_edits",
    implementation_deps = [
        "//core:interrupt",
        "//kernels:renderer",
    ],
    visibility = PUBLIC,
    deps = ["//core:picture"],
)

ff_library(
    name = "picture_transform",
    deps = [
        ":picture_edits",
        ":transform",
    ],
)

ff_proto(name = "interpolation_proto")

ff_library(
    name = "geometry",
    deps = [
        ":interpolation_proto",
        ":picture_transform",
    ],
)

[ff_component(
    name = name,
    deps = [":geometry"],
) for name in GEOMETRIC]

[ff_component(
    name = name,
    proto_deps = [":interpolation_proto"],
    deps = [":geometry"],
) for name in RESAMPLING]

[ff_component(
    name = name,
    deps = [":picture_transform"],
) for name in PER_PIXEL]

ff_component(
    name = "compose",
    implementation_deps = ["//core:registry_internals"],
    deps = [":transform"],
)

ff_library(
    name = "all_transforms",
    srcs = [],
    hdrs = [],
    visibility = PUBLIC,
    deps = TRANSFORMS,
)

[ff_test(
    name = name + "_test",
    deps = [
        ":all_transforms" if name == "compose" else name,
        "//tests/support:pictures",
    ],
) for name in TRANSFORMS]
