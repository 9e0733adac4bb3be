"""evaluate, audit, reproduce and features."""

from typing import Any

import click

from ppigraph.cli.common import cli, taxon_option, with_results
from ppigraph.cli.detaching import detachable
from ppigraph.cli.options import language_model_option, seed_option, settings_option, together

_benchmark_options = together(
    click.argument("pairs", type=click.Path(), required=False),
    click.option("--fasta", multiple=True, metavar="FILE", help="Sequences of the proteins in PAIRS."),
    click.option(
        "--uniprot", multiple=True, metavar="FILE", help="A UniProt table of sequences and locations."
    ),
    taxon_option,
    click.option(
        "--negatives",
        type=click.Choice(["random", "compartment", "degree"]),
        help="How to draw negatives where there are none.  [default: random]",
    ),
    seed_option,
    language_model_option,
    settings_option,
)


@cli.command()
@click.option(
    "--model",
    multiple=True,
    metavar="KIND",
    help="ranker (the default), multimodal, mmi-forest, esm-pair, or a baseline such as rnm. Repeatable.",
)
@click.option("--baselines", is_flag=True, help="Test the baselines too, on the same splits.")
@click.option(
    "--split",
    type=click.Choice(["kfold", "holdout", "classes", "file", "ranking", "new-proteins"]),
    help="[default: the file's own splits; else kfold if it has negatives; else ranking]",
)
@click.option("--folds", type=int, metavar="N", help="Folds, or repeats of a ranking.  [default: 5, or 1]")
@click.option("--test", multiple=True, metavar="FILE", help="Train on all of PAIRS, and test on these pairs.")
@click.option("--as-published", is_flag=True, help="Use the paper's settings and choice of data.")
@click.option("--shuffle-labels", is_flag=True, help="A control: every model should then be at chance.")
@click.option("--plots", metavar="DIR", help="Draw ROC, precision-recall and training curves there.")
@_benchmark_options
@with_results
@detachable
def evaluate(workspace: Any, **options: Any) -> Any:
    """Test models on pairs that they have not seen.

    The pairs are the graph's, or those of PAIRS, a table with the columns a, b and label; that needs no
    workspace. Each fold gives a row.

    \b
    Examples:
      ppigraph evaluate --baselines
      ppigraph evaluate pairs.tsv --fasta proteins.fasta --model mmi-forest --as-published
      ppigraph evaluate pairs.tsv --fasta proteins.fasta --model multimodal --split classes
    """
    return workspace.evaluate(**options)


@cli.command()
@click.option(
    "--model", default="mmi-forest", show_default=True, metavar="KIND", help="Whose score to audit."
)
@click.option(
    "--as-published/--as-product",
    default=True,
    help="Use the paper's settings (the default), or those of `train`.",
)
@_benchmark_options
@with_results
@detachable
def audit(workspace: Any, **options: Any) -> Any:
    """Show how much of a benchmark score is real.

    The score is set beside that with the columns swapped, that of protein counts alone and of the compartment
    rule alone, and those on known and on new proteins. The last row is the verdict.

    \b
    Example:
      ppigraph audit pairs.tsv --fasta proteins.fasta
    """
    return workspace.audit(**options)


@cli.command()
@click.argument("data", type=click.Path())
@click.option(
    "--output", default="reproduction", show_default=True, metavar="DIR", help="For fits and plots."
)
@click.option(
    "--only", multiple=True, metavar="NAME", help="An experiment, or EXPERIMENT/DATA; * matches anything."
)
@click.option("--folds", type=int, metavar="N", help="Run only the first N folds of each.")
@click.option("--trees", type=int, metavar="N", help="Grow N trees instead of the published 500.")
@seed_option
@with_results
@detachable
def reproduce(workspace: Any, **options: Any) -> Any:
    """Rerun the two papers' experiments on the files in DATA.

    It prints published against measured figures, and says which rows lack data. The whole takes hours; each
    fit is kept, so it carries on where it stopped.

    \b
    Example:
      ppigraph reproduce data --only forest-accuracy/hpylori-martin
    """
    return workspace.reproduce(**options)


@cli.command()
@click.argument("fasta", type=click.Path())
@click.option(
    "--set",
    type=click.Choice(["multimodal", "mmi"]),
    default="multimodal",
    show_default=True,
    help="The 468 descriptors of multimodal, or the 319 of mmi-forest.",
)
@with_results
def features(workspace: Any, **options: Any) -> Any:
    """Compute the sequence descriptors of a FASTA file.

    \b
    Example:
      ppigraph features proteins.fasta --set mmi --format tsv
    """
    return workspace.features(**options)
