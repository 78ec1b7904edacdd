// The estimator: the light along one ray of each path, and the choice of the next.

/// What a thread keeps from one step to the next, so that it allocates nothing.
struct PathTools {
  Profile profile;
  Inscatter inscatter;
  EmittedLight emitted;
  FootprintLight footprints;

  explicit PathTools(const World& world)
      : profile(world.medium), inscatter(world, profile), emitted(world), footprints(world) {}
};

class PathStep {
 public:
  HWY_INLINE PathStep(const World& world, PathTools& tools, const TracedRays& traced, PathState& paths,
                      int depth)
      : tally(paths, world.settings.clamp),
        goes_on(nowhere()),
        world_(world),
        settings_(world.settings),
        tools_(tools),
        traced_(traced),
        paths_(paths),
        sampler_(paths.seed, paths.sample, settings_.samples, depth),
        depth_(depth),
        may_scatter_(nowhere()) {}

  /// `pixel` is where the camera rays among them cross the picture.
  HWY_INLINE void run(const Sample2& pixel) {
    // The fog on the way adds its own light, and dims all that lies behind it.
    Colors throughput_before = paths_.throughput;
    if (!world_.medium.empty()) cross_fog(pixel);

    // The ray ends on the sky, or on a surface, which may glow and which lamps light.
    see_sky();
    const Where is_hit = without_holdouts(traced_.have(RayStatus::kHit));
    if (none(is_hit | may_scatter_)) return;
    Surface surface{};
    meet_surface(is_hit, surface);
    if (world_.materials.has_dispersion()) choose_wavelength(surface, throughput_before);
    const Bsdf bsdf = traced_.bsdf_at(surface, paths_.wavelength, is_trapped(surface), world_.materials);
    Vertex vertex(bsdf, traced_.position(), surface.point, traced_.hits().primitive,
                  traced_.step_back(surface.point), {world_.medium.anisotropy});
    light_by_lamps(vertex, pixel, is_hit & bsdf.has_lobes());

    // The path turns there, or somewhere in the fog before it.
    Where turns = is_hit & !same(surface.material.bsdf.kind, kNoBsdf) &
                  (may_be_rough() | bsdf.is_glossy() | looks_for_lamps(vertex));
    paths_.fog_left -= traced_.length();
    if (any(may_scatter_)) scatter(throughput_before, turns, vertex);
    turns = (turns | vertex.in_fog()) & (largest(paths_.throughput) > 0);
    if (none(turns)) return;

    // Direct samples and the bounce share the light of whatever rays can hit.
    const Where may_spread =
        vertex.in_fog() | (vertex.is_glass() & may_be_specular()) | (may_be_rough() & !vertex.is_glass());
    light_by_emitters(vertex, turns & may_spread & vertex.has_lobes());
    bounce(vertex, may_spread, turns);
    play_roulette();
  }

  Tally tally;
  Colors albedo = Colors::zero();
  Floats alpha = 1.0F;
  Where goes_on;
  Rays next{};

 private:
  HWY_INLINE Where may_be_rough() const { return paths_.rough_bounces < float(settings_.bounces); }
  HWY_INLINE Where may_be_specular() const {
    return paths_.specular_bounces < float(settings_.specular_bounces);
  }
  HWY_INLINE Where is_fixed() const { return everywhere_if(settings_.samples == 1) & !paths_.is_blurred(); }

  /// Of the lanes whose ray a direct sample could have found too, for the first `length` of it.
  HWY_INLINE Where shares(Floats length) const {
    return (paths_.pdf < kDeltaPdf) & (traced_.straight() >= length);
  }
  HWY_INLINE Bounce last_bounce() const {
    return {traced_.origin(), traced_.first_direction(), paths_.normal, paths_.pdf};
  }

  /// Calls `gather(effort, lanes)` for the sharp paths and for the blurred ones.
  template <class Gather>
  HWY_INLINE void by_effort(Where lanes, const Gather& gather) const {
    for (const bool is_blurred : {false, true}) {
      const Where some = lanes & (is_blurred ? paths_.is_blurred() : !paths_.is_blurred());
      if (any(some)) gather(Effort{settings_.samples, is_blurred}, some);
    }
  }

