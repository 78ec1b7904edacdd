// The light that photons have brought, as camera paths find it.

/// The first thing that shades a ray.
struct Blocker {
  Ints object;  ///< -1 for none
  Where is_glass, is_mirror;
};

HWY_NOINLINE inline void find_blocker(const World& world, const Rays& rays, const Where& lanes,
                                      Blocker& blocker) {
  Hits hits{};
  intersect(world.geometry.table(), kCastsShadow, rays, lanes, hits);
  blocker = {hits.primitive.object, nowhere(), nowhere()};
  if (none(hits.found())) return;
  const Floats3 way = zero_unless(hits.found(), rays.direction * hits.distance);
  Surface surface{};
  read_surface(world, hits, rays.origin + way, way, hits.found(), surface);
  const BsdfParams& bsdf = surface.material.bsdf;
  blocker.is_glass = same(bsdf.kind, kGlass);
  blocker.is_mirror = same(bsdf.kind, kPbr) & (bsdf.roughness < float(kMirrorRoughness));
}

/// What surfaces reflect of it. For one thread.
class FootprintLight {
 public:
  explicit FootprintLight(const World& world) : world_(world), shortlists_(world.bent_lights.size()) {}

  /// Shared footprints add up smoothly only if all of a pixel's samples look them up at one point, which lies
  /// `to_middle` from each.
  void add_sharp(const Vertex& vertex, const Turns& turns, const Floats3& to_middle, const Where& lanes,
                 Colors& light);

  /// The same, roughly, for paths that have met a rough surface. They lie far apart, which makes lookups
  /// slow, so they skip faint light unless their `luck`, which is even from 0 to 1, is low.
  void add_blurred(const Vertex& vertex, const Floats& luck, const Where& lanes, Colors& light) const;

 private:
  /// What one lattice has in the box from `low_` to `high_`. Neighbouring pixels find much the same
  /// footprints, so one search serves many, and gives each the bits that its own would.
  struct Shortlist {
    std::vector<int> shared_leaves;
    bool has_unshared = false;
  };

  bool holds(const Floats3& point, Where lanes) const;
  /// Moves the box if it does not hold the points. False if they lie too far apart for that to pay.
  bool shortlist_for(const Floats3& point, Where lanes);

  const World& world_;
  std::vector<Shortlist> shortlists_;
  Float3 low_{kEndless, kEndless, kEndless}, high_{};
};

/// Adds what the fog along the paths scatters of it toward the eye.
void add_tube_light(const World& world, const Profile& profile, const Turns& turns, const Where& lanes,
                    Colors& light);
