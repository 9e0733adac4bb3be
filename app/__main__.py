from ppigraph.cli import main

main()
