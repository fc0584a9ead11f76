load("//tools/build:defs.bzl", "PUBLIC", "ff_library", "ff_proto", "ff_test")

package(default_visibility = ["//:from_loader"])

ff_proto(
    name = "loader_config_proto",
    deps = ["//core:options_proto"],
)

ff_library(
    name = "config_file",
    implementation_deps = [
        "//core:config",
        "//io:byte_source",
    ],
    deps = [
        ":loader_config_proto",
        "//core:status",
    ],
)

ff_library(
    name = "pipeline",
    implementation_deps = [
        "//core:registry_internals",
        "//transforms:compose",
    ],
    deps = [
        ":loader_config_proto",
        "//datasets:dataset",
    ],
)

ff_library(
    name = "ordered_workers",
    linkopts = ["-pthread"],
    deps = [
        "//core:interrupt",
        "//core:status",
    ],
)

ff_library(
    name = "batch",
    srcs = [],
    deps = ["//core:sample"],
)

ff_library(
    name = "batch_builder",
    implementation_deps = [
        ":padding",
        "//transforms:picture_edits",
    ],
    deps = [":batch"],
)

ff_library(
    name = "loader",
    srcs = [
        "loader.cc",
        "threaded_epoch.cc",
    ],
    hdrs = [
        "loader.h",
        "threaded_epoch.h",
    ],
    implementation_deps = [
        ":batch_builder",
        ":ordered_workers",
        ":padding",
        ":pipeline",
        "//core:cpu_count",
        "//sampling:epoch_order",
    ],
    visibility = PUBLIC,
    deps = [
        ":batch",
        ":config_file",
        "//datasets:dataset",
    ],
)

ff_library(
    name = "video_loader",
    implementation_deps = [
        ":ordered_workers",
        "//core:lru_cache",
    ],
    visibility = PUBLIC,
    deps = [
        "//decode:video_reader",
        "//sampling:frame_grid",
    ],
)

ff_test(
    name = "loader_test",
    deps = [
        ":loader",
        "//core:interrupt",
        "//core:options_proto",
        "//datasets/video_clips",
        "//sampling:strided",
        "//tests/support:ffmpeg_command",
        "//transforms:random_horizontal_flip",
        "//transforms:random_resized_crop",
        "//transforms:video_to_tensor",
    ],
)

ff_test(
    name = "video_loader_test",
    deps = [
        ":video_loader",
        "//tests/support:ffmpeg_command",
    ],
)

ff_library(
    name = "padding",
    implementation_deps = ["//transforms:picture_edits"],
    deps = ["//core:sample"],
)

ff_test(
    name = "padding_test",
    deps = [
        ":loader",
        "//core:options_proto",
        "//core:registry",
        "//transforms:picture_edits",
    ],
)
