#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <unordered_map>
#include <utility>

namespace framefeed {

// Keeps the most recently used values whose costs fit a budget. Not thread-safe.
template <typename Key, typename Value, typename Hash = std::hash<Key>>
class LruCache {
 public:
  // Null if absent.
  std::shared_ptr<Value> Find(const Key& key) {
    const auto found = places_.find(key);
    if (found == places_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->value;
  }

  void Insert(const Key& key, std::shared_ptr<Value> value, int64_t cost, int64_t budget) {
    Erase(key);
    entries_.push_front({key, std::move(value), cost});
    places_[key] = entries_.begin();
    total_ += cost;
    while (total_ > budget) Erase(entries_.back().key);
  }

  void Erase(const Key& key) {
    const auto place = places_.extract(key);
    if (place.empty()) return;
    total_ -= place.mapped()->cost;
    entries_.erase(place.mapped());
  }

 private:
  struct Entry {
    Key key;
    std::shared_ptr<Value> value;
    int64_t cost;
  };

  std::list<Entry> entries_;
  std::unordered_map<Key, typename std::list<Entry>::iterator, Hash> places_;
  int64_t total_ = 0;
};

}  // namespace framefeed
