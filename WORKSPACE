workspace(name = "framefeed")

load("//tools/build:offline_rules.bzl", "offline_rules")
load("//tools/build:repositories.bzl", "framefeed_repositories")

offline_rules()

framefeed_repositories()
