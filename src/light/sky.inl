// The sky on lanes; see lights.inl for its calls. It is sampled only if its record says so.

class Sky {
 public:
  const SkyRecord& record;

  HWY_INLINE Colors radiance(const Floats3& direction, Where lanes) const {
    Colors color;
    if (record.map) {
      read_map(map_point(record.sky_from_world * direction), lanes, color);
    } else if (record.stars) {
      read_stars(direction, lanes, color);
    } else {
      color = mix(Colors::splat(record.horizon),
                  select(direction.y < 0, Colors::splat(record.ground), Colors::splat(record.zenith)),
                  min(abs(direction.y), 1.0F));
    }
    return color * record.intensity;
  }

  HWY_NOINLINE void sample(const Sample2& sample, const Where& lanes, LightSample& light) const {
    const SkyMap& map = *record.map;
    const Spilled<float> us(sample.u), vs(sample.v);
    Spilled<float> x(Floats(0.5F)), y(Floats(0.5F)), probability(Floats(0.0F));
    for_each_lane(lanes, [&](int lane) {
      const auto [row, down] = map.row_distribution().sample(vs[lane]);
      const auto [column, across] = map.cells_of_row(row).sample(us[lane]);
      x[lane] = float(column) + across;
      y[lane] = float(row) + down;
      probability[lane] = probability_of(column, row);
    });
    const Sample2 point{x.lanes() / float(map.columns()), y.lanes() / float(map.rows())};
    const SinCos<float> around = sin_cos_turns(point.u - 0.5F), down = sin_cos_turns(0.5F * point.v);
    light.direction =
        record.world_from_sky * Floats3{around.sin * down.sin, down.cos, -around.cos * down.sin};
    light.distance = kEndless;
    light.pdf = probability.lanes() / solid_angle_at(down.sin);
    read_map(point, lanes, light.weight);
    light.weight = light.weight * (record.intensity / max(light.pdf, 1e-20F));
  }

  HWY_NOINLINE void find_pdf(const Floats3& direction, const Where& lanes, Floats& pdf) const {
    const SkyMap& map = *record.map;
    const Sample2 point = map_point(record.sky_from_world * direction);
    const Spilled<int32_t> column(
        to_ints(clamp(point.u * float(map.columns()), 0.0F, float(map.columns() - 1))));
    const Spilled<int32_t> row(to_ints(clamp(point.v * float(map.rows()), 0.0F, float(map.rows() - 1))));
    Spilled<float> probability(Floats(0.0F));
    for_each_lane(lanes, [&](int lane) { probability[lane] = probability_of(column[lane], row[lane]); });
    pdf = probability.lanes() / solid_angle_at(distance_from_axis(direction));
  }

 private:
  static HWY_INLINE Floats distance_from_axis(const Floats3& d) { return sqrt(d.x * d.x + d.z * d.z); }

  static HWY_INLINE Sample2 map_point(const Floats3& d) {
    return {0.5F + atan2(d.x, -d.z) * (0.5F / kPiF), atan2(distance_from_axis(d), d.y) * (1 / kPiF)};
  }

  float probability_of(int32_t column, int32_t row) const {
    return record.map->row_distribution().probability(row) *
           record.map->cells_of_row(row).probability(column);
  }

  /// Of a cell of the map.
  HWY_INLINE Floats solid_angle_at(Floats sin_polar) const {
    return max(sin_polar, 1e-9F) * (2 * kPiF * kPiF / float(record.map->columns() * record.map->rows()));
  }

  HWY_INLINE void read_map(const Sample2& point, Where lanes, Colors& color) const {
    read_image(*record.image, point, {Wrap::kRepeat, Wrap::kClamp}, lanes, color);
  }

  /// Stars are placed by hashes of 64 bits, which vectors of floats have no room for.
  HWY_NOINLINE void read_stars(const Floats3& direction, const Where& lanes, Colors& color) const {
    const Spilled3 directions(record.sky_from_world * direction);
    Spilled3 colors(Colors::zero());
    for_each_lane(lanes, [&](int lane) HWY_ATTR {
      colors.set(lane, narrow_light(starlight(*record.stars, normalize(widen(directions[lane])))));
    });
    color = colors.lanes();
  }
};
