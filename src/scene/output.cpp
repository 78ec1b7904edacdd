#include "scene/output.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "core/text.h"
#include "formats/volume/grid_file.h"
#include "schema/keys.h"
#include "simd/maths.h"

namespace fieldbake {
namespace {

void review_format(const Output& output, Review& review) {
  std::vector<std::string> known{".exr", ".png"};
  if (output.bake) {
    known = grid_extensions();
    known.emplace_back(".json");
  }
  if (std::ranges::find(known, output.extension()) != known.end()) return;
  if (std::ranges::count(grid_extensions(), output.extension()) > 0) {
    return review.reject("path",
                         fmt::format("a {} file holds a bake; name one with 'bake'", output.extension()));
  }
  review.reject("path", fmt::format("the extension of '{}' picks no format; {} is written as {}{}",
                                    output.path.text, output.bake ? "a bake" : "a picture", join(known),
                                    did_you_mean(output.extension(), known)));
}

void review_picture(const Output& output, Review& review) {
  review.only_with("bake", {"axes", "flip_y", "units", "preview", "slice", "name"});
  review.only_with("flipbook", {"columns"});
  if (output.extension() != ".png" && output.options.bits != 8) {
    review.reject("bits", "'bits' is for a PNG; an EXR takes 'precision'");
  }
  if (output.extension() == ".png" && output.colorspace != ColorSpace::kRec709)
    review.reject("colorspace", "'colorspace' is for an EXR; a PNG is sRGB");
  if (output.window == DisplayWindow::kFrame && (output.extension() == ".png" || output.flipbook))
    review.reject("window", "'window: frame' is for an EXR of one frame");
  if (output.passes.empty()) review.reject("passes", "'passes' must name at least one pass");
  if (std::set(output.passes.begin(), output.passes.end()).size() < output.passes.size()) {
    review.reject("passes", "'passes' names a pass twice");
  }
  if (output.extension() == ".png" && output.passes.size() > 1) {
    review.reject("passes", "a PNG takes one pass; use an EXR, or an output for each");
  }
}

void review_list(const Output& output, Review& review) {
  if (output.refs().empty()) return review.reject("bake", "'bake' must name at least one bake");
  if (output.refs().size() == 1) return;
  if (output.extension() != ".vdb") review.reject("bake", "only a .vdb file holds several bakes");
  if (output.flipbook) review.reject("flipbook", "a flipbook takes one bake");
  if (output.options.name)
    review.reject("name", "'name' is for one grid; several are named after their refs");
  std::map<std::string, std::string> named;
  for (const BakeRef& ref : output.refs()) {
    if (const auto [other, is_new] = named.emplace(grid_name_of(ref), ref.text); !is_new) {
      review.reject("bake", fmt::format("'{}' and '{}' would both be the grid '{}'; write them to two files",
                                        other->second, ref.text, other->first));
    }
  }
}

void review_bake(const Output& output, Review& review) {
  for (const char* key : {"passes", "exposure", "tonemap", "window", "colorspace"}) {
    if (review.has(key)) review.reject(key, fmt::format("'{}' is for pictures, and this is a bake", key));
  }
  if (output.lists_bakes()) review_list(output, review);
  if (!output.slice) return;
  if (!output.options.preview) review.reject("slice", "'slice' needs 'preview: true'");
  const auto& [x, y, z] = *output.slice;
  if (x.has_value() + y.has_value() + z.has_value() != 1) {
    review.reject("slice", "'slice' takes one of x, y and z, as in {y: 1.5}");
  }
}

}  // namespace

std::string grid_name_of(const BakeRef& ref) { return ref.text.substr(ref.text.rfind('.') + 1); }

void SliceKeys::describe(Keys& keys) {
  keys.add("x", x, "Metres; seen from +X, with +Y up.");
  keys.add("y", y, "Metres; seen from above, with -Z up.");
  keys.add("z", z, "Metres; seen from +Z, with +Y up.");
}

const std::vector<std::string>& channels_of(Pass pass) {
  static const std::array<std::vector<std::string>, words(Pass{}).size()> kChannels{{
      {"R", "G", "B", "A"},
      {"albedo.R", "albedo.G", "albedo.B"},
      {"inscatter.R", "inscatter.G", "inscatter.B"},
      {"six_way_positive.R", "six_way_positive.G", "six_way_positive.B", "six_way_positive.A"},
      {"six_way_negative.R", "six_way_negative.G", "six_way_negative.B", "six_way_negative.A"},
      {"Z"},
      {"P.X", "P.Y", "P.Z"},
      {"N.X", "N.Y", "N.Z"},
      {"id"},
      {"direction.X", "direction.Y", "direction.Z"},
      {"deflection"},
      {"stmap.U", "stmap.V"},
      {"shift.U", "shift.V"},
      {"transmittance"},
      {"steps"},
      {"status"},
      {"motion.U", "motion.V"},
      {"redshift"},
  }};
  return kChannels[size_t(pass)];
}

std::string Output::extension() const { return extension_of(path.text); }

double Output::gain() const {
  const double whole_stops = std::floor(exposure);
  return std::ldexp(maths::pow(2, exposure - whole_stops), int(whole_stops));
}

std::span<const BakeRef> Output::refs() const {
  if (!bake) return {};
  if (lists_bakes()) return std::get<std::vector<BakeRef>>(*bake);
  return {&std::get<BakeRef>(*bake), 1};
}

bool Output::lists_bakes() const { return bake && !std::holds_alternative<BakeRef>(*bake); }

GridOptions Output::file_options() const {
  GridOptions result = options;
  result.precision = precision.value_or(bake ? Precision::kFloat : Precision::kHalf);
  if (slice) {
    const std::array places{slice->x, slice->y, slice->z};
    for (int axis = 0; axis < 3; ++axis) {
      if (places[axis]) result.slice = {axis, *places[axis]};
    }
  }
  if (lists_bakes() && !result.name && extension() == ".vdb") result.name = grid_name_of(refs().front());
  return result;
}

void Output::describe(Keys& keys) {
  keys.add("path", path,
           "In the output folder. The extension picks the format; `####` or `%04d` is the frame.")
      .required();
  keys.add("bake", bake, "Writes this bake in place of a picture. A .vdb takes a list of them.");
  keys.add("passes", passes, "What a picture holds; a PNG takes one.").by_default("[color]");
  keys.add("precision", precision, "Passes from `depth` on are always float.")
      .by_default("half for pictures, float for bakes");
  keys.add("compression", options.compression, "Of an EXR.");
  keys.add("window", window, "An EXR's display window under `--crop`; `frame` keeps the crop in its place.");
  keys.add("colorspace", colorspace, "Of an EXR's colour passes.");
  keys.add("exposure", exposure, "Stops, before a PNG's tone map.").within(-100, 100);
  keys.add("tonemap", tonemap, "For colour in a PNG; neutral is Khronos PBR Neutral.");
  keys.add("bits", options.bits, "Of each sample in a PNG: 8 or 16.");
  keys.add("range", options.range, "The values that a PNG of data maps to black and white.")
      .by_default("fitted");
  keys.add("colormap", options.colormap, "Shows one channel in false colour, in a PNG.");
  keys.add("preview", options.preview, "Makes a bake's PNG a picture for people in place of data.");
  keys.add("slice", slice, "Where a preview cuts a 3D bake.").by_default("the middle along z");
  keys.add("axes", options.axes, "The coordinates that a 3D bake is converted to.")
      .by_default("unreal for .fga, unity for .vf, else y-up");
  keys.add("flip_y", options.flip_y, "Mirrors a bake's y axis and component, after `axes`.");
  keys.add("units", units, "`box` divides a one-channel bake by the longest side of its bounds, for Unity.");
  keys.add("name", options.name, "Of the grid in a .vdb.").by_default("velocity or density");
  keys.add("flipbook", flipbook, "Packs all frames of a picture or a 2D bake into one atlas.");
  keys.add("padding", padding, "Pixels round each tile of a flipbook, which repeat its edge.")
      .within(0, kLongestPictureSide);
  keys.add("columns", options.columns, "Of an atlas.").within(1, 1e9).by_default("the squarest");
  keys.add("compare", compare, "The limits that `verify` holds this output to.");
  keys.add_rule([this](Review& review) {
    review_format(*this, review);
    if (options.range && options.range->low >= options.range->high) {
      review.reject("range", "'range' must run from a lower number to a higher one");
    }
    if (options.bits != 8 && options.bits != 16) review.reject("bits", "'bits' must be 8 or 16");
    if (padding > 0 && !flipbook) review.reject("padding", "'padding' needs 'flipbook: true'");
    bake ? review_bake(*this, review) : review_picture(*this, review);
  });
}

}  // namespace fieldbake
