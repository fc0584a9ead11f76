load("//tools/build:defs.bzl", "PUBLIC", "ff_component", "ff_library", "ff_proto", "ff_test")
load("//tools/build:shared_tests.bzl", "ff_component_tests")

package(default_visibility = ["//:from_transforms"])

GEOMETRIC = [
    "center_crop",
    "flexible_crop_xl",
    "random_crop",
    "random_horizontal_flip",
]

RESAMPLING = [
    "auto_resized_crop_video",
    "flexible_resize",
    "random_resized_crop",
    "resize",
]

PER_PIXEL = [
    "image_to_tensor",
    "normalize",
    "video_to_tensor",
]

BY_KEY = [
    "host_types",
    "rename",
    "select",
    "template_str",
]

LOADING_VIDEO = [
    "decode_video_to_tensor",
    "load_video_from_file",
]

TRANSFORMS = GEOMETRIC + RESAMPLING + PER_PIXEL + BY_KEY + LOADING_VIDEO + [
    "color_jitter_general",
    "compose",
    "load_image_from_file",
    "load_video_from_frame_list",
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
    ],
    visibility = PUBLIC,
    deps = ["//core/data:picture"],
)

ff_library(
    name = "picture_transform",
    deps = [
        ":meta_values",
        ":picture_edits",
        ":transform",
    ],
)

[ff_proto(name = name + "_proto") for name in [
    "backend",
    "color",
    "interpolation",
    "sample_type",
]]

ff_library(
    name = "meta_values",
    implementation_deps = ["//io:location"],
    deps = [
        "//core:status",
        "//core/data:sample",
    ],
)

ff_library(
    name = "border",
    deps = [":picture_edits"],
)

ff_library(
    name = "image_flavour",
    srcs = [],
    deps = [
        ":backend_proto",
        ":color_proto",
        "//decode:image_decoder",
    ],
)

ff_library(
    name = "clip_choice",
    implementation_deps = [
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

ff_library(
    name = "geometry",
    precompiled = "protobuf",
    deps = [
        ":backend_proto",
        ":border",
        ":interpolation_proto",
        ":picture_transform",
    ],
)

[ff_component(
    name = name,
    proto_deps = [":backend_proto"],
    deps = [":geometry"],
) for name in GEOMETRIC]

[ff_component(
    name = name,
    proto_deps = [
        ":backend_proto",
        ":interpolation_proto",
    ],
    deps = [
        ":geometry",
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
        ":meta_values",
        ":transform",
    ],
) for name in BY_KEY]

[ff_component(
    name = name,
    implementation_deps = [
        ":clip_choice",
        "//decode:video_reader",
        "//sampling:positions",
    ],
    proto_deps = [":sample_type_proto"],
    deps = [":transform"],
) for name in LOADING_VIDEO]

ff_component(
    name = "color_jitter_general",
    implementation_deps = [
        "//core/threads:interrupt",
        "//kernels:color_steps",
    ],
    proto_deps = [":backend_proto"],
    deps = [":picture_transform"],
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
        ":backend_proto",
        ":color_proto",
    ],
    deps = [":transform"],
)

ff_component(
    name = "load_video_from_frame_list",
    implementation_deps = [
        ":clip_choice",
        ":image_flavour",
        "//decode:frame_folder_reader",
    ],
    proto_deps = [
        ":backend_proto",
        ":color_proto",
        ":sample_type_proto",
    ],
    deps = [":transform"],
)

ff_component(
    name = "compose",
    implementation_deps = ["//core/config:registry_internals"],
    deps = [":transform"],
)

ff_library(
    name = "all_transforms",
    srcs = [],
    hdrs = [],
    visibility = PUBLIC,
    deps = TRANSFORMS,
)

LOADING = LOADING_VIDEO + [
    "load_image_from_file",
    "load_video_from_frame_list",
]

ff_component_tests(
    name = "transform_tests",
    components = [name for name in TRANSFORMS if name not in LOADING],
    deps = ["//tests/support:pictures"],
)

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

ff_library(
    name = "short_side",
    srcs = [],
    deps = ["//core/data:picture"],
)
