// The light that photons have brought, as camera paths find it.

/// A pixel's samples may share out each leaf's slots.
struct SampleNumbers {
  Ints sample;
  int count;  ///< in the pixel
};

/// Adds what the surfaces reflect of it.
void add_caustics(const World& world, const Vertex& vertex, const SampleNumbers& samples, bool is_blurred,
                  const Where& lanes, Colors& light);

/// Adds what the fog along the paths scatters of it toward the eye.
void add_beams(const World& world, const Profile& profile, const SampleNumbers& samples, const Where& lanes,
               Colors& light);