  HWY_INLINE void cross_fog(const Sample2& pixel) {
    Profile& profile = tools_.profile;
    const bool has_volumes = !world_.medium.volumes.empty();
    profile.begin({has_volumes ? sampler_.lattice(Use::kMarch).v : 0.5F, is_fixed()}, paths_.is_blurred());
    traced_.follow(paths_.fog_left, profile);

    Colors light =
        profile.later_glow() +
        zero_unless(paths_.scatterings <= 0, profile.scattered() * Colors::splat(world_.medium.ambient));
    for (const Profile::Glow& glow : profile.first_glows()) {
      Colors radiance = glow.radiance;
      if (const Where lanes = traced_.lanes() & shares(1e-37F) & (largest(radiance) > 0);
          any(lanes) && !world_.emitters.empty())
        tools_.emitted.share_emitter(last_bounce(), world_.emitters.find_flame(glow.volume), lanes, radiance);
      light += radiance;
    }

    const Where scatters = traced_.lanes() & (profile.weight() > 0);
    const Floats served = depth_ == 0 && world_.froxels ? read_sunlight(pixel, scatters, light) : 0.0F;
    by_effort(scatters, [&](Effort effort, Where some)
                            HWY_ATTR { tools_.inscatter.gather(effort, sampler_, served, some, light); });
    if (!world_.bent_lights.empty())
      add_tube_light(world_, profile, photon_turns(), scatters & !paths_.is_blurred(), light);
    tally.add(light, traced_.lanes());
    if (depth_ == 0) tally.inscatter = tally.radiance;
    paths_.throughput = paths_.throughput * profile.transmittance();
    may_scatter_ = scatters & (paths_.scatterings < float(world_.fog.bounces));
  }

  /// Returns how much of the profile's weight the frustum grid has served.
  HWY_INLINE Floats read_sunlight(const Sample2& pixel, Where lanes, Colors& light) const {
    const HeightFog& height_fog = world_.medium.height_fog;
    const Floats3 view = traced_.first_direction();
    // The grid ends at the frame's edges, and overscan is marched.
    lanes = lanes & (min(pixel.u, pixel.v) >= 0) & (pixel.u <= float(settings_.width())) &
            (pixel.v <= float(settings_.height()));
    const auto [distance, share] =
        read_froxels(*world_.froxels, pixel, min(traced_.straight(), tools_.profile.plain_length()), lanes);
    const Colors scattered =
        Colors::splat(height_fog.albedo) *
        opacity_of(HeightFogLine(height_fog, traced_.origin(), view).depth(0.0F, distance));
    light += full_sunlight(world_, view) * share * scattered;
    return largest(scattered);
  }

  HWY_INLINE void see_sky() {
    const Where lanes = traced_.have(RayStatus::kEscaped);
    if (none(lanes)) return;
    if (depth_ == 0 && settings_.transparent) {
      alpha -= zero_unless(lanes, paths_.throughput.x);
      return;
    }
    Colors light = Sky{world_.sky}.radiance(traced_.direction(), lanes);
    if (const Where shared = lanes & shares(kEndless); world_.sky.is_sampled() && any(shared))
      tools_.emitted.share_sky(last_bounce(), shared, light);
    tally.add(light, lanes);
  }

  /// Camera rays end on a holdout, which leaves a hole in the picture.
  HWY_INLINE Where without_holdouts(Where lanes) {
    if (depth_ > 0 || !world_.geometry.has_holdouts()) return lanes;
    const Where held_out = objects_where(traced_.hits().primitive, lanes, [&](int32_t object) {
      return world_.geometry.table().objects[object].is_holdout;
    });
    alpha -= zero_unless(held_out, paths_.throughput.x);
    return lanes & !held_out;
  }

  HWY_INLINE void meet_surface(Where lanes, Surface& surface) {
    const Hits hits = traced_.hits();
    read_surface(world_, hits, traced_.position(), traced_.approach() * hits.distance, lanes, surface);
    albedo = surface.material.bsdf.color;
    if (Floats redshift; !world_.orbits.empty())
      shift_orbiting(world_, hits, traced_.sighting(), lanes, surface, redshift);
    Colors light = surface.material.emission;
    const Where glows = lanes & (largest(light) > 0);
    if (none(glows)) return;
    if (const Where shared = glows & shares(kEndless); any(shared) && !world_.emitters.empty())
      tools_.emitted.share_emitter(last_bounce(), emitters_hit(world_.emitters, hits.primitive, shared),
                                   shared, light);
    tally.add(light, glows);
  }

