// The command line, parsed.
#pragma once

#include "command.h"

namespace fieldbake {

struct Invocation {
  CommandPtr command;  ///< null if help or the version was asked for, and has been printed
  std::vector<std::string> operands;
};

/// Fills in the chosen command's options, and `common`. Throws bad_input.
Invocation parse_arguments(int argc, char** argv, CommonOptions& common);

}  // namespace fieldbake
