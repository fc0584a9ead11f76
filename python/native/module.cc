#include <string>
#include <vector>

#include "framefeed/core/version.h"
#include "framefeed/python/native/bindings.h"
#include "framefeed/tools/command/command.h"

namespace framefeed::python {

NB_MODULE(_native, module) {
  // Objects that daemon threads hold at exit are no leak worth a warning.
  nb::set_leak_warnings(false);
  nb::module_::import_("atexit").attr("register")(nb::cpp_function(MarkExiting));
  module.attr("VERSION") = nb::str(kVersion);
  module.def("command", [](const nb::list& words) {
    std::vector<std::string> arguments;
    for (const nb::handle word : words) arguments.push_back(FromText(word));
    int status = 0;
    RunUnlocked([&] { status = command::Main(arguments); });
    return status;
  });
  BindReaders(module);
  BindLoaders(module);
  BindRegistry(module);
  BindPictures(module);
  BindAnnotations(module);
  BindDeviceArrays(module);
  BindFileSystems(module);
}

}  // namespace framefeed::python
