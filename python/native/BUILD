"""The extension module. It is built for the Python that FRAMEFEED_PYTHON names, or else the toolchain's."""

load("//tools/build:defs.bzl", "ff_binary", "ff_library")

COPTS = [
    "-fvisibility=hidden",
    "-fno-strict-aliasing",
]

ff_library(
    name = "bindings",
    srcs = [
        "annotations.cc",
        "device_arrays.cc",
        "file_systems.cc",
        "interpreter.cc",
        "loaders.cc",
        "pictures.cc",
        "readers.cc",
        "registry.cc",
        "values.cc",
    ],
    hdrs = [
        "bindings.h",
        "interpreter.h",
        "sources.h",
        "values.h",
    ],
    copts = COPTS,
    precompiled = "protobuf",
    tags = ["manual"],
    deps = [
        "//core:options_proto",
        "//core:status_marks",
        "//core/config:config_template",
        "//core/config:registry",
        "//core/config:registry_internals",
        "//core/threads:interrupt",
        "//core/threads:per_process",
        "//datasets/coco:coco_drawing",
        "//datasets/coco:coco_images",
        "//datasets/coco:proposals",
        "//datasets/vos:vos_layouts",
        "//decode:audio_reader",
        "//decode:clip_reader",
        "//decode:frame_folder_reader",
        "//decode:image_reader",
        "//decode:label_png",
        "//decode:video_reader",
        "//io:file_system",
        "//io:http_client",
        "//io:list_files",
        "//io:location",
        "//kernels/gpu:device_tensor",
        "//kernels/gpu:gpu_render",
        "//loader",
        "//loader:batch_builder",
        "//loader:epoch_setup",
        "//loader:epoch_share",
        "//loader:video_loader",
        "//sampling:epoch_order",
        "//sampling:frame_sampler",
        "//sampling:group_sampler",
        "//sampling:scale_choice",
        "//third_party/nanobind",
        "//transforms:picture_edits",
        "//transforms:short_side",
        "//transforms:transform",
    ],
)

ff_library(
    name = "module",
    hdrs = [],
    copts = COPTS,
    tags = ["manual"],
    visibility = ["//tests/gpu:__pkg__"],
    deps = [
        ":bindings",
        "//core:version",
        "//tools/command",
    ],
    alwayslink = True,
)

ff_binary(
    name = "_native.so",
    srcs = [],
    additional_linker_inputs = ["exports.map"],
    linkopts = ["-Wl,--version-script=$(location exports.map)"],
    linkshared = True,
    tags = ["manual"],
    visibility = ["//python:__pkg__"],
    deps = [":module"],
)
