#include "framefeed/loader/fingerprint.h"

#include <algorithm>
#include <bit>

#include "framefeed/io/location.h"
#include "framefeed/loader/bound_order.h"
#include "framefeed/sampling/group_by_aspect_ratio.pb.h"

namespace framefeed::internal {

namespace {

std::string_view FileNameOf(std::string_view path) {
  path = WithoutQuery(path);
  return path.substr(path.rfind('/') + 1);
}

std::string PlainPath(std::string name) {
  return SchemeOf(name).starts_with("http") ? PercentDecoded(WithoutQuery(name)) : name;
}

// FNV-1a, which is quick enough for millions of names.
uint64_t HashOf(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char letter : text) hash = (hash ^ letter) * 0x100000001b3;
  return hash;
}

Random OrderHash(const EpochSetup& setup) {
  const LoaderConfig& config = setup.config;
  Random hash = Random(config.seed()).Derive(config.shuffle()).Derive(setup.dataset->size());
  if (config.group_by_aspect_ratio()) hash = hash.Derive(config.batch_size());
  if (config.has_order()) {
    const std::string_view url = config.order().type_url();
    hash =
        hash.Derive(HashOf(url.substr(url.rfind('/') + 1))).Derive(HashOf(config.order().value()));
    const bool counts_batches =
        config.order().Is<GroupByAspectRatioOptions>() || setup.dataset->order().BucketOf(0);
    if (counts_batches) hash = hash.Derive(config.batch_size());
  }
  if (RepeatsOf(config) > 1) hash = hash.Derive(RepeatsOf(config)).Derive(SpreadOf(config));
  for (const double weight : setup.dataset->table().Weights())
    hash = hash.Derive(std::bit_cast<uint64_t>(weight));
  return hash;
}

}  // namespace

uint64_t Fingerprint(const EpochSetup& setup) {
  Random hash = OrderHash(setup);
  // Each name counts from the folder that it shares with the one before, and the first with the
  // last.
  const Table& dataset = setup.dataset->table();
  std::string before = PlainPath(dataset.NameOf(dataset.size() - 1));
  for (int64_t index = 0; index < dataset.size(); ++index) {
    std::string path = PlainPath(dataset.NameOf(index));
    const std::string_view shared(path.begin(), std::ranges::mismatch(path, before).in1);
    hash = hash.Derive(HashOf(std::string_view(path).substr(shared.rfind('/') + 1)));
    before = std::move(path);
  }
  for (const std::string& name : setup.dataset->table().classes()) hash = hash.Derive(HashOf(name));
  return hash.Bits();
}

uint64_t FingerprintOfVersion2(const EpochSetup& setup) {
  Random hash = OrderHash(setup);
  for (int64_t index = 0; index < setup.dataset->size(); ++index)
    hash = hash.Derive(HashOf(FileNameOf(setup.dataset->NameOf(index))));
  for (const std::string& name : setup.dataset->table().classes()) hash = hash.Derive(HashOf(name));
  return hash.Bits();
}

uint64_t FingerprintOfVersion1(const EpochSetup& setup) {
  const Pipeline& dataset = *setup.dataset;
  Random hash = setup.config.group_by_aspect_ratio()
                    ? OrderHash(setup).Derive(setup.config.world_size())
                    : OrderHash(setup);
  for (int64_t index = 0; index < dataset.size(); index += dataset.size() / 1024 + 1) {
    const std::string name = dataset.NameOf(index);
    for (const unsigned char letter : FileNameOf(name)) hash = hash.Derive(letter);
  }
  return hash.Bits();
}

}  // namespace framefeed::internal
