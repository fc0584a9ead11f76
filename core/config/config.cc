#include "framefeed/core/config/config.h"

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "framefeed/core/config/option_rules.h"
#include "framefeed/core/config/yaml_converter.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/text_format.h"

namespace framefeed {
namespace {

struct FirstError : google::protobuf::io::ErrorCollector {
  void RecordError(int line, int, std::string_view message) override {
    status.Update(InvalidArgument("line ", line + 1, ": ", message));
  }

  absl::Status status;
};

absl::Status MessageFromTextProto(std::string_view text, google::protobuf::Message& message) {
  FirstError error;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  parser.SetRecursionLimit(limits::kConfigDepth);
  if (!parser.ParseFromString(absl::StripPrefix(text, "\xEF\xBB\xBF"), &message)) {
    error.status.Update(InvalidArgument("not a valid text proto"));
    return error.status;
  }
  return internal::ApplyRules(message);
}

}  // namespace

ConfigSyntax SyntaxOfFile(const std::filesystem::path& path) {
  const std::string extension = absl::AsciiStrToLower(path.extension().string());
  for (const char* known : {".textproto", ".txtpb", ".pbtxt", ".prototxt"}) {
    if (extension == known) return ConfigSyntax::kTextProto;
  }
  return ConfigSyntax::kYamlOrJson;
}

absl::Status ParseConfig(std::string_view text, ConfigSyntax syntax,
                         google::protobuf::Message& config) {
  return syntax == ConfigSyntax::kTextProto ? MessageFromTextProto(text, config)
                                            : internal::MessageFromYaml(text, config);
}

}  // namespace framefeed
