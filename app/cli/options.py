"""Options that several commands about models share."""

from collections.abc import Callable

import click

from ppigraph.cli.common import Command, key_values

seed_option = click.option(
    "--seed",
    type=click.IntRange(0),
    default=0,
    show_default=True,
    metavar="N",
    help="The seed of all randomness.",
)
language_model_option = click.option(
    "--language-model", metavar="NAME", help="ESM-2, by its Hugging Face name or as a folder."
)
settings_option = click.option(
    "--set", "settings", multiple=True, callback=key_values, metavar="NAME=VALUE", help="A model setting."
)


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """One decorator that adds all the options, in this order."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate
