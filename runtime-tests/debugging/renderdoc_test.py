"""Steps through random compute shaders in RenderDoc, and compares its source variables with the generator's.

usage: renderdoc_test.py BUILD_FOLDER CAPTURE_LIBRARY COUNT
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import renderdoc as rd
from sightings import Program


def scalars(variable):
    if variable.members:
        return [scalar for member in variable.members for scalar in scalars(member)]
    numbers = {rd.VarType.Float: variable.value.f32v, rd.VarType.SInt: variable.value.s32v}
    values = numbers.get(variable.type, variable.value.u32v)
    # What SPIR-V calls a column is a row of HLSL's.
    rows, columns = variable.rows, variable.columns
    return [values[row * columns + column] for column in range(columns) for row in range(rows)]


def shown_by(mappings, registers):
    """A variable in several parts has a mapping for each, in order."""
    shown = {}
    for mapping in mappings:
        name = re.match(r"\w*", mapping.name)[0]
        root, *path = re.findall(r"\[\d+\]|[^.[]+", mapping.variables[0].name)
        variable = registers.get(root)
        for step in path if variable else []:
            members = list(variable.members)
            variable = members[int(step[1:-1])] if step[0] == "[" else next(m for m in members if m.name == step)
        if variable:
            shown.setdefault(name, []).extend(scalars(variable))
    return shown


def step_through(controller, program):
    """RenderDoc runs one thread alone, so only what comes before it reads from another can be compared."""
    lines = program.text.splitlines()
    trace = controller.DebugThread((0, 0, 0), (0, 0, 0))
    places = {info.instruction: info for info in trace.instInfo}
    registers, compared, previous, place = {}, 0, 0, None
    while states := controller.ContinueDebug(trace.debugger):
        for state in states:
            registers.update((change.after.name, rd.ShaderVariable(change.after)) for change in state.changes)
            place = places.get(state.nextInstruction, place)
            line = place.lineInfo.lineStart
            if line and "Mailboxes" in lines[line - 1]:
                return compared
            if line != previous and (line, 0) in program.sightings:
                compared += program.check(line, 0, shown_by([*trace.sourceVars, *place.sourceVars], registers))
            previous = line
    return compared


def check(build, library, program):
    with tempfile.TemporaryDirectory() as folder:
        case = Path(folder, "random.hlsl")
        flags = "-Od -fspv-debug=vulkan-with-source -fspv-target-env=vulkan1.1"
        case.write_text(program.text.replace("//! flags", f"//! flags {flags}"))
        capturing = {"ENABLE_VULKAN_RENDERDOC_CAPTURE": "1", "HLSLC_CAPTURE": f"{folder}/run", "LD_PRELOAD": library}
        command = [build / "bin/runtime-tests", "--target", "spirv", "--no-layer", case]
        subprocess.run(command, check=True, env=os.environ | capturing, stdout=subprocess.DEVNULL)
        # The submissions before and after it copy the buffers.
        capture = rd.OpenCaptureFile()
        assert capture.OpenFile(f"{folder}/run_capture_2.rdc", "", None).OK()
        result, controller = capture.OpenCapture(rd.ReplayOptions(), None)
        assert result.OK(), result
        dispatch = next(action for action in controller.GetRootActions() if action.flags & rd.ActionFlags.Dispatch)
        controller.SetFrameEvent(dispatch.eventId, True)
        debug = controller.GetPipelineState().GetShaderReflection(rd.ShaderStage.Compute).debugInfo
        assert "void observe(uint value)" in debug.files[0].contents
        assert any("-T cs_6" in flag.value for flag in debug.compileFlags.flags)
        compared = step_through(controller, program)
        controller.Shutdown()
        capture.Shutdown()
        return compared


def main():
    build, library, count = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
    environment = rd.GlobalEnvironment()
    environment.enumerateGPUs = False
    rd.InitialiseReplay(environment, [])
    lacks = ["16-bit", "64-bit", "waves", "resource-arrays"]
    compared = sum(check(build, library, Program(build, seed, lacks)) for seed in range(count))
    rd.ShutdownReplay()
    assert compared > 10 * count, compared
    print(f"RenderDoc showed {compared} scalars of {count} programs, all as computed")


main()
