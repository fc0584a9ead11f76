load("//tools/build:defs.bzl", "PUBLIC", "ff_library", "ff_test")

package(default_visibility = ["//:from_loader"])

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
        "//sampling/orders:epoch_draws",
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
    name = "step_threads",
    precompiled = "protobuf",
    deps = [
        ":early_requests",
        "//core/threads:ordered_workers",
        "//core/threads:work_meter",
    ],
)

ff_library(
    name = "thread_executor",
    implementation_deps = [":step_threads"],
    precompiled = "protobuf",
    deps = [
        ":executor",
        "//pipeline",
    ],
)

ff_library(
    name = "batch_queue",
    implementation_deps = ["//core/data:lists"],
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
        ":thread_executor",
        "//io/caches:disk_cache",
        "//pipeline:rank_choice",
    ],
    precompiled = "protobuf",
    visibility = PUBLIC,
    deps = [
        ":loader_position",
        "//core:status",
        "//datasets:dataset",
        "//pipeline:batch",
        "//pipeline:config_file",
        "//pipeline:loader_state",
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
        "//core/data:lists",
        "//datasets/mix",
        "//datasets/video_clips",
        "//datasets/video_windows",
        "//pipeline",
        "//pipeline:collator",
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

ff_library(
    name = "loader_position",
    precompiled = "protobuf",
    deps = ["//pipeline:schedule"],
)
