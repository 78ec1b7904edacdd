"""The program works from each kind of install, far from its checkout."""

import pathlib
import subprocess

import pyopenvdb

from support.program import PROGRAM, ROOT, ProgramTest

BUILD = pathlib.Path(PROGRAM).parent
SCENE = """
    render: {size: [16, 9]}
    environment: {color: 0.5}
    bakes: {wind: {type: curl, size: [8, 8, 8]}}
    outputs: [{path: sky.exr}, {path: wind.vdb, bake: wind}]
    """


class InstallTest(ProgramTest):
    def output_of(self, *command, code=0):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def package(self, generator, pattern):
        self.output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", self.folder)
        return next(self.folder.glob(pattern))

    def assert_works(self, prefix):
        program = self.folder / "link"
        program.symlink_to(prefix / "bin/fieldbake")
        self.output_of(program, "render", self.write("scene.yaml", SCENE))
        self.assertEqual(self.read_image("sky.exr", "R").mean(), 0.5)
        self.assertEqual(pyopenvdb.read(str(self.folder / "wind.vdb"), "velocity").activeVoxelCount(), 512)
        for binary in [program,
                       *(prefix / f"lib/fieldbake/fieldbake_{name}.so" for name in ["codecs", "vdb"])]:
            self.assertNotIn(str(BUILD), self.output_of("readelf", "--dynamic", binary))

        share = prefix / "share"
        self.output_of(program, "check", share / "fieldbake/scenes")
        self.output_of(program, "init", "-o", "new.yaml")
        for scene in [self.folder / "new.yaml", *share.glob("fieldbake/scenes/*.yaml")]:
            schema = scene.parent / scene.read_text().splitlines()[0].split("$schema=")[1]
            self.assertTrue(schema.samefile(share / "fieldbake/docs/scene.schema.json"), scene)
        for path, command in [("man/man1/fieldbake.1", "man"),
                              ("bash-completion/completions/fieldbake", "completion bash"),
                              ("zsh/vendor-completions/_fieldbake", "completion zsh")]:
            self.assertEqual((share / path).read_text(), self.output_of(program, *command.split()))

    def test_a_prefix_that_is_then_moved(self):
        self.output_of("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        self.assert_works((self.folder / "first").rename(self.folder / "my tools"))

    def test_tar_gz(self):
        self.output_of("tar", "-xf", self.package("TGZ", "*.tar.gz"), "--strip-components=1")
        self.assert_works(self.folder)

    def test_deb(self):
        deb = self.package("DEB", "*.deb")
        depends = self.output_of("dpkg-deb", "--field", deb, "Depends")
        for library in ["libdraco", "libembree", "libopenexr", "libopenvdb", "libtbb", "libyaml-cpp"]:
            self.assertIn(library, depends)
        self.assertNotIn("-dev", depends)
        self.output_of("dpkg-deb", "--extract", deb, "root")
        self.assert_works(self.folder / "root/usr")

    def test_cmake_names_missing_packages(self):
        message = self.output_of("cmake", "-S", ROOT, "-B", "build", f"-DCMAKE_FIND_ROOT_PATH={self.folder}",
                                 "-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY",
                                 "-DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY", code=1)
        self.assertRegex(message, r"apt-get install .*libyaml-cpp-dev .*libspng-dev")
