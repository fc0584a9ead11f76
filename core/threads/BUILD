"""Worker threads, interrupts, forks, and where the time goes."""

load("//tools/build:defs.bzl", "ff_library")
load("//tools/build:shared_tests.bzl", "ff_component_tests")

package(default_visibility = ["//:from_core"])

ff_library(
    name = "per_process",
    srcs = [],
)

ff_library(name = "cpu_count")

ff_library(
    name = "interrupt",
    deps = ["//third_party/abseil"],
)

ff_library(
    name = "ordered_workers",
    linkopts = ["-pthread"],
    deps = [
        ":interrupt",
        "//core:status",
    ],
)

ff_library(name = "work_meter")

ff_component_tests(
    name = "thread_tests",
    components = [
        "cpu_count",
        "interrupt",
    ],
    deps = ["//tests/support:checks"],
)
