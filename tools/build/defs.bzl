"""C++ rules with this repository's flags and its `framefeed/` include prefix."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load("//tools/build/precompiled:precompiled.bzl", "precompiled_copts", "precompiled_file", "precompiled_library")
load(":component.bzl", "framefeed_component")
load(":proto.bzl", "proto_cc_library")

PUBLIC = ["//visibility:public"]

# Contraction stays off so that sampled indices and boxes are the same on every machine.
_COPTS = ["-Wall", "-Wextra", "-Wno-missing-field-initializers", "-ffp-contract=off"]

def ff_library(name, srcs = None, hdrs = None, copts = [], implementation_deps = [], precompiled = "common", **kwargs):
    """A library of NAME.cc and NAME.h, unless `srcs` and `hdrs` say otherwise.

    Args:
      name: The target's name.
      srcs: As for cc_library.
      hdrs: As for cc_library.
      copts: As for cc_library.
      implementation_deps: As for cc_library.
      precompiled: A header of tools/build/precompiled, or None. It changes only the time to compile.
      **kwargs: Passed to cc_library.
    """
    if precompiled and srcs != []:
        copts = precompiled_copts(precompiled) + copts
        implementation_deps = implementation_deps + [precompiled_library(precompiled)]
        kwargs["additional_compiler_inputs"] = [precompiled_file(precompiled)]
    cc_library(
        name = name,
        srcs = [name + ".cc"] if srcs == None else srcs,
        hdrs = [name + ".h"] if hdrs == None else hdrs,
        copts = _COPTS + copts,
        implementation_deps = implementation_deps,
        include_prefix = "framefeed",
        strip_include_prefix = "/",
        linkstatic = True,
        **kwargs
    )

def ff_proto(name, **kwargs):
    """The C++ library of X.proto, for the name X_proto."""
    proto_cc_library(name, name.removesuffix("_proto") + ".proto", include_prefix = "framefeed", **kwargs)

def ff_component(name, stem = None, visibility = PUBLIC, **kwargs):
    """A component made of STEM.cc and STEM.proto. By default the stem is its name."""
    framefeed_component(
        name = name,
        proto = (stem or name) + ".proto",
        srcs = [(stem or name) + ".cc"],
        copts = _COPTS,
        include_prefix = "framefeed",
        visibility = visibility,
        **kwargs
    )

def ff_binary(name, srcs = None, copts = [], deps = [], precompiled = "common", **kwargs):
    """A program of NAME.cc, unless `srcs` says otherwise."""
    cc_binary(
        name = name,
        srcs = [name + ".cc"] if srcs == None else srcs,
        copts = _COPTS + precompiled_copts(precompiled) + copts,
        deps = deps + [precompiled_library(precompiled)],
        **kwargs
    )

def ff_test(name, deps, copts = [], **kwargs):
    cc_test(
        name = name,
        srcs = [name + ".cc"],
        copts = _COPTS + precompiled_copts("testing") + copts,
        linkstatic = True,
        deps = deps + ["//tests/support:checks", precompiled_library("testing")],
        **kwargs
    )
