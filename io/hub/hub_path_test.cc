#include "framefeed/io/hub/hub_path.h"

#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

using internal::HubPath;

// The expected addresses are those of parse_hf_uri and hf_hub_url in huggingface_hub 2.9.
TEST(HubPathTest, AFileHasTheAddressThatHuggingfaceHubGivesIt) {
  const std::pair<const char*, const char*> cases[] = {
      {"hf://datasets/o/n/a/b.tar", "/datasets/o/n/resolve/main/a/b.tar"},
      {"hf://o/n/a.png", "/o/n/resolve/main/a.png"},
      {"hf://models/o/n@v1.0/a.png", "/o/n/resolve/v1.0/a.png"},
      {"hf://spaces/o/n/a.png", "/spaces/o/n/resolve/main/a.png"},
      {"hf://buckets/o/n/a/b.png", "/buckets/o/n/resolve/a/b.png"},
      {"hf://datasets/o/n@refs/pr/3/a.png", "/datasets/o/n/resolve/refs%2Fpr%2F3/a.png"},
      {"hf://datasets/o/n@refs/convert/parquet/default/0.parquet",
       "/datasets/o/n/resolve/refs%2Fconvert%2Fparquet/default/0.parquet"},
      {"hf://datasets/o/n@my%2Fbranch/a.png", "/datasets/o/n/resolve/my%2Fbranch/a.png"},
      {"hf://datasets/o/n/a@2x b+%20#?é.png",
       "/datasets/o/n/resolve/main/a%402x%20b%2B%2520%23%3F%C3%A9.png"}};
  for (const auto& [url, address] : cases) EXPECT_EQ(Must(HubPath::Of(url)).FileAddress(), address);
}

TEST(HubPathTest, AFolderIsOneComponentOfItsListingsAddress) {
  EXPECT_EQ(Must(HubPath::Of("hf://o/n/")).ListingAddress(true),
            "/api/models/o/n/tree/main?recursive=true");
  EXPECT_EQ(Must(HubPath::Of("hf://datasets/o/n@refs/pr/3/a/b?/")).ListingAddress(false),
            "/api/datasets/o/n/tree/refs%2Fpr%2F3/a%2Fb%3F?recursive=false");
  EXPECT_EQ(Must(HubPath::Of("hf://buckets/o/n/a")).ListingAddress(true),
            "/api/buckets/o/n/tree/a?recursive=true");
}

TEST(HubPathTest, NoPathLeavesItsRepository) {
  EXPECT_EQ(Must(HubPath::Of("hf://o/n/lists/.././images//a.png")).path, "images/a.png");
  EXPECT_TRUE(Fails(HubPath::Of("hf://o/n/a/../../m/a.png"), kInvalid, "out of the repository"));
  for (const char* url : {"hf://", "hf://gpt2", "hf://datasets/mnist", "hf://../n/a", "hf://o/../a",
                          "hf://o/n?x/a", "hf://o@v/n/a", "hf://o/@v/a"})
    EXPECT_TRUE(Fails(HubPath::Of(url), kInvalid, "hf://datasets/OWNER/NAME/FILE")) << url;
  for (const char* url : {"hf://o/n@/a", "hf://o/n@../a", "hf://o/n@%2E%2E/a"})
    EXPECT_TRUE(Fails(HubPath::Of(url), kInvalid, "a branch, a tag or a commit")) << url;
  EXPECT_TRUE(Fails(HubPath::Of("hf://dataset/o/n/a"), kInvalid, "write 'datasets'"));
  EXPECT_TRUE(Fails(HubPath::Of("hf://buckets/o/n@v/a"), kInvalid, "no revisions"));
}

}  // namespace
}  // namespace framefeed::test
