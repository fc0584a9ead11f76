#pragma once

#include <string>
#include <string_view>
#include <vector>

// What the files of a packed dataset are called. A name is a stem and an extension, with perhaps an
// '@' and a remark between them.
namespace framefeed::command {

// A relative path without an extension, as near to the source's `listed` path as is safe. It has no
// login, query, dots that lead upwards, hidden part or '@'.
std::string StemOf(std::string_view listed);

// The StemOf each path. Those that would be alike get a remark, which seldom depends on the order.
std::vector<std::string> DistinctStems(const std::vector<std::string>& listed);

}  // namespace framefeed::command
