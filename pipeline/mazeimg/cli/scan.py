"""`mazeimg scan`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from mazeimg import driver
from mazeimg.cli import console
from mazeimg.cli.extract import doubts
from mazeimg.cli.options import File, Json, OutDir, with_options
from mazeimg.core.options import Options
from mazeimg.extracting import scanning
from mazeimg.extracting.finding import Finding
from mazeimg.output import files, records, report

_MOST_SHOWN = 20


@with_options
def command(
    file: File,
    options: Options,
    wide: Annotated[
        bool, typer.Option("--all", help="Try more channel orders, bit counts and steps.")
    ] = False,
    patterns: Annotated[
        list[str] | None,
        typer.Option("--pattern", metavar="REGEX", help="Also find this in the bytes. May be repeated."),
    ] = None,
    save: Annotated[bool, typer.Option("--save", help="Write every finding to the output folder.")] = False,
    out_dir: OutDir = Path("outputs"),
    as_json: Json = False,
) -> None:
    """Try many recipes along the path, and rank what they find. Exits with 1 if that is nothing."""
    compiled = scanning.compile_patterns(patterns or ())
    solution = driver.solve(file, options)
    findings = solution.scan(wide=wide, patterns=compiled)
    warnings, stem = doubts(solution), report.stem_of(file)
    saved = {
        rank: out_dir / f"{stem}.finding{rank}.{finding.extension}"
        for rank, finding in enumerate(findings if save else (), 1)
    }
    files.write_all({path: findings[rank - 1].data for rank, path in saved.items()}, [file])
    if as_json:
        console.emit(
            records.success(file, solution)
            | {
                "payload": findings[0].record() if findings else None,
                "findings": [finding.record() for finding in findings],
                "files": {f"finding{rank}": str(path) for rank, path in saved.items()},
                "warnings": warnings,
            }
        )
    else:
        for rank, finding in enumerate(findings if save else findings[:_MOST_SHOWN], 1):
            console.say(_headline(finding), f"{rank:<3}")
            decoding = " | base64 -d" * len(finding.encoding.split())
            reading = replace(options, cell="auto") if finding.by_cell else options
            console.say(f"   {reading.command_line('extract', file)} {finding.recipe.flags}{decoding}")
            if save:
                console.say(f"   wrote {saved[rank]}")
        if not save and len(findings) > _MOST_SHOWN:
            console.note(f"and {len(findings) - _MOST_SHOWN:,} more, which --json lists and --save writes")
    for warning in warnings:
        console.warn(warning)
    if not findings:
        advice = "--pattern finds a string of your own" if wide else "--all tries more recipes"
        console.note(f"nothing found along the path of {len(solution.path):,} points; {advice}")
        raise typer.Exit(1)


def _headline(finding: Finding) -> str:
    kind = " in ".join([finding.type, *finding.encoding.split()])
    state = ", confirmed" if finding.confirmed else ""
    return f"{kind}, {len(finding.data):,} bytes{state}" + (f": {finding.preview}" if finding.preview else "")
