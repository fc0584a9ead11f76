// What nearly every source includes. Nothing of framefeed's belongs here, because a change to this
// file recompiles everything.

// With this guard defined, <chrono> leaves out its stream operators. They bring in <format>, whose
// templates GCC instantiates again in every source, even from a precompiled header.
#define _GLIBCXX_CHRONO_IO_H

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
