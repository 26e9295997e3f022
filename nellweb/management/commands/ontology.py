from pathlib import Path
from typing import Annotated

import typer
from django_typer.management import command

from nellweb.management.base import NellCommand, say, write_whole
from nellweb.wording import count


class Command(NellCommand):
    help = "Load the ontology and its seeds from a file, or write them back."

    @command()
    def load(
        self,
        file: Annotated[Path, typer.Argument(help="The ontology, in YAML, RDFS or OWL.")],
        replace: Annotated[
            bool, typer.Option("--replace", help="Let the file win over edits in the site, and over verdicts.")
        ] = False,
    ) -> None:
        """Load or update the ontology. A file with a mistake changes nothing."""
        from kb.ontology import files, updates

        with file.open("rb") as opened:
            summary = updates.load(opened.read(files.LARGEST_FILE + 1), str(file), replace=replace)
        for note in summary.notes:
            say(note)
        ontology, seeds = summary.definition
        if summary.removed:
            say(f"Removed {', '.join(summary.removed)}, with {count(summary.retracted, 'belief')}.")
        if summary.changed:
            say(f"Changed {', '.join(summary.changed)}.")
        news = f"{summary.seeds_added:,} new, {summary.seeds_removed:,} gone" if summary.altered else "no change"
        kinds = f"{count(len(ontology.categories), 'category')}, {count(len(ontology.relations), 'relation')}"
        say(f"The ontology has {kinds} and {count(len(seeds), 'seed')} ({news}).")

    @command()
    def dump(
        self, output: Annotated[Path | None, typer.Option("--output", "-o", help="By default, standard output.")] = None
    ) -> None:
        """Write the ontology as a file, with all that was changed in the site."""
        from kb.ontology import updates

        write_whole(output, [updates.dump().encode()])
