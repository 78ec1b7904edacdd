// What the multigrid cycle asks of any A for which `for_each_product(a, x, use)` has been defined.

template <class Operator>
void residual(const Operator& a, Vector& x, const Vector& b, Vector& out) {
  for_each_product(a, x, [b = b.data(), out = out.data()](size_t at, Floats product) HWY_ATTR {
    (Floats::load(b + at) - product).store(out + at);
  });
}

template <class Operator>
void relax(const Operator& a, Vector& x, const Vector& b, const Vector& inverse_diagonal, float damping,
           Vector& out) {
  for_each_product(a, x,
                   [damping, x = x.data(), b = b.data(), inverse = inverse_diagonal.data(), out = out.data()](
                       size_t at, Floats product) HWY_ATTR {
                     const Floats step = (Floats::load(b + at) - product) * Floats::load(inverse + at);
                     (Floats::load(x + at) + step * damping).store(out + at);
                   });
}

template <class Operator>
void apply(const Operator& a, Vector& x, Vector& out) {
  for_each_product(a, x, [out = out.data()](size_t at, Floats product) HWY_ATTR { product.store(out + at); });
}