  /// A path stands for one band of colour from the first glass that parts them.
  HWY_NOINLINE void choose_wavelength(const Surface& surface, Colors& throughput_before) {
    const Where lanes = equal(paths_.wavelength, 0) & !equal(surface.material.bsdf.dispersion, 0);
    if (none(lanes)) return;
    // Each run of samples covers the whole spectrum, since each is a round of Turns.
    static_assert(Bands::kCount == kBranching);
    const Bits within_run = paths_.sample & uint32_t{Bands::kCount - 1};
    const Sampler run(hash(paths_.seed + (paths_.sample - within_run)), within_run,
                      std::min<int>(settings_.samples, Bands::kCount), 0);
    const Floats band = run.line(Use::kWavelength) * Bands::kCount;
    const auto [red, green, blue, unused] = gather_run<4>(Bands::colors().data()->data(), to_ints(band), 4);
    const Colors tint = select(lanes, Colors{red, green, blue}, Colors::all(1.0F));
    paths_.wavelength = select(lanes, Bands::kShortest + band * Bands::kWidth, paths_.wavelength);
    paths_.throughput = paths_.throughput * tint;
    throughput_before = throughput_before * tint;
  }

  /// Smoothed normals can reflect a ray inside glass for ever, and true ones let it out.
  HWY_INLINE Where is_trapped(const Surface& surface) const {
    constexpr float kTrapped = 6;
    return same(surface.material.bsdf.kind, kGlass) & (paths_.specular_bounces >= kTrapped);
  }

  /// Where the bounce may see suns and lamps. Blurred paths do not, since what they would find is a caustic.
  HWY_INLINE Where looks_for_lamps(const Vertex& vertex) const {
    if (!world_.lights.has_sizes) return nowhere();
    const bool matte_too = world_.lights.has_panels && settings_.samples > 1;
    return (matte_too ? !vertex.in_fog() : vertex.is_glossy()) & !paths_.is_blurred();
  }

  HWY_INLINE void light_by_lamps(const Vertex& vertex, const Sample2& pixel, Where lanes) {
    // What frosted glass passes on to other surfaces, photons have brought them already.
    if (!world_.casters.all.empty()) lanes = lanes & !(vertex.is_glass() & paths_.is_blurred());
    if (!world_.bent_lights.empty()) light_by_photons(vertex, pixel, lanes);
    if (world_.lights.suns.empty() && world_.lights.lamps.empty()) return;
    const Where shared = looks_for_lamps(vertex) & !is_fixed();
    Colors light = Colors::zero();
    by_effort(lanes, [&](Effort effort, Where some)
                         HWY_ATTR { add_lamp_light(world_, vertex, effort, sampler_, shared, some, light); });
    tally.add(light, lanes);
  }

  HWY_INLINE Turns photon_turns() const {
    return {bit_cast<int32_t>(paths_.sample), settings_.samples, paths_.wavelength > 0};
  }

  /// Along the surface that a straight camera ray has hit, to where the ray through its pixel's middle would.
  HWY_INLINE Floats3 to_middle_of(const Sample2& pixel, const Floats3& normal) const {
    constexpr float kLeastCosine = 0.02F;
    const CameraRecord& camera = world_.camera.record();
    if (depth_ > 0 || settings_.samples == 1 || camera.type == Projection::kEquirect) return Floats3::zero();
    const Floats3 view = traced_.first_direction();
    const Floats ahead = camera.type == Projection::kPerspective
                             ? traced_.length() * dot(view, Floats3::splat(narrow(camera.forward)))
                             : 1.0F;
    const Floats3 aside = (Floats3::splat(narrow(camera.right)) * (floor(pixel.u) + 0.5F - pixel.u) +
                           Floats3::splat(narrow(camera.up)) * (pixel.v - floor(pixel.v) - 0.5F)) *
                          (ahead * float(camera.pixel_size));
    const Floats cosine = dot(view, normal);
    return zero_unless((traced_.straight() >= traced_.length()) & (abs(cosine) > kLeastCosine),
                       aside - view * (dot(aside, normal) / cosine));
  }

  HWY_INLINE void light_by_photons(const Vertex& vertex, const Sample2& pixel, Where lanes) {
    Colors light = Colors::zero();
    if (const Where sharp = lanes & !paths_.is_blurred(); any(sharp))
      tools_.footprints.add_sharp(vertex, photon_turns(), to_middle_of(pixel, vertex.facing()), sharp, light);
    if (const Where blurred = lanes & paths_.is_blurred(); any(blurred))
      tools_.footprints.add_blurred(vertex, sampler_.lattice(Use::kLamp).u, blurred, light);
    tally.add(light, lanes);
  }

  /// Picks between the fog and the surface, by how much of the view each takes up.
  HWY_INLINE void scatter(const Colors& throughput_before, Where turns, Vertex& vertex) {
    const Profile& profile = tools_.profile;
    const Floats both = profile.weight() + zero_unless(turns, profile.transmittance());
    const Floats pick = sampler_.line(Use::kScattering) * both;
    const Where in_fog = may_scatter_ & (pick <= profile.weight());
    paths_.throughput = select(may_scatter_, throughput_before * both, paths_.throughput);
    if (none(in_fog)) return;
    Spots spots;
    profile.find_by_weight(pick, in_fog, spots);
    vertex.move_into_fog(spots, in_fog);
    paths_.throughput = select(in_fog, paths_.throughput * spots.tint, paths_.throughput);
    paths_.fog_left = select(in_fog, paths_.fog_left + (traced_.length() - spots.distance), paths_.fog_left);
    if (depth_ == 0) paths_.is_inscatter = zero_unless(in_fog, 1.0F);
  }

