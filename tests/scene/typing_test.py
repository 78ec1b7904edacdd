"""Scenes as people type and save them: backslashes, and the encodings of text."""

from support.examples import noise
from support.program import ProgramTest


class TypingTest(ProgramTest):
    def path_written(self, typed, encode=str.encode):
        self.write("s.yaml", encode(noise(f"\n  - path: {typed}\n    bake: n")))
        return self.run_json("bake", "s.yaml")["scenes"][0]["outputs"][0]["path"]

    def test_a_string_is_a_windows_path_or_has_escapes_but_never_both(self):
        for typed, meant in {
                r'"bin\x86\gusts.npy"': "bin/x86/gusts.npy",
                r'"to\xface\u2024\n.npy"': "to/xface/u2024/n.npy",
                r'"a\\b\c.npy"': "a/b/c.npy", r'"a\\x64\\c.npy"': "a/x64/c.npy", r"'a\x64.npy'": "a/x64.npy",
                r"a\x64.npy": "a/x64.npy", r'"caf\xE9\x20\u00e9\/n.npy"': "café é/n.npy",
                r'"\ud83d\udd25.npy"': "🔥.npy"}.items():
            with self.subTest(typed):
                self.assertEqual(self.path_written(typed), meant)

    def test_a_string_that_could_be_either_is_refused(self):
        for typed in [r'"bin\x64.npy"', r'"bin\x86_64.npy"']:
            self.write("s.yaml", noise(f"[{{path: {typed}, bake: n}}]"))
            self.assertRegex(self.run_program("check", "s.yaml", code=2).stderr, r"3:18: .*\\x.. is one char")

    def test_encodings_and_line_ends(self):
        for encoding in ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]:
            name = "é-€’.npy" if encoding == "cp1252" else "é€🔥.npy"
            for end in ["\n", "\r\n", "\r"]:
                with self.subTest(encoding=encoding, end=end):
                    # Long enough to take the converter several rounds.
                    padding = "# " + "é €" * 6000 + "\n"
                    self.assertEqual(self.path_written(
                        name, lambda text: (padding + text).replace("\n", end).encode(encoding)), name)

    def test_bytes_that_are_not_in_the_encoding(self):
        self.assertEqual(self.path_written("é@.npy", lambda text: text.encode().replace(b"@", b"\xe9\x81")),
                         "éé?.npy")
        self.assertEqual(self.path_written(
            "\ud800a.npy", lambda text: text.encode("utf-16", "surrogatepass") + b"x"), "\ufffda.npy")
