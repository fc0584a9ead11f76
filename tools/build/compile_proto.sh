#!/usr/bin/env bash
# Compiles one proto to C++, and appends its comments to the source so that templates can show them.
set -euo pipefail

protoc=$1 import_path=$2 header=$3 source=$4
shift 4
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$protoc" "$@" --cpp_out="$scratch" --include_source_info \
  --descriptor_set_out="$scratch/descriptors" "$import_path"
cp "$scratch/${import_path%.proto}.pb.h" "$header"
# precompiled/protobuf.h defines this macro, and says why. Another repository's proto keeps the
# include, since it may have a field of the type Rule.
if [[ $import_path == framefeed/* ]]; then
  sed -i 's|^#include "framefeed/core/options.pb.h"$|#ifndef FRAMEFEED_HAS_OPTIONS_TABLE\n&\n#endif|' "$header"
fi
{
  # A component compiles this together with its own source, under stricter warnings.
  printf '#if __INCLUDE_LEVEL__\n#pragma GCC system_header\n#endif\n'
  cat "$scratch/${import_path%.proto}.pb.cc"
  echo '#include "framefeed/core/config/proto_comments.h"'
  echo 'static const unsigned char kFramefeedDescriptors[] = {'
  od -An -v -tu1 "$scratch/descriptors" | sed 's/[0-9][0-9]*/&,/g'
  echo '};'
  echo 'static const framefeed::internal::ProtoComments kFramefeedComments(kFramefeedDescriptors);'
} >"$source"
