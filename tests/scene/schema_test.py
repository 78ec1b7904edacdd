"""The schema agrees with the loader, and what docs/ has from the key descriptions is current."""

import json
import os
import re

import jsonschema
import yaml

from support.program import ROOT, ProgramTest

SCHEMA = ROOT / "docs/scene.schema.json"
REFERENCE = ROOT / "docs/scene-reference.md"
STALE = "run scripts/update-docs"

SOUND = [
    "{}",
    "camera:",
    "camera: {type: Orthographic, fov: '30', height: 1e1, position: ['1', +2, .5]}",
    "render: {samples: 64.0, size: [1e3, 010], transparent: 'Yes'}",
    "camera: {fov: {keys: {0: 30, '2.5': 40}, ease: SMOOTH, repeat: true}}",
    "camera: {position: {keys: {0: [0, 0, 1], 1: [0, 1, 1]}}, look_at: [0, {keys: {0: 1, 1: 2}}, 0]}",
    "{vars: {n: 4, eye: [0, 0, 2], t: box}, render: {samples: $n}, camera: {position: '${eye}'},"
    " objects: {a: {shape: $t, size: 2}}}",
    "{vars: {view: {fov: 20}}, camera: $view}",
    "objects: {a: &a {shape: SPHERE, radius: 2}, b: {<<: *a, scale: 2}}",
    "objects: {a: {shape: box, material: {color: {checker: ['#fff', [1, 0, 0]]}}}}",
    "{materials: {m: {type: glass, ior: 1.3}}, objects: {a: {shape: disk, material: m}}}",
    "fields: {air: {type: stratified, size: 1, profile: {0: 1, 0.5: 1.0003}}}",
    "outputs: {path: a.EXR, passes: Depth, compare: {allow: 1%}}",
    "{include: base.yaml, objects: {ball: {radius: 2}}, materials: {m: {ior: 1.2}}}",
    "bakes: {s: {type: scalar, size: [4, 4], layers: {a: }, mode: ticks, ticks: 3,"
    " walls: [{position: [0, 0], absorb: [a]}], emitters: {e: {position: [2, 2], value: {a: 1}}}}}",
]
FAULTY = [
    "camra: {}",
    "camera: {fob: 30}",
    "camera: {fov: 180}",
    "camera: {fov: wide}",
    "camera: {type: fisheye}",
    "camera: {position: [1, 2]}",
    "camera: {position: 1}",
    "camera: {fov: {keys: {0: -1}}}",
    "camera: {fov: {keys: {soon: 30}}}",
    "camera: {fov: {keys: {0: 30}, easing: smooth}}",
    "render: {samples: 1.5}",
    "render: {samples: {keys: {0: 1}}}",
    "render: {transparent: maybe}",
    "environment: {color: red}",
    "objects: {a: {shape: sphere, size: 1}}",
    "objects: {a: {shape: Sphere, radius: -1}}",
    "objects: {a: {shape: mesh}}",
    "objects: {a: {shape: box, material: {colour: 1}}}",
    "materials: {m: {color: -1}}",
    "outputs: [{path: a.exr, passes: [colour]}]",
    "outputs: [{passes: [color]}]",
]


class SchemaTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.schema = self.run_program("schema").stdout
        self.validator = jsonschema.Draft7Validator(json.loads(self.schema))

    def faults_in(self, text):
        return [f"{list(error.absolute_path)}: {error.message}"
                for error in self.validator.iter_errors(yaml.safe_load(text))]

    def test_is_a_schema(self):
        jsonschema.Draft7Validator.check_schema(json.loads(self.schema))

    def test_docs_are_current(self):
        self.assertTrue(SCHEMA.read_text() == self.schema, STALE)
        tables = self.run_program("schema", "--markdown").stdout
        self.assertTrue(REFERENCE.read_text().endswith("-->\n\n" + tables), STALE)

    def test_reference_has_every_key(self):
        keys = set()
        json.loads(self.schema, object_hook=lambda part: keys.update(part.get("properties", {})) or part)
        named = set(re.findall(r"`(\$?\w+|<<)[`:]", REFERENCE.read_text()))
        self.assertEqual(keys - named, set())

    def test_accepts_what_the_loader_accepts(self):
        self.write("base.yaml", "{objects: {ball: {shape: sphere}}, materials: {m: {type: glass}}}")
        for text in SOUND:
            with self.subTest(text):
                self.run_program("check", self.write("scene.yaml", text))
                self.assertEqual(self.faults_in(text), [])

    def test_rejects_what_the_loader_rejects(self):
        for text in FAULTY:
            with self.subTest(text):
                self.run_program("check", self.write("scene.yaml", text), code=2)
                self.assertNotEqual(self.faults_in(text), [])

    def test_accepts_a_merge_that_an_editor_has_not_resolved(self):
        self.validator.validate({"outputs": [{"<<": {"path": "a.exr"}, "passes": ["depth"]}]})

    def test_shipped_scenes_are_valid(self):
        for folder in ["scenes", "cli/templates", "scripts/benchmarks/scenes"]:
            scenes = sorted((ROOT / folder).rglob("*.yaml"))
            self.assertTrue(scenes, folder)
            for scene in scenes:
                with self.subTest(scene.name):
                    self.assertEqual(self.faults_in(scene.read_text()), [])

    def test_example_scenes_name_the_schema(self):
        for scene in (ROOT / "scenes").rglob("*.yaml"):
            line = f"# yaml-language-server: $schema={os.path.relpath(SCHEMA, scene.parent)}"
            self.assertEqual(scene.read_text().splitlines()[0], line, scene)
