"""scripts/slurm-render, with stand-ins for Slurm's commands: clusters that one machine cannot provide."""

import os
import subprocess

from support.examples import write_examples
from support.program import PATIENCE, PROGRAM, ROOT, ProgramTest

# It only notes each job down, as one on the cluster `far`.
SBATCH = r"""#!/bin/bash
last=
while [[ $1 == --* ]]; do
  [[ $1 != --chdir=* ]] || folder=${1#*=}
  [[ $1 != --array=* ]] || last=${1##*-}
  shift
done
for task in $([[ $last ]] && seq 0 "$last" || echo none); do
  printf '(cd %q && SLURM_ARRAY_TASK_ID=%s bash %s)\n' "$folder" "${task#none}" "${*@Q}" >>queue
done
echo '7;far'
"""

# The jobs are in a hidden partition there. One of them runs each time that they are looked at.
SQUEUE = r"""#!/bin/bash
[[ " $* " == *" --all "* && " $* " == *" --clusters=far "* && ! ${!SQUEUE_*} ]] || exit 0
echo "CLUSTER: far"
head -n 1 queue | bash
sed -i 1d queue
format=$(printf '%s\n' "$@" | sed -n 's/^--format=//p')
[[ ! -s queue ]] || echo "${format/\%i/7}"
"""


class SlurmOptionsTest(ProgramTest):
    def test_hidden_jobs_are_waited_for_and_only_the_last_trims_the_cache(self):
        write_examples(self)
        for name, script in [("sbatch", SBATCH), ("squeue", SQUEUE), ("sleep", "#!/bin/true\n")]:
            (self.folder / self.write(f"bin/{name}", script)).chmod(0o755)
        environment = {**os.environ, "PATH": f"{self.folder}/bin:{os.environ['PATH']}", "FIELDBAKE": PROGRAM,
                       "SQUEUE_PARTITION": "other", "FIELDBAKE_CACHE_SIZE": "2"}
        done = subprocess.run([ROOT / "scripts" / "slurm-render", "--shards", "2", "yard.yaml", "-o", "out",
                               "--preview", "--cache-size", "1", "--cache", "cache"], cwd=self.folder,
                              env=environment, capture_output=True, text=True, timeout=PATIENCE)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn(" 0 computed", done.stdout)
        self.assertEqual(self.files_in("cache"), {})
        self.run_program("render", "yard.yaml", "--preview", "-o", "plain")
        self.assertEqual(self.files_in("out"), self.files_in("plain"))
