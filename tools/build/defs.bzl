"""C++ rules with this repository's flags and its `framefeed/` include prefix."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load("//tools/build/precompiled:precompiled.bzl", "NO_CONTRACTION", "precompiled_copts", "precompiled_deps", "precompiled_files")
load(":own_build.bzl", "IS_OWN_BUILD")
load(":proto.bzl", "GENERATED_DEPS", "generated_sources", "package_protos", "proto_cc_library", "proto_sources")

PUBLIC = ["//visibility:public"]

# A consumer's compiler and headers may warn of other things, which the consumer could not mend.
_COPTS = (["-Wall", "-Wextra", "-Wno-missing-field-initializers"] if IS_OWN_BUILD else ["-w"]) + NO_CONTRACTION

def ff_library(name, srcs = None, hdrs = None, copts = [], deps = [], implementation_deps = [], precompiled = "common", **kwargs):
    """A library of NAME.cc and NAME.h, unless `srcs` and `hdrs` say otherwise.

    Args:
      name: The target's name.
      srcs: As for cc_library.
      hdrs: As for cc_library.
      copts: As for cc_library.
      deps: As for cc_library.
      implementation_deps: As for cc_library.
      precompiled: A header of tools/build/precompiled, or None. It changes only the time to compile.
      **kwargs: Passed to cc_library.
    """
    if precompiled and srcs != []:
        copts = precompiled_copts(precompiled) + copts
        implementation_deps = implementation_deps + precompiled_deps(precompiled)
        kwargs["additional_compiler_inputs"] = precompiled_files(precompiled)
    cc_library(
        name = name,
        srcs = [name + ".cc"] if srcs == None else srcs,
        hdrs = [name + ".h"] if hdrs == None else hdrs,
        copts = _COPTS + copts,
        implementation_deps = implementation_deps,
        include_prefix = "framefeed",
        strip_include_prefix = "/",
        linkstatic = True,
        deps = deps,
        **kwargs
    )

def ff_proto(name, **kwargs):
    """The C++ library of X.proto, for the name X_proto."""
    package_protos()
    proto_cc_library(name, name.removesuffix("_proto") + ".proto", include_prefix = "framefeed", **kwargs)

def ff_component(name, stem = None, deps = [], proto_deps = [], visibility = PUBLIC, **kwargs):
    """A component made of STEM.cc and STEM.proto. In framefeed's own build, they share one compile.

    Args:
      name: The target's name.
      stem: By default, the name.
      deps: As for cc_library.
      proto_deps: Proto targets and components that the proto imports, besides framefeed/core/options.proto.
      visibility: As for cc_library.
      **kwargs: Passed to ff_library.
    """
    stem = stem or name
    proto_deps = proto_deps + ["//core:options_proto"]
    package_protos()
    proto_sources(name, stem + ".proto", proto_deps, "framefeed", ["//:from_core"])
    ff_library(
        name = name,
        srcs = [stem + ".cc"] + ([] if IS_OWN_BUILD else generated_sources(stem)),
        hdrs = [stem + ".pb.h"] + (generated_sources(stem) if IS_OWN_BUILD else []),
        copts = ["-include", "framefeed/%s/%s.pb.cc" % (native.package_name(), stem)] if IS_OWN_BUILD else [],
        precompiled = "protobuf",
        visibility = visibility,
        deps = deps + proto_deps + GENERATED_DEPS + ["//core/config:registry"],
        alwayslink = True,
        **kwargs
    )

def ff_binary(name, srcs = None, copts = [], deps = [], precompiled = "common", **kwargs):
    """A program of NAME.cc, unless `srcs` says otherwise."""
    cc_binary(
        name = name,
        srcs = [name + ".cc"] if srcs == None else srcs,
        copts = _COPTS + precompiled_copts(precompiled) + copts,
        deps = deps + precompiled_deps(precompiled),
        **kwargs
    )

def ff_test(name, deps, copts = [], **kwargs):
    cc_test(
        name = name,
        srcs = [name + ".cc"],
        copts = _COPTS + precompiled_copts("testing") + copts,
        linkstatic = True,
        deps = deps + ["//tests/support:checks"] + precompiled_deps("testing"),
        **kwargs
    )
