#pragma once

#include <cstdio>
#include <cstdlib>

// Ends the program if a precondition that a header states is broken. Only debug builds and those
// with a sanitizer check, so bad input must be refused by a status before it gets this far.
#if !defined(NDEBUG) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || \
    defined(FRAMEFEED_CHECK_PRECONDITIONS)
#define FF_CHECKS_PRECONDITIONS true
#else
#define FF_CHECKS_PRECONDITIONS false
#endif

#define FF_REQUIRE(...)                                                                 \
  do {                                                                                  \
    if (FF_CHECKS_PRECONDITIONS && !(__VA_ARGS__)) {                                    \
      std::fprintf(stderr, "%s:%d: a precondition is broken: %s\n", __FILE__, __LINE__, \
                   #__VA_ARGS__);                                                       \
      std::abort();                                                                     \
    }                                                                                   \
  } while (false)
