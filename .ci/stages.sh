# shellcheck shell=bash
# What .ci/run and .ci/long share. Each stage is a function, named in the call to run_stages.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
cache=${XDG_CACHE_HOME:-$HOME/.cache}/framefeed
work=$(mktemp -d)
trap 'tools/bazel shutdown 2>/dev/null; rm -rf "$work"' EXIT

FRAMEFEED_PREFIX=$(tools/conda_prefix environment.lock) || exit
export FRAMEFEED_PREFIX
if [[ -z ${FRAMEFEED_TEST_DATA:-} && -d ../shared/data ]]; then
  FRAMEFEED_TEST_DATA=$(realpath ../shared/data)
  export FRAMEFEED_TEST_DATA
fi

venv=$cache/venv-$({ python3 --version && cat .ci/requirements.txt python/tests/requirements.txt; } | sha256sum | cut -c1-12)

pip=("$venv/bin/pip" --quiet --disable-pip-version-check)

install_packages() {
  [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
  "${pip[@]}" install --no-compile --requirement .ci/requirements.txt
  # qwen-vl-utils would prefer it to decord, so only the comparison with it has it on its path.
  [[ -e $venv/apart/torchcodec ]] || "${pip[@]}" install --no-deps --target "$venv/apart" torchcodec==1.0.0
}

# Builds the wheel into $work, and installs it with the tests' packages into $venv.
install_wheel() {
  install_packages
  "${pip[@]}" wheel --no-deps --wheel-dir "$work" .
  "${pip[@]}" install --force-reinstall --no-deps "$work"/framefeed-*.whl
}

# Runs the Python tests of a checkout against the installed wheel, with their servers and peers.
run_pytest() {
  FRAMEFEED_PYTHON=$venv/bin/python tools/bazel build //tests/gpu:{_native.so,emulated_timing,inputs}
  FRAMEFEED_SERVERS=$(tools/conda_prefix .ci/servers-environment.lock)
  FRAMEFEED_GPU_BUILD=$(realpath bazel-bin/tests/gpu)
  export FRAMEFEED_SERVERS FRAMEFEED_GPU_BUILD
  tests/loopback_only env --chdir="$1" "$venv/bin/python" -m pytest --quiet -rfEs "${@:2}"
}

# Prints a stage's "passed failed": of its test targets or pytest cases, or else of itself.
count() {
  local log=$1 status=$2 passed failed
  passed=$(($(grep -cE '^//.* PASSED in ' "$log") + $(grep -oP '\d+(?= passed.* in [0-9.]+s)' "$log" | paste -sd+) + 0))
  failed=$(grep -cE '^//.* (FAILED|TIMEOUT|NO STATUS)|^(FAILED|ERROR) python/' "$log")
  if ((status == 0)); then echo "$((passed > 0 ? passed : 1)) 0"; else echo "$passed $((failed > 0 ? failed : 1))"; fi
}

run_stages() {
  local stage start status passed failed all_passed=0 all_failed=0 summary="" failures=""
  for stage; do
    echo "== $stage"
    start=$SECONDS
    (
      set -e
      "stage_$stage"
    ) 2>&1 | tee "$work/log"
    status=${PIPESTATUS[0]}
    read -r passed failed < <(count "$work/log" "$status")
    all_passed=$((all_passed + passed))
    all_failed=$((all_failed + failed))
    summary+=$(printf '%-16s %5d s  %s' "$stage" $((SECONDS - start)) "$( ((status == 0)) && echo ok || echo FAILED)")$'\n'
    # The cause is repeated, since later stages print so much that a log's end would not show it.
    ((status == 0)) || failures+=$(echo "== The end of $stage, with status $status" && tail -n 30 "$work/log" | cut -c1-240)$'\n'
  done
  printf '\n%s%s%-16s %5d s\n' "$failures" "$summary" total "$SECONDS"
  echo "$all_passed passed, $all_failed failed"
  ((all_failed == 0))
}
