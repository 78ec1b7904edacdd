// Rays against one object that has alpha. Shading needs none of these: see geometry/queries.inl.

/// The first of its surfaces that each ray does not pass. The distance is not below `reach` if there is none.
void hit_with_alpha(const GeometryTable& geometry, int32_t index, const Rays& rays, const Bits* seed,
                    const Floats& reach, const Where& lanes, Hits& hits);

/// The share of each ray that all its surfaces let through.
void transmit_with_alpha(const GeometryTable& geometry, int32_t index, const Rays& rays, const Where& lanes,
                         Floats& share);
