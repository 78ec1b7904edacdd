// The values of options. Each function throws bad_input, naming the option.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fieldbake {

double number_option(std::string_view option, std::string_view text, double least, double most);
int integer_option(std::string_view option, std::string_view text, int least, int most);
/// From `fewest` to `most` numbers with commas between them. `form`, such as "X,Y,Z", goes in the message.
std::vector<double> numbers_option(std::string_view option, std::string_view text, size_t fewest, size_t most,
                                   std::string_view form);
/// Such as 500M, 4GB or 2GiB, all in powers of 1024.
double bytes_option(std::string_view option, std::string_view text);

}  // namespace fieldbake
