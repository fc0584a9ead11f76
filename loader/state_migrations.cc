#include "framefeed/loader/state_migrations.h"

#include <bit>
#include <string>

#include "framefeed/core/secrets.h"
#include "framefeed/io/location.h"
#include "framefeed/loader/name_hashes.h"

namespace framefeed::internal {

namespace {

std::string FileNameOf(const Table& table, int64_t index) {
  const std::string name = PathWithoutSecrets(table.NameOf(index));
  const std::string_view path = WithoutQuery(name);
  return std::string(path.substr(path.rfind('/') + 1));
}

// All three versions begin with this. It takes the name and the wire bytes of the order's options,
// so if such a message is ever renamed or renumbered, its old form must be restored here.
Random HashOfKeys(const Spec& spec) {
  const LoaderConfig& config = spec.config;
  Random hash = Random(config.seed()).Derive(config.shuffle()).Derive(spec.table().size());
  if (config.group_by_aspect_ratio()) hash = hash.Derive(config.batch_size());
  if (config.has_order()) {
    const std::string_view url = config.order().type_url();
    const std::string_view message = url.substr(url.rfind('/') + 1);
    hash = hash.Derive(HashOf(message)).Derive(HashOf(config.order().value()));
    if (message == "framefeed.GroupByAspectRatioOptions" || spec.order->BucketOf(0))
      hash = hash.Derive(config.batch_size());
  }
  if (spec.repeats.count > 1) hash = hash.Derive(spec.repeats.count).Derive(spec.repeats.batches);
  for (const double weight : spec.table().Weights())
    hash = hash.Derive(std::bit_cast<uint64_t>(weight));
  return hash;
}

// Version 3 has every name and the classes.
uint64_t FingerprintOfVersion3(Random hash, const Table& table) {
  return WithClasses(WithNames(hash, table), table).Bits();
}

// Version 2 has the names without any folder.
uint64_t FingerprintOfVersion2(Random hash, const Table& table) {
  for (int64_t index = 0; index < table.size(); ++index)
    hash = hash.Derive(HashOf(FileNameOf(table, index)));
  return WithClasses(hash, table).Bits();
}

// Version 1 has about a thousand names, and the number of ranks if batches are grouped.
uint64_t FingerprintOfVersion1(Random hash, const Spec& spec) {
  if (spec.config.group_by_aspect_ratio()) hash = hash.Derive(spec.world_size);
  const Table& table = spec.table();
  for (int64_t index = 0; index < table.size(); index += table.size() / 1024 + 1) {
    for (const unsigned char letter : FileNameOf(table, index)) hash = hash.Derive(letter);
  }
  return hash.Bits();
}

}  // namespace

bool IsEarlierFingerprint(uint64_t fingerprint, const Spec& spec) {
  const Random keys = HashOfKeys(spec);
  return fingerprint == FingerprintOfVersion3(keys, spec.table()) ||
         fingerprint == FingerprintOfVersion2(keys, spec.table()) ||
         fingerprint == FingerprintOfVersion1(keys, spec);
}

}  // namespace framefeed::internal
