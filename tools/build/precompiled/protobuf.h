// For generated code, and for sources that include it.

#include "framefeed/tools/build/precompiled/common.h"
#include "google/protobuf/any.pb.h"
#include "google/protobuf/generated_message_reflection.h"
#include "google/protobuf/generated_message_tctable_impl.h"
#include "google/protobuf/message.h"
#include "google/protobuf/reflection_ops.h"
#include "google/protobuf/wire_format.h"

// Generated headers include options.pb.h, and with it descriptor.pb.h, whose templates slow every
// component's compile. They need only this table of it. A source that reads a field's Rule includes
// options.pb.h itself.
#define FRAMEFEED_HAS_OPTIONS_TABLE
extern "C" const google::protobuf::internal::DescriptorTable
    descriptor_table_framefeed_2fcore_2foptions_2eproto;
