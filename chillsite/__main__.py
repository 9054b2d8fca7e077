from chillsite.cli import main

main()
