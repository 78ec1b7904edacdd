"""`init`, `completion` and `man`, tried with the shells and the formatter that read their output."""

import re
import shlex
import subprocess

from support.program import ROOT, ProgramTest

# Types a line and a tab into a shell on a terminal of its own, and prints the line as it then stands.
ZSH_COMPLETE = r"""
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "$1"
zpty -w shell 'show() { print -r -- "<""<$BUFFER>"">"; BUFFER= }; zle -N show; bindkey "^B" show'
zpty -w shell 'print RE""ADY'
zpty -r shell output '*READY*'
for line in "${@:2}"; do
  zpty -n -w shell "$line"$'\t\C-B'
  zpty -r shell output '*>>*'
  print -r -- "${${output##*<<}%%>>*}"
done
"""


class InitTest(ProgramTest):
    def test_every_template_makes_a_picture(self):
        for template in sorted((ROOT / "cli/templates").glob("*.yaml")):
            with self.subTest(template.stem):
                self.run_program("init", template.stem, "-o", template.name)
                self.assertTrue(self.read(template.name).endswith(template.read_bytes()))
                done = self.run_program("render", template.name, "--preview")
                self.assertNotIn("warning", done.stderr)
                self.assertGreater(self.read_image(f"{template.stem}.png", "R").std(), 0.05)

    def test_prints_the_default_and_names_the_schema(self):
        scene = self.run_program("init").stdout
        self.assertEqual(scene, self.run_program("init", "Default").stdout)
        self.assertRegex(scene, r"^# yaml-language-server: \$schema=.*scene\.schema\.json\n")
        self.assertEqual(list(self.folder.iterdir()), [])
        self.run_program("check", "-", input=scene)

    def test_does_not_overwrite(self):
        self.write("mine.yaml", "mine")
        self.assertIn("mine.yaml", self.run_program("init", "-o", "mine.yaml", code=2).stderr)
        self.assertEqual(self.read("mine.yaml"), b"mine")

    def test_suggests_a_template(self):
        self.assertIn("did you mean 'wind'", self.run_program("init", "wnid", code=2).stderr)


class ShellTest(ProgramTest):
    def output_of(self, *command, **options):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=60, **options)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def help_words(self):
        """Each command, and the long options that its help lists."""
        commands = re.findall(r"^  ([a-z]+)  ", self.run_program("--help").stdout, re.MULTILINE)
        self.assertIn("render", commands)
        return {command: set(re.findall(r"^  (?:-\w, ?)?(--[a-z-]+)", self.run_program(command, "-h").stdout,
                                        re.MULTILINE)) for command in commands}

    def bash_offers(self, *words):
        line = shlex.join(["fieldbake", *words])
        return self.output_of("bash", "-c", f"""
            source ./script; compopt() {{ echo "$2"; }}
            COMP_WORDS=({line}) COMP_CWORD={len(words)}; _fieldbake; echo "${{COMPREPLY[@]}}" """).split()

    def test_bash_completes(self):
        self.write("script", self.run_program("completion", "bash").stdout)
        self.assertEqual(self.bash_offers("ren"), ["render"])
        self.assertEqual(self.bash_offers("render", ""), ["default"])
        self.assertEqual(self.bash_offers("render", "-o", ""), ["dirnames"])
        self.assertEqual(self.bash_offers("render", "--simd", "=", "av"), ["avx512", "avx2"])
        self.assertEqual(self.bash_offers("init", "w"), ["wind"])
        self.assertEqual(self.bash_offers("init", "shot"), ["default"])
        for command, options in self.help_words().items():
            self.assertEqual(set(self.bash_offers(command, "--")), options)

    def test_zsh_completes(self):
        self.write("functions/_fieldbake", self.run_program("completion", "zsh").stdout)
        self.write("meadow.yaml", "")
        lines = {"ren": "render", "render --keep": "render --keep-going", "init wi": "init wind",
                 "bake mea": "bake meadow.yaml", "bake --simd=sc": "bake --simd=scalar"}
        start = "autoload compinit; compinit -u -D"
        for set_up in [f"fpath+=$PWD/functions; {start}", f"{start}; source functions/_fieldbake"]:
            completed = self.output_of("zsh", "-fc", ZSH_COMPLETE, "zsh", set_up,
                                       *(f"fieldbake {line}" for line in lines))
            self.assertEqual([line.strip() for line in completed.splitlines()],
                             [f"fieldbake {line}" for line in lines.values()])

    def test_names_the_shells_that_it_knows(self):
        self.assertIn("bash and zsh", self.run_program("completion", "tcsh", code=2).stderr)

    def test_manual_page_has_every_option(self):
        source = self.run_program("man").stdout
        page = self.output_of("groff", "-man", "-ww", "-Tascii", "-P-cbou", input=source)
        for command, options in self.help_words().items():
            self.assertIn(f"fieldbake {command} [OPTIONS]", page)
            self.assertEqual(options - set(re.findall(r"--[a-z-]+", page)), {"--help"})
