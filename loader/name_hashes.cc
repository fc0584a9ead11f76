#include "framefeed/loader/name_hashes.h"

#include <algorithm>
#include <string>
#include <utility>

#include "framefeed/io/location.h"

namespace framefeed::internal {

namespace {

std::string PlainPath(std::string name) {
  return SchemeOf(name).starts_with("http") ? PercentDecoded(WithoutQuery(name)) : name;
}

}  // namespace

uint64_t HashOf(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char letter : text) hash = (hash ^ letter) * 0x100000001b3;
  return hash;
}

Random WithNames(Random hash, const Table& table) {
  // The first name is compared with the last.
  std::string before = PlainPath(table.NameOf(table.size() - 1));
  for (int64_t index = 0; index < table.size(); ++index) {
    std::string path = PlainPath(table.NameOf(index));
    const std::string_view shared(path.begin(), std::ranges::mismatch(path, before).in1);
    hash = hash.Derive(HashOf(std::string_view(path).substr(shared.rfind('/') + 1)));
    before = std::move(path);
  }
  return hash;
}

Random WithClasses(Random hash, const Table& table) {
  for (const std::string& name : table.classes()) hash = hash.Derive(HashOf(name));
  return hash;
}

}  // namespace framefeed::internal
