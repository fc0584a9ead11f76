#!/usr/bin/env bash
# Compiles one proto to C++, and writes a further source that holds its comments for templates.
set -euo pipefail

mode=$1 protoc=$2 import_path=$3 header=$4 source=$5 comments=$6
shift 6
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$protoc" "$@" --cpp_out="$scratch" --include_source_info \
  --descriptor_set_out="$scratch/descriptors" "$import_path"
cp "$scratch/${import_path%.proto}.pb.h" "$header"
cp "$scratch/${import_path%.proto}.pb.cc" "$source"
{
  echo '#include "framefeed/core/config/proto_comments.h"'
  echo 'static const unsigned char kFramefeedDescriptors[] = {'
  od -An -v -tu1 "$scratch/descriptors" | sed 's/[0-9][0-9]*/&,/g'
  echo '};'
  echo 'static const framefeed::internal::ProtoComments kFramefeedComments(kFramefeedDescriptors);'
} >"$comments"

# These edits save time when framefeed's own repository is built, and no other gets them.
if [[ $mode == edited ]]; then
  # precompiled/protobuf.h defines this macro, and says why.
  sed -i 's|^#include "framefeed/core/options.pb.h"$|#ifndef FRAMEFEED_HAS_OPTIONS_TABLE\n&\n#endif|' "$header"
  # A component compiles all of this together with its own source, under stricter warnings.
  sed -i '1i #if __INCLUDE_LEVEL__\n#pragma GCC system_header\n#endif' "$source"
  cat "$comments" >>"$source"
fi
