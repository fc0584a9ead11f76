"""The public macro that adds a transform, sampler or dataset to the registry."""

load("@rules_cc//cc:defs.bzl", "cc_library")
load(":proto.bzl", "proto_cc_library")

def framefeed_component(name, proto, srcs, deps = [], proto_deps = [], include_prefix = None, **kwargs):
    """Compiles a component with its options. Depending on the target registers the component.

    Args:
      name: The target's name.
      proto: The .proto file of the options. Its comments appear in `framefeed template`.
      srcs: The C++ sources, which call FRAMEFEED_REGISTER.
      deps: Their dependencies, such as "@framefeed//transforms:transform".
      proto_deps: Proto targets that `proto` imports, besides framefeed/core/options.proto.
      include_prefix: A folder put before the proto's path in imports and includes.
      **kwargs: Passed to cc_library.
    """
    proto_cc_library(
        name = name + "_proto",
        src = proto,
        deps = proto_deps + [Label("//core:options_proto")],
        include_prefix = include_prefix,
        visibility = ["//visibility:private"],
    )
    cc_library(
        name = name,
        srcs = srcs,
        deps = deps + [":%s_proto" % name, Label("//core/config:registry")],
        linkstatic = True,
        alwayslink = True,
        **kwargs
    )
