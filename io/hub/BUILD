"""The Hugging Face Hub's paths, settings, requests and listings for //io:hub."""

load("//tools/build:defs.bzl", "ff_library", "ff_test")

package(default_visibility = ["//:from_io"])

ff_library(
    name = "hub_path",
    implementation_deps = ["//io:location"],
    deps = ["//core:status"],
)

ff_test(
    name = "hub_path_test",
    deps = [":hub_path"],
)

ff_library(
    name = "hub_settings",
    implementation_deps = [
        "//io:byte_source",
        "//io:environment",
        "//io:local_file",
        "//io:location",
    ],
    deps = ["//core:status"],
)

ff_library(
    name = "hub_client",
    implementation_deps = [
        ":hub_settings",
        "//io/http:error_document",
        "//io/http:http_client",
    ],
    deps = ["//io/http:http_transfer"],
)

ff_library(
    name = "hub_listing",
    implementation_deps = [
        ":hub_client",
        ":hub_settings",
        "//third_party/simdjson",
    ],
    deps = [":hub_path"],
)
