#include <string>
#include <vector>

#include "framefeed/core/version.h"
#include "framefeed/python/native/bindings.h"
#include "framefeed/python/native/config_bindings.h"
#include "framefeed/python/native/configs.h"
#include "framefeed/python/native/values.h"
#include "framefeed/tools/command/check_config.h"
#include "framefeed/tools/command/command.h"
#include "framefeed/tools/command/preview/draw_config.h"

namespace framefeed::python {

namespace {

void BindCommand(nb::module_& module) {
  module.def("command", [](const nb::list& words) {
    std::vector<std::string> arguments;
    for (const nb::handle word : words) arguments.push_back(FromText(word));
    int status = 0;
    RunUnlocked([&] { status = command::Main(arguments); });
    return status;
  });
  module.def("check", [](const nb::bytes& bytes, nb::handle name) {
    const command::CheckReport report = Unlocked([config = ConfigOf(bytes), path = FromText(name)] {
      return command::CheckConfig(config, path);
    });
    return nb::make_tuple(ToText(report.AsText()), ToText(report.AsJson()));
  });
  module.def("preview", [](const nb::bytes& bytes, int samples) {
    std::vector<absl::Status> causes;
    const command::Drawing drawing = Unlocked([&, config = ConfigOf(bytes)] {
      return command::DrawConfig(config, samples,
                                 [&](const absl::Status& cause) { causes.push_back(cause); });
    });
    nb::list errors;
    for (const absl::Status& cause : causes) errors.append(ToException(cause));
    return nb::make_tuple(ToArray(drawing.sheet), errors);
  });
}

}  // namespace

NB_MODULE(_native, module) {
  // Objects that daemon threads hold at exit are no leak worth a warning.
  nb::set_leak_warnings(false);
  nb::module_::import_("atexit").attr("register")(nb::cpp_function(MarkExiting));
  module.attr("VERSION") = nb::str(kVersion);
  BindCommand(module);
  BindConfigs(module);
  BindReaders(module);
  BindLoaders(module);
  BindRemoteSteps(module);
  BindRegistry(module);
  BindSteps(module);
  BindDescribed(module);
  BindUserDataset();
  BindCollate();
  BindRows();
  BindPictures(module);
  BindAnnotations(module);
  BindDeviceArrays(module);
  BindFileSystems(module);
}

}  // namespace framefeed::python
