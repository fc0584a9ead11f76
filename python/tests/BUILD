"""The Python tests that need no server and no peer. CI runs all of them against the wheel."""

load("@framefeed_development//:prefix.bzl", "PREFIX")
load("@python_test_venv//:venv.bzl", "PYTHON")

ONLY_WITH_SERVERS_OR_PEERS = [
    "test_aws_keys.py",
    "test_example.py",
    "test_example_llava.py",
    "test_example_tracks.py",
    "test_gallery.py",
    "test_hub.py",
    "test_manual.py",
    "test_many_machines.py",
    "test_public_names.py",
    "test_compat_qwen.py",
    "test_compat_torchcodec.py",
    "test_convert.py",
    "test_lerobot.py",
    "test_s3_settings.py",
    "test_schema.py",
    "test_torch_loader.py",
    "test_torchvision_datasets.py",
    "test_whole_runs.py",
]

# buildifier: disable=native-sh-test
[sh_test(
    name = file.removesuffix(".py"),
    srcs = ["run_pytest"],
    args = [package_name() + "/" + file],
    data = glob(["*.py"]) + [
        "requirements.txt",
        "//:pyproject.toml",
        "//bench:compare_results.py",
        "//examples/recipes",
        "//python:package",
        "//tests/formats:batches_v1.json",
        "//tests/formats:loader_state_v1.json",
        "//tests/formats:loader_state_v2.json",
        "//tests/formats:loader_state_v3.json",
        "//tests/formats:loader_states_v3.json",
        "//tests/formats:loader_states_v4.json",
    ],
    env = {
        "FRAMEFEED_PREFIX": PREFIX,
        "PYTHON": PYTHON,
    },
    tags = ["python"],
) for file in glob(
    ["test_*.py"],
    exclude = ONLY_WITH_SERVERS_OR_PEERS,
)]
