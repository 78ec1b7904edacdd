#include "diff/mismatch.h"

#include <fmt/core.h>

#include "core/text.h"
#include "formats/image/png_range.h"
#include "formats/volume/grid_format.h"

namespace fieldbake {
namespace {

std::string describe(const Rect& window) {
  return fmt::format("{} x {} at ({}, {})", window.width, window.height, window.x, window.y);
}

std::string describe(const Box& box) {
  return fmt::format("({}, {}, {}) to ({}, {}, {})", box.min.x, box.min.y, box.min.z, box.max.x, box.max.y,
                     box.max.z);
}

std::string describe(const Chromaticities& space) {
  return fmt::format("red ({}, {}), green ({}, {}), blue ({}, {}) and white ({}, {})", space[0], space[1],
                     space[2], space[3], space[4], space[5], space[6], space[7]);
}

std::string describe_size(const Part& part) {
  const std::string size = fmt::format("{} x {}", part.data.width, part.height());
  return part.slices ? fmt::format("{} x {}", size, *part.slices) : size;
}

template <class Named>
std::string describe_names(const std::vector<Named>& all) {
  std::vector<std::string> names;
  names.reserve(all.size());
  for (const Named& one : all) names.push_back(fmt::format("'{}'", one.name));
  return join(names);
}

/// Keeps the first difference that it is shown.
struct Finding {
  std::string text, where;

  void check(std::string_view what, const std::string& golden, const std::string& actual) {
    if (text.empty() && golden != actual)
      text = fmt::format("{}{}: {}, but the golden has {}", where, what, actual, golden);
  }
};

bool backgrounds_agree(const Part& golden, const Part& actual, const CompareLimits& limits) {
  const GridSample &expected = golden.grid->background, &got = actual.grid->background;
  // Release 0.1 stored every cell, and gave no class, box or background.
  const bool is_unlabelled =
      golden.label->grid_class.empty() && !golden.label->records_box && expected == GridSample{};
  if (is_unlabelled && actual.label->records_box && actual.grid->is_signed_distance) return true;
  return std::ranges::equal(expected, got, [&](double first, double second) {
    return first == second ||
           std::abs(second - first) <= limits.abs.value_or(0) + limits.rel.value_or(0) * std::abs(first);
  });
}

void check_vdb(const Part& golden, const Part& actual, const CompareLimits& limits, Finding& finding) {
  const std::string &expected = golden.label->grid_class, &got = actual.label->grid_class;
  if (!expected.empty()) finding.check("another class", expected, got.empty() ? "none" : got);
  if (!backgrounds_agree(golden, actual, limits))
    finding.check("another background", format_background(*golden.grid), format_background(*actual.grid));
}

void check_part(const Part& golden, const Part& actual, const CompareLimits& limits, Finding& finding) {
  finding.check("another size", describe_size(golden), describe_size(actual));
  finding.check("another data window", describe(golden.data), describe(actual.data));
  finding.check("another display window", describe(golden.display), describe(actual.display));
  finding.check("other channels", describe_names(golden.channels), describe_names(actual.channels));
  finding.check("another number of channels", std::to_string(golden.channels.size()),
                std::to_string(actual.channels.size()));
  finding.check("another pixel aspect", fmt::format("{}", golden.pixel_aspect),
                fmt::format("{}", actual.pixel_aspect));
  if (!is_same_space(golden.chromaticities, actual.chromaticities))
    finding.check("other chromaticities", describe(golden.chromaticities), describe(actual.chromaticities));
  for (const auto& [name, text] : golden.texts) {
    if (name.starts_with("fieldbake") && actual.texts.contains(name))
      finding.check("another " + name, text, actual.texts.at(name));
  }
  if (golden.grid && actual.grid && golden.grid->bounds != actual.grid->bounds)
    finding.check("other bounds", describe(golden.grid->bounds), describe(actual.grid->bounds));
  if (golden.label && actual.label) check_vdb(golden, actual, limits, finding);
}

}  // namespace

std::string describe_mismatch(const Contents& golden, const Contents& actual, const CompareLimits& limits) {
  Finding finding;
  const Part &first = golden.parts[0], &other = actual.parts[0];
  if (first.label && other.label)
    finding.check("other grids", describe_names(golden.parts), describe_names(actual.parts));
  finding.check(fmt::format("another number of {}s", golden.part_word()), std::to_string(golden.parts.size()),
                std::to_string(actual.parts.size()));
  // Whether an EXR's lone part has a name at all is up to the program that wrote it.
  if (golden.parts.size() > 1 || (!first.name.empty() && !other.name.empty()))
    finding.check("other parts", describe_names(golden.parts), describe_names(actual.parts));
  for (size_t i = 0; i < golden.parts.size() && finding.text.empty(); ++i) {
    if (golden.parts.size() > 1)
      finding.where = fmt::format("{} '{}' has ", golden.part_word(), golden.parts[i].name);
    check_part(golden.parts[i], actual.parts[i], limits, finding);
  }
  return finding.text;
}

std::string describe_other_range(const Contents& golden, const Contents& actual) {
  if (!golden.range || !actual.range) return {};
  const std::string expected = format_range(*golden.range), got = format_range(*actual.range);
  return expected == got ? "" : fmt::format("; its range is {}, but the golden's is {}", got, expected);
}

}  // namespace fieldbake
