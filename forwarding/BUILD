"""Keeps released labels and header paths working. moved.bzl lists them."""

load("@rules_cc//cc:defs.bzl", "cc_library")
load(":moved.bzl", "forwarding_headers")

forwarding_headers(name = "header_files")

cc_library(
    name = "headers",
    hdrs = [":header_files"],
    include_prefix = "framefeed",
    strip_include_prefix = "/forwarding",
    visibility = ["//:from_core"],
)
