#pragma once

#include "sim/app/use_case.hpp"

namespace roadsense {

// The commands that only the command line has. They print for themselves.

Command view_command();
Command regress_command();
Command inspect_command();
Command init_command();

}  // namespace roadsense
