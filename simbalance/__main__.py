"""`python -m simbalance` is the `simbalance` command."""

from simbalance.cli.main import main

main()
