"""`mazeimg scan`."""

from pathlib import Path
from typing import Annotated

import typer

from mazeimg import driver
from mazeimg.cli import console
from mazeimg.cli.extract import Centerline, record_of
from mazeimg.cli.options import File, Json, OutDir, with_options
from mazeimg.core.errors import DoubtError
from mazeimg.core.options import Options
from mazeimg.extracting import scanning
from mazeimg.extracting.finding import Finding
from mazeimg.output import records, report
from mazeimg.output.destination import Output
from mazeimg.solution import Solution

_MOST_SHOWN = 20


@with_options
def command(
    file: File,
    options: Options,
    wide: Annotated[
        bool, typer.Option("--all", help="Try more channel orders, bit counts and steps, and each bit plane.")
    ] = False,
    patterns: Annotated[
        list[str] | None,
        typer.Option("--pattern", metavar="REGEX", help="Also find this in the bytes. May be repeated."),
    ] = None,
    save: Annotated[bool, typer.Option("--save", help="Write every finding to the output folder.")] = False,
    out_dir: OutDir = Path("outputs"),
    as_json: Json = False,
    centerline: Centerline = False,
) -> None:
    """Try many recipes along the path, and rank what they find. Exits with 1 if that is nothing."""
    compiled = scanning.compile_patterns(patterns or ())
    attempt = driver.attempt(file, options)
    if attempt.error is None:
        solution = Solution.of(attempt)
        findings, record = (
            solution.scan(wide=wide, patterns=compiled, centerline=centerline),
            record_of(file, solution),
        )
    elif attempt.picture and (findings := scanning.everything(attempt.picture, [], wide, compiled)):
        record = records.failure(file, attempt.error, attempt)  # What follows the picture needs no route.
    else:
        raise attempt.error
    made = {
        f"finding{rank}": Output(finding.data, f"finding{rank}.{finding.extension}")
        for rank, finding in enumerate(findings if save else (), 1)
    }
    saved, notes = report.destination(file, attempt, out_dir).save(made, found="finding")
    if as_json:
        console.emit(
            record
            | {
                "payload": findings[0].record() if findings else None,
                "findings": [finding.record() for finding in findings],
                "files": saved,
                "notes": [*record.get("notes", ()), *notes],
            }
        )
    else:
        _show(findings, options.command_line("extract", file), list(saved.values()))
        for note in notes:
            console.note(note, "note     ")
    for warning in record["warnings"]:
        console.warn(warning)
    if attempt.error is not None:
        console.fail(str(attempt.error))
        raise typer.Exit(attempt.error.exit_code)
    if not findings:
        advice = "--pattern finds a string of your own" if wide else "--all tries more recipes"
        console.note(f"nothing found along the path of {record['length']:,} points; {advice}")
        raise typer.Exit(1)
    if options.strict and record["doubts"]:
        raise typer.Exit(DoubtError.exit_code)


def _show(findings: list[Finding], extract: str, saved: list[str]) -> None:
    """Each finding, with the command that reproduces it."""
    for rank, finding in enumerate(findings if saved else findings[:_MOST_SHOWN], 1):
        console.say(finding.headline(), f"{rank:<3}")
        decoding = " | base64 -d" * len(finding.encoding.split())
        console.say(f"   {extract} {finding.flags} --length {finding.recipe.length}{decoding}")
        if saved:
            console.say(f"   wrote {saved[rank - 1]}")
    if not saved and len(findings) > _MOST_SHOWN:
        console.note(f"and {len(findings) - _MOST_SHOWN:,} more, which --json lists and --save writes")