  HWY_INLINE void light_by_emitters(const Vertex& vertex, Where lanes) {
    if (none(lanes)) return;
    Colors light;
    if (world_.sky.is_sampled()) {
      tools_.emitted.sample_sky(vertex, sampler_, paths_.fog_left, lanes, light);
      tally.add(light, lanes, true);
    }
    if (!world_.emitters.empty()) {
      tools_.emitted.sample_emitter(vertex, sampler_, paths_.fog_left, lanes, light);
      tally.add(light, lanes, true);
    }
  }

  /// Direct samples cannot find the sky through a field, so half of the bounces then aim at its bright parts.
  HWY_NOINLINE void aim_at_sky(const Vertex& vertex, const Sample2& sample, const Where& lanes,
                               BsdfSample& result) const {
    const Sky sky{world_.sky};
    const Where is_aimed = lanes & (sampler_.line(Use::kAim) < 0.5F);
    LightSample light;
    sky.sample(sample, is_aimed, light);
    result.direction = select(is_aimed, light.direction, result.direction);
    Floats sky_pdf;
    sky.find_pdf(result.direction, lanes, sky_pdf);
    const BsdfValue value = vertex.eval(result.direction);
    // Mirror images, and directions under the face, come from the surface's own half alone.
    const Where is_own = ((result.pdf >= kDeltaPdf) | (value.pdf <= 0)) & !is_aimed;
    const Colors mixed = zero_unless(value.pdf > 0, value.f * (2 / (value.pdf + sky_pdf)));
    result.weight = select(lanes, select(is_own, result.weight * 2.0F, mixed), result.weight);
    result.pdf = select(is_aimed, value.pdf, result.pdf);
  }

  HWY_INLINE void bounce(const Vertex& vertex, Where may_spread, Where lanes) {
    const Sample2 sample = sampler_.square(Use::kBounce);
    BsdfSample result = vertex.sample(sample, any(vertex.is_glossy()) ? sampler_.line(Use::kLobe) : 0.5F);
    if (world_.sky.is_sampled() && !world_.fields.empty())
      aim_at_sky(vertex, sample, lanes & may_spread & vertex.has_lobes() & !vertex.is_glass(), result);
    const Where is_delta = result.pdf >= kDeltaPdf, is_specular = is_delta | vertex.is_glass();
    vertex.fold(result);

    if (const Where looks = lanes & looks_for_lamps(vertex) & (is_delta | !is_fixed()); any(looks)) {
      Colors light = Colors::zero();
      add_lamps_seen(world_, vertex, result, {sample.u, is_fixed()}, looks, light);
      tally.add(light, looks);
    }

    goes_on = lanes & ((is_specular & may_be_specular()) | (may_spread & !is_specular));
    paths_.throughput = min(paths_.throughput * result.weight, Colors::all(1e30F));
    paths_.specular_bounces += zero_unless(is_specular, 1);
    paths_.scatterings += zero_unless(vertex.in_fog(), 1);
    paths_.rough_bounces += zero_unless(!(is_specular | vertex.in_fog()), 1);
    paths_.pdf = result.pdf;
    paths_.normal = vertex.normal();
    next = vertex.ray_along(result.direction, kEndless);
    goes_on = goes_on & (largest(paths_.throughput) > 0);
  }

  /// Dim paths end by chance, and those that go on make up for them. A clamp would take that back.
  HWY_INLINE void play_roulette() {
    constexpr int kSafeDepth = 2;
    constexpr float kBrightEnough = 0.5F;
    if (depth_ < kSafeDepth || settings_.clamp) return;
    const Floats chance =
        select(paths_.is_blurred(), min(largest(paths_.throughput) * (1 / kBrightEnough), 1.0F), 1.0F);
    if (none(goes_on & (chance < 1))) return;
    goes_on = goes_on & (sampler_.line(Use::kRoulette) < chance);
    paths_.throughput = paths_.throughput * (1 / chance);
  }

  const World& world_;
  const RenderSettings& settings_;
  PathTools& tools_;
  const TracedRays& traced_;
  PathState& paths_;
  Sampler sampler_;
  int depth_;
  Where may_scatter_;
};
