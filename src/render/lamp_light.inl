// The light of suns and lamps on surfaces. No ray can hit those, so they cost no bounce.

/// Adds what the surfaces reflect of them. In the lanes that are `shared`, the bounce looks for them too, and
/// multiple importance sampling joins the two.
void add_lamp_light(const World& world, const Vertex& vertex, Effort effort, const Sampler& sampler,
                    const Where& shared, const Where& lanes, Colors& light);

/// Adds those that the bounce sees, with its share of them.
void add_lamps_seen(const World& world, const Vertex& vertex, const BsdfSample& bounce, const Jitter& jitter,
                    const Where& lanes, Colors& light);
