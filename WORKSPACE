workspace(name = "framefeed")

load("//python/tests:venv.bzl", "python_test_venv")
load("//tools/build:development.bzl", "development_repositories")
load("//tools/build:offline_rules.bzl", "offline_rules")
load("//tools/build:repositories.bzl", "framefeed_repositories")

offline_rules()

framefeed_repositories()

development_repositories()

python_test_venv(name = "python_test_venv")
