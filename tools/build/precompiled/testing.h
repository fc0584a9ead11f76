// For tests.

#include "framefeed/tools/build/precompiled/common.h"
#include "gmock/gmock.h"
