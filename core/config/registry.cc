#include "framefeed/core/config/registry.h"

#include "framefeed/core/config/component_table.h"
#include "framefeed/core/config/option_rules.h"
#include "framefeed/core/config/unused_options.h"
#include "framefeed/core/config/yaml_converter.h"
#include "framefeed/core/machine_faults.h"

namespace framefeed::internal {

absl::StatusOr<std::shared_ptr<const void>> Create(std::string_view kind,
                                                   const google::protobuf::Message& options,
                                                   const Resources& resources) {
  return Guarded([&]() -> absl::StatusOr<std::shared_ptr<const void>> {
    google::protobuf::Any any;
    if (options.GetDescriptor() == google::protobuf::Any::descriptor()) {
      any.CopyFrom(options);
    } else {
      any.PackFrom(options);
    }
    FF_ASSIGN_OR_RETURN(const Component component, Unpack(kind, any));
    const std::string& name = component.registration.name;
    FF_RETURN_IF_ERROR(WithContext(ApplyRules(*component.options), name));
    WarnOfUnusedOptions(name, *component.options);
    return WithContext(component.registration.make(*component.options, resources), name);
  });
}

absl::StatusOr<std::shared_ptr<const void>> Parse(std::string_view kind,
                                                  std::string_view yaml) try {
  google::protobuf::Any any;
  FF_RETURN_IF_ERROR(ComponentFromYaml(kind, yaml, any));
  return Create(kind, any, {});
} catch (...) {
  return StatusOfException();
}

}  // namespace framefeed::internal
