// The light of suns and lamps that fog scatters once toward the eye, along a ray's real path.

/// For one thread.
class Inscatter {
 public:
  /// The profile holds the paths that `gather` is then asked about.
  Inscatter(const World& world, const Profile& profile) : world_(world), profile_(profile) {}

  /// Adds to `light`. The frustum grid has seen to the sunlight in the first `served` of the profile's
  /// weight.
  void gather(Effort effort, const Sampler& sampler, const Floats& served, const Where& lanes, Colors& light);

 private:
  struct Glow {
    Colors radiance;
    Where is_lit;
  };

  /// A leg as a lamp sees it. Even steps in the angle put steps where the lamp is near (Kulla and Fajardo,
  /// "Importance Sampling Techniques for Path Tracing in Participating Media", 2012).
  struct Sweep {
    Spans<float> span;      ///< along the path; it starts at kEndless in lanes that the lamp does not light
    Floats closest;         ///< the distance along the path at which the leg's line passes the lamp
    Floats miss;            ///< how near it passes
    Floats measure_before;  ///< of the integral of 1 / distance^2 from the lamp
  };

  Colors sunlight(Floats served, Where lanes) const;
  Colors lamplight(const Sampler& sampler, Where lanes);
  /// `turn` counts the calls for these paths, which then take different steps.
  void add_lamp(const Lamps& lamps, int steps, int turn, const Floats& weight, const Where& lanes,
                Colors& light);
  /// Fills `sweeps_`, and returns their whole measure.
  Floats sweep(const Lamps& lamps, Where lanes);
  template <class Holds>
  Sweep find_sweep(const Holds& holds) const;

  Glow glow(const LightSample& light, bool is_sun, const Spots& spots, int step, Where lanes) const;
  template <class Integrand>
  Colors mean_glow(Floats steps, int turn, Where lanes, const Integrand& glow_at) const;

  const World& world_;
  const Profile& profile_;
  Buffer<Sweep> sweeps_;

  Effort effort_{};
  int steps_ = 0;  ///< for each sun
  Floats shift_, shadow_shift_;
};
