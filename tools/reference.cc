#include <iostream>

#include "framefeed/core/config/config_template.h"
#include "framefeed/pipeline/loader_config.pb.h"

// Prints docs/reference.md.
int main() { std::cout << framefeed::ReferencePage(framefeed::LoaderConfig()).value(); }
