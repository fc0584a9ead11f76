"""decord's VideoLoader: batches of clips from a list of videos, without a config."""

load("//tools/build:defs.bzl", "PUBLIC", "ff_library", "ff_test")

package(default_visibility = ["//:from_loader"])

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
        "//sampling/frames:frame_grid",
    ],
)

ff_test(
    name = "video_loader_test",
    deps = [
        ":video_loader",
        "//tests/support:ffmpeg_command",
    ],
)
