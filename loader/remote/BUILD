load("//tools/build:defs.bzl", "ff_library")

package(default_visibility = ["//:from_loader"])

ff_library(
    name = "remote_executor",
    implementation_deps = ["//core/threads:interrupt"],
    precompiled = "protobuf",
    deps = [
        "//loader:executor",
        "//pipeline",
    ],
)

ff_library(
    name = "step_server",
    implementation_deps = ["//loader:fingerprint"],
    precompiled = "protobuf",
    deps = ["//loader:step_threads"],
)
