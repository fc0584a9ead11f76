// What nearly every source includes. Nothing of framefeed's belongs here, because a change to this
// file recompiles everything.

// GCC instantiates the templates that a precompiled header uses again in every source. With these
// guards defined, <chrono> leaves out its stream operators, which bring in <format>, and <cmath>
// leaves out the special functions.
#define _GLIBCXX_CHRONO_IO_H
#define _GLIBCXX_BITS_SPECFUN_H
// Without this one, simdjson.h compiles its pretty-printer into each source that includes it.
#define SIMDJSON_DOM_FRACTURED_JSON_INL_H

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <numeric>
#include <set>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
