#pragma once

#include <cstdio>

#include "jpeglib.h"

// libjpeg has no public way to replace its Huffman decoding, so this writes into a private
// structure.

namespace framefeed::internal {

// Whether the library that is loaded has that structure. It is tried once, on a small picture.
bool MayReplaceUnitReader();

// Requires that, and a baseline scan that has been started.
void ReplaceUnitReader(jpeg_decompress_struct& jpeg,
                       boolean (*read_unit)(j_decompress_ptr, JBLOCKROW*));

}  // namespace framefeed::internal
