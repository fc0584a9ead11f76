// Parsing these is most of a compile. CI precompiles them for the sanitizers; the optimised build
// goes without, and so still notices a missing include.

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <set>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "google/protobuf/generated_message_reflection.h"
#include "google/protobuf/generated_message_tctable_impl.h"
#include "google/protobuf/message.h"
#include "google/protobuf/wire_format.h"

#ifdef WITH_TESTS
#include "gmock/gmock.h"
#endif
