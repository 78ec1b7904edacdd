"""`type: math`: its values, its grid, its names and its mistakes."""

import numpy as np

from bake.formulas import Formulas
from support.bakes import BakeTest, centres, cube
from support.program import measures_memory

GRID = {"size": [11, 9, 7], "bounds": {"min": [-1, 0.5, -3], "max": [2, 2.5, 1]}}


def math(expr, **settings):
    return {"type": "math", "expr": expr, **settings}


class MathTest(BakeTest):
    def values(self, *expressions):
        """Of expressions that read no grid."""
        grids = self.bake_each(*(math(expr, size=[1, 1]) for expr in expressions))
        return [grid[0, 0].tolist() for grid in grids]

    def test_random_formulas_agree_with_numpy(self):
        random = np.random.default_rng(1)
        names = {name: random.uniform(lowest, 2, (*GRID["size"], channels)).astype(np.float32)
                 for name, lowest, channels in [("a", 0.1, 1), ("b", -2, 1), ("wind", -2, 3)]}
        bakes = {name: self.stored(name, values.squeeze(), **GRID) for name, values in names.items()}
        maker = Formulas(2, {**names, "p": centres(GRID).astype(np.float32)})
        formulas = {f"f{i}": maker.make(4, 3 if i % 3 == 0 else 1) for i in range(200)}
        bakes.update({name: math(formula.text, **GRID) for name, formula in formulas.items()})
        for formula, found in zip(formulas.values(), self.bake(bakes, *formulas)):
            errors = np.abs(found.reshape(formula.value.shape) - formula.value)
            # Rounding can make a tie in a comparison that has none in double.
            allowed = 0.003 if "=" in formula.text else 0
            self.assertLessEqual(np.mean(errors > formula.slack), allowed, formula.text)
        self.assertLess(np.median([np.median(formula.slack) for formula in formulas.values()]), 2e-5)
        self.assert_same_everywhere(bakes, *formulas)

    def test_operators_bind_and_group_as_documented(self):
        cases = {"-2^2": -4, "2^3^2": 512, "2^-1": 0.5, "(-2)^3": -8, "8/4/2": 1, "8-4-2": 2, "1+2*3": 7,
                 "2 - -1": 3, "1 + 1 < 3": 1, "2 * -3^2": -18, "0^0": 1, "10^3": 1000, "max(1, 5, 2)": 5}
        self.assertEqual(self.values(*cases), list(cases.values()))

    def test_well_known_values_are_exact(self):
        cases = {"cos(0)": 1, "sin(0)": 0, "sin(pi / 2)": 1, "cos(pi)": -1, "exp(0)": 1, "log(1)": 0}
        self.assertEqual(self.values(*cases), list(cases.values()))

    def test_functions_hold_at_the_ends_of_their_domains(self):
        cases = {"exp(88.5)": np.exp(88.5), "log(1e-42)": np.log(np.float32(1e-42)), "sin(1e6)": np.sin(1e6),
                 "floor(5000000.5)": 5e6, "floor(-1e20)": -1e20, "fract(-0.25)": 0.75, "atan2(0, -1)": np.pi,
                 "length(vec(3e-30, 4e-30))": 5e-30, "length(vec(3e30, 4e30))": 5e30, "exp(-1 / 0)": 0,
                 "normalize(vec(0, 1e-40)).y": 1, "length(normalize(vec(0, 0)))": 0, "if(0, sqrt(-1), 2)": 2,
                 "max(log(0), -9)": -9, "cross(vec(2, 0), vec(0, 3))": 6, "0^1e-9": 0}
        np.testing.assert_allclose(self.values(*cases), list(cases.values()), rtol=1e-6)

    def test_sines_keep_their_digits_at_any_angle(self):
        angles = np.random.default_rng(11).normal(size=(2000, 8)) * np.logspace(-1, 6, 8)
        bakes = {"a": self.stored("a", angles), "both": math("pack(sin(a), cos(a))", size=[2000, 8])}
        angles, both = self.bake(bakes)
        np.testing.assert_allclose(both, np.stack([np.sin(angles), np.cos(angles)], -1), atol=3e-7, rtol=0)
        self.assertLessEqual(np.abs(both).max(), 1)
        self.assert_same_everywhere(bakes)

    def test_the_grid_is_the_first_bakes_and_others_are_sampled_on_it(self):
        bakes = {"fine": math("0", **cube(2, 8, 2), plane="xy"),
                 "volume": math("p.x + 2 * p.y + 4 * p.z", **cube(3, 6, 6)),
                 "sum": math("fine + volume"), "other": math("fine + volume", size=[4, 2])}
        self.run_program("bake", self.write_scene(bakes, [{"path": f"{n}.npy", "bake": n} for n in bakes]))
        for name, size in ("sum", [8, 8]), ("other", [4, 2]):
            expected = centres({**cube(2, 8, 2), "size": size}) @ [1, 2]
            np.testing.assert_allclose(self.load(f"{name}.npy", 2), expected, atol=1e-6)

    def test_it_tiles_if_all_that_it_reads_does(self):
        noise = {"type": "noise", "size": [8, 8], "tile": True, "offset": 0.3}
        scene = self.write_scene({"n": noise, "once": {**noise, "tile": False}, "tiles": math("n + 2"),
                                  "mixed": math("n + once + 3"), "placed": math("n + p.x"),
                                  "told": math("p.x", size=[8, 8], tile=True)})
        for name, tiles in {"tiles": True, "mixed": False, "placed": False, "told": True}.items():
            points = self.run_json("probe", scene, "--bake", name, "--at", "2.5,1.5", "10.5,1.5")["points"]
            self.assertEqual(points[1]["value"], points[0]["value"] if tiles else [0], name)

    def test_time_moves_it_and_so_do_the_keyed_bakes_that_it_reads(self):
        bakes = {"level": math("1", size=[1, 1], remap={"0": 0, "1": {"keys": {"0": 0, "1": 10}}}),
                 "clock": math("t", size=[1, 1]), "sum": math("level + clock", size=[1, 1])}
        self.assertEqual(self.bake_frames(bakes, "sum", 3, 2).ravel().tolist(), [0, 5.5, 11])

    def test_bakes_and_layers_win_over_built_in_names(self):
        size = {"size": [3, 3]}
        bakes = {name: math(value, **size) for name, value in
                 {"t": "2", "pi": "3", "p": "vec(4, 5)", "step": "6", "red-hot é": "7"}.items()}
        bakes["camp"] = {"type": "scalar", **size, "layers": {"x": {}, "a b": {}},
                         "emitters": {"e": {"position": [1.5, 1.5], "value": {"x": 8, "a b": 9}}}}
        cases = {"t * pi": 6, "p.y": 5, "step(0, step) * step": 6, "`red-hot é`": 7, "camp.x": 8,
                 "camp.`a b` + `camp.a b`": 18, "camp.x.gradient.y": 0}
        tried = {f"e{i}": math(expr, **size) for i, expr in enumerate(cases)}
        self.assertEqual([grid[1, 1] for grid in self.bake({**bakes, **tried}, *tried)], list(cases.values()))

    def test_a_change_upstream_reaches_a_cached_result(self):
        for value in 1, 2:
            bakes = {"a": math(str(value), size=[2, 2]), "b": math("a * 10", size=[2, 2])}
            self.assertEqual(self.bake(bakes, "b", options=["--cache", "cache"])[0][0, 0], 10 * value)

    def mistake(self, expr, command="check"):
        """The message, and the text from the caret on."""
        self.write("scene.yaml", "vars: {gain: 0.125}\nbakes:\n  wind: {type: curl, size: [4, 4]}\n"
                                 "  hot-air: {type: noise, size: [4, 4]}\n"
                                 f"  a:\n    type: math\n    size: [40, 30]\n    expr: {expr}\n")
        message, line, caret = self.run_program(command, "scene.yaml", code=2).stderr.splitlines()[:3]
        return message, line[caret.index("^"):]

    def test_a_mistake_is_named_with_a_caret_under_it(self):
        for expr, cause, place in [
                ("1 + * 2", "expected a number", "* 2"), ("(1 + 2", "never closed", "(1"),
                ("1 + 2) * 3", "expected an operator", ") * 3"), ("2 * wnid", "did you mean 'wind'", "wnid"),
                ("1 + sine(2)", "did you mean 'sin'", "sine"),
                ("1 + clamp(1, 2)", "takes 3 arguments", "clamp"),
                ("wind + vec(1, 2, 3)", "2 channels with 3", "+ vec"), ("1 + wind.z", "has 2", "z"),
                ("2 * pack(wind, 1)", "argument 1 has 2 channels", "pack"), ("2 ** 3", "written ^", "** 3"),
                ("1 + hot-air", "write `hot-air`", "hot"), ("0 < t < 1", "do not chain", "< 1"),
                ("1 + 1e39", "32-bit float", "1e39"), ("2 * 1,5", "written 0.5", ",5"), ("1 + x", "p.x", "x"),
                ("1 + `wind", "never closed", "`wind"), ("1 + a", "cycle", "a"),
                ("p.xy + 1", "no channel", "xy"), ("wind.r", "no channel", "r"),
                ("1 + 2pi", "needs *", "2pi"),
                ("1 + lerp(1, 2, t)", "write mix(", "lerp"), ("2 * time", "is t", "time"),
                ("wind.x.gradient", "a bake of its own", "gradient"),
                ("1 + wind.potentail", "did you mean 'wind.potential'", "wind.pot"),
                ("2 − 1", "ASCII", "− 1"),
                ('"1 +  nothing"', "no bake named", "nothing"), ("'1 +'", "ends where", "'"),
                (">-\n      1 +\n      2 * nothing", "scene.yaml:10:11", "nothing"),
                ("$gain * $gain + nothing", "scene.yaml:8:", "nothing")]:
            with self.subTest(expr):
                message, shown = self.mistake(expr)
                self.assertIn(cause, message)
                self.assertTrue(shown.startswith(place), shown)

    def test_an_expression_that_yaml_cut_at_a_comma_is_told_to_take_quotes(self):
        scene = self.write("scene.yaml", "bakes: {a: {type: math, size: [2, 2], expr: max(t, 0)}}")
        self.assertIn("in quotes", self.run_program("check", scene, code=2).stderr)

    def test_nesting_has_a_limit_and_length_has_none(self):
        for expr in "(" * 9999 + "1" + ")" * 9999, "-" * 9999 + "1", "1^" * 9999 + "1", "abs(" * 9999:
            self.assertIn("limit of 200", self.mistake(expr)[0])
        self.assertEqual(self.values("(" * 200 + "1" + ")" * 200, "+".join(["1"] * 50000)), [1, 50000])

    def test_a_result_that_is_not_finite_names_its_first_cell(self):
        for expr, cell, what in [("1 / (p.y - 20.5)", "(0, 20)", "infinite"),
                                 ("sqrt(7 - p.x)", "(7, 0)", "NaN"),
                                 ("exp(3 * p.x)", "(30, 0)", "infinite"), ("(3 - p.y)^0.5", "(0, 3)", "NaN"),
                                 ("clamp(log(29 - p.y), 0, 1)", "(0, 29)", "NaN"),
                                 ("sin(1 / 0)", "(0, 0)", "NaN"),
                                 ("pack(1, exp(sqrt(-1)))", "(0, 0)", "NaN"), ("0^-1", "(0, 0)", "infinite")]:
            with self.subTest(expr):
                self.assertRegex(self.mistake(expr, "bake")[0],
                                 rf"^scene.yaml:8:11: .*cell \{cell[:-1]}\).*{what}")
                self.assertNotIn("a.exr", self.files_in("."))

    def test_an_overflow_in_modulate_is_not_finite_either(self):
        bakes = {"a": math("1e30 * (p.x > 2)", size=[4, 1]), "b": math("a", modulate="a")}
        scene = self.write_scene(bakes, [{"path": "b.npy", "bake": "b"}])
        self.assertIn("not finite in cell (2, 0)", self.run_program("bake", scene, code=2).stderr)

    @measures_memory
    def test_it_holds_only_its_inputs_and_its_result(self):
        noise = {"type": "noise", "size": [256, 256, 64]}
        bakes = {"a": noise, "b": {**noise, "seed": 1},
                 "c": math("sqrt(abs(a * b + a)) * (a - b) + min(a, b) / 3")}
        idle = self.peak_memory("check", self.write_scene(bakes, [{"path": "c.npy", "bake": "c"}]))
        self.assertLess(self.peak_memory("bake", "scene.yaml") - idle, 1.2 * 3 * 4 * 256 * 256 * 64 / 1024)
