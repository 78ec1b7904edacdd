// The light that photons have brought, as camera paths find it.

/// What surfaces reflect of it. For one thread.
class FootprintLight {
 public:
  explicit FootprintLight(const World& world) : world_(world), shortlists_(world.bent_lights.size()) {}

  void add_sharp(const Vertex& vertex, const Turns& turns, const Where& lanes, Colors& light);

  /// The same, roughly, for paths that have met a rough surface. They lie far apart, which makes lookups
  /// slow, so they skip faint light unless their `luck`, which is even from 0 to 1, is low.
  void add_blurred(const Vertex& vertex, const Floats& luck, const Where& lanes, Colors& light) const;

 private:
  /// What one lattice has in the box from `low_` to `high_`. Neighbouring pixels find much the same
  /// footprints, so one search serves many, and gives each the bits that its own would.
  struct Shortlist {
    std::vector<int> faint_leaves;
    bool has_bright = false;
  };

  /// Moves the box if it does not hold the points. False if they lie too far apart for that to pay.
  bool shortlist_for(const Floats3& point, Where lanes);

  const World& world_;
  std::vector<Shortlist> shortlists_;
  Float3 low_{kEndless, kEndless, kEndless}, high_{};
};

/// Adds what the fog along the paths scatters of it toward the eye.
void add_beams(const World& world, const Profile& profile, const Turns& turns, const Where& lanes,
               Colors& light);
