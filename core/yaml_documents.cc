#include "framefeed/core/yaml_documents.h"

#include <sstream>
#include <string>

#include "absl/strings/str_replace.h"
#include "yaml-cpp/eventhandler.h"

namespace framefeed::internal {
namespace {

// At a comma outside any list, yaml-cpp reads empty documents without end, until memory runs out.
// It cannot build nodes for one document at a time, so this check needs a pass of its own.
class ProgressCheck final : public YAML::EventHandler {
 public:
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (mark.pos == last_start_) throw YAML::ParserException(mark, "a comma is out of place");
    last_start_ = mark.pos;
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
  void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
  void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t,
                const std::string&) override {}
  void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                       YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                  YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}

 private:
  int last_start_ = -1;
};

}  // namespace

std::vector<YAML::Node> ParseYamlDocuments(std::string_view yaml) {
  const std::string text = absl::StrReplaceAll(yaml, {{"\r\n", "\n"}, {"\r", "\n"}});
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  ProgressCheck check;
  while (parser.HandleNextDocument(check)) {
  }
  std::vector<YAML::Node> documents = YAML::LoadAll(text);
  std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
  return documents;
}

}  // namespace framefeed::internal
