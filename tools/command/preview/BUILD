load("//tools/build:defs.bzl", "ff_library")

ff_library(
    name = "shown_frames",
    implementation_deps = [
        "//transforms:picture_edits",
    ],
    deps = ["//core/data:picture"],
)

ff_library(
    name = "object_marks",
    implementation_deps = [
        "//core:text_hash",
        "//transforms/base:annotations",
    ],
    deps = ["//core/data:sample"],
)

ff_library(
    name = "contact_sheet",
    implementation_deps = [
        ":object_marks",
        ":shown_frames",
        "//third_party/opencv",
        "//transforms/base:annotation_axes",
        "//transforms/base:annotations",
    ],
    deps = ["//core/data:sample"],
)

ff_library(
    name = "draw_config",
    implementation_deps = [
        ":contact_sheet",
        ":shown_frames",
        "//core:bad_sample",
        "//io:location",
        "//pipeline",
        "//pipeline:batch_builder",
        "//pipeline:padding",
        "//pipeline:schedule",
    ],
    precompiled = "protobuf",
    visibility = ["//:from_python"],
    deps = [
        "//core/data:tensor",
        "//pipeline:loader_config_proto",
    ],
)
