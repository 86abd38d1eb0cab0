#pragma once

#include <roadsense/registry.hpp>

namespace roadsense {

/// The whole `roadsense` command line, with the policies of `registry`. Returns the exit status.
int main(int argc, const char* const* argv, const Registry& registry = {});

}  // namespace roadsense
