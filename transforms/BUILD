load("//tools/build:defs.bzl", "PUBLIC", "ff_component", "ff_library", "ff_proto", "ff_test")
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
    "normalize_levels",
    "pad_to_multiple",
    "per_frame",
    "random_apply",
    "random_choice",
    "resize_to_budget",
    "resize_within",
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
        "//kernels:renderer",
        "//render:stage",
    ],
    visibility = PUBLIC,
    deps = ["//core/data:picture"],
)

ff_library(
    name = "picture_transform",
    implementation_deps = [":same_scene"],
    visibility = PUBLIC,
    deps = [
        ":missing_key",
        ":picture_edits",
        ":transform",
    ],
)

ff_library(
    name = "border",
    implementation_deps = ["//kernels:level_planes"],
    deps = [":picture_edits"],
)

ff_library(
    name = "short_side",
    srcs = [],
    deps = ["//core/data:picture"],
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

[ff_proto(name = name + "_proto") for name in [
    "backend",
    "color",
    "interpolation",
    "padding",
]]

[ff_component(
    name = name,
    proto_deps = [
        ":backend_proto",
        ":padding_proto",
    ],
    deps = [":geometric_transform"],
) for name in GEOMETRIC]

[ff_component(
    name = name,
    proto_deps = [
        ":backend_proto",
        ":interpolation_proto",
    ],
    deps = [
        ":geometric_transform",
        ":short_side",
    ],
) for name in RESAMPLING]

[ff_component(
    name = name,
    proto_deps = [":backend_proto"],
    deps = [":picture_transform"],
) for name in PER_PIXEL]

[ff_component(
    name = name,
    deps = [
        ":annotations",
        ":missing_key",
        ":transform",
    ],
) for name in BY_KEY]

ff_component(
    name = "compose",
    implementation_deps = [
        ":view_count",
        "//core/config:registry_internals",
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
    name = "annotation_axes",
    implementation_deps = [":joining"],
    deps = ["//core/data:sample"],
)

ff_library(
    name = "same_scene",
    deps = ["//core/data:sample"],
)

ff_library(
    name = "view_count",
    precompiled = "protobuf",
    deps = ["//core/config:registry_internals"],
)

ff_library(
    name = "annotations",
    implementation_deps = [":annotation_axes"],
    deps = [
        "//core:status",
        "//core/data:sample",
    ],
)

ff_library(
    name = "geometry",
    implementation_deps = [
        ":annotations",
        ":missing_key",
        ":warping",
    ],
    visibility = PUBLIC,
    deps = [
        ":border",
        ":transform",
    ],
)

ff_library(
    name = "geometric_transform",
    precompiled = "protobuf",
    visibility = PUBLIC,
    deps = [
        ":backend_proto",
        ":geometry",
        ":interpolation_proto",
        ":picture_transform",
    ],
)

ff_library(
    name = "sequence",
    precompiled = "protobuf",
    deps = [":compose"],
)

ff_component(
    name = "fit_bucket",
    implementation_deps = [":annotations"],
    proto_deps = [":interpolation_proto"],
    deps = [
        ":geometric_transform",
    ],
)

ff_component(
    name = "normalize_levels",
    implementation_deps = ["//core:warnings"],
    deps = [":picture_transform"],
)

ff_component(
    name = "pad_to_multiple",
    deps = [":geometric_transform"],
)

ff_component(
    name = "random_apply",
    deps = [":sequence"],
)

ff_component(
    name = "random_choice",
    deps = [":transform"],
)

ff_component(
    name = "resize_to_budget",
    proto_deps = [":interpolation_proto"],
    deps = [":geometric_transform"],
)

ff_component(
    name = "resize_within",
    proto_deps = ["//sampling:scaling_proto"],
    deps = [
        ":geometric_transform",
        "//sampling:scale_choice",
    ],
)

ff_component(
    name = "views",
    implementation_deps = [
        ":annotations",
        ":missing_key",
        ":picture_transform",
        ":view_count",
        "//render:shared_frames",
    ],
    deps = [":sequence"],
)

ff_component(
    name = "during_epochs",
    deps = [":sequence"],
)

ff_component(
    name = "per_frame",
    implementation_deps = [
        ":annotation_axes",
        ":annotations",
        ":geometry",
        ":joining",
        ":picture_transform",
        ":same_scene",
    ],
    deps = [":sequence"],
)

ff_library(
    name = "amount_range",
    srcs = [],
    deps = ["//core:random"],
)

ff_library(
    name = "warping",
    implementation_deps = [
        "//kernels:swap_bytes",
        "//kernels:warp",
        "//render:stage",
    ],
    deps = ["//core/data:picture"],
)

ff_library(
    name = "joining",
    implementation_deps = ["//render:stage"],
    deps = ["//core/data:picture"],
)

ff_test(
    name = "geometry_test",
    deps = [
        ":geometry",
        "//tests/support:pictures",
    ],
)
