load("//tools/build:defs.bzl", "ff_component", "ff_library", "ff_test")

package(default_visibility = ["//:from_datasets"])

ff_component(
    name = "video_windows",
    implementation_deps = [
        ":window_grid",
        "//core:warnings",
        "//core/threads:cpu_count",
        "//datasets/video_clips:video_rows",
        "//decode:clip_runs",
        "//decode:stretch",
        "//table:shapes",
    ],
    proto_deps = ["//datasets/video_clips"],
    deps = ["//datasets:dataset"],
)

ff_library(
    name = "window_grid",
    srcs = [],
)

ff_test(
    name = "video_windows_test",
    deps = [
        ":video_windows",
        ":window_grid",
        "//core/threads:work_meter",
        "//decode:video_reader",
        "//tests/support:ffmpeg_command",
    ],
)
