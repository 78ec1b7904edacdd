// Linear colour from an image, between its pixels.

/// The pixel at a whole-numbered coordinate of any size.
HWY_INLINE Ints wrapped(Floats index, int count, Wrap wrap) {
  const auto size = float(count), period = wrap == Wrap::kMirror ? 2 * size : size;
  if (wrap != Wrap::kClamp) index -= period * whole_below((index + 0.5F) * (1 / period));
  if (wrap == Wrap::kMirror) index = min(index, period - 1 - index);
  return to_ints(clamp(index, 0.0F, size - 1));
}

/// Filtered after sRGB is decoded. (0, 0) is the top left corner and (1, 1) the bottom right.
HWY_NOINLINE inline void read_image(const Image& image, const Sample2& uv, std::array<Wrap, 2> wrap,
                                    const Where& lanes, Colors& result, Reading reading = Reading::kColor,
                                    bool is_nearest = false) {
  const Texels texels(image, reading);
  const auto from_first_centre = [&](Floats at) HWY_ATTR { return is_nearest ? whole_below(at) : at - 0.5F; };
  const Floats x = from_first_centre(uv.u * float(texels.width())),
               y = from_first_centre(uv.v * float(texels.height()));
  const Floats left = whole_below(x), top = whole_below(y);
  const std::array<Spilled<int32_t>, 2> columns{wrapped(left, texels.width(), wrap[0]),
                                                wrapped(left + 1, texels.width(), wrap[0])};
  const std::array<Spilled<int32_t>, 2> rows{wrapped(top, texels.height(), wrap[1]),
                                             wrapped(top + 1, texels.height(), wrap[1])};
  std::array<Spilled3, 4> corners{Colors::zero(), Colors::zero(), Colors::zero(), Colors::zero()};
  for_each_lane(lanes, [&](int lane) HWY_ATTR {
#pragma GCC unroll 4
    for (int k = 0; k < 4; ++k) corners[k].set(lane, texels.at(columns[k & 1][lane], rows[k >> 1][lane]));
  });
  const auto corner = [&](int k) HWY_ATTR { return max(corners[k].lanes(), Colors::zero()); };
  result = mix(mix(corner(0), corner(1), x - left), mix(corner(2), corner(3), x - left), y - top);
}
