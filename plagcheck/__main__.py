from plagcheck.cli import main

main()
