load("//tools/build:defs.bzl", "PUBLIC", "ff_library", "ff_proto", "ff_test")

package(default_visibility = ["//:from_pipeline"])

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
    name = "batch",
    srcs = [],
    deps = ["//core/data:sample"],
)

ff_library(
    name = "video_loader",
    implementation_deps = [
        "//core:lru_cache",
        "//core/threads:ordered_workers",
        "//pipeline:rank_choice",
        "//render",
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

ff_test(
    name = "padding_test",
    deps = [
        ":loader",
        "//core:options_proto",
        "//core/config:registry",
        "//transforms:picture_edits",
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

ff_library(
    name = "batch_transform",
    srcs = [],
    visibility = PUBLIC,
    deps = [
        ":batch",
        "//core:random",
    ],
)

ff_library(
    name = "padding",
    implementation_deps = ["//transforms:picture_edits"],
    deps = ["//core/data:sample"],
)

ff_library(
    name = "batch_builder",
    implementation_deps = [
        ":padding",
        "//transforms:annotation_axes",
    ],
    deps = [
        ":batch",
        "//render",
    ],
)

ff_library(
    name = "loader_state",
    srcs = [],
    deps = ["//core:status"],
)

ff_library(
    name = "name_hashes",
    implementation_deps = ["//io:location"],
    deps = [
        "//core:random",
        "//table",
    ],
)

ff_library(
    name = "fingerprint",
    implementation_deps = [
        ":name_hashes",
        "//sampling:epoch_draws",
    ],
    precompiled = "protobuf",
    deps = ["//pipeline:spec"],
)

ff_library(
    name = "state_migrations",
    implementation_deps = [
        ":name_hashes",
        "//core:secrets",
        "//io:location",
    ],
    precompiled = "protobuf",
    deps = ["//pipeline:spec"],
)

ff_library(
    name = "early_requests",
    precompiled = "protobuf",
    deps = [
        "//pipeline",
        "//pipeline:schedule",
    ],
)

ff_library(
    name = "executor",
    srcs = [],
    deps = [
        "//core/threads:work_meter",
        "//pipeline:schedule",
    ],
)

ff_library(
    name = "thread_executor",
    implementation_deps = [
        ":early_requests",
        "//core/threads:ordered_workers",
    ],
    precompiled = "protobuf",
    deps = [
        ":executor",
        "//pipeline",
    ],
)

ff_library(
    name = "batch_queue",
    implementation_deps = [
        ":thread_executor",
    ],
    precompiled = "protobuf",
    deps = [
        ":executor",
        "//pipeline",
    ],
)

ff_library(
    name = "loader",
    srcs = [
        "loader.cc",
        "queued_epoch.cc",
    ],
    hdrs = [
        "loader.h",
        "queued_epoch.h",
    ],
    implementation_deps = [
        ":batch_queue",
        ":fingerprint",
        ":state_migrations",
        "//pipeline:rank_choice",
    ],
    precompiled = "protobuf",
    visibility = PUBLIC,
    deps = [
        ":batch",
        ":config_file",
        ":loader_state",
        "//datasets:dataset",
    ],
)

ff_test(
    name = "early_requests_test",
    deps = [
        ":loader",
        "//core:options_proto",
        "//core/config:registry",
    ],
)

ff_test(
    name = "plans_test",
    deps = [
        ":loader",
        "//core:options_proto",
        "//core:text",
        "//datasets/mix",
        "//datasets/video_clips",
        "//pipeline",
        "//pipeline:schedule",
        "//sampling:strided",
        "//tests/support:ffmpeg_command",
        "//transforms:fit_bucket",
        "//transforms:random_apply",
        "//transforms:random_choice",
        "//transforms:random_crop",
        "//transforms:random_horizontal_flip",
        "//transforms:random_resized_crop",
        "//transforms:video_to_tensor",
        "//transforms:views",
        "//transforms/policies:rand_augment",
    ],
)
