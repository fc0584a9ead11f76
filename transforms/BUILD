load("//tools/build:defs.bzl", "PUBLIC", "ff_component", "ff_library", "ff_test")
load("//tools/build:shared_tests.bzl", "ff_component_tests")

package(default_visibility = ["//:from_transforms"])

# A new transform joins the list of those that need what it needs.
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
    "image_to_tensor",
    "normalize",
    "to_image",
    "video_to_tensor",
]

BY_KEY = [
    "rename",
    "select",
]

TRANSFORMS = GEOMETRIC + RESAMPLING + PER_PIXEL + BY_KEY + [
    "compose",
    "during_epochs",
    "fit_bucket",
    "keep_objects",
    "normalize_levels",
    "pad_to_multiple",
    "paired",
    "per_frame",
    "random_apply",
    "random_choice",
    "random_order",
    "resize_to_budget",
    "resize_within",
    "to_dtype",
    "uniform_temporal_subsample",
    "views",
]

ff_library(
    name = "transform",
    srcs = [],
    visibility = PUBLIC,
    deps = [
        "//core:random",
        "//core:status",
        "//core/data:sample",
    ],
)

ff_library(
    name = "picture_edits",
    implementation_deps = [
        "//core/threads:interrupt",
        "//kernels:band_renderer",
        "//render:stage",
    ],
    visibility = PUBLIC,
    deps = ["//core/data:picture"],
)

[ff_component(
    name = name,
    proto_deps = [
        "//transforms/base:backend_proto",
        "//transforms/base:padding_proto",
    ],
    deps = ["//transforms/base:geometric_transform"],
) for name in GEOMETRIC]

[ff_component(
    name = name,
    implementation_deps = ["//transforms/base:scenes"],
    proto_deps = [
        "//transforms/base:backend_proto",
        "//transforms/base:interpolation_proto",
    ],
    deps = [
        "//core/data:short_side",
        "//transforms/base:geometric_transform",
    ],
) for name in RESAMPLING]

[ff_component(
    name = name,
    proto_deps = ["//transforms/base:backend_proto"],
    deps = ["//transforms/base:picture_transform"],
) for name in PER_PIXEL]

[ff_component(
    name = name,
    deps = [
        ":transform",
        "//core/data:clip_facts",
        "//core/data:lists",
        "//transforms/base:annotations",
        "//transforms/base:missing_key",
    ],
) for name in BY_KEY]

ff_component(
    name = "compose",
    implementation_deps = [
        "//core/config:registry_internals",
        "//transforms/base:view_count",
    ],
    deps = [":transform"],
)

ff_library(
    name = "all_transforms",
    srcs = [],
    hdrs = [],
    visibility = PUBLIC,
    deps = TRANSFORMS + ["//transforms/%s:transforms" % package for package in [
        "boxes",
        "color",
        "policies",
        "scepter",
        "spatial",
    ]],
)

ff_component_tests(
    name = "transform_tests",
    components = TRANSFORMS,
    deps = [
        "//tests/support:pictures",
    ],
)

ff_library(
    name = "geometry",
    implementation_deps = [
        "//transforms/base:annotations",
        "//transforms/base:dense_maps",
        "//transforms/base:flow",
        "//transforms/base:missing_key",
        "//transforms/base:warping",
    ],
    visibility = PUBLIC,
    deps = [
        ":transform",
        "//transforms/base:border",
    ],
)

ff_component(
    name = "fit_bucket",
    implementation_deps = ["//transforms/base:annotations"],
    proto_deps = ["//transforms/base:interpolation_proto"],
    deps = [
        "//transforms/base:geometric_transform",
    ],
)

ff_component(
    name = "keep_objects",
    implementation_deps = [
        "//transforms/base:annotation_axes",
        "//transforms/base:missing_key",
        "//transforms/base:scenes",
    ],
    deps = ["//transforms/base:sequence"],
)

ff_component(
    name = "normalize_levels",
    implementation_deps = ["//core:warnings"],
    deps = ["//transforms/base:picture_transform"],
)

ff_component(
    name = "pad_to_multiple",
    deps = ["//transforms/base:geometric_transform"],
)

ff_component(
    name = "paired",
    implementation_deps = [
        ":geometry",
        "//transforms/base:scenes",
    ],
    deps = ["//transforms/base:sequence"],
)

ff_component(
    name = "random_apply",
    deps = ["//transforms/base:sequence"],
)

ff_component(
    name = "random_choice",
    deps = [":transform"],
)

ff_component(
    name = "random_order",
    deps = [":transform"],
)

ff_component(
    name = "to_dtype",
    implementation_deps = ["//render:stage"],
    deps = ["//transforms/base:picture_transform"],
)

ff_component(
    name = "uniform_temporal_subsample",
    implementation_deps = [
        "//core:limits",
        "//transforms/base:annotations",
    ],
    deps = ["//transforms/base:picture_transform"],
)

ff_component(
    name = "resize_to_budget",
    proto_deps = ["//transforms/base:interpolation_proto"],
    deps = ["//transforms/base:geometric_transform"],
)

ff_component(
    name = "resize_within",
    proto_deps = ["//sampling/orders:scaling_proto"],
    deps = [
        "//sampling/orders:scale_choice",
        "//transforms/base:geometric_transform",
    ],
)

ff_component(
    name = "views",
    implementation_deps = [
        "//render:shared_frames",
        "//transforms/base:annotations",
        "//transforms/base:missing_key",
        "//transforms/base:picture_transform",
        "//transforms/base:scenes",
        "//transforms/base:view_count",
    ],
    deps = ["//transforms/base:sequence"],
)

ff_component(
    name = "during_epochs",
    deps = ["//transforms/base:sequence"],
)

ff_component(
    name = "per_frame",
    implementation_deps = [
        ":geometry",
        "//transforms/base:annotation_axes",
        "//transforms/base:annotations",
        "//transforms/base:joining",
        "//transforms/base:picture_transform",
        "//transforms/base:same_scene",
        "//transforms/base:scenes",
    ],
    deps = ["//transforms/base:sequence"],
)

ff_test(
    name = "geometry_test",
    deps = [
        ":geometry",
        "//tests/support:pictures",
    ],
)
