#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "framefeed/core/status.h"

namespace framefeed::internal {

// Keeps the most recently used values that fit a budget. A value is made once, however many threads
// want it at the same moment. Thread-safe, and empty again in a forked child.
class SharedCache {
 public:
  // Each entry is counted as at least `least_bytes`, which caps their number.
  explicit SharedCache(int64_t budget, int64_t least_bytes = 0);
  ~SharedCache();

  // `make` returns a StatusOr of a shared_ptr to a const value that has a method bytes(). A key
  // must always stand for one type. Errors are not kept. Waiting for another thread can be
  // interrupted.
  template <typename Make>
  auto Get(const std::string& key, const Make& make) const -> decltype(make()) {
    using Value = decltype(make())::value_type::element_type;
    FF_ASSIGN_OR_RETURN(const auto found, GetAny(key, [&]() -> absl::StatusOr<Made> {
                          FF_ASSIGN_OR_RETURN(const auto value, make());
                          return Made{value, value->bytes()};
                        }));
    return std::static_pointer_cast<Value>(found);
  }

  // Null if it is absent.
  template <typename Value>
  std::shared_ptr<const Value> Find(const std::string& key) const {
    return std::static_pointer_cast<const Value>(FindAny(key));
  }

  // Drops the key's value, unless another has taken the place of `value` already.
  void Forget(const std::string& key, const void* value) const;

 private:
  struct Made {
    std::shared_ptr<const void> value;
    int64_t bytes = 0;
  };
  using MakeAny = std::function<absl::StatusOr<Made>()>;
  struct State;

  absl::StatusOr<std::shared_ptr<const void>> GetAny(const std::string& key,
                                                     const MakeAny& make) const;

  std::shared_ptr<const void> FindAny(const std::string& key) const;

  int64_t budget_;
  int64_t least_bytes_;
  std::unique_ptr<State> state_;
};

}  // namespace framefeed::internal
