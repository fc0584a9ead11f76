#include "framefeed/core/yaml_documents.h"

#include "gtest/gtest.h"

namespace framefeed::internal {
namespace {

TEST(YamlDocumentsTest, RefusesACommaOutsideAnyList) {
  for (const char* yaml : {",", "{a: 1},", "{\"a\": [1]},\n{\"b\": 2}", "a: 1\n---\n, b", "[1],"})
    EXPECT_THROW(ParseYamlDocuments(yaml), YAML::Exception) << yaml;
}

TEST(YamlDocumentsTest, LeavesOutEmptyDocuments) {
  const auto documents = ParseYamlDocuments("---\r---\ra: [1, 2]\r\n...\n---\n");
  ASSERT_EQ(documents.size(), 1);
  EXPECT_EQ(documents[0]["a"][1].as<int>(), 2);
}

}  // namespace
}  // namespace framefeed::internal
