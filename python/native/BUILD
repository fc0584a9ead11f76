"""The extension module. It is built for the Python that FRAMEFEED_PYTHON names, by the wheel build."""

load("//tools/build:defs.bzl", "ff_binary", "ff_library")

COPTS = [
    "-fvisibility=hidden",
    "-fno-strict-aliasing",
]

ff_library(
    name = "bindings",
    srcs = [
        "annotations.cc",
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
    tags = ["manual"],
    deps = [
        "//core:config_template",
        "//core:interrupt",
        "//core:options_proto",
        "//core:per_process",
        "//core:registry",
        "//core:registry_internals",
        "//datasets/coco:coco_drawing",
        "//datasets/coco:coco_images",
        "//datasets/vos:vos_layouts",
        "//decode:audio_reader",
        "//decode:clip_reader",
        "//decode:frame_folder_reader",
        "//decode:image_reader",
        "//decode:label_png",
        "//decode:video_reader",
        "//loader",
        "//loader:batch_builder",
        "//loader:video_loader",
        "//sampling:epoch_order",
        "//sampling:frame_sampler",
        "//sampling:group_sampler",
        "//sampling:scale_choice",
        "//third_party/nanobind",
        "//transforms:meta_values",
        "//transforms:picture_edits",
        "//transforms:short_side",
        "//transforms:transform",
    ],
)

ff_binary(
    name = "_native.so",
    srcs = ["module.cc"],
    additional_linker_inputs = ["exports.map"],
    copts = COPTS,
    linkopts = ["-Wl,--version-script=$(location exports.map)"],
    linkshared = True,
    tags = ["manual"],
    deps = [
        ":bindings",
        "//core:version",
        "//tools/command",
    ],
)
