// The light of the sky, of glowing surfaces and of flames. Bounces find it too, so multiple importance
// sampling joins the two. A direct sample is a straight line, and counts only as far as it comes near no
// field; a bounce that did come near one keeps its whole weight.

/// How a ray was drawn.
struct Bounce {
  TwoFloat3 origin;
  Floats3 direction;
  Floats3 normal;  ///< at its origin, as the light tree takes it
  Floats pdf;      ///< kDeltaPdf where there was no direct sample
};

/// For one thread.
class EmittedLight {
 public:
  explicit EmittedLight(const World& world) : world_(world), profile_(world.medium) {}

  /// Each gives what one direct sample brings to the vertex. Fog ends after `fog_left`.
  void sample_sky(const Vertex& vertex, const Sampler& sampler, const Floats& fog_left, const Where& lanes,
                  Colors& light) const;
  void sample_emitter(const Vertex& vertex, const Sampler& sampler, const Floats& fog_left,
                      const Where& lanes, Colors& light);

  /// Each scales the light that a straight bounce has found to its share of it. An emitter of -1 is none.
  void share_sky(const Bounce& bounce, const Where& lanes, Colors& light) const;
  void share_emitter(const Bounce& bounce, const Ints& emitter, const Where& lanes, Colors& light) const;

 private:
  Floats straight_length(const Rays& rays, Where lanes) const;
  Floats transmittance(const Rays& rays, Floats length, const Sampler& sampler, Where lanes) const;
  Colors flame_along(const Rays& rays, Floats length, Ints flame, const Sampler& sampler, Where lanes);

  const World& world_;
  Profile profile_;
};
