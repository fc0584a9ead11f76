"""Precompiled headers for GCC, made by an ordinary cc_library.

That gives them the compiler and the flags of whoever builds. GCC takes NAME.h.gch where it finds
one that fits its flags, and every compiler falls back to NAME.h.
"""

load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/build:own_build.bzl", "IS_OWN_BUILD")

# Contraction stays off so that sampled indices, boxes and colours are the same on every machine.
# GCC takes this setting from the precompiled header, whatever a source asks for, so both need it.
NO_CONTRACTION = ["-ffp-contract=off"]

# A header fits only sources with these same flags. Bazel may compile a source twice, with and
# without -fPIC, so that flag is always given.
_COPTS = {
    "common": ["-fPIC"],
    "protobuf": ["-fPIC"],
    # Optimising a test's assertions takes longer than running them.
    "testing": ["-fPIC", "-O0", "-U_FORTIFY_SOURCE"],
}

def precompiled_copts(name):
    """The flags that put the header `name` before a source. A consumer's build gets none."""
    return _COPTS[name] + ["-include", "framefeed/tools/build/precompiled/%s.h" % name] if IS_OWN_BUILD else []

def precompiled_deps(name):
    """The dependencies of such a source."""
    return [Label(":" + name)] if IS_OWN_BUILD else []

def precompiled_files(name):
    """For additional_compiler_inputs. Bazel cannot see which headers a precompiled one stands for."""
    return [Label(":%s_file" % name)] if IS_OWN_BUILD else []

def _object_file_impl(ctx):
    compiled = ctx.attr.library[OutputGroupInfo].compilation_outputs.to_list()[0]
    ctx.actions.symlink(output = ctx.outputs.out, target_file = compiled)

_object_file = rule(_object_file_impl, attrs = {"library": attr.label(), "out": attr.output()})

def precompiled_header(name, deps):
    """Defines `name`, a library of NAME.h with its precompiled form beside it.

    Args:
      name: A key of _COPTS.
      deps: The libraries whose headers it includes.
    """
    headers = depset(["common.h", name + ".h"]).to_list()
    paths = {"include_prefix": "framefeed", "strip_include_prefix": "/"}
    cc_library(
        name = name + "_compiled",
        srcs = ["empty.cc"],
        hdrs = headers,
        copts = ["-x", "c++-header"] + NO_CONTRACTION + precompiled_copts(name),
        # With these, Bazel would expect a second output.
        features = ["-per_object_debug_info", "-thin_lto"],
        tags = ["manual"],
        deps = deps,
        **paths
    )
    _object_file(name = name + "_gch", library = name + "_compiled", out = name + ".h.gch", tags = ["manual"])
    native.filegroup(
        name = name + "_file",
        srcs = select({":disabled": [], "//conditions:default": [name + ".h.gch"]}),
        tags = ["manual"],
    )
    cc_library(
        name = name,
        hdrs = headers + [name + "_file"],
        tags = ["manual"],
        deps = deps,
        **paths
    )
