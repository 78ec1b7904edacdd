#include "bake/noise/fractal.h"

#include <fmt/core.h>

namespace fieldbake {
namespace {

/// Where a time falls in the sequence of patterns.
struct Moment {
  double pattern, next, progress;
};

Moment moment_of(const NoiseSettings& noise, double time) {
  const double count = noise.loop ? std::max(2.0, std::round(noise.evolve * *noise.loop)) : 0;
  // Frames a loop apart differ in the last bits of their times. Rounding to a fine step makes them equal.
  constexpr double kSteps = 1 << 20;
  const double passed =
      std::round((noise.loop ? time / *noise.loop * count : time * noise.evolve) * kSteps) / kSteps;
  const double whole = std::floor(passed);
  // Adding 0 turns -0, which would hash differently, into 0.
  const auto wrap = [&](double n) { return (noise.loop ? n - count * std::floor(n / count) : n) + 0.0; };
  return {wrap(whole), wrap(whole + 1), passed - whole};
}

/// In 2D, z is 0.
Vec3 for_each_axis(const Tuple& numbers, const GridLayout& layout) {
  Vec3 result;
  for (int axis = 0; axis < layout.dimensions; ++axis) result[axis] = numbers[numbers.count == 1 ? 0 : axis];
  return result;
}

}  // namespace

Vec3 frequency_of(const NoiseSettings& noise, const GridLayout& layout) {
  const Vec3 side = layout.bounds.size();
  const double longest = layout.dimensions == 3 ? largest(side) : std::max(side.x, side.y);
  return for_each_axis(noise.frequency.value_or(Tuple{{4 / longest}, 1}), layout);
}

Fractal fractal_of(const NoiseSettings& noise, const GridLayout& layout, double time, double shift) {
  const Moment moment = moment_of(noise, time);
  const Vec3 frequency = frequency_of(noise, layout), side = layout.bounds.size();
  const Vec3 offset = for_each_axis(noise.offset.value_or(Tuple{}), layout) + Vec3::all(shift);

  Fractal fractal{noise.kind, noise.fractal, layout.dimensions, noise.amplitude, moment.progress};
  double scale = 1, gain = 1, gains = 0;
  for (int k = 0; k < noise.octaves; ++k) {
    const Digest seed = Digest{}.then(noise.seed).then(k);
    Octave octave{.frequency = frequency * scale,
                  .weight = gain,
                  .patterns{uint32_t(seed.then(moment.pattern).low), uint32_t(seed.then(moment.next).low)}};
    for (int axis = 0; axis < layout.dimensions; ++axis) {
      if (noise.tile) {
        octave.period[axis] = std::max(1.0, std::round(octave.frequency[axis] * side[axis]));
        octave.frequency[axis] = octave.period[axis] / side[axis];
      }
      octave.corner[axis] = Split{} + offset[axis] * scale + octave.frequency[axis] * layout.bounds.min[axis];
    }
    fractal.octaves.push_back(octave);
    gains += gain;
    gain *= noise.gain;
    scale *= noise.lacunarity;
  }
  for (Octave& octave : fractal.octaves) octave.weight /= gains;
  return fractal;
}

void check_axes(const std::optional<Tuple>& numbers, std::string_view key, const GridLayout& layout,
                const SourceLocation& location) {
  if (numbers && numbers->count != 1 && numbers->count != layout.dimensions) {
    throw bad_input(location, fmt::format("the grid is {0}D, so '{1}' needs {0} numbers, not {2}",
                                          layout.dimensions, key, numbers->count));
  }
}

void check_noise(const NoiseSettings& noise, const GridLayout& layout, const SourceLocation& location) {
  check_axes(noise.frequency, "frequency", layout, location);
  check_axes(noise.offset, "offset", layout, location);
  constexpr double kSteepest = 1e32;  // leaves float some room for the sums that make a slope
  for (const Octave& octave : fractal_of(noise, layout, 0).octaves) {
    if (!(largest(octave.frequency) * std::max(1.0, std::abs(noise.amplitude)) <= kSteepest)) {
      throw bad_input(location,
                      "this noise is too steep for 32-bit floats; lower 'amplitude', 'frequency', "
                      "'lacunarity' or 'octaves'");
    }
  }
}

}  // namespace fieldbake
