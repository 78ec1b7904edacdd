// `man`: the manual page, from the same words as the help.
#include <fmt/core.h>

#include "command.h"
#include "console.h"

namespace fieldbake {
namespace {

constexpr const char* kClosingSections = R"(.SH EXIT STATUS
.TP
0
Done, or no difference.
.TP
1
\fBdiff\fR or \fBverify\fR found a difference or a missing file.
.TP
2
Bad usage or input.
.TP
3
The work failed: cannot write, out of memory, no convergence.
.TP
130, 143
Stopped by SIGINT or SIGTERM.
.SH ENVIRONMENT
.TP
.BR FIELDBAKE_CACHE ", " FIELDBAKE_CACHE_SIZE
Stand in for \fB\-\-cache\fR and \fB\-\-cache\-size\fR.
.TP
.B SLURM_CPUS_PER_TASK
Limits the default number of threads.
.TP
.B NO_COLOR
Turns off colour in messages.
.SH FILES
.TP
.I PREFIX/share/fieldbake/docs
The manual, with the reference to scene files and their JSON Schema.
.TP
.I PREFIX/share/fieldbake/scenes
Example scenes.
)";

/// Text that roff takes as it stands, even at the start of a line.
std::string roff(std::string_view text) {
  std::string result = R"(\&)";
  for (const char c : text) {
    switch (c) {
      case '\\': result += R"(\e)"; break;
      case '-': result += R"(\-)"; break;
      case '~': result += R"(\(ti)"; break;
      default: result += c;
    }
  }
  return result;
}

std::string options_list(const std::vector<Option>& options) {
  std::string text;
  for (const Option& option : options) {
    std::string names = roff(option.names);
    if (const size_t comma = names.find(','); comma != std::string::npos) names.insert(comma + 1, " ");
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n", names, roff(option.value), roff(option.help));
  }
  return text;
}

std::string manual_page() {
  const std::vector<Usage> usages = all_usages();
  std::string page = fmt::format(".TH FIELDBAKE 1 \"\" \"fieldbake " FIELDBAKE_VERSION
                                 "\"\n.nh\n.ad l\n.SH NAME\nfieldbake \\- {}\n.SH SYNOPSIS\n.nf\n",
                                 kProgramSummary);
  for (const Usage& usage : usages) {
    page += fmt::format("\\fBfieldbake {}\\fR [OPTIONS] \\fI{}\\fR\n", usage.name, roff(usage.operands));
  }
  page += ".fi\n.SH OPTIONS OF EVERY COMMAND\n" + options_list(CommonOptions().options()) + ".SH COMMANDS\n";
  for (const Usage& usage : usages) {
    page += fmt::format(".SS {}\n{}.\n{}.PP\n.nf\n", usage.name, roff(usage.summary),
                        options_list(usage.options));
    for (const std::string& example : usage.examples) page += roff("fieldbake " + example) + "\n";
    page += ".fi\n";
  }
  return page + kClosingSections;
}

class ManCommand final : public Command {
 public:
  Usage usage() override {
    return {.name = "man",
            .summary = "Print the manual page",
            .fewest_operands = 0,
            .most_operands = 0,
            .examples = {"man | man -l -"}};
  }

  int run(const std::vector<std::string>&) override {
    print(manual_page());
    return 0;
  }
};

}  // namespace

CommandPtr man_command() { return std::make_unique<ManCommand>(); }

}  // namespace fieldbake
