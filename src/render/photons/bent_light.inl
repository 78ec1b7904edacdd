// The light that photons have brought, as camera paths find it.

/// A pixel's samples may share out footprints and tubes.
struct SampleNumbers {
  Ints sample;
  int count;  ///< in the pixel
};

/// Adds what the surfaces reflect of it.
void add_caustics(const World& world, const Vertex& vertex, const SampleNumbers& samples, const Where& lanes,
                  Colors& light);

/// The same, roughly, for paths that have met a rough surface. They lie far apart, which makes
/// lookups slow, so they skip faint light unless their `luck`, which is even from 0 to 1, is low.
void add_blurred_caustics(const World& world, const Vertex& vertex, const Floats& luck, const Where& lanes,
                          Colors& light);

/// Adds what the fog along the paths scatters of it toward the eye.
void add_beams(const World& world, const Profile& profile, const SampleNumbers& samples, const Where& lanes,
               Colors& light);
