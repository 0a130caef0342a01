"""Run by gdb: stops random programs at their probes, and compares the variables with the generator's.

$HLSLC_BUILD is the build folder, and $HLSLC_PROGRAMS the number of programs.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import gdb

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE))
from sightings import Program  # noqa: E402

HOST = """#include "cpu.h"
HLSLC_CPU_SHADER(hlslc_main);
int32_t uniforms[] = {%s}, inputs[] = {%s}, tables[] = {700, 701, 702, 703};
int64_t outputs[4][8192];
int main(void) {
  hlslc_cpu_resource all[10] = {{.kind = 'b', .data = uniforms, .size = sizeof uniforms},
                                {.kind = 't', .data = inputs, .size = sizeof inputs}};
  for (unsigned i = 0; i < 4; ++i) {
    all[2 + i] = (hlslc_cpu_resource){.kind = 't', .slot = 1 + i, .data = &tables[i], .size = 4};
    all[6 + i] = (hlslc_cpu_resource){.kind = 'u', .slot = i, .data = outputs[i], .size = sizeof outputs[i]};
  }
  return hlslc_cpu_dispatch(&hlslc_main, all, 10, 1, 1, 1) != NULL;
}
"""


def scalars(value):
    kind = value.type.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_ARRAY:
        return [scalar for index in range(kind.range()[1] + 1) for scalar in scalars(value[index])]
    if kind.code == gdb.TYPE_CODE_STRUCT:
        return [scalar for field in kind.fields() for scalar in scalars(value[field])]
    return [float(value) if kind.code == gdb.TYPE_CODE_FLT else int(value)]


def read(name):
    """A static is a variable of the entry point. The C library has globals with some of these names."""
    frame = gdb.newest_frame()
    while True:
        symbol = gdb.lookup_symbol(name, frame.block())[0]
        if symbol and symbol.symtab.filename.endswith("random.hlsl"):
            return scalars(frame.read_var(symbol))
        assert frame.type() == gdb.INLINE_FRAME, f"'{name}' is not in scope"
        frame = frame.older()


def build_host(build, program, folder):
    (folder / "random.hlsl").write_text(program.text)
    rows = (re.findall(rf"^//! {slot} int (.*)", program.text, re.M) for slot in ("b0", "t0"))
    (folder / "host.c").write_text(HOST % tuple(" ".join(lines).replace(" ", ",") for lines in rows))
    flags = [*program.flags, "-target", "cpu", "-Od", "-Zi", "-no-warnings"]
    subprocess.run([build / "bin/hlslc", *flags, "random.hlsl", "-Fo", "random.o"], check=True, cwd=folder)
    headers = HERE / "../../backends/llvm"
    subprocess.run(["cc", "-I", headers, "host.c", "random.o", "-lm", "-o", "host"], check=True, cwd=folder)


def check(build, program):
    with tempfile.TemporaryDirectory() as folder:
        build_host(build, program, Path(folder))
        gdb.execute(f"file {folder}/host", to_string=True)
        gdb.execute("delete")
        names = {line: visits[0] for (line, _), visits in program.sightings.items()}
        for line in names:
            gdb.execute(f"break random.hlsl:{line}", to_string=True)
        gdb.execute("run", to_string=True)
        compared = 0
        while gdb.selected_inferior().pid:
            line = gdb.newest_frame().find_sal().line
            compared += program.check(line, read("thread")[0], {name: read(name) for name in names[line]})
            gdb.execute("continue", to_string=True)
        return compared


def main():
    build, count = Path(os.environ["HLSLC_BUILD"]), int(os.environ["HLSLC_PROGRAMS"])
    gdb.execute("set confirm off")
    gdb.execute("set suppress-cli-notifications on")
    compared = sum(check(build, Program(build, seed, [])) for seed in range(count))
    assert compared > 10 * count, compared
    print(f"gdb showed {compared} scalars of {count} programs, all as computed")
    gdb.execute("quit 0")


main()
