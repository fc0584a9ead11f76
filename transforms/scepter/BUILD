"""The transforms that exist for scepter's configs, with the quirks that only they have."""

load("//tools/build:defs.bzl", "PUBLIC", "ff_component", "ff_library", "ff_proto", "ff_test")
load("//tools/build:shared_tests.bzl", "ff_component_tests")

package(default_visibility = ["//:from_transforms"])

CROPPING = [
    "flexible_center_crop",
    "flexible_crop_xl",
]

RESAMPLING = [
    "auto_resized_crop_video",
    "flexible_resize",
]

BY_KEY = [
    "host_types",
    "template_str",
]

LOADING_VIDEO = [
    "decode_video_to_tensor",
    "load_video_from_file",
]

EDITING = CROPPING + RESAMPLING + BY_KEY + [
    "color_jitter_general",
    "video_names",
]

LOADING = LOADING_VIDEO + [
    "load_image_from_file",
    "load_video_from_frame_list",
]

ff_library(
    name = "registration",
    srcs = [],
    deps = [
        "//core/config:registry",
        "//transforms:transform",
    ],
)

ff_proto(name = "sample_type_proto")

ff_library(
    name = "meta_values",
    implementation_deps = ["//io:location"],
    deps = [
        "//core/data:sample",
        "//transforms/base:missing_key",
    ],
)

ff_library(
    name = "image_flavour",
    srcs = [],
    deps = [
        "//transforms/base:backend_proto",
        "//transforms/base:image_options",
    ],
)

ff_library(
    name = "clip_choice",
    implementation_deps = [
        "//core/data:clip_facts",
        "//sampling:interval",
        "//sampling:segment",
        "//sampling:uniform",
    ],
    precompiled = "protobuf",
    deps = [
        ":meta_values",
        ":sample_type_proto",
        "//sampling:frame_sampler",
    ],
)

[ff_component(
    name = name,
    proto_deps = ["//transforms/base:backend_proto"],
    deps = [
        ":meta_values",
        ":registration",
        "//transforms/base:geometric_transform",
    ],
) for name in CROPPING]

[ff_component(
    name = name,
    proto_deps = [
        "//transforms/base:backend_proto",
        "//transforms/base:interpolation_proto",
    ],
    deps = [
        ":meta_values",
        ":registration",
        "//core/data:short_side",
        "//transforms/base:geometric_transform",
    ],
) for name in RESAMPLING]

[ff_component(
    name = name,
    deps = [
        ":registration",
        "//transforms/base:missing_key",
    ],
) for name in BY_KEY]

[ff_component(
    name = name,
    implementation_deps = [
        ":clip_choice",
        "//core:warnings",
        "//decode:stretch",
        "//decode:video_reader",
        "//sampling/frames:positions",
    ],
    proto_deps = [":sample_type_proto"],
    deps = [":registration"],
) for name in LOADING_VIDEO]

ff_component(
    name = "color_jitter_general",
    implementation_deps = [
        "//core/threads:interrupt",
        "//kernels:color_steps",
        "//transforms/base:amount_range",
        "//transforms/base:warping",
    ],
    proto_deps = ["//transforms/base:backend_proto"],
    deps = [
        ":registration",
        "//transforms/base:picture_transform",
    ],
)

ff_component(
    name = "load_image_from_file",
    implementation_deps = [
        ":image_flavour",
        ":meta_values",
        "//decode:image_reader",
        "//decode/codecs:all_image_decoders",
    ],
    proto_deps = [
        "//transforms/base:backend_proto",
        "//transforms/base:color_proto",
    ],
    deps = [":registration"],
)

ff_component(
    name = "load_video_from_frame_list",
    implementation_deps = [
        ":clip_choice",
        ":image_flavour",
        "//decode:frame_folder_reader",
    ],
    proto_deps = [
        ":sample_type_proto",
        "//transforms/base:backend_proto",
        "//transforms/base:color_proto",
    ],
    deps = [":registration"],
)

ff_library(
    name = "video_names",
    hdrs = [],
    precompiled = "protobuf",
    visibility = PUBLIC,
    deps = [
        "//transforms:center_crop",
        "//transforms:normalize",
        "//transforms:random_horizontal_flip",
        "//transforms:random_resized_crop",
        "//transforms:resize",
    ],
    alwayslink = True,
)

ff_library(
    name = "transforms",
    srcs = [],
    hdrs = [],
    deps = EDITING + LOADING,
)

ff_component_tests(
    name = "editing_tests",
    components = EDITING,
    deps = ["//tests/support:pictures"],
)

# These keep a binary each, to show that a target brings the decoders and samplers that it needs.
[ff_test(
    name = name + "_test",
    deps = [
        name,
        "//tests/support:pictures",
    ] + ([
        "//decode:video_reader",
        "//tests/support:ffmpeg_command",
    ] if name in LOADING_VIDEO else ["//decode:label_png"]),
) for name in LOADING]
