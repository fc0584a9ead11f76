load("//tools/build:defs.bzl", "PUBLIC", "ff_library", "ff_proto", "ff_test")

package(default_visibility = ["//:from_loader"])

ff_proto(
    name = "loader_config_proto",
    deps = ["//core:options_proto"],
)

ff_library(
    name = "config_file",
    implementation_deps = [
        "//core/config",
        "//io:byte_source",
        "//io:location",
    ],
    precompiled = "protobuf",
    deps = [
        ":loader_config_proto",
        "//core:status",
    ],
)

ff_library(
    name = "pipeline",
    implementation_deps = [
        "//core/config:registry_internals",
        "//core/threads:work_meter",
        "//transforms:compose",
    ],
    precompiled = "protobuf",
    deps = [
        ":loader_config_proto",
        "//datasets:dataset",
    ],
)

ff_library(
    name = "batch",
    srcs = [],
    deps = ["//core/data:sample"],
)

ff_library(
    name = "batch_builder",
    implementation_deps = [
        ":padding",
        "//transforms:picture_edits",
    ],
    deps = [
        ":batch",
        ":gpu_stacker",
    ],
)

ff_library(
    name = "video_loader",
    implementation_deps = [
        "//core:lru_cache",
        "//core/threads:ordered_workers",
        "//kernels/gpu:gpu_render",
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
        "//core:options_proto",
        "//core/threads:interrupt",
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
    implementation_deps = [
        "//core/threads:work_meter",
        "//transforms:picture_edits",
    ],
    deps = ["//core/data:sample"],
)

ff_test(
    name = "padding_test",
    deps = [
        ":loader",
        "//core:options_proto",
        "//core/config:registry",
        "//transforms:picture_edits",
    ],
)

ff_library(
    name = "gpu_stacker",
    implementation_deps = ["//kernels/gpu:gpu_render"],
    deps = [
        ":batch",
        "//kernels/gpu:gpu_staging",
    ],
)

ff_library(
    name = "epoch_setup",
    implementation_deps = [
        ":pipeline",
        "//core:limits",
        "//core/threads:cpu_count",
        "//kernels/gpu",
    ],
    precompiled = "protobuf",
    deps = [
        ":loader_config_proto",
        "//core/threads:work_meter",
        "//datasets:dataset",
        "//sampling:group_sampler",
    ],
)

ff_library(
    name = "epoch_share",
    precompiled = "protobuf",
    deps = [
        ":epoch_setup",
        "//sampling:epoch_order",
    ],
)

ff_library(
    name = "fingerprint",
    implementation_deps = ["//io:location"],
    precompiled = "protobuf",
    deps = [":epoch_setup"],
)

ff_library(
    name = "loader",
    srcs = [
        "loader.cc",
        "producer.cc",
        "threaded_epoch.cc",
    ],
    hdrs = [
        "loader.h",
        "producer.h",
        "threaded_epoch.h",
    ],
    implementation_deps = [
        ":batch_builder",
        ":epoch_share",
        ":fingerprint",
        ":padding",
        ":pipeline",
        "//core/threads:ordered_workers",
    ],
    precompiled = "protobuf",
    visibility = PUBLIC,
    deps = [
        ":batch",
        ":config_file",
        "//datasets:dataset",
    ],
)

ff_test(
    name = "ranks_test",
    deps = [
        ":loader",
        "//core:options_proto",
        "//core/config:registry",
    ],
)
