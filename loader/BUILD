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
    name = "batch",
    srcs = [],
    deps = ["//core/data:sample"],
)

ff_library(
    name = "video_loader",
    implementation_deps = [
        ":rank_choice",
        "//core:lru_cache",
        "//core/threads:ordered_workers",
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
    name = "meta_secrets",
    implementation_deps = [
        "//core:secrets",
        "//io:location",
    ],
    deps = ["//core/data:sample"],
)

ff_library(
    name = "rank_choice",
    implementation_deps = ["//core:status"],
    deps = ["//third_party/abseil"],
)

ff_library(
    name = "pipeline",
    srcs = [
        "bound_order.cc",
        "pipeline.cc",
    ],
    hdrs = [
        "bound_order.h",
        "pipeline.h",
    ],
    implementation_deps = [
        ":meta_secrets",
        "//core:limits",
        "//core/config:registry_internals",
        "//core/threads:ordered_workers",
        "//datasets:user_steps",
        "//sampling:all_orders",
        "//transforms:sequence",
        "//transforms:view_count",
    ],
    precompiled = "protobuf",
    deps = [
        ":loader_config_proto",
        "//core:bad_sample",
        "//datasets:dataset",
        "//sampling:order",
        "//transforms:transform",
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
        "//render:cpu_pass",
        "//transforms:annotation_axes",
    ],
    deps = [
        ":batch",
        "//render",
    ],
)

ff_library(
    name = "sharing",
    deps = [
        "//core/data:sample",
        "//render",
    ],
)

ff_library(
    name = "epoch_setup",
    implementation_deps = [
        ":rank_choice",
        "//core/config:registry_internals",
        "//core/threads:cpu_count",
        "//kernels/gpu",
    ],
    precompiled = "protobuf",
    deps = [
        ":batch_transform",
        ":pipeline",
        "//core/threads:work_meter",
    ],
)

ff_library(
    name = "fingerprint",
    implementation_deps = [
        "//io:location",
        "//sampling:group_by_aspect_ratio",
    ],
    precompiled = "protobuf",
    deps = [":epoch_setup"],
)

ff_library(
    name = "schedule",
    precompiled = "protobuf",
    deps = [
        ":epoch_setup",
        ":loader_state",
        "//sampling:deal",
        "//sampling:epoch_draws",
    ],
)

ff_library(
    name = "loader_state",
    srcs = [],
    deps = ["//core:status"],
)

ff_library(
    name = "lookout",
    precompiled = "protobuf",
    deps = [":schedule"],
)

ff_test(
    name = "lookout_test",
    deps = [
        ":loader",
        "//core:options_proto",
        "//core/config:registry",
    ],
)

ff_library(
    name = "step_maker",
    implementation_deps = [
        ":batch_builder",
        ":padding",
        ":sharing",
        "//core/threads:ordered_workers",
        "//render:decode_memo",
    ],
    precompiled = "protobuf",
    deps = [
        ":lookout",
        ":schedule",
    ],
)

ff_library(
    name = "prefetcher",
    precompiled = "protobuf",
    deps = [
        ":step_maker",
        "//core/threads:ordered_workers",
    ],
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
        ":fingerprint",
        ":prefetcher",
        ":rank_choice",
        "//core/threads:per_process",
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
    name = "plans_test",
    deps = [
        ":loader",
        ":schedule",
        "//core:options_proto",
        "//core:text",
        "//datasets/mix",
        "//datasets/video_clips",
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
