from are_arena.cli import main

main()
